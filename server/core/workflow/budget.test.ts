import { expect, test } from "vitest";
import { resolveTeam } from "../model/profiles";
import { Team } from "../model/team";
import { meters } from "./budget";
import { awaitsTurn } from "./work";

const team = (more = {}) =>
  Team.parse({ name: "t", agents: { a: { mode: "implement", model: "openai/x" }, b: { mode: "oracle" } }, ...more });
const seat = (id, more) => ({
  id,
  state: "idle",
  budget: {},
  cost: 30,
  subscription: false,
  earlier: [],
  trouble: null,
  ...more,
});

test("a choice outranks the team's file, which outranks the profile", () => {
  const resolved = resolveTeam(team({ profile: "max", limits: { turns: 7, minutes: 9 } }), {
    profile: "medium",
    budget: { minutes: 1 },
  });
  expect(resolved.budget).toEqual({ cost: 25, turns: 7, minutes: 1 });
  expect(Object.values(resolved.team.agents).map(({ model, effort }) => `${model} ${effort}`)).toEqual([
    "openai/x medium",
    "deep medium",
  ]);
  expect(resolveTeam(team(), { agents: { a: { runtime: "claude" } } }).team.agents.a.model).toBeUndefined();
});

test("what a subscription covers counts only against a limit that the owner set", () => {
  const seats = [seat("a", { subscription: true }), seat("b", { cost: 2 })];
  const used = (choices) => meters({ ...resolveTeam(team(), choices), seats })[0].used;
  expect([used({}), used({ budget: { cost: 50 } })]).toEqual([2, 32]);
});

test("a takeover leaves what each program cost on its own account", () => {
  const used = (subscription) => {
    const seats = [seat("a", { subscription, earlier: [{ cost: 28, subscription: !subscription }] })];
    return meters({ ...resolveTeam(team(), {}), seats })[0].used;
  };
  expect([used(false), used(true)]).toEqual([2, 28]);
});

test("no more agents start than may be at work at once", () => {
  const deliveries = ["a", "b", "c"].map((id) => ({ seat: id, state: "queued" }));
  const run = {
    team: { limits: { parallel: 2 } },
    budget: {},
    deliveries,
    seats: [seat("a"), seat("b"), seat("c", { state: "working" })],
  };
  expect(run.seats.map((each) => awaitsTurn(run, each))).toEqual([false, true, false]);
});
