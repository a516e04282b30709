// Running checks, one commit at a time, each on a checkout that no agent has touched.

import { mkdir, writeFile } from "node:fs/promises";
import { dirname } from "node:path";
import { messageOf, Problem } from "../../core/errors";
import type { Check } from "../../core/model/evidence";
import { byId, cancelled, now, repeated } from "../../core/model/items";
import type { Run } from "../../core/model/run";
import { describeCheck } from "../../core/proof/ship-gate";
import { isPending } from "../../core/proof/standing";
import { short } from "../../core/text";
import { pathMatcher } from "../../policy/patterns";
import { endTree } from "../../system/process-tree";
import { git } from "../../workspace/git";
import { spareInstall } from "../../workspace/installs";
import { changedFiles, filesAt } from "../../workspace/repository";
import { addWorktree, openWorktree, removeWorktree } from "../../workspace/worktrees";
import { removeTemp } from "../calls/confine";
import { writeReport } from "../delivery/report";
import { commit, type Engine, processTreeOf, runOf, type Target, until } from "../engine";
import { assertUnobstructed } from "../runs/obstacles";
import { CHECKS, execute, logOf, outputOf, saveCheck } from "./execute";
import { completeCheckout, runSetup, shelfOf } from "./setup";

const ROOT = { worktree: "/", home: "/" };

/** The names of the checks whose paths a commit touches. */
export async function neededChecks(
  { repo, base, project }: Pick<Run, "repo" | "base" | "project">,
  head: string,
): Promise<string[]> {
  const isAlways = project.checks.every(({ paths }) => paths.length === 0);
  const changed = (isAlways ? [] : await changedFiles(repo, base, head)).flatMap(({ path, oldPath }) => [
    `/${path}`,
    `/${oldPath}`,
  ]);
  const isTouched = (paths: string[]): boolean => paths.length === 0 || changed.some(pathMatcher(paths, ROOT));
  return project.checks.filter(({ paths }) => isTouched(paths)).map(({ name }) => name);
}

/** A pattern that matches nothing would switch its check off without a word. */
export async function assertPathsMatch(repo: string, base: string, { checks }: Run["project"]): Promise<void> {
  const limited = checks.filter(({ paths }) => paths.length > 0);
  const files = limited.length > 0 ? (await filesAt(repo, base)).paths.map((path) => `/${path}`) : [];
  const idle = limited.find(({ paths }) => !files.some(pathMatcher(paths, ROOT)));
  if (!idle) return;
  throw new Problem(
    `The paths of the check "${idle.name}" (${idle.paths.join(", ")}) match no file, so it would never run.`,
    "Give them from the folder that holds .muster, or leave `paths` out.",
  );
}

/** The checks that wait on the oldest commit. The base comes first, so a claim always has it to compare with. */
export function nextBatch(run: Run): Check[] {
  const waiting = run.checks.filter((check) => check.seat === null && check.kind !== "setup" && isPending(check));
  return waiting.filter(({ claim, commit: at }) => claim === waiting[0]?.claim && at === waiting[0]?.commit);
}

/** Runs the next batch on this machine. */
export async function runChecks(engine: Engine, runId: string, signal: AbortSignal): Promise<void> {
  const cutShort = (check: Check): boolean => check.seat === null && check.kind === "setup" && isPending(check);
  for (const check of runOf(engine, runId).checks.filter(cutShort)) await saveCheck(engine, runId, cancelled(check));
  const run = runOf(engine, runId);
  const batch = nextBatch(run);
  const [first] = batch;
  if (!first) return;
  const checkout = engine.home.checkout(runId, "checks");
  try {
    await endTree(processTreeOf(engine, run, "/checks"));
    let obstacle = await prepareCheckout(engine, run, first, checkout, true, signal);
    const isWanted = ({ id }: Check): boolean => isPending(byId(runOf(engine, runId).checks, id, "check"));
    // A set-up is the author's to mend only if it still works, from scratch, on the base.
    const blocked =
      obstacle !== null &&
      batch.some(isWanted) &&
      first.kind !== "new-tests" &&
      (first.commit === run.base ||
        (await prepareCheckout(engine, run, { commit: run.base, claim: null }, checkout, false, signal)) !== null);
    const edits = async (): Promise<string> => git(await openWorktree(run.repo, checkout), ["ls-files", "--modified"]);
    const afterSetup = !obstacle && batch.length > 1 ? await edits() : null;
    for (const check of batch) {
      await until(engine, runId, ({ pausedAt, endedAt }) => !pausedAt || endedAt !== null, signal);
      if (!isWanted(check)) continue;
      // A formatter or a generator among the checks must not change what the next one tests.
      if (!obstacle && afterSetup !== null && check !== first && (await edits()) !== afterSetup) {
        obstacle = await prepareCheckout(engine, run, first, checkout, true, signal);
      }
      if (obstacle) await failUnrun(engine, run, { ...check, blocked }, obstacle);
      else await execute(engine, runOf(engine, runId), check, checkout, signal);
    }
  } finally {
    await removeWorktree(run.repo, checkout);
    await removeTemp(engine, run, CHECKS);
  }
  if (run.closed) await writeReport(engine, runId);
  else if (!runOf(engine, runId).endedAt) await spareInstall(shelfOf(engine, run, null), signal);
}

type Obstacle = { note: string; output: string };

async function prepareCheckout(
  engine: Engine,
  run: Run,
  { commit: at, claim }: Pick<Check, "commit" | "claim">,
  checkout: string,
  reuse: boolean,
  signal: AbortSignal,
): Promise<Obstacle | null> {
  try {
    const worktree = await addWorktree(run.repo, checkout, at);
    await completeCheckout(engine, run, worktree, at);
    const failure = await runSetup(engine, run, { commit: at, claim, seat: null }, worktree, reuse, signal);
    if (!failure) return null;
    const note = `could not run, because the set-up \`${failure.command}\` ${describeCheck(failure)}`;
    return { note, output: await outputOf(engine, run, failure, 100_000) };
  } catch (error) {
    signal.throwIfAborted();
    assertUnobstructed(engine, run);
    return { note: "could not run, because the commit could not be checked out", output: messageOf(error) };
  }
}

async function failUnrun(engine: Engine, run: Run, check: Check, { note, output }: Obstacle): Promise<void> {
  const log = logOf(engine, run, check);
  await mkdir(dirname(log), { recursive: true });
  await writeFile(log, `[Muster: this check ${note}]\n${output}`);
  await saveCheck(engine, run.id, { ...check, status: "failed", note, endedAt: now() });
}

/** Checks that the same broken set-up kept from running are run again together. */
export function rerunCheck(engine: Engine, target: Target, id: string): Promise<Run> {
  return commit(engine, target, (run) => {
    const { kind, name, commit: at, claim, blocked } = byId(run.checks, id, "check");
    if (kind === "setup") throw new Problem("A set-up runs with the checks.", "Run a check again instead.", "conflict");
    if (run.endedAt && !run.closed) throw new Problem("The run is just ending.", "Try again in a moment.", "conflict");
    const own = run.checks.filter((check) => check.claim === claim && check.commit === at && check.kind !== "setup");
    const again = [...new Map(own.map((check) => [check.name, check])).values()].filter(
      (latest) => !isPending(latest) && (latest.name === name || (blocked && latest.blocked)),
    );
    if (again.length === 0) return null;
    return {
      event: { type: "check.queued", text: `The owner runs the check "${name}" again on ${short(at)}` },
      put: { checks: again.map(repeated) },
    };
  });
}
