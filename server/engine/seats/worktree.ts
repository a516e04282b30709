import { mkdir, rm, writeFile } from "node:fs/promises";
import { dirname, join } from "node:path";
import { overviewOf } from "../../config/project/overview";
import { disputeBrief, reviewBrief } from "../../context/briefs";
import { messageOf } from "../../core/errors";
import type { NewEvent } from "../../core/model/event";
import { byId, cancelledCheck, droppedDelivery, newDelivery } from "../../core/model/items";
import type { Delivery, Run, Seat, SeatTrouble } from "../../core/model/run";
import { changesWork } from "../../core/model/team";
import { describeCheck } from "../../core/proof/check-text";
import { failuresOf } from "../../core/proof/claim-state";
import { openDispute } from "../../core/proof/exam";
import { isPending } from "../../core/proof/standing";
import { plain, short } from "../../core/text";
import { attemptServedBy } from "../../core/workflow/attempts";
import { isKeptFromExam } from "../../core/workflow/examining";
import { queuedFor, type Work, workFor } from "../../core/workflow/work";
import { pathMatcher } from "../../policy/patterns";
import { endTree } from "../../system/process-tree";
import { unlockFolders } from "../../system/remove";
import { resetAgentSettings } from "../../workspace/agent-settings";
import { readCheckOutput } from "../../workspace/checks/logs";
import { completeCheckout, runSetup } from "../../workspace/checks/setup";
import type { Worktree } from "../../workspace/git";
import { clearStaleLocks } from "../../workspace/locks";
import { assertUnobstructed } from "../../workspace/obstacles";
import { copyIn } from "../../workspace/own-repository";
import { placeOf, processTreeOf } from "../../workspace/run-place";
import { keepFromGc, saveCommit } from "../../workspace/saved-refs";
import { failureOfServices } from "../../workspace/services/services";
import { baselineOf, currentTree, snapshot } from "../../workspace/snapshot";
import {
  addWorktree,
  adoptCommit,
  copyIgnored,
  hideFromGit,
  moveWorktree,
  openWorktree,
} from "../../workspace/worktrees";
import { checkRunnerOf } from "../checks/checks";
import { baseChecked, failureOf } from "../checks/failures";
import { commit, type Engine, type SeatTarget } from "../engine";
import { kickoffOf } from "./briefing";
import { recordSeatTrouble } from "./seats";
import { clientOf } from "./services";
import { dueFor, lookAt, restoreUnclaimed, saveUnclaimed, withRestored } from "./unclaimed";

export function seatBranch(run: Run, seat: string): string {
  return `muster-work/${run.id}/${seat}/work`;
}

/** A commit of its worktree as it is now, which changes nothing there. */
export async function snapshotOf(run: Run, seat: Seat, message: string): Promise<string> {
  const work = { message: `${message}\n`, author: seat.id, baseline: baselineOf(run, seat) };
  return snapshot(await openWorktree(run.repo, seat.worktree), work);
}

/** Commits its worktree as it is now, and gives that worktree. */
export async function commitWork(run: Run, seat: Seat, message: string): Promise<Worktree> {
  const worktree = await openWorktree(run.repo, seat.worktree);
  await clearStaleLocks(worktree, seatBranch(run, seat.id));
  await adoptCommit(worktree, seatBranch(run, seat.id), await snapshotOf(run, seat, message));
  return worktree;
}

