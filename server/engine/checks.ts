// Running set-up and checks, one commit at a time, each on a checkout that no agent has touched.

import { mkdir, writeFile } from "node:fs/promises";
import { dirname, join } from "node:path";
import { messageOf, Problem } from "../core/errors";
import { byId, cancelled, newCheck, now } from "../core/items";
import { LIMITS } from "../core/limits";
import type { Check, Run } from "../core/run";
import { describeCheck, isPending, latestCheck } from "../core/ship-gate";
import { short } from "../core/text";
import { DEFAULT_TIMEOUT_SECONDS } from "../core/timeout";
import { countTests } from "../proof/test-counts";
import { endTree, markOf } from "../system/process-tree";
import { readLog, runCommand } from "../workspace/command";
import { addWorktree, copyIgnored, removeWorktree } from "../workspace/worktrees";
import { confine, removeTemp } from "./confine";
import { commit, type Engine, jobOf, runOf, type Target, until } from "./engine";
import { logName, writeReport } from "./report";

/** Stands for a seat in the checks' own folders; no agent can have this name. */
const CHECKS = ".checks";

export function logOf(engine: Engine, run: Run, check: Check): string {
  return join(engine.home.report(run.id), logName(check));
}

/** The last `limit` bytes of a check's output. */
export async function outputOf(engine: Engine, run: Run, check: Check, limit: number): Promise<string> {
  return (await readLog(logOf(engine, run, check), 0, limit)).text;
}

/** Runs the checks that wait on the oldest commit. The base comes first, so a claim always has it to compare with. */
export async function runChecks(engine: Engine, runId: string, signal: AbortSignal): Promise<void> {
  const cutShort = (check: Check): boolean => check.seat === null && check.kind === "setup" && isPending(check);
  for (const check of runOf(engine, runId).checks.filter(cutShort)) await save(engine, runId, cancelled(check));
  const run = runOf(engine, runId);
  const waiting = run.checks.filter((check) => check.seat === null && isPending(check));
  const [first] = waiting;
  if (!first) return;
  const batch = waiting.filter((check) => check.claim === first.claim);
  const checkout = engine.home.checkout(runId, "checks");
  try {
    await endTree(jobOf(engine, run, "/checks"));
    const obstacle = await prepareCheckout(engine, run, first, checkout, signal);
    for (const check of batch) {
      if (!isPending(byId(runOf(engine, runId).checks, check.id, "check"))) continue;
      if (obstacle) await failUnrun(engine, run, check, obstacle);
      else await execute(engine, run, check, checkout, signal);
    }
  } finally {
    await removeWorktree(run.repo, checkout);
    await removeTemp(engine, run, CHECKS);
  }
  if (run.closed) await writeReport(engine, runId);
}

type Obstacle = { note: string; output: string };

async function prepareCheckout(
  engine: Engine,
  run: Run,
  at: Check,
  checkout: string,
  signal: AbortSignal,
): Promise<Obstacle | null> {
  try {
    await addWorktree(run.repo, checkout, at.commit);
    await copyIgnored(run.repo, checkout, run.project.copy);
  } catch (error) {
    return { note: "could not run, because the commit could not be checked out", output: messageOf(error) };
  }
  const setup = await runSetup(engine, run, { commit: at.commit, claim: at.claim, seat: null }, checkout, signal);
  if (!setup || setup.status === "passed") return null;
  const note = `could not run, because the set-up \`${setup.command}\` ${describeCheck(setup)}`;
  return { note, output: await outputOf(engine, run, setup, 100_000) };
}

async function failUnrun(engine: Engine, run: Run, check: Check, { note, output }: Obstacle): Promise<void> {
  const log = logOf(engine, run, check);
  await mkdir(dirname(log), { recursive: true });
  await writeFile(log, `[Muster: this check ${note}]\n${output}`);
  await save(engine, run.id, { ...check, status: "failed", note, endedAt: now() });
}

/** Null if the project has no set-up. */
export async function runSetup(
  engine: Engine,
  run: Run,
  at: Pick<Check, "commit" | "claim" | "seat">,
  cwd: string,
  signal: AbortSignal,
): Promise<Check | null> {
  const command = run.project.setup;
  return command ? execute(engine, run, newCheck({ kind: "setup", name: "setup", command, ...at }), cwd, signal) : null;
}

async function execute(engine: Engine, run: Run, queued: Check, cwd: string, signal: AbortSignal): Promise<Check> {
  signal.throwIfAborted();
  const check: Check = { ...queued, status: "running", startedAt: now() };
  await save(engine, run.id, check);
  const over = new AbortController();
  const superseded = (latest: Run): boolean => !isPending(byId(latest.checks, check.id, "check"));
  until(engine, run.id, superseded, over.signal).then(
    () => over.abort(),
    () => {},
  );
  try {
    const spec = check.kind === "check" ? run.project.checks.find(({ name }) => name === check.name) : undefined;
    const seconds = spec?.timeoutSeconds ?? DEFAULT_TIMEOUT_SECONDS;
    const seat = { id: check.seat ?? CHECKS, worktree: cwd, mode: "implement" } as const;
    // `runCommand` keeps the time, and names it as the cause.
    const argv = await confine(engine, run, { command: check.command, seat, access: null, seconds: 2 * seconds + 60 });
    const ending = await runCommand(
      {
        argv,
        cwd,
        env: markOf(jobOf(engine, run)),
        log: logOf(engine, run, check),
        timeoutSeconds: seconds,
        job: jobOf(engine, run, check.seat ? `/setup/${check.seat}` : "/checks"),
      },
      AbortSignal.any([signal, over.signal]),
    );
    // If the server is stopping, the check stays pending and runs again at the next start.
    signal.throwIfAborted();
    const tests = spec ? countTests(await outputOf(engine, run, check, 2 * LIMITS.output)) : null;
    const ended = { ...check, ...ending, tests, endedAt: now() };
    await save(engine, run.id, ended);
    return ended;
  } finally {
    over.abort();
  }
}

/** A check that has ended, by being cancelled for one, stays as it ended. */
function save(engine: Engine, runId: string, check: Check): Promise<Run> {
  return commit(engine, { runId }, (run) => {
    if (run.checks.some((stored) => stored.id === check.id && !isPending(stored))) return null;
    const what = check.kind === "setup" ? "The set-up" : `The check "${check.name}"`;
    const where = check.seat ? `for ${check.seat}` : `on ${check.claim ? short(check.commit) : "the base"}`;
    return {
      event: { type: `check.${check.status}`, text: `${what} ${where} ${describeCheck(check)}` },
      put: { checks: [check] },
    };
  });
}

export function rerunCheck(engine: Engine, target: Target, id: string): Promise<Run> {
  return commit(engine, target, (run) => {
    const { kind, name, command, commit: at, claim } = byId(run.checks, id, "check");
    if (kind === "setup") throw new Problem("A set-up runs with the checks.", "Run a check again instead.", "conflict");
    if (run.endedAt && !run.closed) throw new Problem("The run is just ending.", "Try again in a moment.", "conflict");
    const latest = latestCheck(run, claim, name);
    if (latest && isPending(latest)) return null;
    return {
      event: { type: "check.queued", text: `The owner runs the check "${name}" again on ${short(at)}` },
      put: { checks: [newCheck({ name, command, commit: at, claim })] },
    };
  });
}
