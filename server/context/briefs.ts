// What an agent is given to work from: its kickoff, a claim to review, a message.

import type { Claim } from "../core/model/evidence";
import type { Dispute } from "../core/model/exam";
import { describeLarge, describeLeftOut } from "../core/model/left-out";
import type { Message, Run, Seat } from "../core/model/run";
import { saidOf } from "../core/proof/account";
import { baseTestLines, describeCheck } from "../core/proof/check-text";
import { checksOf, diffBaseOf } from "../core/proof/claim-state";
import { trialsOf } from "../core/proof/new-tests";
import { latestCheck } from "../core/proof/standing";
import { areRivals, attemptOfClaim } from "../core/workflow/attempts";
import { isKeptFromExam } from "../core/workflow/examining";
import { isGoal, makesCommit, taskOfSeat } from "../core/workflow/graph";
import { type OwnerWord, ownerWords } from "../core/workflow/owner-words";
import { UNSTORED } from "../core/workflow/privacy";
import { queuedFor } from "../core/workflow/work";
import { disputeLeaves, examLeaves } from "./exam-signals";
import type { Failure } from "./failure-signals";
import { findingLeaves } from "./finding-signals";
import { signal } from "./signal";
import { firstStep, jobBrief, roomLines, schemaLine, taskBoard, taskBrief } from "./task-briefs";
import { branch, leaf } from "./xml";

const NO_CHECKS =
  "The project has no checks yet. The work should bring its own: a test script that the usual tools find, or `checks: {test: COMMAND}` in .muster/muster.yaml. They count once the owner accepts them.";

export function kickoff(run: Run, seat: Seat, layers: string, next = firstStep(run, seat)): string {
  const { setup, checks } = run.project;
  const task = taskOfSeat(run, seat);
  const job = run.jobs.find(({ id }) => id === seat.job);
  const isOnItsWay = (message: string | null): boolean =>
    message !== null && (run.private || queuedFor(run, seat).some(({ about }) => about === message));
  return branch("kickoff", { run: run.id, agent: seat.id }, [
    leaf("goal", run.goal, { from: "owner" }),
    leaf("confirmed-goal", run.brief?.confirmedAt && run.brief.text, { from: "owner" }),
    ...followUpLines(run),
    // An oracle gets these with each review, and a message that is on its way needs no copy.
    ...(seat.mode === "oracle" || job
      ? []
      : ownerLines(ownerWordsFor(run, seat).filter(({ message }) => !isOnItsWay(message)))),
    leaf("input", run.input === undefined ? null : JSON.stringify(run.input), { from: "owner" }),
    leaf("directions", run.factory?.kickoffs[seat.attempt > 1 ? `${run.attempts?.agents[0]}` : seat.agent], {
      from: "owner",
    }),
    leaf("base", seat.from ?? run.base),
    leaf("setup", setup, { state: "already run in your worktree" }),
    leaf("your-folder", run.folder),
    ...checks.map(({ name, command, folder }) =>
      leaf("check", command, { name, folder: folder ?? run.project.folder }),
    ),
    ...run.project.excused.map(({ check, test }) => leaf("excused-test", test, { check })),
    leaf("note", checks.length === 0 && makesCommit(run) ? NO_CHECKS : null),
    job ? "" : taskBoard(run),
    ...roomLines(run, seat),
    task && !isGoal(task) ? taskBrief(run, task, seat) : "",
    job ? jobBrief(job) : "",
    task && isGoal(task) && seat.mode !== "oracle" ? schemaLine(task.schema) : "",
    layers,
    leaf("next", next),
  ]);
}

/** The question that the owner answered may quote the exam, or tell of another attempt. */
function ownerWordsFor(run: Run, seat: Seat): OwnerWord[] {
  const seesExam = (id: string | null): boolean => run.seats.some((to) => to.id === id && !isKeptFromExam(run, to));
  return ownerWords(run).map((word) =>
    (isKeptFromExam(run, seat) && seesExam(word.to)) || areRivals(run, seat.id, word.to) ? { ...word, on: null } : word,
  );
}

function followUpLines(run: Run): string[] {
  return run.followUps.map(({ text, from = "owner" }) => leaf("follow-up", text, { from }));
}

