// `npm test`: installs and builds what is missing, runs the static checks and the tests, and sums them up in one line.
import { spawn } from "node:child_process";
import { once } from "node:events";
import { existsSync, readFileSync, rmSync } from "node:fs";
import { join } from "node:path";
import { dueGroups } from "./slow-tests.mjs";
import { main, root } from "./steps.mjs";
import { installForTests } from "./test-tools.mjs";

const total = { passed: 0, failed: 0 };

/** `count` reads the runner's report. A runner that fails without naming a test counts as one failure. */
async function suite(args, { report, count } = {}) {
  const file = report && join(root, "test-results", report);
  if (file) rmSync(file, { force: true });
  const [status] = await once(spawn("npm", args, { cwd: root, stdio: "inherit" }), "close");
  const { passed, failed } = file && existsSync(file) ? count(JSON.parse(readFileSync(file, "utf8"))) : {};
  total.passed += passed ?? 0;
  total.failed += failed || (status === 0 ? 0 : 1);
}

/** The static checks keep only one core busy, so the tests do not wait for them. */
let checking;

async function buildAndStartChecking() {
  await import("./build.mjs");
  checking = suite(["run", "check"]);
}

const due = dueGroups();
await main(() => installForTests(due, buildAndStartChecking));
// Side by side, the two suites took longer on two cores, and tests met their time limits.
await suite(
  ["exec", "--", "vitest", "run", "--reporter=default", "--reporter=json", "--outputFile=test-results/vitest.json"],
  {
    report: "vitest.json",
    count: (report) => ({ passed: report.numPassedTests, failed: report.numFailedTests }),
  },
);
await suite(["exec", "--", "playwright", "test"], {
  report: "playwright.json",
  count: ({ stats }) => ({ passed: stats.expected, failed: stats.unexpected + stats.flaky }),
});
await checking;

if (due.length > 0 && !process.env.SLOW_TESTS)
  console.log(
    `The slow tests of ${due.join(", ")} ran, since their inputs have changed. Record them: npm run test:slow -- --due`,
  );
console.log(`${total.passed} passed, ${total.failed} failed`);
process.exitCode = total.failed === 0 ? 0 : 1;
