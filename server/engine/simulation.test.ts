// Random runs: agents, checks, merges and the owner act in any order, and the invariants are checked after each change.

import fc from "fast-check";
import { expect, test } from "vitest";
import {
  applied,
  carryOut,
  claims,
  EXAMINED,
  excuses,
  FAILS,
  followsUp,
  judges,
  LOST_TEST,
  lands,
  launched,
  PASSES,
  picks,
  planOf,
  rests,
  stepsOf,
  updates,
  wakes,
} from "../../e2e/support/played";
import { Problem } from "../core/errors";
import { byId, newId, now } from "../core/model/items";
import { TaskSpec } from "../core/model/task";
import { examFailures, isExamSettled, openDispute, ruledDisputes } from "../core/proof/exam";
import { headClaim, headCommit } from "../core/proof/head";
import { outcome } from "../core/proof/outcome";
import { isOverridden, ships } from "../core/proof/ship-gate";
import { isPending } from "../core/proof/standing";
import { attemptOfSeat, standingClaim } from "../core/workflow/attempts";
import { isExaminer } from "../core/workflow/examining";
import { isGoal, isSettled, makesCommit, taskOfSeat } from "../core/workflow/graph";
import { needs } from "../core/workflow/needs";
import { owes } from "../core/workflow/work";
import { findingsAccepted, overridden } from "./checks/amendments";
import { stoppedByOwner } from "./runs/ending";
import { messageSent } from "./seats/messages";
import { sentBackByOwner } from "./tasks/claim-returns";
import { disputeOf, ruledByOwner } from "./tasks/disputes";
import { examDecided } from "./tasks/exams";
import { split, taskBlocked } from "./tasks/task-tools";
import { taskSettled } from "./tasks/tasks";

const setUps = fc.record({
  kind: fc.constantFrom("pair", "pair", "plan", "plan", "plan", "question", "examined", "examined"),
  tasks: fc.array(
    fc.record({
      type: fc.constantFrom("write", "write", "write", "readonly", "review", "verify", "decision"),
      verify: fc.boolean(),
      earlier: fc.array(fc.nat(7), { maxLength: 2 }),
    }),
    { minLength: 1, maxLength: 5 },
  ),
  parallel: fc.integer({ min: 1, max: 3 }),
  attempts: fc.constantFrom(1, 2, 3),
  rounds: fc.nat(3),
  unattended: fc.boolean(),
  fresh: fc.boolean(),
  /** How many commands the owner gives at random moments. */
  commands: fc.nat(6),
});

function launch({ kind, tasks, parallel, attempts, rounds, unattended, fresh }) {
  const fields = tasks.map(({ type, verify, earlier }, index) => ({
    Type: type,
    "Depends On": index > 0 ? earlier.map((number) => `T${number % index}`).join(", ") : "",
    Verify: verify ? `t${index}` : "",
  }));
  const agents =
    kind === "question" ? {} : { agents: { builder: { mode: "implement" }, oracle: { mode: "oracle", fresh } } };
  const team = { limits: { parallel, rounds }, ...agents, ...(kind === "examined" && EXAMINED) };
  return launched({
    plan: kind === "plan" ? planOf(...fields) : null,
    question: kind === "question",
    attempts: kind === "pair" || kind === "examined" ? attempts : 1,
    unattended,
    team,
  });
}

/** A working agent hands something in, or ends its turn. */
function act(run, seat, odds) {
  const [debt, task] = [owes(run, seat), taskOfSeat(run, seat)];
  if (odds(2)) return messageSent(run, seat.id, { to: "owner", blocker: "No key" });
  if (debt === "verdict" && odds(85)) {
    const sidesWith = openDispute(run, byId(run.claims, seat.review)) && (odds(75) ? "test" : "builder");
    return judges(run, seat, odds(20) ? "FAIL" : "PASS", { sidesWith });
  }
  if (isExaminer(run, seat))
    return !run.examWaived && odds(debt ? 70 : 10)
      ? claims(run, seat, { faults: odds(15) ? ["No test"] : [] })
      : rests(seat);
  // An author may claim again unasked, in the middle of a check or a review.
  const mayClaim = debt === "claim" ? odds(85) : attemptOfSeat(run, seat) && !task.done && !task.dropped && odds(10);
  if (!mayClaim) return rests(seat);
  if (debt && !isGoal(task) && odds(3)) return taskBlocked(run, task, "Stuck");
  if (debt && task.origin === "plan" && !standingClaim(run, task) && odds(5))
    return split(run, task, [TaskSpec.parse({ id: newId(), title: "Part", agent: "builder" })], null);
  const [test] = run.claims.flatMap((claim) => (claim.past ? [] : examFailures(run, claim)));
  const dispute = test && odds(95) ? disputeOf(run, { test, reason: "Not in the goal" }) : null;
  const findings = odds(10) ? [{ ...LOST_TEST, id: odds(50) ? "one" : "other" }] : [];
  const newTests = run.attempts && odds(50) ? { files: ["test"], commit: newId() } : null;
  return claims(run, seat, { dispute, findings, newTests });
}

