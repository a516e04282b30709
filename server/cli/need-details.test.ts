import { expect, test } from "vitest";
import { LOST_TEST, play } from "../../e2e/support/played";
import { needs } from "../core/workflow/needs";
import { detailsOf } from "./need-details";

test("a finding names its file once", () => {
  const { run } = play().claims("builder", { findings: [LOST_TEST] });
  expect(needs(run).flatMap(detailsOf)).toEqual(['In sum.test.js, the test "adds" is gone.']);
});
