// Finding, reading and writing factories: the built-in ones, and the project's own in .muster/factories.
import { existsSync } from "node:fs";
import { mkdir, readdir, writeFile } from "node:fs/promises";
import { basename, dirname, join, resolve } from "node:path";
import { z } from "zod";
import { Problem } from "../../core/errors";
import { LIMITS } from "../../core/limits";
import { FactoryName, InputName, InputSpec, namesIn, parseInputValue, sameName } from "../../core/model/factory";
import { InsidePath } from "../../core/model/project";
import type { RuntimeName, Team } from "../../core/model/team";
import { installed } from "../../system/install";
import { loadPlan } from "../plan/plan-file";
import { ProjectFile } from "../project/project-file";
import { findTeam } from "../team/team-file";
import { readText, readYaml, type YamlFile } from "../yaml-file";
import { takesInputAsCode } from "./command-template";

export const FACTORIES = ".muster/factories";

/** An input may be written as its type alone, or as nothing. */
const InputEntry = z
  .preprocess((value) => (typeof value === "string" ? { type: value } : (value ?? {})), InputSpec)
  .meta({ or: ["string", "null"] });

export const FactoryFile = ProjectFile.pick({ setup: true, checks: true, copy: true, policy: true }).extend({
  name: FactoryName,
  description: z.string().optional(),
  goal: z.string().trim().min(1).max(LIMITS.text),
  /** For a factory that has no team.yaml. */
  team: z.string().min(1).optional(),
  /** The folder of the repository in which its runs start. */
  folder: InsidePath.optional(),
  question: z.boolean().default(false),
  inputs: z
    .record(InputName, InputEntry)
    .nullish()
    .transform((inputs) => inputs ?? {}),
});
export type FactoryFile = z.infer<typeof FactoryFile>;

export type Factory = Omit<FactoryFile, "team" | "folder"> & {
  /** That of its own files, and that in which its runs start. */
  folder: string;
  start: string | undefined;
  team: Team;
  plan: string | null;
  kickoffs: Record<string, string>;
};

async function manifestIn(folder: string): Promise<string | undefined> {
  const name = (await readdir(folder).catch(() => [])).find((each) => /^factory\.ya?ml$/i.test(each));
  return name && join(folder, name);
}

/** The project's own first. One of them replaces a built-in one of the same name. */
export async function factoryFolders(repo: string): Promise<string[]> {
  const found = new Map<string, string>();
  for (const parent of [join(repo, FACTORIES), installed("factories")]) {
    for (const name of (await readdir(parent).catch(() => [])).sort())
      if (!found.has(name.toLowerCase()) && (await manifestIn(join(parent, name))))
        found.set(name.toLowerCase(), join(parent, name));
  }
  return [...found.values()];
}

/** By its folder's name, or by that folder's path. */
export async function findFactory(repo: string, nameOrPath: string, standIn?: RuntimeName): Promise<Factory> {
  const folders = await factoryFolders(repo);
  const path = resolve(repo, nameOrPath).replace(/\/factory\.ya?ml$/i, "");
  const folder = nameOrPath.includes("/")
    ? path
    : folders.find((each) => basename(each).toLowerCase() === nameOrPath.toLowerCase());
  if (folder && (await manifestIn(folder))) return readFactory(repo, folder, standIn);
  throw new Problem(
    `There is no factory "${nameOrPath}".`,
    `Use one of ${folders.map((each) => basename(each)).join(", ")}, or give the path of its folder.`,
  );
}

