// The catalogue of specialists: the built-in ones, and the project's own in .muster/specialists.
import { join } from "node:path";
import { Specialist, type Team } from "../core/team";
import { faultInSchema } from "../proof/json-schema";
import { installed } from "../system/install";
import { readYaml, type YamlFile, yamlFilesIn } from "./yaml-file";

/** A project's specialist replaces a built-in one of the same name. */
export async function listSpecialists(repo: string): Promise<Specialist[]> {
  const files = new Map<string, YamlFile<Specialist>>();
  for (const path of await yamlFilesIn(installed("specialists"), join(repo, ".muster/specialists"))) {
    const file = await readYaml(path, Specialist);
    await assertSchemas(file);
    files.set(file.value.name.toLowerCase(), file);
  }
  const all = [...files.values()].map(({ value }) => value);
  return [...files.values()].map(({ value, problem }) => ({
    ...value,
    delegates: spelt(
      value.delegates,
      all.map(({ name }) => name),
      "specialist",
      ["delegates"],
      problem,
    ),
  }));
}

/** Those to which the team's agents can delegate, however indirectly. */
export async function specialistsOf(repo: string, team: Team): Promise<Specialist[]> {
  const names = new Set(Object.values(team.agents).flatMap(({ delegates }) => delegates));
  const all = names.size > 0 ? await listSpecialists(repo) : [];
  for (const name of names) for (const next of all.find((each) => each.name === name)?.delegates ?? []) names.add(next);
  return all.filter(({ name }) => names.has(name));
}

export async function assertSchemas({ value, problem }: YamlFile<Pick<Team, "input" | "output">>): Promise<void> {
  for (const key of ["input", "output"] as const) {
    const fault = value[key] && (await faultInSchema(value[key]));
    if (fault) throw problem([key], `"${key}" is not a JSON Schema: ${fault}.`, "Correct that entry.");
  }
}

/** Each name as it is spelt among those `known`. One that is not among them is an error about the entry at `path`. */
export function spelt(
  names: string[],
  known: string[],
  noun: string,
  path: PropertyKey[],
  problem: YamlFile<unknown>["problem"],
): string[] {
  return names.map((name, index) => {
    const found = [name, `#${name}`].flatMap((form) =>
      known.filter((each) => each.toLowerCase() === form.toLowerCase()),
    )[0];
    if (found) return found;
    throw problem([...path, index], `there is no ${noun} named "${name}".`, `Use one of: ${known.join(", ")}.`);
  });
}
