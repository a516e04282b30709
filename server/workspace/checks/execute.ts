// Running one set-up or check command, and recording how it went.

import { realpath } from "node:fs/promises";
import { join, relative } from "node:path";
import picomatch from "picomatch";
import type { Check } from "../../core/model/evidence";
import { now } from "../../core/model/items";
import { DEFAULT_TIMEOUT_SECONDS } from "../../core/model/timeout";
import { matchesInside } from "../../policy/patterns";
import { verifyScript } from "../../proof/verify-script";
import { assertRoom } from "../../system/disk";
import type { Home } from "../../system/home";
import { markOf, type ProcessTree } from "../../system/process-tree";
import { removeTree } from "../../system/remove";
import { runCommand } from "../command";
import type { Admit } from "../network/proxy";
import type { WorkspaceRun } from "../run-place";
import { processTreeOf } from "../run-place";
import { confine } from "../sandbox/confine";
import { logOf } from "./logs";
import { type Slots, takeSlots } from "./slots";
import { readTestResults } from "./test-results";

/** Stands for a seat in the folders of a lane's checks; no agent can have such a name. */
export function laneSeat(lane = 1): string {
  return lane > 1 ? `.checks-${lane}` : ".checks";
}

export function laneTree(home: Home, run: WorkspaceRun, lane = 1): ProcessTree {
  return processTreeOf(home, run, laneSeat(lane).replace(".", "/"));
}

/** Where checks run, and how they are recorded. Without the optional members, no check is cancelled or paused. */
export type CheckRunner = {
  home: Home;
  slots: Slots;
  /** Checks in different lanes of one run share no checkout, folder or service. They count from 1. */
  lane?: number;
  /** Gives the check as it is now recorded, which differs if it was cancelled meanwhile. */
  save(check: Check): Promise<Check>;
  isWanted?(check: Check): boolean;
  /** Resolves once a running check is no longer wanted. */
  untilUnwanted?(check: Check, signal: AbortSignal): Promise<unknown>;
  /** Decides on a connection to a host that the project does not list. */
  admit?(check: Pick<Check, "claim" | "seat">): Admit;
  /** Waits while the run is paused, and gives its latest facts. */
  untilResumed?(signal: AbortSignal): Promise<WorkspaceRun>;
};

export async function execute(
  { home, slots, lane, save, untilUnwanted, admit }: CheckRunner,
  run: WorkspaceRun,
  queued: Check,
  checkout: string,
  signal: AbortSignal,
): Promise<Check> {
  const spec = ["check", "new-tests", "base-tests", "exam", "without-exam", "other-tests"].includes(queued.kind)
    ? run.project.checks.find(({ name }) => name === queued.name)
    : undefined;
  // A task's Verify commands may run any of the checks.
  const exclusive = spec?.exclusive ?? run.project.checks.some((each) => each.exclusive);
  const release = queued.kind === "setup" ? () => {} : await takeSlots(slots, exclusive, signal);
  const check: Check = { ...queued, status: "running", worker: null, startedAt: now() };
  const over = new AbortController();
  try {
    signal.throwIfAborted();
    await save(check);
    untilUnwanted?.(check, over.signal).then(
      () => over.abort(),
      () => {},
    );
    const folder = spec?.folder ?? run.project.folder;
    const reports = (): Promise<string[]> => reportsIn(join(checkout, folder), spec?.junit);
    // One that was committed, or left by another check, is not this one's.
    for (const report of await reports()) await removeTree(report);
    const seconds = spec?.timeoutSeconds ?? DEFAULT_TIMEOUT_SECONDS;
    const seat = { id: check.seat ?? laneSeat(lane), worktree: checkout, mode: "implement" } as const;
    // `runCommand` keeps the time, and names it as the cause.
    const argv = await confine(home, run, {
      command: scriptOf(check),
      folder,
      seat,
      access: null,
      isSetup: check.kind === "setup",
      admit: admit?.(check),
      seconds: 2 * seconds + 60,
    });
    const env = {
      ...markOf(processTreeOf(home, run)),
      MUSTER_BASE: run.base,
      MUSTER_COMMIT: check.commit,
    };
    const tree = check.seat ? processTreeOf(home, run, `/setup/${check.seat}`) : laneTree(home, run, lane);
    const ending = await runCommand(
      { argv, cwd: checkout, env, log: logOf(home, run, check), timeoutSeconds: seconds, tree },
      AbortSignal.any([signal, over.signal]),
    );
    // If the server is stopping, the check stays pending and runs again at the next start.
    signal.throwIfAborted();
    if (ending.status !== "passed") assertRoom(home.root);
    const ended = {
      ...check,
      ...ending,
      ...(check.kind !== "setup" && (await readTestResults(home, run, check, await reports()))),
      endedAt: now(),
    };
    return await save(ended);
  } finally {
    over.abort();
    release();
  }
}

function scriptOf({ kind, command }: Check): string {
  if (kind === "verify") return verifyScript(command);
  // Without the flag, Go names and counts only the tests that fail.
  return /\bgo test\b/.test(command) ? `export GOFLAGS="$(go env GOFLAGS) -test.v"\n${command}` : command;
}

/** The JUnit files that are there, and are no links. */
async function reportsIn(folder: string, junit: string | null | undefined): Promise<string[]> {
  if (!junit) return [];
  const isMatch = picomatch(junit, { dot: true });
  const paths = junit.includes("*")
    ? matchesInside(folder, (path) => isMatch(relative(folder, path)))
    : [join(folder, junit)];
  const real = await Promise.all(paths.map((path) => realpath(path).catch(() => null)));
  return paths.filter((path, index) => real[index] === path);
}
