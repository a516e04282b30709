import { expect, test } from "vitest";
import { applied, excuses, FAILS, LOST_TEST, lands, PASSES, planOf, play } from "../../../e2e/support/played";
import { stoppedByOwner } from "../../engine/runs/ending";
import { messageSent } from "../../engine/seats/messages";
import { outcome } from "../proof/outcome";
import { needs } from "./needs";

const kinds = ({ run }) => needs(run).map(({ kind }) => kind);
const NO_ROUNDS = { team: { limits: { rounds: 0 } } };
const withSeat = (story, id, fields) => story.does(() => ({ put: { seats: [{ ...story.seat(id), ...fields }] } }));

test("a team at work needs nobody", () => {
  const story = play();
  expect(kinds(story)).toEqual([]);
  expect(kinds(story.claims("builder"))).toEqual([]);
});

test("an ended run waits until it is landed or archived", () => {
  const { run } = play().claims("builder").judges("oracle", "PASS");
  expect(needs(run)).toMatchObject([{ kind: "finished", outcome: "ship" }]);
  expect(needs(applied(run, lands(run)))).toEqual([]);
  expect(needs({ ...run, archived: true })).toEqual([]);
});

test("a run that the owner stopped needs nothing more", () => {
  expect(kinds(play().does(stoppedByOwner))).toEqual([]);
});

test("an ASK to the owner waits until it is answered", () => {
  const story = play().turn("builder", (run) => messageSent(run, "builder", { to: "owner", ask: "Which?" }));
  expect(kinds(story)).toEqual(["message"]);
  expect(
    kinds(story.does((run) => messageSent(run, "owner", { to: "builder", replyTo: run.messages[0].id, context: "A" }))),
  ).toEqual([]);
});

test("a BLOCKER can still be answered after the end", () => {
  const story = play({ unattended: true }).does((run) =>
    messageSent(run, "builder", { to: "owner", blocker: "No key" }),
  );
  expect(kinds(story.claims("builder").judges("oracle", "PASS"))).toEqual(["message", "finished"]);
});

test("an agent that ignores two reminders is stalled", () => {
  const story = play().rests("builder").rests("builder");
  expect(kinds(story)).toEqual([]);
  expect(needs(story.rests("builder").run)).toMatchObject([{ kind: "stalled", seat: "builder", owes: "claim" }]);
});

test("a seat in trouble is the owner's", () => {
  expect(kinds(withSeat(play(), "builder", { trouble: { kind: "provider" } }))).toEqual(["trouble"]);
});

test("a limit is the owner's once it is reached", () => {
  const story = play({ budget: { turns: 5 } });
  expect(kinds(withSeat(story, "builder", { turns: 4 }))).toEqual([]);
  expect(kinds(withSeat(story, "builder", { turns: 5 }))).toEqual(["limit"]);
});

test("a finding is put to the owner only when the checks pass", () => {
  expect(kinds(play(NO_ROUNDS).claims("builder", { commit: "bad", findings: [LOST_TEST] }))).toEqual(["rounds"]);
  expect(needs(play().claims("builder", { findings: [LOST_TEST] }).run)).toMatchObject([
    { kind: "weakened", findings: [{ id: "lost", path: "sum.test.js", detail: expect.stringContaining("adds") }] },
  ]);
});

test("a part with no round left is the owner's, and the other parts go on", () => {
  const story = play({ ...NO_ROUNDS, plan: planOf({}, {}) }).claims("builder-T0", { commit: "bad" });
  expect(needs(story.run)).toMatchObject([{ kind: "task", why: "rounds", task: { id: "T0" } }]);
  expect(story.seat("builder-T1").state).toBe("working");
});

test("a task is not the owner's while another attempt at it goes on", () => {
  const story = play({ ...NO_ROUNDS, attempts: 2 });
  expect(kinds(story.claims("builder", { commit: "bad" }))).toEqual([]);
  expect(kinds(story.claims("builder-2", { commit: "bad-too" }))).toEqual(["rounds"]);
});

test("a decision is the owner's once what it depends on is complete", () => {
  const story = play({ plan: planOf({}, { Type: "decision", "Depends On": "T0" }) });
  expect(kinds(story)).toEqual([]);
  expect(needs(story.claims("builder-T0").judges("oracle-T0", "PASS").run)).toMatchObject([{ why: "decision" }]);
});

test("checks that could not run are the owner's, and send nothing back", () => {
  const story = play({ check: ({ claim }) => (claim ? { status: "failed", blocked: true } : PASSES) }).claims(
    "builder",
  );
  expect(kinds(story)).toEqual(["setup"]);
  expect(story.run.claims[0].returnedBy).toBe(null);
});

test("tests that failed on the base go to the author first, and then to the owner, who may excuse them", () => {
  const story = play({ check: () => FAILS }).claims("builder");
  expect(kinds(story)).toEqual([]);
  expect(kinds(story.rests("builder"))).toEqual(["old-failures"]);
  expect(outcome(story.does(excuses).judges("oracle", "PASS").run)).toBe("ship");
});

test("a team with no oracle ends up unproven", () => {
  expect(kinds(play({ team: { agents: { builder: { mode: "implement" } } } }).claims("builder"))).toEqual(["unproven"]);
});
