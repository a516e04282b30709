import { expect, test } from "vitest";
import { typeFor } from "./commit-message";

test.each([
  ["Add a validator that fails on an empty argument. Test and document it.", "feat"],
  ["Fix the crash in add(), and add a test", "fix"],
  ["Add missing docs for the router", "docs"],
  ["Rename cart to basket, and update the readme", "refactor"],
  ["A dark theme", "feat"],
])("the goal %j lands as %s", (goal, type) => {
  expect(typeFor(goal)).toBe(type);
});
