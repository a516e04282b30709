import { describe, expect, test } from "vitest";
import { Team } from "../model/team";
import { SUGGESTION_RULES, suggest } from "./suggestion";

const agents = { lead: { mode: "plan" }, builder: { mode: "implement" } };
const teams = [
  { name: "factory", agents, input: { type: "object" } },
  { name: "direct", agents },
  { name: "led", agents, chief: "lead" },
  { name: "careful", agents, planning: { planner: "lead" } },
].map((team) => Team.parse(team));

describe.each(SUGGESTION_RULES)("$reason", ({ reason, matches, spares }) => {
  test.each(matches)("is said of %j", (goal) => expect(suggest(goal, teams)?.reason).toBe(reason));
  for (const goal of spares)
    test(`is not said of ${JSON.stringify(goal)}`, () => expect(suggest(goal, teams)?.reason).not.toBe(reason));
});

test("a team is chosen by its shape, among those that there are", () => {
  const goals = ["Fix the bug", "Redesign the editor", "Add logging in every service", " "];
  expect(goals.map((goal) => suggest(goal, teams)?.team)).toEqual(["direct", "careful", "led", undefined]);
  expect(suggest("Redesign the editor", teams.slice(0, 2))).toMatchObject({ team: "direct", mode: "implement" });
});
