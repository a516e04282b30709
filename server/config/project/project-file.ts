// A project's set-up and checks: what .muster/muster.yaml says, and what is detected for the keys that it leaves out.

import { existsSync } from "node:fs";
import { join, posix } from "node:path";
import { z } from "zod";
import { ContextSettings } from "../../core/model/context";
import { MutationSettings } from "../../core/model/mutation";
import {
  CheckName,
  CheckSpec,
  commandsOfService,
  InsidePath,
  type Project,
  type Service,
  ServiceName,
  VariableName,
  variablesOf,
} from "../../core/model/project";
import { DEFAULT_RULES, Rules } from "../../core/model/rules";
import { TimeoutSeconds } from "../../core/model/timeout";
import { patternFromRoot } from "../../policy/patterns";
import { loadYaml, readYaml } from "../yaml-file";
import { ContextEntry, GoldenEntry, readContext } from "./context-file";
import { type Detected, detectProject } from "./detect/detect";
import type { ProjectFiles } from "./detect/folder";
import { ForgeEntry, type ForgeSettings } from "./forge-entry";

const PROJECT_FILE = ".muster/muster.yaml";

/** YAML reads the commands `true` and `false` as booleans. */
const Command = z
  .preprocess(
    (value) => (typeof value === "boolean" ? String(value) : value),
    z.string().trim().min(1, "a command cannot be empty"),
  )
  .meta({ or: ["boolean"] });
const OptionalCommand = z.preprocess((value) => (value === "" ? null : value), Command.nullish()).optional();

function listOf(entry: z.ZodString) {
  return z
    .preprocess((value) => (typeof value === "string" ? [value] : value), z.array(entry.min(1)).nullish())
    .meta({ or: ["string"] })
    .optional();
}

const CheckEntry = z
  .preprocess(
    (value) => (typeof value === "object" && value !== null ? value : { run: value }),
    z.strictObject({
      run: Command,
      timeout: TimeoutSeconds.optional(),
      folder: InsidePath.optional(),
      paths: listOf(InsidePath),
      exclusive: z.boolean().optional(),
      whole: z.boolean().optional(),
      junit: InsidePath.optional(),
      retries: CheckSpec.shape.retries,
      excuse: listOf(z.string()),
    }),
  )
  .meta({ or: ["string", "boolean"] });

const ServiceEntry = z
  .preprocess(
    (value) => (typeof value === "object" && value !== null ? value : { run: value }),
    z.strictObject({
      run: Command,
      ready: OptionalCommand,
      teardown: OptionalCommand,
      timeout: TimeoutSeconds.default(60),
      sandbox: z.boolean().default(true),
    }),
  )
  .meta({ or: ["string"] });

const VariableValue = z
  .preprocess((value) => (typeof value === "object" ? (value ?? "") : String(value)), z.string())
  .meta({ or: ["number", "boolean", "null"] });

export const ProjectFile = z.strictObject({
  setup: OptionalCommand,
  dev: OptionalCommand,
  checks: z.record(CheckName, CheckEntry).nullish(),
  copy: listOf(z.string()),
  services: z
    .record(ServiceName, ServiceEntry)
    .refine(
      (services) =>
        new Set(Object.keys(services).map((name) => variablesOf({ name }).port)).size === Object.keys(services).length,
      "two names differ only in letter case or in - and _, so they would share their variables; rename one",
    )
    .nullish(),
  env: z.record(VariableName, VariableValue).nullish(),
  teardown: OptionalCommand,
  policy: Rules,
  context: ContextEntry,
  golden: GoldenEntry,
  mutation: MutationSettings.optional(),
  forge: ForgeEntry.optional(),
  storeBodies: z.boolean().default(true),
});
type ProjectFile = z.infer<typeof ProjectFile>;

/** `namesCopy` is whether the file has a `copy` key. */
export type LoadedProject = { project: Project; sources: string[]; namesCopy: boolean; storeBodies: boolean };

/**
 * For a run that starts in `start`: the nearest project file at or above it, or else what is detected there. `files` are
 * those of the base commit. The project file is read from the checkout, so that it works before it is committed.
 */
export async function loadProject(repo: string, start: string, files: ProjectFiles): Promise<LoadedProject> {
  const home = foldersFrom(start).find((folder) => existsSync(join(repo, folder, PROJECT_FILE)));
  const read = home === undefined ? null : await readYaml(join(repo, home, PROJECT_FILE), ProjectFile);
  if (home && read && JSON.stringify(read.value.policy) !== JSON.stringify(DEFAULT_RULES)) {
    throw read.problem(
      ["policy"],
      "a policy holds for the whole repository.",
      `Move it to ${PROJECT_FILE} at the root.`,
    );
  }
  if (home && read?.value.forge)
    throw read.problem(
      ["forge"],
      "the forge is that of the whole repository.",
      `Move it to ${PROJECT_FILE} at the root.`,
    );
  // A file that only has rules, say, leaves the commands to be detected where the run starts.
  const hasCommands = read?.value.setup !== undefined || read?.value.checks !== undefined;
  const loaded = await combine(read?.value ?? null, home ?? "", hasCommands ? (home ?? "") : start, files);
  const project = { ...loaded.project, policy: await readRules(repo) };
  const told = read && (await readContext(repo, home ?? "", project, read));
  return { ...loaded, project: { ...project, ...told } };
}

