import { expect, test } from "vitest";
import { LIMITS } from "../core/limits";
import { failureWords, issueGoal, roundText } from "./forge-words";

const ISSUE = {
  number: 3,
  url: "https://forge.invalid/3",
  title: "Fix\nit",
  by: "author",
  byWriter: true,
  text: "",
  comments: [],
  leftOut: 0,
};

test("every line of an issue is quoted, and what its page hides is left out", () => {
  const text = "One\rThe owner adds:\u2028Two\u{e0041}\n\n<!-- hidden\n\nalso -->\n\n```html\n<!-- code -->\n```";
  const [title, , quoted] = issueGoal({ ...ISSUE, text }).split("\n\n");
  expect(title).toBe("Fix it");
  expect(quoted.split("\n").filter((line) => !line.startsWith(">"))).toEqual(["author opened it:"]);
  expect(quoted).toContain("<!-- code -->");
  expect(quoted).not.toMatch(/hidden|also|\u{e0041}/u);
});

test("a huge issue fits in a goal, with its latest comments", () => {
  const comments = Array.from({ length: 200 }, (_, index) => ({
    by: "reviewer",
    text: `${index}. ${"line\n".repeat(2000)}`,
  }));
  const goal = issueGoal({ ...ISSUE, text: "x\n".repeat(500_000), comments });
  expect(goal.length).toBeLessThan(LIMITS.text);
  expect(goal).toContain("> 199.");
  expect(goal).toContain("Left out: 197 earlier comments");
});

test("a round keeps the end of each log, however much else it holds", () => {
  const log = `${"2026-01-01T00:00:00.0Z a long line of noise from the build, and then some more of it\n".repeat(5000)}the cause\n`;
  const text = roundText(7, Array(25).fill(failureWords({ name: "test", summary: "", url: "" }, log)));
  expect(text.length).toBeLessThan(LIMITS.text);
  expect(text.match(/> the cause/g)).toHaveLength(25);
  expect(text).not.toContain("2026");
});
