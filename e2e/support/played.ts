// A run played by the engine's own rules and changes, with no program, git or database. `world` stands in for those.

import { attemptAgents, withAttempts } from "../../server/core/model/attempts";
import { applyChange, mergePuts } from "../../server/core/model/change";
import { byId, inState, newClaim, newDelivery, newId, now } from "../../server/core/model/items";
import { DEFAULT_RULES } from "../../server/core/model/rules";
import { NO_ITEMS, RunFacts } from "../../server/core/model/run";
import { Team } from "../../server/core/model/team";
import { failuresOf, leavesOldFailures } from "../../server/core/proof/claim-state";
import { acceptedExam, workOf } from "../../server/core/proof/exam";
import { headCommit } from "../../server/core/proof/head";
import { otherTestsOn } from "../../server/core/proof/other-tests";
import { withEnding } from "../../server/core/proof/outcome";
import { isPending } from "../../server/core/proof/standing";
import { attemptOfClaim, attemptOfSeat, joinedIn } from "../../server/core/workflow/attempts";
import { isExaminer } from "../../server/core/workflow/examining";
import { isGoal, isQuestion } from "../../server/core/workflow/graph";
import { nextMerge } from "../../server/core/workflow/merge-order";
import { nextToMutate } from "../../server/core/workflow/mutation-steps";
import { nextSteps } from "../../server/core/workflow/next-steps";
import { deliverable } from "../../server/core/workflow/work";
import { testsExcused } from "../../server/engine/checks/amendments";
import { checkSaved } from "../../server/engine/checks/saving";
import { updated } from "../../server/engine/delivery/updating";
import { changeFor } from "../../server/engine/reconcile";
import { runOpened } from "../../server/engine/runs/drafting";
import { processesEnded } from "../../server/engine/runs/ending";
import { reopened } from "../../server/engine/runs/follow-up";
import { seatCleared, seatStopped } from "../../server/engine/seats/ending";
import { answered } from "../../server/engine/tasks/answers";
import { attemptChosen, attemptPicked, otherTestsQueued } from "../../server/engine/tasks/attempts";
import { claimReturned } from "../../server/engine/tasks/claim-returns";
import { claimExamined } from "../../server/engine/tasks/examined-claims";
import { examBase, examClaimed, examReturned } from "../../server/engine/tasks/exams";
import { wholeClaim } from "../../server/engine/tasks/merge-queue";
import { planApproved } from "../../server/engine/tasks/planning";
import { claimedOn, mergeClaim, taskClaimed, taskCompleted } from "../../server/engine/tasks/tasks";
import { verdictGiven } from "../../server/engine/tasks/verdicts";
import { mutationToRun } from "../../server/workspace/mutation/mutate-claim";

const worktreeOf = (_, seat) => seat;
const rejection = (by, more = {}) => ({ by, signal: "", text: "", ...more });
const worktrees = (run) => run.seats.map(({ worktree }) => worktree);
const withSeat = (seat, more = {}) => ({ put: { seats: [seat], ...more } });

export const FAILS = { status: "failed", tests: { passed: 2, failed: 1, skipped: 0 }, failures: ["adds"] };
export const PASSES = { status: "passed", tests: { passed: 3, failed: 0, skipped: 0 }, failures: [] };
export const LOST_TEST = {
  id: "lost",
  kind: "test-gone",
  path: "sum.test.js",
  test: "adds",
  before: "",
  after: "",
  how: "removed",
};

/** A plan's text, from each task's fields. The ids are T0, T1 and so on. */
export function planOf(...tasks) {
  const lines = (fields) => Object.entries(fields).map(([name, value]) => `**${name}**: ${value}`);
  return tasks.map((fields, index) => [`- [ ] T${index} Do it`, ...lines(fields)].join("\n")).join("\n");
}

