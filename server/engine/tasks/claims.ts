// Claims: committing an agent's work for proof.

import { claimRemarks } from "../../context/claim-signals";
import { rulesBroken } from "../../context/context-signals";
import { findingRemarks } from "../../context/finding-signals";
import { Refusal } from "../../context/signal";
import { Problem } from "../../core/errors";
import { LIMITS } from "../../core/limits";
import type { GoldenBreach } from "../../core/model/context";
import type { NewEvent } from "../../core/model/event";
import type { Claim } from "../../core/model/evidence";
import { assertRunning, byId, newClaim } from "../../core/model/items";
import type { Run, Seat } from "../../core/model/run";
import type { Joined } from "../../core/model/task";
import type { ClaimInput } from "../../core/model/tools";
import { workOf } from "../../core/proof/exam";
import { short } from "../../core/text";
import { attemptOfSeat, joinedIn } from "../../core/workflow/attempts";
import { isExaminer } from "../../core/workflow/examining";
import { isGoal, isQuestion } from "../../core/workflow/graph";
import { neededChecks } from "../../workspace/checks/needed";
import { git, orNull, type Worktree } from "../../workspace/git";
import { withoutWithdrawn } from "../../workspace/history";
import { clearStaleLocks } from "../../workspace/locks";
import { unresolved } from "../../workspace/merging";
import { changedFiles, isAncestor } from "../../workspace/repository";
import { secretsOf } from "../../workspace/sandbox/confine";
import { adoptCommit, openWorktree } from "../../workspace/worktrees";
import { moveBranch } from "../delivery/target";
import { commit, type Engine, exclusively, isDone, runOf, type SeatTarget } from "../engine";
import { filesOfShift } from "../seats/takeover";
import { lookAt } from "../seats/unclaimed";
import { seatBranch } from "../seats/worktree";
import { answered } from "./answers";
import { assertNoSecret, assertPathRulesHold, baseFor, mergedInto, readPart, readWhole } from "./claim-review";
import { disputeOf } from "./disputes";
import { claimExam, examBase, examReceipt } from "./exams";
import { breachesOfClaim } from "./golden";
import { finishJob } from "./jobs";
import { checkedOutput, MAX_MISSES } from "./outputs";
import { claimedOn, rebased, withChiefTold } from "./tasks";

export function claimTask(engine: Engine, target: SeatTarget, input: ClaimInput): Promise<string> {
  return exclusively(engine, target.runId, async () => {
    const run = runOf(engine, target.runId);
    const seat = byId(run.seats, target.seat, "seat");
    if (isDone(engine, target)) return receipt(run, seat);
    assertRunning(run);
    if (seat.job) return finishJob(engine, target, input);
    if (isExaminer(run, seat)) {
      const onBase = { ...run, base: examBase(run), nextBase: null };
      const { made, adopt } = await commitOf(engine, onBase, seat, null, input.summary);
      await adopt();
      await claimExam(engine, target, run, made, input.summary);
      return receipt(runOf(engine, run.id), seat);
    }
    const dispute = disputeOf(run, input.dispute);
    const attempt = attemptOfSeat(run, seat);
    if (!attempt) throw new Problem("You have no task to claim.", "Report what you found with `send`.");
    const { task } = attempt;
    if (task.misses > MAX_MISSES) throw new Problem(`Your task has failed: ${task.blocked}`, "End your turn.");
    const output = await checkedOutput(engine, target, task, input.output, (latest, misses, failure) => {
      const event: NewEvent = {
        type: "output.refused",
        seat: seat.id,
        text: `The output of ${task.id} does not meet its schema`,
      };
      // The count is the task's, so one of several attempts would use up the tries of all.
      if (run.attempts) return { event };
      const change = { event, put: { tasks: [{ ...byId(latest.tasks, task.id, "task"), misses, blocked: failure }] } };
      return failure ? withChiefTold(latest, change) : change;
    });
    if (isQuestion(task))
      return receipt(await commit(engine, target, (latest) => answered(latest, input.summary, output)), seat);
    const {
      made: own,
      adopt,
      ...found
    } = task.type === "write"
      ? await commitOf(engine, run, seat, joinedIn(attempt), input.summary)
      : { made: seat.commit ?? run.base, adopt: null, breaches: [] };
    const isWhole = isGoal(task);
    const base = isWhole ? await baseFor(run, own) : run.base;
    // Commits that undo each other change nothing either.
    const made = isWhole && (await changedFiles(run.repo, base, own)).length === 0 ? base : own;
    const reading = isWhole
      ? readWhole(rebased(run, base), made)
      : mergedInto(run, made).then((after) => readPart(run, task, made, after));
    const [read] = await Promise.all([reading, adopt?.()]);
    const claim = newClaim({
      ...{ seat: seat.id, task: task.id, attempt: attempt.number, scope: isWhole ? "run" : "task", commit: made },
      ...{ summary: input.summary, evidence: input.evidence ?? [], output, dispute, ...found },
      ...(seat.earlier.length > 0 && { ownFiles: await filesOfShift(rebased(run, base), seat, made) }),
      ...read,
    });
    const needed = await neededChecks(rebased(run, base), made);
    const after = await commit(engine, target, (latest) => {
      assertRunning(latest);
      return byId(latest.seats, seat.id, "seat").retired ? null : claimedOn(latest, base, claim, needed);
    });
    if (isWhole) await moveBranch(after);
    return receipt(after, seat);
  });
}

