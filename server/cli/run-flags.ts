import { readFile } from "node:fs/promises";
import { resolve } from "node:path";
import { buffer } from "node:stream/consumers";
import { z } from "zod";
import { readYaml } from "../config/yaml-file";
import type { LaunchInput } from "../core/api/inputs";
import { decodeText } from "../core/decoding";
import { messageOf, Problem } from "../core/errors";
import { LIMITS } from "../core/limits";
import { HostPattern, type NetworkSetting } from "../core/model/rules";
import { Measure, type Profile, Program, RuntimeName, splitProgram } from "../core/model/team";
import { withFiles } from "./attaching";
import { type ForgeFlags, pullRequestChoices } from "./forge-flags";
import { launchPaths, pathFrom } from "./launch-paths";

export type FollowFlags = { unattended?: boolean; json?: boolean; detach?: boolean };

export type RunFlags = FollowFlags &
  ForgeFlags & {
    goal?: string;
    goalFile?: string;
    attach?: string[];
    base?: string;
    factory?: string;
    set?: string[];
    prepare?: boolean;
    team: string;
    rehearse?: string;
    private?: boolean;
    network?: string;
    plan?: string;
    input?: string;
    question?: boolean;
    allowPackage?: string[];
    allowPath?: string[];
    allowCommand?: string[];
    allowFor: number;
    profile?: Profile;
    agent?: string[];
    fallback?: string[];
    secondVendor?: boolean;
    attempts?: number;
    limit?: string[];
  };

export async function launchInput(dir: string, flags: RunFlags): Promise<LaunchInput> {
  const goal = flags.goalFile === undefined ? flags.goal : await readGoal(dir, flags.goalFile);
  return {
    factory: flags.factory?.includes("/") ? pathFrom(dir, flags.factory) : flags.factory,
    values: flags.set && valuesOf(flags.set),
    ...launchPaths({ repo: dir, team: flags.team, rehearsal: flags.rehearse, plan: flags.plan }),
    goal: flags.attach ? await withFiles(goal ?? "", flags.attach) : goal,
    issue: flags.issue,
    pr: pullRequestChoices(flags),
    base: flags.base,
    input: flags.input === undefined ? undefined : (await readYaml(pathFrom(dir, flags.input), z.unknown())).value,
    question: flags.question,
    storeBodies: flags.private ? false : undefined,
    network: flags.network === undefined ? undefined : networkChoice(flags.network),
    unattended: flags.unattended,
    profile: flags.profile,
    attempts: flags.attempts,
    agents: agentChoices(flags),
    secondVendor: flags.secondVendor,
    budget: Object.fromEntries((flags.limit ?? []).map(limitChoice)),
    authorize: {
      minutes: flags.allowFor,
      packages: flags.allowPackage,
      paths: flags.allowPath?.map((path) => (path.startsWith("~") ? path : resolve(path))),
      commands: flags.allowCommand,
    },
  };
}

/** The text of a file, or of standard input for `-`. */
export async function readGivenText(dir: string, given: string, what: "goal" | "list"): Promise<string> {
  const name = nameOf(dir, given);
  const fix = `Give ${what === "goal" ? "--goal-file" : "--list"} a text file that says what the team should do.`;
  const bytes = await (given === "-" ? buffer(process.stdin) : readFile(name)).catch((error: unknown) => {
    throw new Problem(`The ${what} cannot be read from ${name}: ${messageOf(error)}`, fix);
  });
  const text = decodeText(bytes).replace(/\r\n?/g, "\n");
  if (!text.trim() || text.includes("\0"))
    throw new Problem(`There is no ${what} in ${name}: it is ${text.trim() ? "not text" : "empty"}.`, fix);
  return text;
}

function nameOf(dir: string, given: string): string {
  return given === "-" ? "standard input" : pathFrom(dir, given);
}

async function readGoal(dir: string, given: string): Promise<string> {
  const goal = (await readGivenText(dir, given, "goal")).trim();
  if (goal.length > LIMITS.text)
    throw new Problem(
      `The goal in ${nameOf(dir, given)} has ${goal.length} characters, and may have ${LIMITS.text}.`,
      "Commit the details as a file, and name that file in the goal.",
    );
  return goal;
}

export function valuesOf(pairs: string[]): Record<string, string> {
  const bare = pairs.find((pair) => !pair.includes("="));
  if (bare !== undefined) throw new Problem(`--set ${bare} has no value.`, "Write it as NAME=VALUE.");
  return Object.fromEntries(pairs.map((pair) => [pair.slice(0, pair.indexOf("=")), pair.slice(pair.indexOf("=") + 1)]));
}

function agentChoices({ agent = [], fallback = [] }: RunFlags): LaunchInput["agents"] {
  const choices = new Map<string, Partial<Program> & { fallback?: Program[] }>(
    agent.map((text) => namedProgram("--agent", text)),
  );
  for (const [name, program] of fallback.map((text) => namedProgram("--fallback", text))) {
    const choice = choices.get(name);
    choices.set(name, { ...choice, fallback: [...(choice?.fallback ?? []), program] });
  }
  return Object.fromEntries(choices);
}

function namedProgram(flag: string, text: string): [string, Program] {
  const [, name = "", given = ""] = /^([^=]+)=(.*)$/.exec(text) ?? [];
  return [name, programOf(given, `${flag} ${text}`, "builder=claude or oracle=codex:deep")];
}

/** `said` is the whole flag, for the error. */
export function programOf(text: string, said: string, examples: string): Program {
  const program = Program.safeParse(splitProgram(text)).data;
  if (program) return program;
  throw new Problem(
    `${said} names no runtime.`,
    `Write it as ${examples}; the runtimes are ${new Intl.ListFormat("en-GB").format(RuntimeName.options)}.`,
  );
}

function networkChoice(text: string): NetworkSetting {
  const words = text
    .toLowerCase()
    .split(",")
    .map((word) => word.trim());
  if (words.length === 1 && ["true", "false"].includes(words.join())) return words.join() === "true";
  // Each of these is a valid name for a host, and never meant as one.
  const isSwitch = (word: string): boolean => /^(true|false|on|off|yes|no|none|any|all|[01])$/.test(word);
  const bad = words.find((word) => isSwitch(word) || !HostPattern.safeParse(word).success);
  if (bad === undefined) return words;
  throw new Problem(
    `--network has "${bad}", which is not a host.`,
    "Give true, false, or hosts such as example.org,*.example.com,localhost:5432, with no scheme and no path.",
  );
}

function limitChoice(text: string): [Measure, number] {
  const [name, value] = text.split("=");
  const measure = Measure.safeParse(name?.toLowerCase()).data;
  if (measure && Number(value) > 0) return [measure, Number(value)];
  throw new Problem(
    `--limit ${text} is no limit.`,
    "Write it as cost=10; the measures are cost, tokens, turns and minutes.",
  );
}
