// What a check's output, or its JUnit files, say about its tests.

import { readFile } from "node:fs/promises";
import { LIMITS } from "../../core/limits";
import type { Check } from "../../core/model/evidence";
import { maskKnown } from "../../policy/secrets";
import { failedTests, hasStoppedEarly, readJunit, skippedTests } from "../../proof/failures";
import { countTests } from "../../proof/test-counts";
import type { Home } from "../../system/home";
import type { WorkspaceRun } from "../run-place";
import { secretsOf } from "../sandbox/confine";
import { readCheckOutput } from "./logs";

export async function readTestResults(
  home: Home,
  run: WorkspaceRun,
  check: Check,
  reports: string[],
): Promise<Pick<Check, "tests" | "failures" | "skips" | "stoppedEarly">> {
  const output = await readCheckOutput(home, run, check, 2 * LIMITS.output);
  let xml = reports.length > 0 ? "" : output.slice(output.indexOf("<testsuite"));
  for (const report of reports) xml += await readFile(report, "utf8").catch(() => "");
  const reported = xml.includes("<testcase") ? readJunit(xml) : null;
  return {
    ...(reported
      ? maskKnown(reported, secretsOf(run))
      : { tests: countTests(output), failures: failedTests(output), ...skippedTests(output) }),
    ...(hasStoppedEarly(output) && { stoppedEarly: true }),
  };
}
