// What detection needs from a pyproject.toml.
import { z } from "zod";
import { tomlValue } from "../../../system/toml";

const strings = z.array(z.string()).catch([]);
const table = z.unknown().optional();
const Group = z.array(z.union([z.string(), z.object({ "include-group": z.string() })]));

const Pyproject = z.object({
  "build-system": z.object({ "build-backend": z.string().catch("") }).optional(),
  project: z
    .object({
      dependencies: strings,
      dynamic: strings,
      "optional-dependencies": z.record(z.string(), strings).catch({}),
    })
    .optional(),
  "dependency-groups": z.record(z.string(), Group).catch({}),
  tool: z
    .object({
      poetry: table,
      flit: table,
      uv: z.object({ package: z.boolean().catch(true), "dev-dependencies": strings }).optional(),
    })
    .catch({}),
});
export type Pyproject = z.infer<typeof Pyproject>;

/** One that cannot be read counts as empty. Python's own tools then say what is wrong with it. */
export function readPyproject(text: string): Pyproject {
  return Pyproject.safeParse(tomlValue(text)).data ?? Pyproject.parse({});
}

/** The packages of a dependency group, with those of the groups that it includes. */
export function groupPackages(pyproject: Pyproject, name: string, above: string[] = []): string[] {
  if (above.includes(name)) return [];
  return (pyproject["dependency-groups"][name] ?? []).flatMap((entry) =>
    typeof entry === "string" ? entry : groupPackages(pyproject, entry["include-group"], [...above, name]),
  );
}
