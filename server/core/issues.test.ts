import { expect, test } from "vitest";
import { LaunchInput } from "./api/inputs";
import { describeIssue } from "./issues";

test.for([
  [{ checks: [{ name: "a", command: "b", timeoutSeconds: 0 }] }, "The timeout of check 1 must be more than 0."],
  [{ checks: [{ name: "a", command: " " }] }, "The command of check 1: a check needs a command."],
  [{ repo: undefined }, "The repository is missing."],
  [{ repo: "" }, "The repository cannot be empty."],
  [{ profile: "huge" }, "The profile must be one of low, medium, high, max."],
  [{ goal: "a".repeat(50_001) }, "The goal must have at most 50000 characters."],
])("a wrong field is told in a sentence: %#", ([given, sentence]) => {
  expect(LaunchInput.safeParse({ repo: "/", ...given }).error.issues.map(describeIssue)).toEqual([sentence]);
});
