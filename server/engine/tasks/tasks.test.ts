// The engine's own rules and changes, played in random orders against agents, checks and merges that end at random.

import fc from "fast-check";
import { expect, test } from "vitest";
import { applyChange } from "../../core/model/change";
import { byId, inState, newClaim, newId, now } from "../../core/model/items";
import { DEFAULT_RULES } from "../../core/model/rules";
import { NO_ITEMS, RunFacts } from "../../core/model/run";
import { TaskSpec } from "../../core/model/task";
import { lastMerged } from "../../core/proof/claim-state";
import { headCommit } from "../../core/proof/head";
import { ships } from "../../core/proof/ship-gate";
import { isPending } from "../../core/proof/standing";
import { standingClaim } from "../../core/workflow/attempts";
import { needs } from "../../core/workflow/needs";
import { nextSteps } from "../../core/workflow/next-steps";
import { nextToMerge } from "../../core/workflow/task-state";
import { deliverable, owes, refusal } from "../../core/workflow/work";
import { checkSaved } from "../checks/saving";
import { decide } from "../reconcile";
import { opened } from "../runs/drafting";
import { cleared, stopped } from "../seats/ending";
import { returned } from "./claim-returns";
import { wholeClaim } from "./merge-queue";
import { approved } from "./planning";
import { blocked, split } from "./task-tools";
import { claimed, completed, settled } from "./tasks";

const worktreeOf = (_, seat) => seat;
const withSeat = (seat, more = {}) => ({ put: { seats: [seat], ...more } });
const fault = (by) => ({ by, signal: "", text: "" });

function launched({ tasks, parallel, rounds, unattended, fresh }) {
  const lines = tasks.map(({ type, verify, after }, index) => {
    const earlier = index > 0 ? after.map((number) => `T${number % index}`) : [];
    return `- [ ] T${index} Do it\n**Type**: ${type}\n**Depends On**: ${earlier.join(", ")}\n**Verify**: ${verify ? `t${index}` : ""}`;
  });
  const facts = RunFacts.parse({
    ...{ id: "run", goal: "Goal", repo: "/", folder: "", base: "base", branch: "b", target: null, checksFrom: null },
    team: {
      name: "t",
      limits: { parallel, rounds },
      agents: { builder: { mode: "implement" }, oracle: { mode: "oracle", fresh } },
    },
    project: {
      folder: "",
      setup: null,
      checks: [{ name: "test", command: "t" }],
      copy: [],
      dev: null,
      excused: [],
      policy: DEFAULT_RULES,
    },
    ...{
      rehearsal: null,
      unattended,
      sandbox: { kind: "bubblewrap" },
      budget: {},
      meteredOnly: false,
      authorization: null,
    },
    ...{ alerts: [], warnings: [], unaccepted: [], accepted: [], override: null, landed: null, archived: false },
    ...{ startedAt: now(), endedAt: null, stopped: false, closed: false },
  });
  const run = applyChange({ ...facts, ...NO_ITEMS }, opened(facts, lines.reverse().join("\n"), [], worktreeOf));
  return unattended ? run : applyChange(run, approved(run, run.plans[0]));
}

/** What a step comes to, with `odds` in the place of git and the checks. */
function carryOut(run, step, odds) {
  const seat = run.seats.find(({ id }) => id === step.seat);
  switch (step.type) {
    case "prepare-seat": {
      const kickoff = { id: newId(), seat: seat.id, kind: "kickoff", state: "queued" };
      return withSeat({ ...seat, ...step.work, reminders: 0 }, { deliveries: [kickoff] });
    }
    case "run-seat":
      return withSeat(inState(seat, "idle"));
    case "stop-seat":
      return stopped(run, seat);
    case "clear-seat":
      return cleared(run, seat);
    case "run-checks":
      return checkSaved(run, { ...run.checks.find(isPending), status: odds(15) ? "failed" : "passed" });
    case "return-task":
      return returned(run, standingClaim(run, byId(run.tasks, step.id)), fault(odds(50) ? "checks" : "oracle"));
    case "return-claim":
      return returned(run, refusal(run).claim, fault(refusal(run).by));
    case "claim-whole":
      return claimed(run, wholeClaim(run, {}), ["test"]);
    case "merge": {
      const task = nextToMerge(run);
      const [claim, after] = [standingClaim(run, task), lastMerged(run)?.id ?? null];
      if (claim.after === after) return completed(run, task);
      if (odds(30)) return returned(run, claim, fault("conflict"), { commit: headCommit(run), conflicts: [] });
      return claimed(run, { ...claim, id: newId(), scope: "merge", commit: newId(), after }, ["test"]);
    }
    case "end":
      return { facts: { endedAt: now() } };
    default:
      return decide(run, step, worktreeOf);
  }
}