/** What the owner might do at any time, whether it makes sense then or not. The engine refuses what does not. */
function commandsIn(run, odds) {
  const at = headCommit(run);
  const whenEnded = [followsUp, () => (ships(run) && makesCommit(run) && !run.landed ? lands(run) : null)];
  const whenGoing = [stoppedByOwner, () => sentBackByOwner(run, { commit: at })];
  const always = [
    () => findingsAccepted(run, at),
    () => (isExamSettled(run) ? updates(run, odds(50) ? ["sum.js"] : []) : null),
    () => (odds(30) ? overridden(run, { commit: at, reason: "Seen" }) : null),
    excuses,
    ...(run.attempts?.agents ?? []).map((_, index) => picks(index + 1)),
  ];
  return run.endedAt && !run.closed ? [] : [...always, ...(run.endedAt ? whenEnded : whenGoing)];
}

/** The way on that a need offers. */
function answer(run, need, odds) {
  if (need.kind === "exam") return examDecided(run, { decision: odds(50) ? "waive" : "send-back" });
  if (need.kind === "dispute")
    return ruledByOwner(run, { claim: need.claim, sidesWith: odds(50) ? "test" : "builder" });
  if (need.kind === "weakened") return findingsAccepted(run, need.commit);
  if (need.kind === "old-failures") return excuses(run);
  if (need.kind === "message")
    return messageSent(run, "owner", { to: need.message.from, replyTo: need.message.id, context: "Here" });
  return need.why === "decision"
    ? taskSettled(run, { ...need.task, done: { text: "Yes", at: now() } }, { type: "task.decided", text: "" })
    : null;
}

function movesIn(run, odds) {
  const failing = ({ kind, commit }) => (kind === "exam" || commit.includes("+exam") ? 75 : 20);
  const check = (each) => (odds(failing(each)) ? FAILS : PASSES);
  const world = { check, conflicts: () => odds(30) };
  const agents = (run.endedAt ? [] : run.seats).flatMap((seat) => {
    if (seat.state === "working") return () => act(run, seat, odds);
    return seat.state === "idle" && wakes(run, seat) ? () => wakes(run, seat) : [];
  });
  const asked = run.unattended || run.endedAt ? [] : needs(run).filter((need) => answer(run, need, odds));
  return [
    ...stepsOf(run).map((step) => () => carryOut(run, step, world)),
    ...agents,
    ...asked.map((need) => () => answer(run, need, odds)),
  ];
}

function refusable(command, run) {
  try {
    return command(run);
  } catch (error) {
    if (error instanceof Problem) return null;
    throw error;
  }
}

/** Read off the bare records, and not with the rules that it tests. */
function assertProved(run) {
  const commit = headCommit(run);
  const own = run.claims.filter((claim) => claim.commit === commit && claim.scope === "run");
  const isOwn = ({ claim }) => own.some(({ id }) => id === claim);
  const check = run.checks.findLast((each) => isOwn(each) && each.name === "test" && each.kind === "check");
  const verdict = run.verdicts.findLast(isOwn);
  expect(check?.status === "passed" || (check?.status === "failed" && run.project.excused.length > 0)).toBe(true);
  expect(verdict?.result).toBe("PASS");
  if (run.team.examiner && !run.examWaived) {
    const exam = run.exams.at(-1);
    expect(commit).toContain(exam.commit);
    expect(run.checks.findLast(({ claim }) => claim === exam.id).status).toBe("failed");
  }
  expect(run.claims.map(({ seat }) => seat)).not.toContain(verdict.seat);
  expect(own.at(-1).returnedBy).toBe(null);
  expect(run.acceptedFindings).toEqual(expect.arrayContaining(own.at(-1).findings));
  const others = run.attempts?.agents.filter((_, index) => index + 1 !== own.at(-1).attempt) ?? [];
  expect(run.messages.filter(({ from, blocker, answer }) => blocker && !answer && !others.includes(from))).toEqual([]);
  expect(own.at(-1).base ?? run.base).toBe(run.base);
  expect(run.tasks.filter(({ origin, done, dropped }) => origin !== "goal" && !done && !dropped)).toEqual([]);
}

