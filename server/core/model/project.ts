// How a project is set up and checked. A run freezes this at launch. Every path is from the repository's root.

import { z } from "zod";
import { ContextSettings, GoldenRule } from "./context";
import { MutationSettings } from "./mutation";
import { Rules } from "./rules";
import { DEFAULT_TIMEOUT_SECONDS, TimeoutSeconds } from "./timeout";

export const CheckName = z.string().trim().min(1, "a check needs a name").max(80);

export const InsidePath = z
  .string()
  .trim()
  .refine(
    (path) => !/^[/~]/.test(path) && !path.split("/").includes(".."),
    "give a path inside the repository, with no `..`",
  );

export const CheckSpec = z.object({
  name: CheckName,
  command: z.string().trim().min(1, "a check needs a command"),
  timeoutSeconds: TimeoutSeconds.default(DEFAULT_TIMEOUT_SECONDS),
  /** Where it runs; null is the project's folder. */
  folder: InsidePath.nullable().default(null),
  /** It is needed only for a commit that changes one of these; with none, for every commit. */
  paths: z.array(z.string().min(1)).default([]),
  /** It never runs beside another check, of any run. */
  exclusive: z.boolean().default(false),
  /** With a plan, it is needed only for the whole, and not for each task. */
  whole: z.boolean().default(false),
  /** The JUnit file that it writes, from its folder, or a pattern for several. */
  junit: InsidePath.nullable().default(null),
  /** How often it is run again, on a fresh checkout, before a failure goes back to the author. */
  retries: z.int().min(0).max(5).default(1),
});
export type CheckSpec = z.infer<typeof CheckSpec>;

/** A test that may go on failing, if it already fails on the base. */
const Excuse = z.object({ check: z.string(), test: z.string() });

/** Test files that are in sight, and the detected check that runs them. */
export const Suite = z.object({ language: z.string(), example: z.string(), check: z.string().nullable() });
export type Suite = z.infer<typeof Suite>;

export const ServiceName = z
  .string()
  .regex(/^[a-z][a-z\d_-]{0,19}$/i, "give a name of at most 20 letters, digits, - and _");
export const VariableName = z.string().regex(/^[a-z_]\w*$/i, "give a variable's name, such as DATABASE_URL");

/** A program that each seat and each check has a running copy of. */
export const Service = z.object({
  name: ServiceName,
  run: z.string(),
  /** Succeeds once it can be used. With none, it is ready when its port answers. */
  ready: z.string().nullable(),
  teardown: z.string().nullable(),
  /** For becoming ready. */
  timeoutSeconds: TimeoutSeconds,
  /** If not, its commands run in the owner's checkout with the owner's rights, once the owner has accepted them. */
  sandbox: z.boolean(),
});
export type Service = z.infer<typeof Service>;

/** The variables that hold its port and its folder. */
export function variablesOf({ name }: Pick<Service, "name">): { port: string; folder: string } {
  const prefix = name.toUpperCase().replaceAll("-", "_");
  return { port: `${prefix}_PORT`, folder: `${prefix}_DIR` };
}

export function commandsOfService({ run, ready, teardown }: Service): string[] {
  return [run, ready ?? [], teardown ?? []].flat();
}

export const Project = z.object({
  /** Where the set-up and `dev` run; empty for the root. */
  folder: z.string(),
  setup: z.string().nullable(),
  checks: z.array(CheckSpec),
  /** Ignored files that worktrees and checks need. */
  copy: z.array(z.string()),
  /** Serves the project on $PORT, for a preview. */
  dev: z.string().nullable(),
  excused: z.array(Excuse),
  policy: Rules,
  context: ContextSettings.prefault({}),
  golden: z.array(GoldenRule).default([]),
  mutation: MutationSettings.optional(),
  services: z.array(Service).optional(),
  /** For every command. A value may name other variables, as `$NAME` or `${NAME}`. */
  env: z.record(VariableName, z.string()).optional(),
  /** Runs when a seat or a check is done, before its services end. */
  teardown: z.string().optional(),
  /** Left out if the project's file names the checks: the owner has then said what counts as proof. */
  suites: z.array(Suite).optional(),
});
export type Project = z.infer<typeof Project>;

/** Each of its commands, with the folder in which it runs. */
export function commandsOf({
  folder,
  setup,
  checks,
}: Pick<Project, "folder" | "setup" | "checks">): { name: string; command: string; folder: string }[] {
  const own = checks.map((check) => ({
    name: `The check "${check.name}"`,
    command: check.command,
    folder: check.folder ?? folder,
  }));
  return [...(setup ? [{ name: "The set-up", command: setup, folder }] : []), ...own];
}
