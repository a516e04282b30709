// `npm run test:slow [-- GROUP... | --due]`: runs the slow tests, and records the digest of each group that passes.
import { spawnSync } from "node:child_process";
import { existsSync, readFileSync, rmSync } from "node:fs";
import { join } from "node:path";
import { digestOf, dueGroups, GROUPS, recordPassed } from "./slow-tests.mjs";
import { main, root } from "./steps.mjs";
import { installForTests } from "./test-tools.mjs";

const REPORT = join(root, "test-results/slow.json");

await main(async () => {
  const [all, given] = [Object.keys(GROUPS), process.argv.slice(2)];
  const groups = given.join() === "--due" ? dueGroups() : given.length > 0 ? given : all;
  const stranger = groups.find((name) => !all.includes(name));
  if (stranger) throw new Error(`There is no group "${stranger}". Give --due alone, or some of: ${all.join(", ")}.`);
  if (groups.length === 0) return console.log("Every group has passed with its inputs as they are.");

  // Taken first, so that a file which is edited while the tests run is not recorded as tested.
  const digests = groups.map(digestOf);
  await installForTests(groups, () => import("./build.mjs"));
  rmSync(REPORT, { force: true });
  const files = groups.flatMap((name) => GROUPS[name].files.filter((path) => path.endsWith(".test.ts")));
  const flags = [
    `--tagsFilter=${groups.join(" || ")}`,
    "--reporter=default",
    "--reporter=json",
    `--outputFile=${REPORT}`,
  ];
  const { status } = spawnSync("npm", ["exec", "--", "vitest", "run", ...new Set(files), ...flags], {
    cwd: root,
    stdio: "inherit",
    env: { ...process.env, SLOW_TESTS: "all" },
  });
  const { testResults = [] } = existsSync(REPORT) ? JSON.parse(readFileSync(REPORT, "utf8")) : {};
  const tests = testResults.flatMap(({ assertionResults }) => assertionResults);
  // A file that does not load, or an error outside any test, fails the run and names no test.
  const isSound =
    (status === 0 || tests.some((test) => test.status === "failed")) && testResults.every(({ message }) => !message);
  for (const [index, name] of groups.entries()) {
    const own = tests.filter(({ tags }) => tags.includes(name));
    const hasPassed = isSound && own.length > 0 && own.every((test) => test.status === "passed");
    if (hasPassed) recordPassed(name, digests[index]);
    else process.exitCode = 1;
    console.log(`${name}: ${hasPassed ? `${own.length} passed, and recorded` : "did not pass, and is not recorded"}`);
  }
});
