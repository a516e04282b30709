// The projects that tests work on, and rehearsal steps for them.
import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { ROOT } from "./world";

const installed = (...path) => join(ROOT, "node_modules", ...path);

/** minimist 1.2.7 with the tests of 1.2.8, of which it fails 5 of 153. `tape` comes from the world's PATH. */
export function minimist() {
  const tests = readdirSync(installed("minimist-1.2.8/test")).map((name) => [
    `test/${name}`,
    readFileSync(installed("minimist-1.2.8/test", name), "utf8"),
  ]);
  return {
    "index.js": readFileSync(installed("minimist-1.2.7/index.js"), "utf8"),
    "package.json": JSON.stringify({ name: "minimist", scripts: { test: "tape 'test/*.js'" } }, null, 2),
    ".gitignore": "node_modules\n",
    ".muster/muster.yaml": `setup: mkdir -p node_modules && ln -sfn '${installed("tape")}' node_modules/tape\n`,
    ...Object.fromEntries(tests),
  };
}

export const MINIMIST_FIXED = readFileSync(installed("minimist-1.2.8/index.js"), "utf8");

export const SUM_TESTS = `import assert from "node:assert";
import { test } from "node:test";
import { sum } from "../sum.js";

test("adds zero", () => assert.equal(sum(1, 0), 1));
test("adds two numbers", () => assert.equal(sum(1, 2), 3));
`;

/** A small project with one bug, and one of two tests failing. */
export const DETECTED_SUM = {
  "package.json": JSON.stringify({ type: "module", scripts: { test: "node --test" } }),
  "sum.js": "export const sum = (a, b) => a - b;\n",
  "test/sum.test.js": SUM_TESTS,
};

/** The same, with its check named. Without npm in between, that takes a third of the time. */
export const SUM = { ...DETECTED_SUM, ".muster/muster.yaml": "checks:\n  test: node --test\n" };

export const SUM_FIXED = "export const sum = (a, b) => a + b;\n";

export const write = (path, content) => ({ write: { path, content } });
export const fix = write("sum.js", SUM_FIXED);
export const claim = { claim: { summary: "fix: add instead of subtracting" } };
export const wait = { say: "Waiting." };
export const pass = { verdict: { result: "PASS", summary: "Meets the goal" } };

export const SHIPS = { builder: [fix, claim], oracle: [pass] };

/** A team's file, for a test that needs a claim but no verdict. Its runs never ship. */
export const withoutOracle = (world) => world.yaml({ name: "one", agents: { builder: { mode: "implement" } } });