/** `adopt` puts the worktree on the commit, which need not hold up reading it. */
async function commitOf(
  engine: Engine,
  run: Run,
  seat: Seat,
  joined: Joined | null,
  summary: string,
): Promise<{ made: string; adopt(): Promise<void> } & Pick<Claim, "breaches" | "leftOut" | "withdrawn">> {
  const worktree = await openWorktree(run.repo, seat.worktree);
  await clearStaleLocks(worktree, seatBranch(run, seat.id));
  const { commit: made, leftOut } = await lookAt(engine, run, seat, worktree, summary.trim());
  await assertSetUpKnown(run, seat, worktree, made);
  if (!(await isAncestor(run.repo, run.base, made))) {
    throw new Problem(
      `Your work does not build on the run's base, ${short(run.base)}.`,
      `Run \`git reset --soft ${seat.commit ?? run.base}\`, look at the diff, and claim again.`,
    );
  }
  if (joined && !(await isAncestor(run.repo, joined.commit, made)))
    throw new Problem(
      `Your work does not hold ${short(joined.commit)}, which it must build on.`,
      `Run \`git merge ${joined.commit}\`, resolve what conflicts, and claim again.`,
    );
  const open = await unresolved(run.repo, made, joined?.conflicts ?? []);
  if (open.length > 0)
    throw new Problem(`The markers of a conflict are still in ${open.join(", ")}.`, "Resolve it, and claim again.");
  const judged = rebased(run, await baseFor(run, made));
  await assertPathRulesHold(engine, judged, seat, made);
  await assertNoSecret(judged, made);
  const from = judged === run ? ((await mergedInto(run, made))?.commit ?? run.base) : judged.base;
  const breaches = await breachesOfClaim(engine, run, seat, from, made);
  await assertGolden(engine, run, seat, breaches);
  const settled = [
    run.base,
    run.bridge,
    run.nextBase,
    joined?.commit,
    from,
    run.pullRequest?.commit,
    run.publishing?.held?.local,
  ];
  const { commit: kept, withdrawn } = await withoutWithdrawn(worktree, made, {
    ...{ repo: run.repo, settled: settled.flatMap((id) => id ?? []), secrets: secretsOf(run) },
    ...{ message: `${summary.trim()}\n`, author: seat.id, setupTree: seat.setupTree },
  });
  const adopt = (): Promise<void> => adoptCommit(worktree, seatBranch(run, seat.id), kept);
  return { made: kept, adopt, breaches, leftOut, withdrawn: withdrawn.slice(0, LIMITS.list) };
}

/** Without the set-up's tree, only what the agent has committed itself is known to be its own. */
async function assertSetUpKnown(run: Run, { setupTree }: Seat, worktree: Worktree, made: string): Promise<void> {
  if (!setupTree || (await git(run.repo, ["cat-file", "-e", setupTree]).catch(orNull)) !== null) return;
  if (made === (await git(worktree, ["rev-parse", "HEAD"]))) return;
  throw new Problem(
    "git has lost the record of what the set-up wrote in your worktree, so Muster cannot tell that from your work.",
    "Commit your own files with git, undo or remove the others that `git status` lists, and claim again.",
  );
}

async function assertGolden(engine: Engine, run: Run, { id }: Seat, breaches: GoldenBreach[]): Promise<void> {
  const breaks = [...new Set(breaches.flatMap(({ rule, severity }) => (severity === "error" ? `"${rule}"` : [])))];
  await commit(engine, { runId: run.id }, ({ seats }) => {
    const seat = byId(seats, id, "seat");
    if (breaks.length + seat.breaks.length === 0) return null;
    const event: NewEvent =
      breaks.length > 0
        ? {
            type: "claim.refused",
            seat: id,
            text: `The claim of ${id} was refused by the golden rule ${breaks.join(" and ")}`,
          }
        : { type: "claim.mended", seat: id, text: `The work of ${id} now keeps the golden rules` };
    return { event, put: { seats: [{ ...seat, breaks }] } };
  });
  if (breaks.length > 0) throw new Refusal(rulesBroken(run, breaches, "claiming"));
}

function receipt(run: Run, seat: Seat): string {
  if (isExaminer(run, seat)) return examReceipt(run);
  const claim: Claim | undefined = run.claims.findLast((each) => each.seat === seat.id);
  if (!claim) return "Recorded. End your turn.";
  const lines = [
    `Committed as ${short(workOf(claim))}. Muster now checks it${run.team.examiner && !run.examWaived ? ", once it has added the acceptance tests" : ""}. End your turn: you are woken if anything fails.`,
  ];
  if (claim.scope === "run" && claim.commit === run.base)
    lines.push("This claim changes nothing against the base, so the owner is shown its summary as your explanation.");
  lines.push(...findingRemarks(run, claim));
  if (claim.breaches.length > 0) lines.push(rulesBroken(run, claim.breaches, "claiming"));
  return [...lines, ...claimRemarks(claim)].join("\n");
}