const BINDS =
  "What the owner said is part of the goal, and a later word outranks an earlier one. Work that does as they said is called for, and work that leaves it out does not meet the goal.";

function ownerLines(words: OwnerWord[]): string[] {
  const lines = words.map(({ text, on, to }) =>
    leaf(
      "owner-said",
      text === UNSTORED ? `This run is private, so the words are not kept. Ask ${to} for them.` : text,
      {
        to,
        on: on && on.length > MAX_OCCASION ? `${on.slice(0, MAX_OCCASION)}…` : on,
      },
    ),
  );
  return lines.length > 0 ? [...lines, leaf("note", BINDS)] : [];
}

const MAX_OCCASION = 2000;

/** For an oracle that is in the middle of a review. */
export function ownerSaidMore(words: OwnerWord[]): string {
  const step = "Judge the commit against this too, before you call `verdict`.";
  return signal("owner-said", "The owner has said more about the work.", [step], ownerLines(words));
}

export function reviewBrief(run: Run, seat: Seat, claim: Claim): string {
  const isOwn = (id: string): boolean => run.claims.some((each) => each.id === id && each.attempt === claim.attempt);
  const earlier = run.verdicts.findLast((verdict) => verdict.seat === seat.id && isOwn(verdict.claim));
  const checks = checksOf(run, claim).map((check) => {
    const before = latestCheck(run, claim.after, check.name);
    return leaf(
      "check",
      `${describeCheck(check, run)}${before ? `; before this work it ${describeCheck(before)}` : ""}`,
      { name: check.name },
    );
  });
  const isWhole = claim.scope === "run";
  const from = diffBaseOf(run, claim);
  return branch("review", { commit: claim.commit, author: claim.seat }, [
    ...(isWhole ? followUpLines(run) : []),
    ...ownerLines(ownerWords(run)),
    ...saidOf(run, attemptOfClaim(run, claim)).flatMap((said) =>
      said.claim.summary === claim.summary ? [] : leaf("earlier-claim", said.claim.summary),
    ),
    leaf("claim", claim.summary),
    leaf("claimed-output", claim.output === undefined ? null : JSON.stringify(claim.output)),
    ...claim.evidence.map((entry) => leaf("claimed-evidence", entry)),
    ...checks,
    ...trialsOf(run, claim).map(({ text }) => leaf("new-tests", text)),
    ...baseTestLines(run, claim).map((line) => leaf("base-tests", line)),
    ...examLeaves(run, claim),
    ...findingLeaves(run, claim),
    ...claim.breaches.map(({ rule, detail }) => leaf("golden-rule-warning", detail, { rule })),
    ...claim.strays.map((path) => leaf("changed-but-not-in-the-task", path)),
    ...claim.leftOut.map((left) => leaf("written-but-not-in-the-commit", describeLeftOut(left))),
    ...claim.large.map((file) => leaf("large-file", describeLarge(file))),
    leaf("diff", `git diff ${(from === claim.commit ? run.base : from).slice(0, 12)} HEAD`),
    leaf("since-your-last-verdict", earlier && `git diff ${earlier.commit.slice(0, 12)} HEAD`),
    leaf("next", "Your worktree is at this commit. Review it, then call `verdict`."),
  ]);
}

/** `failures` are the claim's failed checks. */
export function disputeBrief(run: Run, claim: Claim, dispute: Dispute, failures: Failure[]): string {
  return branch("review", { of: "dispute", commit: claim.commit, author: claim.seat }, [
    ...followUpLines(run),
    ...ownerLines(ownerWords(run)),
    ...disputeLeaves(run, claim, dispute, failures),
  ]);
}

export function messageText({ id, from, to, urgency, replyTo, context, ask, evidence, blocker }: Message): string {
  return branch("message", { id, from, room: to.startsWith("#") ? to : null, urgency, "reply-to": replyTo }, [
    leaf("context", context),
    leaf("ask", ask),
    ...evidence.map((entry) => leaf("evidence", entry)),
    leaf("blocker", blocker),
    leaf("next", ask || blocker ? `Answer with \`send\`: to "${from}", replyTo "${id}".` : null),
  ]);
}