export async function readFactory(repo: string, folder: string, standIn?: RuntimeName): Promise<Factory> {
  const file = await readYaml(`${await manifestIn(folder)}`, FactoryFile);
  const [teamFile, planFile] = [join(folder, "team.yaml"), join(folder, "plan.md")];
  const team = await findTeam(repo, existsSync(teamFile) ? teamFile : (file.value.team ?? "pair"), standIn);
  const plan = existsSync(planFile) ? await readText(planFile) : null;
  const names = Object.keys(file.value.inputs);
  assertInputs(file);
  const asCode = plan && (await loadPlan(plan, planFile, team)).find(({ verify }) => takesInputAsCode(verify, names));
  if (plan && asCode) {
    const line =
      plan.split("\n").findIndex((text) => namesIn(text).length > 0 && asCode.verify.includes(text.trim())) + 1;
    throw new Problem(`${planFile}:${line || 1}: in the Verify commands of ${asCode.id}, ${AS_CODE}`, AS_ARGUMENT);
  }
  return {
    ...file.value,
    name: basename(folder),
    folder,
    start: file.value.folder,
    team,
    plan,
    kickoffs: await readKickoffs(join(folder, "kickoffs"), team),
  };
}

const AS_CODE = "an input stands where its value could be read as code.";
const AS_ARGUMENT = "Pass it as an argument to a program or script, as in `./check.sh {{name}}`.";

function assertInputs({ value: { inputs, goal, setup, checks }, problem }: YamlFile<FactoryFile>): void {
  const names = Object.keys(inputs);
  for (const [index, [name, spec]] of Object.entries(inputs).entries()) {
    const read = spec.default !== undefined && parseInputValue(spec, spec.default);
    if (names.findIndex((other) => sameName(other, name)) < index)
      throw problem(["inputs", name], `two inputs are named "${name}".`, "Rename one.");
    if ((spec.type === "choice") !== Boolean(spec.options?.length))
      throw problem(
        ["inputs", name],
        `"${name}" needs both \`type: choice\` and \`options\`, or neither.`,
        "Add what is missing.",
      );
    if (read && "wanted" in read)
      throw problem(
        ["inputs", name, "default"],
        `the default of "${name}" must be ${read.wanted}.`,
        "Correct it, or its type.",
      );
  }
  const stranger = namesIn(goal).find((used) => !names.some((name) => sameName(name, used)));
  if (stranger)
    throw problem(
      ["goal"],
      `the goal names {{${stranger}}}, which is no input.`,
      "Add it under `inputs`, or correct its spelling.",
    );
  const commands = [
    [["setup"], setup ?? ""] as const,
    ...Object.entries(checks ?? {}).map(([name, { run }]) => [["checks", name], run] as const),
  ];
  const [path] = commands.find(([, command]) => takesInputAsCode(command, names)) ?? [];
  if (path) throw problem([...path], AS_CODE, AS_ARGUMENT);
}

async function readKickoffs(folder: string, team: Team): Promise<Record<string, string>> {
  const agents = Object.keys(team.agents);
  const kickoffs: Record<string, string> = {};
  for (const name of (await readdir(folder).catch(() => [])).filter((each) => /\.md$/i.test(each))) {
    const agent = agents.find((each) => `${each}.md`.toLowerCase() === name.toLowerCase());
    if (!agent)
      throw new Problem(
        `${join(folder, name)} is for no agent of the team.`,
        `Name it after one of: ${agents.join(", ")}.`,
      );
    kickoffs[agent] = (await readText(join(folder, name))).replace(/^<!--.*?-->/s, "").trim();
  }
  return kickoffs;
}

/** `files` are texts, by their paths in its folder. It never overwrites one, and gives the folder. */
export async function writeFactory(repo: string, name: string, files: Record<string, string>): Promise<string> {
  const folder = join(repo, FACTORIES, FactoryName.parse(name));
  const taken = (await readdir(dirname(folder)).catch(() => [])).find(
    (each) => each.toLowerCase() === name.toLowerCase(),
  );
  if (taken)
    throw new Problem(
      `${FACTORIES}/${taken} is there already.`,
      "Choose another name, or remove that folder.",
      "conflict",
    );
  await writeFiles(folder, files);
  return folder;
}

export async function writeFiles(folder: string, files: Record<string, string>): Promise<void> {
  for (const [path, text] of Object.entries(files)) {
    await mkdir(dirname(join(folder, path)), { recursive: true });
    await writeFile(join(folder, path), text);
  }
}