export function launched({ plan = null, team = {}, checks = ["test"], attempts = 1, ...more } = {}) {
  const agents = more.question
    ? { builder: { mode: "explore" } }
    : { builder: { mode: "implement" }, oracle: { mode: "oracle" } };
  const written = Team.parse({ name: "team", agents, ...team });
  const rivals = attemptAgents(written, attempts);
  const facts = RunFacts.parse({
    ...{ id: "run", goal: "Goal", repo: "/", folder: "", base: "base", branch: "b", target: "main", checksFrom: null },
    team: withAttempts(written, attempts),
    ...(attempts > 1 && { attempts: { agents: rivals, lead: 1, review: null, picked: false, late: [] } }),
    project: {
      ...{ folder: "", setup: null, copy: [], dev: null, excused: [], policy: DEFAULT_RULES },
      checks: more.question ? [] : checks.map((name) => ({ name, command: name })),
    },
    ...{ rehearsal: null, unattended: false, sandbox: { kind: "bubblewrap" }, budget: {}, meteredOnly: false },
    ...{ alerts: [], warnings: [], unaccepted: [], override: null, landed: null, archived: false },
    ...{ authorization: null, startedAt: now(), endedAt: null, stopped: false, closed: false },
    ...more,
  });
  const run = applyChange({ ...facts, ...NO_ITEMS }, runOpened(facts, plan, [], worktreeOf));
  return plan && !run.unattended ? applyChange(run, planApproved(run, run.plans[0])) : run;
}

/** As `commit` does. */
export function applied(run, change) {
  return change ? applyChange(run, withEnding(run, change)) : run;
}

/** The steps that change something, and so not those that only watch. */
export function stepsOf(run) {
  const isWatch = ({ type, seat }) =>
    type === "watch-run" || (type === "run-seat" && byId(run.seats, seat).state !== "new");
  return nextSteps(run).filter((step) => !isWatch(step));
}

/** What a step comes to. `world.check` gives a check's result, and `world.conflicts` whether a merge conflicts. */
export function carryOut(run, step, world) {
  const seat = run.seats.find(({ id }) => id === step.seat);
  switch (step.type) {
    case "prepare-seat":
      return withSeat(
        { ...seat, ...step.work, reminders: 0 },
        {
          deliveries: [
            newDelivery({ seat: seat.id, kind: step.work.review ? "review" : "kickoff", title: "", text: "" }),
          ],
        },
      );
    case "run-seat":
      return withSeat({ ...inState(seat, "idle"), launches: seat.launches + 1 });
    case "stop-seat":
      return seatStopped(run, seat);
    case "clear-seat":
      return seatCleared(run, seat);
    case "run-checks": {
      const check = run.checks.find(isPending);
      return checkSaved(run, { ...check, startedAt: now(), endedAt: now(), ...world.check(check) });
    }
    case "mutate": {
      const claim = nextToMutate(run);
      const survivors = world.survivors.filter(({ commit = claim.commit }) => commit === claim.commit);
      const mutation = { total: 9, next: 9, noticed: 9 - survivors.length, unconfirmed: 0, unbuilt: 0, survivors };
      return { put: { checks: [{ ...mutationToRun(run, claim, run.base).check, status: "passed", mutation }] } };
    }
    case "return-claim": {
      const claim = byId(run.claims, step.id);
      const joined = claim.scope === "merge" ? { commit: claim.commit, conflicts: [] } : undefined;
      const by = failuresOf(run, claim).length > 0 ? "checks" : "oracle";
      return claimReturned(run, claim, rejection(by, { free: leavesOldFailures(run, claim) }), joined);
    }
    case "return-exam":
      return examReturned(run, "checks", "");
    case "examine-claim": {
      const claim = byId(run.claims, step.id);
      const over = (commit) => [commit, acceptedExam(run)?.commit].filter(Boolean).join("+");
      const testSide = claim.testSide && { ...claim.testSide, commit: over(claim.testSide.commit) };
      return claimExamined(run, claim, { commit: over(workOf(claim)), testSide, replaced: [] }, namesOf(run));
    }
    case "choose-attempt":
      return attemptChosen(run);
    case "run-other-tests": {
      const claim = byId(run.claims, step.id);
      const due = otherTestsOn(run, claim).filter(({ result }) => result === "due");
      const laid = due.map(({ of }) => ({ of: of.id, commit: `${claim.commit} with ${of.newTests.commit}` }));
      return otherTestsQueued(run, claim, laid);
    }
    case "claim-whole":
      return taskClaimed(run, wholeClaim(run, {}), namesOf(run));
    case "merge":
      return merged(run, world);
    case "close":
      return { ...processesEnded(run), facts: { closed: true } };
    default:
      return changeFor(run, step, worktreeOf);
  }
}

const namesOf = (run) => run.project.checks.map(({ name }) => name);

function merged(run, world) {
  const next = nextMerge(run);
  if (next.complete) return taskCompleted(run, next.complete, next.claim);
  if (world.conflicts()) {
    const { standing } = attemptOfClaim(run, next.merge[0]);
    return claimReturned(run, standing, rejection("conflict"), { commit: headCommit(run), conflicts: [] });
  }
  return taskClaimed(
    run,
    mergeClaim(run, next.merge.slice(0, -1), next.merge.at(-1), `merged-${newId()}`),
    namesOf(run),
  );
}