export async function prepareSeat(engine: Engine, target: SeatTarget, work: Work, signal: AbortSignal): Promise<void> {
  const run = await commit(engine, target, ({ checks }) => {
    const cutShort = checks.filter((check) => check.seat === target.seat && isPending(check));
    const event: NewEvent = {
      type: "seat.preparing",
      seat: target.seat,
      text: `Setting up the worktree of ${target.seat} at ${short(work.commit)}`,
    };
    return { event, put: { checks: cutShort.map(cancelledCheck) } };
  });
  const seat = byId(run.seats, target.seat, "seat");
  if (seat.retired) return;
  await endTree(processTreeOf(engine.home, run, `/setup/${seat.id}`));
  // Its kickoff needs this, which is read while git writes the worktree. A failure shows there.
  if (!seat.commit) overviewOf(run.repo, seat.from ?? run.base, run.folder, run.project).catch(() => {});
  const made = await setUpWorktree(engine, run, seat, work, signal).catch(
    (error: unknown): { trouble: SeatTrouble } => {
      signal.throwIfAborted();
      const cause = `The worktree of ${seat.id} could not be made: ${messageOf(error)}`;
      return { trouble: { kind: "setup", cause, output: "", fix: "Put that right, then try again." } };
    },
  );
  assertUnobstructed(engine.home, run);
  if ("trouble" in made) return void (await recordSeatTrouble(engine, target, made.trouble));

  const isFirst = !run.deliveries.some((d) => d.seat === seat.id && d.kind === "kickoff" && d.state !== "dropped");
  if (isFirst) await baseChecked(engine, run.id, seat, signal);
  const first = isFirst ? await kickoffOf(engine, target) : "";
  const file = join(engine.home.report(run.id), "kickoffs", `${seat.id}.md`);
  await mkdir(dirname(file), { recursive: true });
  if (isFirst) await writeFile(file, `${first}\n`);
  const disputed = run.claims.find((claim) => claim.id === work.review && openDispute(run, claim));
  const failed = disputed ? failuresOf(run, disputed) : [];
  const failures = await Promise.all(failed.map((check) => failureOf(engine, run, seat.id, check)));
  await commit(engine, target, (latest) => {
    if (byId(latest.seats, seat.id, "seat").retired) return null;
    // The claim may have been superseded while the worktree was set up.
    const isWanted = workFor(latest, byId(latest.seats, seat.id, "seat"))?.review === work.review;
    const review = isWanted ? work.review : null;
    const claim = latest.claims.find(({ id }) => id === review);
    const deliveries: Delivery[] = [];
    if (isFirst) deliveries.push(newDelivery({ seat: seat.id, kind: "kickoff", title: "Kickoff", text: first }));
    if (claim && byId(latest.seats, seat.id, "seat").review !== claim.id) {
      const dispute = openDispute(latest, claim);
      const text = dispute ? disputeBrief(latest, claim, dispute, failures) : reviewBrief(latest, seat, claim);
      deliveries.push(
        newDelivery({ seat: seat.id, kind: "review", about: claim.id, title: `Review ${short(claim.commit)}`, text }),
      );
    }
    const stale = queuedFor(latest, seat).filter(
      ({ kind }) => claim && claim.id !== seat.review && (kind === "review" || kind === "reminder"),
    );
    const { restored, ...setUp } = made;
    const prepared = { ...byId(latest.seats, seat.id, "seat"), ...work, review, ...setUp, reminders: 0 };
    return {
      ...(restored && { facts: { saved: withRestored(latest, seat.id) } }),
      event: {
        type: "seat.prepared",
        seat: seat.id,
        text: claim ? `${seat.id} is asked to review ${short(claim.commit)}` : `The worktree of ${seat.id} is ready`,
      },
      put: {
        seats: [prepared],
        deliveries: [...stale.map(droppedDelivery), ...deliveries, ...(restored ? [restored] : [])],
      },
    };
  });
}

/** All that a seat which must not see the exam, or another attempt, has of the owner's repository. Any other seat shares that repository. */
function refsFor(run: Run, seat: Seat): string[] | undefined {
  if (!isKeptFromExam(run, seat) && !attemptServedBy(run, seat.id)) return undefined;
  const saved = `refs/muster/saved/${run.id}/${seat.id}/*`;
  return [`${run.base}:refs/heads/${run.target ?? "base"}`, `${saved}:${saved}`];
}

/** `restored` tells the agent that its saved work is back. */
type SetUp = (Pick<Seat, "setupTree" | "setUpAt"> & { restored: Delivery | undefined }) | { trouble: SeatTrouble };

