// `npm test`: installs and builds what is missing, runs the static checks and all tests, and sums them up in one line.
import { spawn } from "node:child_process";
import { once } from "node:events";
import { existsSync, readFileSync, rmSync } from "node:fs";
import { join } from "node:path";
import { install, main, root } from "./steps.mjs";
import { installBrowser, installNode24, installPrograms, installTemporal } from "./test-tools.mjs";

const total = { passed: 0, failed: 0 };

/**
 * `count` reads the runner's report. A runner that fails without naming a test counts as one failure.
 * Suites run side by side, so all but the one that is `live` print their output when they end.
 */
async function suite(args, { report, count, live = false } = {}) {
  const file = report && join(root, "test-results", report);
  if (file) rmSync(file, { force: true });
  const child = spawn("npm", args, { cwd: root, stdio: live ? "inherit" : ["ignore", "pipe", "pipe"] });
  const output = [];
  for (const stream of [child.stdout, child.stderr]) stream?.on("data", (chunk) => output.push(chunk));
  const [status] = await once(child, "close");
  process.stdout.write(Buffer.concat(output));
  const { passed, failed } = file && existsSync(file) ? count(JSON.parse(readFileSync(file, "utf8"))) : {};
  total.passed += passed ?? 0;
  total.failed += failed || (status === 0 ? 0 : 1);
}

let checking;

async function buildAndStartChecking() {
  await import("./build.mjs");
  checking = suite(["run", "check"]);
}

await main(() => Promise.all([install(buildAndStartChecking), installPrograms(), installTemporal(), installNode24()]));
await main(installBrowser);
// One suite after another would leave a core idle whenever its tests wait, and at its end.
await Promise.all([
  checking,
  suite(
    ["exec", "--", "vitest", "run", "--reporter=default", "--reporter=json", "--outputFile=test-results/vitest.json"],
    {
      report: "vitest.json",
      count: (report) => ({ passed: report.numPassedTests, failed: report.numFailedTests }),
      live: true,
    },
  ),
  suite(["exec", "--", "playwright", "test"], {
    report: "playwright.json",
    count: ({ stats }) => ({ passed: stats.expected, failed: stats.unexpected + stats.flaky }),
  }),
]);

console.log(`${total.passed} passed, ${total.failed} failed`);
process.exitCode = total.failed === 0 ? 0 : 1;
