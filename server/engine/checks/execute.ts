// Running one set-up or check command, and recording how it went.

import { readFile, realpath } from "node:fs/promises";
import { join, relative } from "node:path";
import picomatch from "picomatch";
import { LIMITS } from "../../core/limits";
import type { Change } from "../../core/model/change";
import type { Check, Claim } from "../../core/model/evidence";
import { byId, now, repeated } from "../../core/model/items";
import type { Run } from "../../core/model/run";
import { DEFAULT_TIMEOUT_SECONDS } from "../../core/model/timeout";
import { describeEvidence } from "../../core/proof/ship-gate";
import { failsAsBefore, isMet, isPending } from "../../core/proof/standing";
import { short } from "../../core/text";
import { isRequired } from "../../core/workflow/task-state";
import { matchesInside } from "../../policy/patterns";
import { maskKnown } from "../../policy/secrets";
import { failedTests, hasStoppedEarly, readJunit } from "../../proof/failures";
import { countTests } from "../../proof/test-counts";
import { verifyScript } from "../../proof/verify-script";
import { assertRoom } from "../../system/disk";
import { markOf } from "../../system/process-tree";
import { removeTree } from "../../system/remove";
import { readLog, runCommand } from "../../workspace/command";
import { confine, secretsOf } from "../calls/confine";
import { logName } from "../delivery/report";
import { ALL_SLOTS, commit, type Engine, processTreeOf, until } from "../engine";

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
  const spec = ["check", "new-tests"].includes(queued.kind)
    ? run.project.checks.find(({ name }) => name === queued.name)
    : undefined;
  // A task's Verify commands may run any of the checks.
  const exclusive = spec?.exclusive ?? run.project.checks.some((each) => each.exclusive);
  const release = queued.kind === "setup" ? () => {} : await takeSlots(engine, exclusive, signal);
  const check: Check = { ...queued, status: "running", worker: null, startedAt: now() };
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
    const reports = (): Promise<string[]> => reportsIn(join(checkout, folder), spec?.junit);
    // One that was committed, or left by another check, is not this one's.
    for (const report of await reports()) await removeTree(report);
    const seconds = spec?.timeoutSeconds ?? DEFAULT_TIMEOUT_SECONDS;
    const seat = { id: check.seat ?? CHECKS, worktree: checkout, mode: "implement" } as const;
    // `runCommand` keeps the time, and names it as the cause.
    const argv = await confine(engine, run, {
      command: check.kind === "verify" ? verifyScript(check.command) : check.command,
      folder,
      seat,
      access: null,
      isSetup: check.kind === "setup",
      seconds: 2 * seconds + 60,
    });
    const env = { ...markOf(processTreeOf(engine, run)), MUSTER_BASE: run.base, MUSTER_COMMIT: check.commit };
    const job = processTreeOf(engine, run, check.seat ? `/setup/${check.seat}` : "/checks");
    const ending = await runCommand(
      { argv, cwd: checkout, env, log: logOf(engine, run, check), timeoutSeconds: seconds, job },
      AbortSignal.any([signal, over.signal]),
    );
    // If the server is stopping, the check stays pending and runs again at the next start.
    signal.throwIfAborted();
    if (ending.status !== "passed") assertRoom(engine.home.root);
    const ended = {
      ...check,
      ...ending,
      ...(check.kind !== "setup" && (await testsOf(engine, run, check, await reports()))),
      endedAt: now(),
    };
    return byId((await saveCheck(engine, run.id, ended)).checks, check.id, "check");
  } finally {
    over.abort();
    release();
  }
}

/** An exclusive check takes every slot, so it waits for all others, and they for it. */
function takeSlots({ slots }: Engine, exclusive: boolean, signal: AbortSignal): Promise<() => void> {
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

async function testsOf(
  engine: Engine,
  run: Run,
  check: Check,
  reports: string[],
): Promise<Pick<Check, "tests" | "failures" | "stoppedEarly">> {
  const output = await outputOf(engine, run, check, 2 * LIMITS.output);
  let xml = reports.length > 0 ? "" : output.slice(output.indexOf("<testsuite"));
  for (const report of reports) xml += await readFile(report, "utf8").catch(() => "");
  const reported = xml.includes("<testcase") ? readJunit(xml) : null;
  return {
    ...(reported ? maskKnown(reported, secretsOf(run)) : { tests: countTests(output), failures: failedTests(output) }),
    ...(hasStoppedEarly(output) && { stoppedEarly: true }),
  };
}

export function saveCheck(engine: Engine, runId: string, check: Check): Promise<Run> {
  return commit(engine, { runId }, (run) => checkSaved(run, check));
}

/** A check that has ended, by being cancelled for one, stays as it ended. */
export function checkSaved(run: Run, check: Check): Change | null {
  if (run.checks.some((stored) => stored.id === check.id && !isPending(stored))) return null;
  const what = check.kind === "setup" ? "The set-up" : `The check "${check.name}"`;
  const commit =
    check.kind === "new-tests" ? "the base with the new tests" : check.claim ? short(check.commit) : "the base";
  const claim = run.endedAt ? undefined : run.claims.find(({ id, returnedBy }) => id === check.claim && !returnedBy);
  const again = claim && isDueRetry(run, claim, check) ? [repeated(check)] : [];
  const text = `${what} ${check.seat ? `for ${check.seat}` : `on ${commit}`} ${describeEvidence(check, run)}${again.length > 0 ? ", and is run again in case it is flaky" : ""}`;
  const trial =
    claim?.newTests && isDueTrial(run, check)
      ? [repeated({ ...check, kind: "new-tests", commit: claim.newTests.commit })]
      : [];
  return { event: { type: `check.${check.status}`, text }, put: { checks: [check, ...again, ...trial] } };
}

function isDueRetry(run: Run, claim: Claim, check: Check): boolean {
  const isLatest = run.claims.findLast(({ task }) => task === claim.task) === claim;
  if (check.kind !== "check" || check.status !== "failed" || check.blocked || !isLatest) return false;
  const attempts = run.checks.filter(
    (c) => c.kind === "check" && c.claim === claim.id && c.name === check.name && !c.blocked,
  );
  const retries = run.project.checks.find(({ name }) => name === check.name)?.retries ?? 0;
  return attempts.length <= retries && !failsAsBefore(run, check) && isRequired(run, claim, check);
}

/** A check that runs tests, once it is met, is also run on the base with the claim's new tests. */
function isDueTrial(run: Run, check: Check): boolean {
  const runsTests =
    check.tests !== null || /test|spec/i.test(`${check.name} ${check.command}`) || run.project.checks.length === 1;
  const isTried = run.checks.some(
    ({ kind, claim, name }) => kind === "new-tests" && claim === check.claim && name === check.name,
  );
  return check.kind === "check" && isMet(run, check) && runsTests && !isTried;
}
