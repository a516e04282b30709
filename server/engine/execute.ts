// Running one set-up or check command, and recording how it went.
import { readFile, realpath, rm } from "node:fs/promises";
import { join } from "node:path";
import type { Change } from "../core/change";
import { byId, newCheck, now } from "../core/items";
import { LIMITS } from "../core/limits";
import type { CheckSpec } from "../core/project";
import type { Check, Run } from "../core/run";
import { describeCheck, headClaim, isPending } from "../core/ship-gate";
import { isExcused } from "../core/standing";
import { short } from "../core/text";
import { DEFAULT_TIMEOUT_SECONDS } from "../core/timeout";
import { maskKnown } from "../policy/secrets";
import { failedTests, readJunit } from "../proof/failures";
import { countTests } from "../proof/test-counts";
import { markOf } from "../system/process-tree";
import { readLog, runCommand } from "../workspace/command";
import { confine, secretsOf } from "./confine";
import { ALL_SLOTS, commit, type Engine, jobOf, until } from "./engine";
import { logName } from "./report";

/** Stands for a seat in the checks' own folders; no agent can have this name. */
export const CHECKS = ".checks";

export function logOf(engine: Engine, run: Run, check: Check): string {
  return join(engine.home.report(run.id), logName(check));
}

/** The last `limit` bytes of a check's output. */
export async function outputOf(engine: Engine, run: Run, check: Check, limit: number): Promise<string> {
  return (await readLog(logOf(engine, run, check), 0, limit)).text;
}

export async function execute(
  engine: Engine,
  run: Run,
  queued: Check,
  checkout: string,
  signal: AbortSignal,
): Promise<Check> {
  const spec = queued.kind === "check" ? run.project.checks.find(({ name }) => name === queued.name) : undefined;
  const release = spec ? await takeSlots(engine, spec, signal) : () => {};
  const check: Check = { ...queued, status: "running", startedAt: now() };
  const over = new AbortController();
  try {
    signal.throwIfAborted();
    await saveCheck(engine, run.id, check);
    const superseded = (latest: Run): boolean => !isPending(byId(latest.checks, check.id, "check"));
    until(engine, run.id, superseded, over.signal).then(
      () => over.abort(),
      () => {},
    );
    const folder = spec?.folder ?? run.project.folder;
    const junit = spec?.junit ? join(checkout, folder, spec.junit) : null;
    // One that was committed, or left by another check, is not this one's.
    if (junit && (await isReal(junit))) await rm(junit, { force: true });
    const seconds = spec?.timeoutSeconds ?? DEFAULT_TIMEOUT_SECONDS;
    const seat = { id: check.seat ?? CHECKS, worktree: checkout, mode: "implement" } as const;
    // `runCommand` keeps the time, and names it as the cause.
    const argv = await confine(engine, run, {
      command: check.command,
      folder,
      seat,
      access: null,
      seconds: 2 * seconds + 60,
    });
    const env = { ...markOf(jobOf(engine, run)), MUSTER_BASE: run.base, MUSTER_COMMIT: check.commit };
    const job = jobOf(engine, run, check.seat ? `/setup/${check.seat}` : "/checks");
    const ending = await runCommand(
      { argv, cwd: checkout, env, log: logOf(engine, run, check), timeoutSeconds: seconds, job },
      AbortSignal.any([signal, over.signal]),
    );
    // If the server is stopping, the check stays pending and runs again at the next start.
    signal.throwIfAborted();
    const ended = { ...check, ...ending, ...(spec && (await testsOf(engine, run, check, junit))), endedAt: now() };
    await saveCheck(engine, run.id, ended);
    return ended;
  } finally {
    over.abort();
    release();
  }
}

/** An exclusive check takes every slot, so it waits for all others, and they for it. */
function takeSlots({ slots }: Engine, { exclusive }: CheckSpec, signal: AbortSignal): Promise<() => void> {
  signal.throwIfAborted();
  return new Promise((resolve, reject) => {
    const giveUp = (): void => reject(signal.reason);
    signal.addEventListener("abort", giveUp);
    void slots.acquire(exclusive ? ALL_SLOTS : 1).then(([, release]) => {
      signal.removeEventListener("abort", giveUp);
      return signal.aborted ? release() : resolve(release);
    });
  });
}

async function isReal(path: string): Promise<boolean> {
  return (await realpath(path).catch(() => null)) === path;
}

async function testsOf(
  engine: Engine,
  run: Run,
  check: Check,
  junit: string | null,
): Promise<Pick<Check, "tests" | "failures">> {
  const output = await outputOf(engine, run, check, 2 * LIMITS.output);
  const xml =
    junit && (await isReal(junit))
      ? await readFile(junit, "utf8").catch(() => "")
      : output.slice(output.indexOf("<testsuite"));
  const reported = xml.includes("<testcase") ? readJunit(xml) : null;
  return reported ? maskKnown(reported, secretsOf(run)) : { tests: countTests(output), failures: failedTests(output) };
}

/** A check that has ended, by being cancelled for one, stays as it ended. */
export function saveCheck(engine: Engine, runId: string, check: Check): Promise<Run> {
  return commit(engine, { runId }, (run): Change | null => {
    if (run.checks.some((stored) => stored.id === check.id && !isPending(stored))) return null;
    const what = check.kind === "setup" ? "The set-up" : `The check "${check.name}"`;
    const where = check.seat ? `for ${check.seat}` : `on ${check.claim ? short(check.commit) : "the base"}`;
    const again = isDueRetry(run, check)
      ? [newCheck({ name: check.name, command: check.command, commit: check.commit, claim: check.claim })]
      : [];
    const text = `${what} ${where} ${describeCheck(check, run)}${again.length > 0 ? ", and is run again in case it is flaky" : ""}`;
    return { event: { type: `check.${check.status}`, text }, put: { checks: [check, ...again] } };
  });
}

function isDueRetry(run: Run, check: Check): boolean {
  if (
    check.kind !== "check" ||
    check.status !== "failed" ||
    check.blocked ||
    run.endedAt ||
    check.claim !== headClaim(run)?.id
  )
    return false;
  const attempts = run.checks.filter(
    ({ kind, claim, name, blocked }) => kind === "check" && claim === check.claim && name === check.name && !blocked,
  ).length;
  return (
    attempts <= (run.project.checks.find(({ name }) => name === check.name)?.retries ?? 0) && !isExcused(run, check)
  );
}