async function setUpWorktree(engine: Engine, run: Run, seat: Seat, work: Work, signal: AbortSignal): Promise<SetUp> {
  const branch = changesWork(seat.mode) ? seatBranch(run, seat.id) : undefined;
  const worktree = seat.commit
    ? await openWorktree(run.repo, seat.worktree)
    : await addWorktree(run.repo, seat.worktree, work.commit, branch, refsFor(run, seat));
  if (seat.commit) {
    await unlockFolders(worktree.path);
    await clearStaleLocks(worktree, seatBranch(run, seat.id));
    const found = await lookAt(engine, run, seat, worktree, `Work of ${seat.id} before its worktree moved`);
    await saveUnclaimed(engine, run, seat, found, false);
    await moveWorktree(worktree, work.commit);
  }
  const hidden = run.project.policy.paths["no-access"];
  if (hidden.length > 0) await hideFromGit(worktree, pathMatcher(hidden, placeOf(engine.home, run, seat)));
  await completeCheckout(engine.home, run, worktree, work.commit);
  const down = await failureOfServices(engine.home, run, clientOf(engine, run, seat), signal);
  if (down) {
    const [cause = "", ...output] = down.message.split("\n");
    return { trouble: { kind: "setup", cause, output: output.join("\n"), fix: down.fix } };
  }
  const at = { commit: work.commit, claim: work.review, seat: seat.id };
  // Only a worktree that is read and not written moves, and so is set up more than once.
  const setup = await runSetup(
    checkRunnerOf(engine, run.id),
    run,
    at,
    worktree,
    !changesWork(seat.mode) && !seat.job,
    signal,
  );
  if (work.commit !== run.base) await useBaseSettings(run, worktree);
  if (!setup) {
    const baseline = { base: work.commit, setupTree: null, copy: run.project.copy };
    const made = { setupTree: run.project.setup ? await currentTree(worktree, baseline) : null, setUpAt: Date.now() };
    // The seat is recorded only once the base has been checked, which can take minutes.
    if (made.setupTree) await keepFromGc(run.repo, run.id, made.setupTree);
    const due = !seat.commit && (changesWork(seat.mode) || seat.switched) ? dueFor(run, seat.id) : undefined;
    const restored = due && (await restoreUnclaimed(worktree, due));
    if (restored) await useBaseSettings(run, worktree);
    return { ...made, restored };
  }
  return {
    trouble: {
      kind: "setup",
      cause: `The set-up \`${setup.command}\` ${describeCheck(setup)} in the worktree of ${seat.id}.`,
      output: plain(await readCheckOutput(engine.home, run, setup, 2000)).trim(),
      fix: "It must work on a fresh checkout of the last commit. Correct `setup` (in the launch form or .muster/muster.yaml) and launch again, or try again if the cause has passed.",
    },
  };
}

/** Before a program starts again, as when it first starts on another's commit. What this replaces is saved first. */
export async function prepareRestart(engine: Engine, run: Run, seat: Seat): Promise<void> {
  const worktree = await openWorktree(run.repo, seat.worktree);
  // Nothing runs in it now, so a lock is what a dead git left.
  for (const lock of ["index.lock", "HEAD.lock"]) await rm(join(worktree.gitDir, lock), { force: true });
  if (changesWork(seat.mode) || seat.switched) {
    const found = await lookAt(engine, run, seat, worktree, `Work of ${seat.id} before a restart`);
    if (found.leftOut.some(({ why }) => why === "copied")) await saveUnclaimed(engine, run, seat, found, false);
    else await saveCommit(run.repo, `${run.id}/${seat.id}`, found.commit);
  }
  await useBaseSettings(run, worktree);
}

async function useBaseSettings(run: Run, worktree: Worktree): Promise<void> {
  await copyIn(worktree, run.base);
  await resetAgentSettings(worktree, run.base, run.folder);
  await copyIgnored(run.repo, worktree.path, run.project.copy);
}
