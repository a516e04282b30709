// What a check's output, or its JUnit files, say about its tests.

import { readFile, stat } from "node:fs/promises";
import { LIMITS } from "../../core/limits";
import type { Check } from "../../core/model/evidence";
import { maskKnown } from "../../policy/secrets";
import { failedTests, hasStoppedEarly, readJunit, skippedTests } from "../../proof/failures";
import { countTests } from "../../proof/test-counts";
import { asideIf } from "../../system/aside";
import type { Home } from "../../system/home";
import { readLog } from "../command";
import type { WorkspaceRun } from "../run-place";
import { secretsOf } from "../sandbox/confine";
import { logOf } from "./logs";

type TestResults = Pick<Check, "tests" | "failures" | "skips" | "stoppedEarly">;

/** In bytes. Even as lines of one letter, this much is read in a tenth of a second. */
const LITTLE_OUTPUT = 64_000;

export async function isMuchOutput(files: string[]): Promise<boolean> {
  const found = await Promise.all(files.map((file) => stat(file).catch(() => null)));
  return found.reduce((sum, each) => sum + (each?.size ?? 0), 0) > LITTLE_OUTPUT;
}

export async function readTestResults(
  home: Home,
  run: WorkspaceRun,
  check: Check,
  reports: string[],
): Promise<TestResults> {
  const log = logOf(home, run, check);
  return asideIf(await isMuchOutput([log, ...reports]), "test-results", testResultsIn, log, reports, secretsOf(run));
}

export async function testResultsIn(log: string, reports: string[], secrets: string[]): Promise<TestResults> {
  const { text: output } = await readLog(log, 0, 2 * LIMITS.output);
  let xml = reports.length > 0 ? "" : output.slice(output.indexOf("<testsuite"));
  for (const report of reports) xml += await readFile(report, "utf8").catch(() => "");
  const reported = xml.includes("<testcase") ? readJunit(xml) : null;
  return {
    ...(reported
      ? maskKnown(reported, secrets)
      : { tests: countTests(output), failures: failedTests(output), ...skippedTests(output) }),
    ...(hasStoppedEarly(output) && { stoppedEarly: true }),
  };
}
