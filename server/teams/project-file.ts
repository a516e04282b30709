// A project's set-up and checks: what .muster/muster.yaml says, and what is detected for the keys that it leaves out.
import { existsSync } from "node:fs";
import { join } from "node:path";
import { z } from "zod";
import { CheckName, CheckSpec, type Project } from "../core/project";
import { DEFAULT_RULES, Rules } from "../core/rules";
import { TimeoutSeconds } from "../core/timeout";
import { detectProject } from "./detect";
import { readYaml } from "./yaml-file";

const PROJECT_FILE = ".muster/muster.yaml";

/** YAML reads the commands `true` and `false` as booleans. */
const Command = z.preprocess(
  (value) => (typeof value === "boolean" ? String(value) : value),
  z.string().trim().min(1, "a command cannot be empty"),
);

const CheckEntry = z.preprocess(
  (value) => (typeof value === "object" && value !== null ? value : { run: value }),
  z.strictObject({ run: Command, timeout: TimeoutSeconds.optional() }),
);

const ProjectFile = z.strictObject({
  setup: z.preprocess((value) => (value === "" ? null : value), Command.nullish()),
  checks: z.record(CheckName, CheckEntry).nullish(),
  copy: z.preprocess((value) => (typeof value === "string" ? [value] : value), z.array(z.string().min(1)).nullish()),
  policy: Rules,
});

type Files = Parameters<typeof detectProject>[0];

/** `files` are those of the base commit. The project file is read from the checkout, so that it works before it is committed. */
export async function loadProject(repo: string, files: Files): Promise<{ project: Project; sources: string[] }> {
  const file = await readProjectFile(repo);
  const complete = file?.setup !== undefined && file.checks !== undefined;
  const detected = complete ? { setup: null, checks: [], sources: [] } : await detectProject(files);
  const checks =
    file?.checks === undefined
      ? detected.checks
      : Object.entries(file.checks ?? {}).map(([name, { run, timeout }]) => ({
          name,
          command: run,
          timeoutSeconds: timeout,
        }));
  return {
    project: {
      setup: file?.setup === undefined ? detected.setup : file.setup,
      checks: checks.map((check) => CheckSpec.parse(check)),
      copy: file?.copy ?? [],
      policy: file?.policy ?? DEFAULT_RULES,
    },
    sources: [...(file ? [PROJECT_FILE] : []), ...detected.sources],
  };
}

export async function readRules(repo: string): Promise<Rules> {
  return (await readProjectFile(repo))?.policy ?? DEFAULT_RULES;
}

async function readProjectFile(repo: string): Promise<z.infer<typeof ProjectFile> | null> {
  const path = join(repo, PROJECT_FILE);
  return existsSync(path) ? (await readYaml(path, ProjectFile)).value : null;
}
