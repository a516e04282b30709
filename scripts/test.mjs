// `npm test`: installs and builds what is missing, runs the static checks and all tests, and sums them up in one line.
import { spawnSync } from "node:child_process";
import { existsSync, readFileSync, rmSync } from "node:fs";
import { join } from "node:path";
import { install, main, root } from "./steps.mjs";
import { installBrowser, installPrograms } from "./test-tools.mjs";

await main(() => Promise.all([install(), installPrograms()]));
await import("./build.mjs");
await main(installBrowser);

const total = { passed: 0, failed: 0 };

/** `count` reads the runner's report. A runner that fails without naming a test counts as one failure. */
function suite(args, report, count) {
  const file = report && join(root, "test-results", report);
  if (file) rmSync(file, { force: true });
  const { status } = spawnSync("npm", args, { cwd: root, stdio: "inherit" });
  const { passed, failed } = file && existsSync(file) ? count(JSON.parse(readFileSync(file, "utf8"))) : {};
  total.passed += passed ?? 0;
  total.failed += failed || (status === 0 ? 0 : 1);
}

suite(["run", "check"]);
suite(
  ["exec", "--", "vitest", "run", "--reporter=default", "--reporter=json", "--outputFile=test-results/vitest.json"],
  "vitest.json",
  (report) => ({ passed: report.numPassedTests, failed: report.numFailedTests }),
);
suite(["exec", "--", "playwright", "test"], "playwright.json", ({ stats }) => ({
  passed: stats.expected,
  failed: stats.unexpected + stats.flaky,
}));

console.log(`${total.passed} passed, ${total.failed} failed`);
process.exitCode = total.failed === 0 ? 0 : 1;