/** A working agent hands something in, or ends its turn. */
function act(run, seat, odds) {
  const [debt, task] = [owes(run, seat), run.tasks.find(({ id }) => id === seat.task)];
  if (!debt || odds(15)) return withSeat(inState(seat, "idle"));
  if (debt === "verdict") {
    const { id: claim, task, commit } = byId(run.claims, seat.review);
    const verdict = { id: newId(), seat: seat.id, task, claim, commit, blocking: [], at: now() };
    return { put: { verdicts: [{ ...verdict, result: odds(15) ? "FAIL" : "PASS" }] } };
  }
  if (odds(3)) return blocked(run, task, "Stuck");
  if (odds(5) && task.origin === "plan")
    return split(run, task, [TaskSpec.parse({ id: newId(), title: "Part", agent: "builder" })], null);
  const holds = task.joined?.commit ?? seat.from;
  const after =
    standingAfter(run, task) ?? run.claims.findLast(({ merged, commit }) => merged && commit === holds)?.id ?? null;
  return claimed(run, newClaim({ seat: seat.id, task: task.id, scope: "task", commit: newId(), summary: "", after }), [
    "test",
  ]);
}

const standingAfter = (run, task) =>
  !task.joined ? run.claims.findLast((claim) => claim.task === task.id)?.after : undefined;

function moves(run, odds) {
  const isNew = (id) => byId(run.seats, id).state === "new";
  const steps = nextSteps(run).filter(({ type, seat }) => type !== "watch-run" && (type !== "run-seat" || isNew(seat)));
  const agents = run.seats.flatMap((seat) => {
    const deliveries = deliverable(run, seat).map((delivery) => ({ ...delivery, state: "delivered" }));
    const reminders = deliveries.some(({ kind }) => kind === "signal") ? 0 : seat.reminders;
    if (seat.state === "idle" && deliveries.length > 0)
      return () => withSeat({ ...inState(seat, "working"), reminders }, { deliveries });
    return seat.state === "working" ? () => act(run, seat, odds) : [];
  });
  const decisions = (run.unattended ? [] : needs(run)).filter(({ why }) => why === "decision");
  return [
    ...steps.map((step) => () => carryOut(run, step, odds)),
    ...agents,
    ...decisions.map(
      ({ task }) =>
        () =>
          settled(run, { ...task, done: { text: "Yes", at: now() } }, {}),
    ),
  ];
}

function expectProof(run, task) {
  const own = run.claims.filter((claim) => claim.task === task.id);
  const [last, reviewed] = [own.at(-1), own.findLast(({ scope }) => scope === "task")];
  const verdict = run.verdicts.findLast(({ claim }) => claim === reviewed.id);
  expect([last.returnedBy, verdict.result, verdict.seat === reviewed.seat]).toEqual([null, "PASS", false]);
  for (const { id } of task.verify ? [reviewed, last] : [])
    expect(run.checks.findLast(({ claim, name }) => claim === id && name === `verify ${task.id}`).status).toBe(
      "passed",
    );
}

const plans = fc.record({
  tasks: fc.array(
    fc.record({
      type: fc.constantFrom("write", "write", "write", "readonly", "review", "verify", "decision"),
      verify: fc.boolean(),
      after: fc.array(fc.nat(7), { maxLength: 2 }),
    }),
    { minLength: 1, maxLength: 7 },
  ),
  parallel: fc.integer({ min: 1, max: 3 }),
  rounds: fc.nat(3),
  unattended: fc.boolean(),
  fresh: fc.boolean(),
});

test("no task starts before its dependencies, none completes without proof, and every run ends or asks the owner", () => {
  const ends = new Set();
  const property = fc.property(plans, fc.noShrink(fc.infiniteStream(fc.noBias(fc.nat(99)))), (plan, dice) => {
    const odds = (percent) => dice.next().value < percent;
    let run = launched(plan);
    for (let count = 0; !run.endedAt; count++) {
      const open = moves(run, odds);
      if (open.length === 0) break;
      if (count > 5000) throw new Error("The run goes on for ever.");
      const before = run;
      run = applyChange(run, open[dice.next().value % open.length]());
      for (const task of run.tasks.filter((each) => !before.tasks.includes(each))) {
        const hasStarted = task.seat || task.done || standingClaim(run, task);
        if (hasStarted) expect(task.dependsOn.filter((id) => !byId(run.tasks, id).done)).toEqual([]);
        if (task.done && task.type !== "decision") expectProof(run, task);
      }
      const busy = run.seats.filter(({ state, retired }) => state === "working" && !retired);
      if (busy.length > plan.parallel) throw new Error("Too many agents are at work.");
    }
    const asked = needs(run).map(({ kind }) => kind);
    if (run.endedAt) expect(ships(run) ? run.tasks.every(({ done }) => done) : run.unattended).toBe(true);
    else expect([run.unattended, asked.length > 0, asked.includes("unproven")]).toEqual([false, true, false]);
    ends.add(run.endedAt ? ships(run) : "asks");
  });
  fc.assert(property, { seed: 6, numRuns: Number(process.env.RUNS ?? 100) });
  expect(ends).toEqual(new Set([true, false, "asks"]));
});