/** A seat takes what is queued for it, and starts a turn. Null if it may have nothing now. */
export function wakes(run, seat) {
  const deliveries = deliverable(run, seat).map((delivery) => ({ ...delivery, state: "delivered" }));
  const reminders = deliveries.some(({ kind }) => kind === "signal") ? 0 : seat.reminders;
  return deliveries.length > 0 ? withSeat({ ...inState(seat, "working"), reminders }, { deliveries }) : null;
}

export const rests = (seat) => withSeat(inState(seat, "idle"));

export const EXAMINED = {
  examiner: "examiner",
  agents: { builder: { mode: "implement" }, examiner: { mode: "implement" }, oracle: { mode: "oracle" } },
};

/** The examiner's claim. */
function handsInExam(run, seat, more) {
  return examClaimed(run, {
    ...{ id: newId(), seat: seat.id, base: examBase(run), commit: `exam-${newId()}`, summary: "Tests", at: now() },
    ...{ files: [], tests: FAILS.failures, dropped: [], faults: [], returnedBy: null, past: false, ...more },
  });
}

export function claims(run, seat, more = {}) {
  if (isExaminer(run, seat)) return handsInExam(run, seat, more);
  const attempt = attemptOfSeat(run, seat);
  const { task } = attempt;
  if (isQuestion(task)) return answered(run, "Because");
  const holds = joinedIn(attempt)?.commit ?? seat.from;
  const builtOn = run.claims.findLast((claim) => claim.merged && !claim.past && claim.commit === holds)?.id;
  const own = { seat: seat.id, task: task.id, attempt: attempt.number, commit: newId(), summary: "Done", ...more };
  if (isGoal(task)) return claimedOn(run, run.nextBase ?? run.base, newClaim({ ...own, scope: "run" }), namesOf(run));
  const earlier = attempt.claims.findLast(({ scope }) => scope === "task")?.after;
  return taskClaimed(run, newClaim({ ...own, scope: "task", after: builtOn ?? earlier ?? null }), namesOf(run));
}

export const judges = (run, seat, result, more = {}) => verdictGiven(run, seat, { result, summary: "Seen", ...more });

export const picks = (number) => (run) => attemptPicked(run, number, worktrees(run));

export const followsUp = (run) => reopened(run, { text: "More", unattended: run.unattended }, worktrees(run));

export const excuses = (run) => testsExcused(run, [{ check: "test", tests: FAILS.failures }], worktrees(run));

export function updates(run, conflicts) {
  const tip = `tip-${newId()}`;
  const update = { at: headCommit(run), tip, merge: newId(), joined: { commit: tip, conflicts }, text: "" };
  return updated(run, {
    ...update,
    read: conflicts.length > 0 ? null : {},
    needed: namesOf(run),
    worktrees: worktrees(run),
  });
}

export const lands = (run) => ({
  facts: { landed: { branch: "main", commit: `landed-${newId()}`, at: now() }, endedAt: run.endedAt ?? now() },
});

/** Plays a story: after each action, Muster does all that is due. A check fails on a commit whose name starts with `bad`. */
export function play(options = {}) {
  const {
    check = ({ commit }) => (commit.startsWith("bad") ? FAILS : PASSES),
    conflicts = () => false,
    survivors = [],
    ...rest
  } = options;
  const story = {
    run: launched(rest),
    seat: (id) => byId(story.run.seats, id, "seat"),
    does(change) {
      for (let next = change(story.run) ?? due(story.run); next; next = due(story.run))
        story.run = applied(story.run, next);
      return story;
    },
    /** The seat hands something in, and ends its turn. */
    turn: (id, change) =>
      story.does((run) => {
        const done = change(run, story.seat(id));
        const seat = byId(applyChange(run, done).seats, id);
        return { ...done, put: mergePuts(done.put, rests(seat).put) };
      }),
    claims: (id, more) => story.turn(id, (run, seat) => claims(run, seat, more)),
    judges: (id, result, more) => story.turn(id, (run, seat) => judges(run, seat, result, more)),
    rests: (id) => story.does(() => (story.seat(id).state === "working" ? rests(story.seat(id)) : null)),
  };
  function due(run) {
    const [step] = stepsOf(run);
    return step
      ? carryOut(run, step, { check, conflicts, survivors })
      : run.seats.map((seat) => seat.state === "idle" && wakes(run, seat)).find(Boolean);
  }
  return story.does(() => null);
}
