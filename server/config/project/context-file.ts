// The keys `context` and `golden` of a project's file. Their faults are found here, before a launch.

import { realpath } from "node:fs/promises";
import { join, posix, relative } from "node:path";
import { z } from "zod";
import { assembleContext } from "../../context/assemble";
import { layerWithHeading, STATE_BUDGETS } from "../../context/layers";
import { messageOf, Problem } from "../../core/errors";
import { LIMITS } from "../../core/limits";
import {
  ContextSettings,
  Disclosure,
  type GoldenRule,
  LayerSpec,
  LiveState,
  Refresh,
  Severity,
} from "../../core/model/context";
import { InsidePath, type Project } from "../../core/model/project";
import { lowerCase, Names } from "../../core/model/team";
import { patternFromRoot } from "../../policy/patterns";
import { privateMatcher } from "../../policy/source-paths";
import { readText, type YamlFile } from "../yaml-file";

const Name = z.string().trim().min(1).max(80);
const word = <Value extends z.ZodType>(values: Value) => z.preprocess(lowerCase, values).optional();

const hasOneOf = (keys: string[]) => (entry: object) => keys.filter((key) => Object.hasOwn(entry, key)).length === 1;

const LayerEntry = z
  .strictObject({
    name: Name,
    file: InsidePath.optional(),
    text: z.string().optional(),
    state: word(LiveState),
    disclosure: word(Disclosure),
    keywords: Names.default([]),
    priority: z.number().optional(),
    budget: z.int().min(1).optional(),
    refresh: word(Refresh),
    agents: Names.default([]),
  })
  .refine(hasOneOf(["file", "text", "state"]), "a layer has exactly one of file, text and state")
  .refine(
    ({ disclosure, keywords }) => disclosure !== "detail" || keywords.length > 0,
    "a detail layer needs keywords",
  );

export const ContextEntry = z
  .strictObject({ ...ContextSettings.shape, layers: z.array(LayerEntry).max(LIMITS.list).nullish() })
  .nullish();

const Pattern = z
  .string()
  .min(1)
  .superRefine((source, context) => {
    try {
      new RegExp(source);
    } catch (error) {
      context.addIssue(messageOf(error));
    }
  });

/** A pattern that would silently cover the wrong files is refused. */
const RulePath = InsidePath.refine((path) => !/\\[\w*.]/.test(path), "put `/` between folders").overwrite((path) =>
  /^\.\/?$/.test(path) ? "**" : path,
);

export const GoldenEntry = z
  .array(
    z
      .strictObject({
        name: Name,
        severity: z
          .preprocess((value) => (lowerCase(value) === "warn" ? "warning" : lowerCase(value)), Severity)
          .default("error"),
        why: z.string().optional(),
        paths: z
          .union([RulePath, z.array(RulePath)])
          .refine((paths) => ![paths].flat()[0]?.startsWith("!"), "name the files to cover before any `!`")
          .default([]),
        forbid: Pattern.optional(),
        require: Pattern.optional(),
        maxLines: z.int().min(1).optional(),
        run: z.string().trim().min(1).optional(),
      })
      .refine(
        hasOneOf(["forbid", "require", "maxLines", "run"]),
        "a golden rule has exactly one of forbid, require, maxLines and run",
      ),
  )
  .max(LIMITS.list)
  .nullish();

type File = YamlFile<{ context?: z.infer<typeof ContextEntry>; golden?: z.infer<typeof GoldenEntry> }>;

/** `home` is the folder that holds .muster. */
export async function readContext(
  repo: string,
  home: string,
  project: Project,
  { value, problem }: File,
): Promise<Pick<Project, "context" | "golden">> {
  const entries = value.context?.layers ?? [];
  for (const [path, items] of [
    [["context", "layers"], entries],
    [["golden"], value.golden ?? []],
  ] as const) {
    const twice = items.findIndex(({ name }, index) => items.findIndex((other) => other.name === name) < index);
    if (twice >= 0) throw problem([...path, twice], `two are named "${items[twice]?.name}".`, "Rename one.");
  }
  const layers: LayerSpec[] = [];
  for (const [index, { disclosure, ...entry }] of entries.entries()) {
    const file = entry.file === undefined ? null : posix.join(home, entry.file);
    const text = !file
      ? entry.text
      : await readLayer(repo, project, file).catch((error: unknown) => {
          throw problem(
            ["context", "layers", index, "file"],
            `the layer "${entry.name}" cannot be read. ${messageOf(error)}`,
            "Correct its path, or remove the layer.",
          );
        });
    const usual = entry.keywords.length > 0 ? "detail" : "index";
    const budget = entry.budget ?? (entry.state && STATE_BUDGETS[entry.state]);
    const refresh = entry.refresh ?? (entry.state && entry.state !== "asks" ? "turn" : "once");
    layers.push(LayerSpec.parse({ ...entry, file, text, budget, refresh, disclosure: disclosure ?? usual }));
  }
  const context = ContextSettings.parse({ ...value.context, layers });
  try {
    assertFits(context);
  } catch (error) {
    throw error instanceof Problem ? problem(["context", "budget"], error.message, error.fix) : error;
  }
  const golden = (value.golden ?? []).map(
    ({ paths, ...rule }): GoldenRule => ({
      ...rule,
      paths: [paths].flat().map((path) => patternFromRoot(home, path)),
    }),
  );
  return { context, golden };
}

export async function readLayer(repo: string, project: Project, file: string): Promise<string> {
  const text = await readText(join(repo, file));
  const target = relative(await realpath(repo), await realpath(join(repo, file)));
  if (target.startsWith("../")) throw new Problem(`${file} leads out of the repository.`, "Copy it in.");
  const isPrivate = privateMatcher(repo, project);
  if ([file, target].some((path) => isPrivate(path) || path.split("/").includes(".git")))
    throw new Problem(`${target} may hold secrets, and is kept from agents.`, "Use another file.");
  if (text.includes("\0")) throw new Problem(`${file} is not text.`, "Use another file.");
  if (Buffer.byteLength(text) > LIMITS.layer)
    throw new Problem(`${file} is larger than ${LIMITS.layer} bytes.`, "Make it shorter.");
  return text.trim();
}

/** For each agent, with live state as large as it may become. */
function assertFits({ layers, budget }: ContextSettings): void {
  for (const agent of ["", ...layers.flatMap(({ agents }) => agents)]) {
    const own = layers.filter(({ agents }) => agents.length === 0 || agents.map(lowerCase).includes(lowerCase(agent)));
    const largest = own.map((layer) => ({
      ...layer,
      text: layer.state ? "1234".repeat(Math.min(layer.budget ?? 0, budget + 1)) : layerWithHeading(layer),
    }));
    assembleContext({ layers: largest, task: "", budget });
  }
}