function assertPartProved(run, task) {
  const last = standingClaim(run, task);
  const reviewed = run.claims.findLast(
    (claim) => claim.task === task.id && claim.attempt === last.attempt && claim.scope === "task",
  );
  expect(run.verdicts.findLast(({ claim }) => claim === reviewed.id)?.result).toBe("PASS");
  const merge = run.claims.findLast(({ merged, batch }) => merged && batch.some(({ claim }) => claim === reviewed.id));
  for (const { id } of task.verify ? [reviewed, merge ?? last] : [])
    expect(run.checks.findLast(({ claim, name }) => claim === id && name === `verify ${task.id}`).status).toBe(
      "passed",
    );
}

function assertNothingTwice(run) {
  const things = [
    ...run.claims.flatMap(({ merged, scope, task }) => (merged && scope !== "run" ? `merge of ${task}` : [])),
    ...run.verdicts.map(({ seat, claim }) => `verdict of ${byId(run.seats, seat).agent} on ${claim}`),
    ...run.checks.filter(isPending).map(({ kind, claim, commit, name }) => `${kind} ${name} of ${claim} on ${commit}`),
    ...run.seats.flatMap(({ retired, task, mode, attempt }) =>
      task && !retired ? `${mode} seat ${attempt} of ${task}` : [],
    ),
  ];
  expect(things).toEqual([...new Set(things)]);
}

function assertInvariants(before, run, parallel) {
  if (makesCommit(run) && ships(run) && !isOverridden(run)) assertProved(run);
  for (const task of run.tasks.filter((each) => !before.tasks.includes(each) && !isGoal(each))) {
    if (task.seat || task.done) expect(task.dependsOn.filter((id) => !isSettled(byId(run.tasks, id)))).toEqual([]);
    expect(before.tasks.find(({ id }) => id === task.id)?.done).toBeFalsy();
    if (task.done && task.type !== "decision") assertPartProved(run, task);
  }
  assertNothingTwice(run);
  if (run.team.examiner) expect(`${byId(run.seats, "builder").commit}`).not.toContain("exam");
  expect(run.ending !== null).toBe(run.endedAt !== null);
  const atWork = run.seats.filter(({ state, retired }) => state === "working" && !retired);
  // An attempt that is set aside gives up its place before its program has ended.
  if (!run.attempts) expect(atWork.length).toBeLessThanOrEqual(parallel);
}

/** With no step due and no agent at work, only the owner can move it, and must be told why. */
function assertWayOn(run) {
  if (run.endedAt) return expect(run.closed).toBe(true);
  const kinds = needs(run).map(({ kind }) => kind);
  expect(run.unattended).toBe(false);
  expect(kinds).not.toEqual([]);
  expect(kinds).not.toContain("unproven");
}

test("nothing ships unproved, nothing happens twice, and a run that has not ended has a next step or a need", () => {
  const seen = new Set();
  const property = fc.property(setUps, fc.noShrink(fc.infiniteStream(fc.noBias(fc.nat(99)))), (setUp, dice) => {
    const odds = (percent) => dice.next().value < percent;
    const oneOf = (options) => options[dice.next().value % options.length];
    let [run, { commands }] = [launch(setUp), setUp];
    for (let count = 0; ; count++) {
      if (count > 5000) throw new Error("The run goes on for ever.");
      const moves = movesIn(run, odds);
      if (moves.length === 0) assertWayOn(run);
      if (moves.length === 0 && commands <= 0) break;
      const command = (moves.length === 0 || odds(3)) && commands-- > 0 && oneOf(commandsIn(run, odds));
      const before = run;
      run = applied(run, command ? refusable(command, run) : oneOf(moves)());
      assertInvariants(before, run, setUp.parallel);
      seen.add(`${setUp.kind} ${outcome(run)}`);
      for (const { ruling } of ruledDisputes(run)) seen.add(`${ruling.by} sides with the ${ruling.sidesWith}`);
      if (outcome(run) === "ship" && headClaim(run)?.attempt > 1) seen.add("a further attempt ships");
    }
  });
  fc.assert(property, { seed: 6, endOnFailure: true, numRuns: Number(process.env.RUNS ?? 400) });
  const ends = ["pair", "plan", "examined"].flatMap((kind) =>
    ["ship", "no-ship", "stopped"].map((end) => `${kind} ${end}`),
  );
  expect([...seen]).toEqual(expect.arrayContaining([...ends, "question answered", "a further attempt ships"]));
  expect([...seen]).toEqual(expect.arrayContaining(["oracle sides with the test", "oracle sides with the builder"]));
});