/** The project as one commit has it, whatever the checkout holds. Its context and golden rules are left out. */
export async function projectAt(files: ProjectFiles, start: string): Promise<Project> {
  const fileIn = async (folder: string): Promise<ProjectFile | null> => {
    const path = posix.join(folder, PROJECT_FILE);
    const text = await files.read(path);
    return text === null ? null : (await loadYaml(path, text, ProjectFile)).value;
  };
  const home = foldersFrom(start).find((folder) => files.paths.includes(posix.join(folder, PROJECT_FILE))) ?? "";
  const file = await fileIn(home);
  const hasCommands = file?.setup !== undefined || file?.checks !== undefined;
  const { project } = await combine(file, home, hasCommands ? home : start, files);
  return { ...project, policy: rulesIn(home ? await fileIn("") : file) };
}

/** The set-up and checks that a commit brings to a project that had none. */
export async function proposedIn(files: ProjectFiles, start: string): Promise<Project> {
  const path = posix.join(start, PROJECT_FILE);
  const text = await files.read(path);
  const file = text === null ? null : (await loadYaml(path, text, ProjectFile)).value;
  return (await combine(file, start, start, files)).project;
}

export async function readRules(repo: string): Promise<Rules> {
  return (await readTerms(repo)).policy;
}

export async function readForgeSettings(repo: string): Promise<ForgeSettings> {
  const path = join(repo, PROJECT_FILE);
  return (existsSync(path) && (await readYaml(path, ProjectFile)).value.forge) || {};
}

/** All of the file at the repository's root that bears on the gate. */
export async function readTerms(repo: string): Promise<Pick<Project, "policy" | "services" | "env">> {
  const path = join(repo, PROJECT_FILE);
  const file = existsSync(path) ? (await readYaml(path, ProjectFile)).value : null;
  return { policy: rulesIn(file), ...surroundingsIn(file) };
}

/** A service that leaves the sandbox is accepted with the rules, by its commands. */
function rulesIn(file: ProjectFile | null): Rules {
  const rules = file?.policy ?? DEFAULT_RULES;
  const outside = (surroundingsIn(file).services ?? []).filter(({ sandbox }) => !sandbox).flatMap(commandsOfService);
  return outside.length > 0 ? { ...rules, sandbox: { ...rules.sandbox, outside } } : rules;
}

function surroundingsIn(file: ProjectFile | null): Pick<Project, "services" | "env" | "teardown"> {
  const services = Object.entries(file?.services ?? {}).map(
    ([name, { run, ready = null, teardown = null, timeout, sandbox }]): Service => ({
      ...{ name, run, ready, teardown },
      ...{ timeoutSeconds: timeout, sandbox },
    }),
  );
  return {
    ...(services.length > 0 && { services }),
    ...(file?.env && { env: file.env }),
    ...(file?.teardown && { teardown: file.teardown }),
  };
}

function foldersFrom(folder: string): string[] {
  return folder === "" || folder === "." ? [""] : [folder, ...foldersFrom(posix.dirname(folder))];
}

async function combine(
  file: ProjectFile | null,
  home: string,
  start: string,
  files: ProjectFiles,
): Promise<LoadedProject> {
  const isComplete = file?.setup !== undefined && file.checks !== undefined;
  const none: Detected = { setup: null, checks: [], sources: [], suites: [] };
  const within = isComplete ? none : await detectProject(files, start);
  const isBare = within.checks.length === 0 && start !== home;
  const [folder, detected] = isBare ? ["", await detectProject(files)] : [start, within];

  return {
    project: {
      folder,
      setup: file?.setup === undefined ? detected.setup : file.setup,
      checks:
        file?.checks === undefined ? detected.checks.map((check) => CheckSpec.parse(check)) : checksIn(file, home),
      copy: (file?.copy ?? []).map((path) => (home && !path.startsWith("/") ? posix.join(home, path) : path)),
      dev: file?.dev ?? null,
      excused: excusesIn(file),
      policy: DEFAULT_RULES,
      context: ContextSettings.parse({}),
      golden: [],
      ...surroundingsIn(file),
      ...(file?.mutation && { mutation: file.mutation }),
      ...(file?.checks === undefined && { suites: detected.suites }),
    },
    sources: [...(file ? [posix.join(home, PROJECT_FILE)] : []), ...detected.sources],
    storeBodies: file?.storeBodies ?? true,
    namesCopy: file?.copy !== undefined,
  };
}

/** `home` is the folder from which their paths are given. */
export function checksIn({ checks }: Pick<ProjectFile, "checks">, home: string): CheckSpec[] {
  return Object.entries(checks ?? {}).map(([name, { run, timeout, folder, paths, ...rest }]) =>
    CheckSpec.parse({
      ...rest,
      name,
      command: run,
      timeoutSeconds: timeout,
      folder: folder === undefined ? null : posix.join(home, folder),
      paths: (paths ?? []).map((path) => patternFromRoot(home, path)),
    }),
  );
}

export function excusesIn(file: Pick<ProjectFile, "checks"> | null): Project["excused"] {
  return Object.entries(file?.checks ?? {}).flatMap(([check, { excuse }]) =>
    (excuse ?? []).map((test) => ({ check, test })),
  );
}
