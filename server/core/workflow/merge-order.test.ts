import { expect, test } from "vitest";
import {
  applied,
  carryOut,
  claims,
  FAILS,
  judges,
  launched,
  PASSES,
  planOf,
  stepsOf,
  wakes,
} from "../../../e2e/support/played";
import { taskDropped } from "../../engine/tasks/task-tools";
import { nextMerge } from "./merge-order";
import { owes } from "./work";

/** Nine tasks that are all proved before the first is merged. A merge that holds the task `bad` fails. */
function merges(bad, onChange = (_run) => {}) {
  const tasks = Array.from({ length: 9 }, (_, index) => ({ Verify: `t${index}` }));
  let run = launched({ plan: planOf(...tasks), team: { limits: { parallel: 18 } } });
  const held = (claim) => [...claim.batch, claim].map(({ task }) => task);
  const check = ({ claim: id }) => {
    const claim = run.claims.find((each) => each.id === id);
    return claim?.scope === "merge" && held(claim).includes(bad) ? FAILS : PASSES;
  };
  const hands = (seat) => {
    const debt = seat.state === "working" && !run.claims.some(({ returnedBy }) => returnedBy) && owes(run, seat);
    return debt && (debt === "claim" ? claims(run, seat) : judges(run, seat, "PASS"));
  };
  for (;;) {
    const steps = stepsOf(run).filter(({ type }) => type !== "claim-whole");
    const step = steps.find(({ type }) => type !== "merge");
    const world = { check, conflicts: () => false, survivors: [] };
    const change = step
      ? carryOut(run, step, world)
      : (run.seats.map((seat) => (seat.state === "idle" ? wakes(run, seat) : hands(seat))).find(Boolean) ??
        (nextMerge(run) && carryOut(run, { type: "merge" }, world)));
    if (!change) break;
    run = applied(run, change);
    onChange(run);
  }
  return {
    batches: run.claims
      .filter(({ scope }) => scope === "merge")
      .map((claim) => held(claim).join("").replaceAll("T", "")),
    open: run.tasks.flatMap(({ id, done }) => (done ? [] : id)),
    returned: run.claims.flatMap(({ task, returnedBy }) => (returnedBy ? task : [])),
  };
}

test("the tasks that wait are merged and checked as one", () => {
  expect(merges(null)).toEqual({ batches: ["12345678"], open: [], returned: [] });
});

test.for([
  ["T1", ["12345678", "1234", "12", "1", "2345678"]],
  ["T6", ["12345678", "1234", "5678", "56", "5", "678", "67", "6", "78"]],
  ["T8", ["12345678", "1234", "5678", "56", "78", "7", "8"]],
])("a batch that %s breaks is halved until only that task goes back", ([bad, batches]) => {
  expect(merges(bad)).toEqual({ batches, open: [bad], returned: [bad] });
});

test("a task cannot be dropped once its batch has put its work on the branch", () => {
  const runs = [];
  merges(null, (run) => runs.push(run));
  const at = runs.findIndex(({ claims }) => claims.some(({ merged, batch }) => merged && batch.length > 0));
  expect(taskDropped(runs[at - 1], "T3").event.type).toBe("task.dropped");
  expect(() => taskDropped(runs[at], "T3")).toThrow("T3 is merged already.");
});
