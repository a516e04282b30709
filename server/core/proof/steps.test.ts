import { expect, test } from "vitest";
import { LOST_TEST, play } from "../../../e2e/support/played";
import { needs } from "../workflow/needs";
import { awaitedNext, proofSteps, STEPS, tellingReasons } from "./steps";

const standing = ({ run }) => STEPS.map((step) => proofSteps(run, needs(run))[step]).join(" ");
const awaited = ({ run }) => awaitedNext(run, needs(run));
const failingBase = { check: ({ claim }) => ({ status: claim ? "passed" : "failed" }) };

test("a run that has not claimed is at work, whatever fails on its base", () => {
  const story = play(failingBase);
  expect(standing(story)).toBe("current open open open open");
  expect(awaited(story)).toBe("Waits for builder to claim the work.");
  expect(tellingReasons(story.run).map(({ code }) => code)).toEqual(["task-open"]);
});

test("a claim goes through checks and review to ready", () => {
  const story = play().claims("builder", { commit: "good123" });
  expect(standing(story)).toBe("done done done current open");
  expect(awaited(story)).toBe("Waits for oracle to review good123.");
  expect(standing(story.judges("oracle", "PASS"))).toBe("done done done done done");
});

test("a claim that went back is work again, and says why", () => {
  const story = play().claims("builder", { commit: "bad" });
  expect(standing(story)).toBe("current open open open open");
  expect(awaited(story)).toMatch(/^Waits for builder to claim again, since .*check/);
});

test("a finding that only the owner can accept holds its step", () => {
  const story = play()
    .claims("builder", { findings: [LOST_TEST] })
    .judges("oracle", "PASS");
  expect(standing(story)).toBe("done done held done open");
  expect(awaited(story)).toMatch(/^Waits for you: /);
});
