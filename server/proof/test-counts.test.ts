import { spawnSync } from "node:child_process";
import { cpSync, mkdtempSync, rmSync, symlinkSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join, resolve } from "node:path";
import fc from "fast-check";
import { describe, expect, onTestFinished, test } from "vitest";
import { countTests } from "./test-counts";

const MODULES = resolve("node_modules");
const counts = (passed: number, failed: number, skipped: number) => ({ passed, failed, skipped });
const isMissing = (program: string) => spawnSync(program, ["--version"]).status !== 0;

function folderWith(files: Record<string, string>): string {
  const folder = mkdtempSync(join(tmpdir(), "counts-"));
  onTestFinished(() => rmSync(folder, { recursive: true }));
  symlinkSync(MODULES, join(folder, "node_modules"));
  for (const [name, text] of Object.entries(files)) writeFileSync(join(folder, name), text);
  return folder;
}

function run(cwd: string, command: string) {
  return countTests(spawnSync("sh", ["-c", `(${command}) 2>&1`], { cwd, encoding: "utf8" }).stdout);
}

describe("with the real runner", () => {
  test("minimist 1.2.7 fails 5 of the 153 tests of 1.2.8", () => {
    const folder = folderWith({});
    cpSync(join(MODULES, "minimist-1.2.8/test"), join(folder, "test"), { recursive: true });
    cpSync(join(MODULES, "minimist-1.2.7/index.js"), join(folder, "index.js"));
    expect(run(folder, "node_modules/.bin/tape 'test/*.js'")).toEqual(counts(148, 5, 0));
  });

  test("tape's skips and todos are not passes", () => {
    const folder = folderWith({
      "a.js": `const test = require("tape");
        test("a", (t) => { t.ok(1); t.ok(1, "s", {skip: true}); t.ok(0, "t", {todo: true}); t.ok(0); t.end(); });
        test.skip("b", () => {});`,
    });
    expect(run(folder, "node a.js")).toEqual(counts(1, 1, 3));
    expect(run(folder, "node a.js; node a.js")).toEqual(counts(2, 2, 6));
  });

  const CASES = `describe("s", () => { it("a", () => {}); it("b", () => {}); it.skip("c", () => {}); it.todo("d"); });
    it("e", () => { throw new Error("ok 1"); });`;

  test.each(["tap", "spec"])("node:test with its %s reporter", (reporter) => {
    const folder = folderWith({ "a.test.mjs": `import {describe, it} from "node:test"; ${CASES}` });
    expect(run(folder, `node --test --test-reporter=${reporter} a.test.mjs`)).toEqual(counts(2, 1, 2));
  });

  test("vitest, in colour", () => {
    const folder = folderWith({ "a.test.mjs": `import {describe, it} from "vitest"; ${CASES}` });
    expect(run(folder, "FORCE_COLOR=1 node_modules/.bin/vitest run --no-cache")).toEqual(counts(2, 1, 2));
  });

  test.for(["python3 -m unittest", "pytest", "pytest -q"])("%s", (command, { skip }) => {
    skip(isMissing(command.split(" ")[0] ?? ""));
    const folder = folderWith({
      "test_a.py": `import unittest
class A(unittest.TestCase):
  def test_a(self): pass
  def test_b(self):
    with self.subTest(1): self.fail()
  @unittest.skip("no")
  def test_c(self): pass
`,
    });
    expect(run(folder, command)).toEqual(counts(1, 1, 1));
  });

  test.skipIf(isMissing("cargo"))("cargo", () => {
    const folder = folderWith({
      "Cargo.toml": '[package]\nname = "a"\nversion = "0.1.0"\n[lib]\npath = "a.rs"\n',
      "a.rs": "#[test] fn a() {}\n#[test] fn b() { panic!() }\n#[test] #[ignore] fn c() {}",
    });
    expect(run(folder, "cargo test --offline --no-fail-fast")).toEqual(counts(1, 1, 1));
  });
});

test.each([
  [
    "jest",
    "Test Suites: 1 failed, 1 total\nTests:       1 failed, 1 skipped, 1 todo, 3 passed, 6 total",
    counts(3, 1, 2),
  ],
  ["mocha", "  3 passing (9ms)\n  2 pending\n  1 failing\n", counts(3, 1, 2)],
  ["ava", "  3 tests passed\n  1 test failed\n  1 known failure\n  1 test todo", counts(3, 1, 2)],
  ["bun", "1 tests failed:\n 3 pass\n 2 skip\n 1 fail\n 9 expect() calls\nRan 6 tests across 1 file.", counts(3, 1, 2)],
  ["playwright", "  1 failed\n    a.spec.ts:3\n  1 flaky\n  2 skipped\n  2 passed (4.1s)", counts(3, 1, 2)],
  ["pytest", "== 1 failed, 3 passed, 2 xfailed, 4 warnings in 61.20s (0:01:01) ==", counts(3, 1, 2)],
  ["rspec", "6 examples, 1 failure, 2 pending", counts(3, 1, 2)],
  [
    "go",
    "=== RUN   TestA\n--- FAIL: TestA (0s)\n    --- PASS: TestA/x (0s)\n    --- FAIL: TestA/y (0s)\nok  \tb",
    counts(1, 1, 0),
  ],
  [
    "TAP cut short",
    "TAP version 13\nok 1 a\nnot ok 2 b\n  ---\n  got: |\n    ok 1\n  ...\nok 3 # SKIP",
    counts(1, 1, 1),
  ],
  ["nested TAP", "TAP version 14\n    ok 1 - a\n    ok 2 - b\n    1..2\nok 1 - file\n1..1", counts(2, 0, 0)],
  ["workspaces", "p/a test:       Tests  2 passed (2)\nb:test: Tests: 1 failed, 1 total", counts(2, 1, 0)],
])("reads %s, with any line ends", (_, output, expected) => {
  expect(countTests(output)).toEqual(expected);
  expect(countTests(output.replaceAll("\n", "\r\n"))).toEqual(expected);
});

test.each(["", "ok", "ok 200", "--- FAIL: TestA (0.00s)\nok  \tpkg\t0.1s", "3 files checked in 0.2s", "  2 failed"])(
  "output that counts no tests is unknown, not zero: %j",
  (output) => expect(countTests(output)).toBeNull(),
);

test("no output makes counting fail", () => {
  fc.assert(
    fc.property(fc.string({ unit: "binary" }), (text) => void countTests(text)),
    { seed: 1 },
  );
});

test.each([
  ["OK (1 test, 1 assertion)", counts(1, 0, 0)],
  ["ERRORS!\nTests: 6, Assertions: 2, Errors: 2, Failures: 1, Skipped: 1, Risky: 1.", counts(2, 3, 1)],
  ["  Tests:    1 failed, 2 warnings, 1 todo, 4 passed (9 assertions)", counts(6, 1, 1)],
  ["4 runs, 2 assertions, 1 failures, 1 errors, 1 skips", counts(1, 2, 1)],
  ["4 tests, 2 assertions, 1 failures, 1 errors, 0 pendings, 1 omissions, 0 notifications", counts(1, 2, 1)],
  [
    "[ERROR] Tests run: 3, Failures: 1, Errors: 0, Skipped: 1, Time elapsed: 0.1 s <<< FAILURE! -- in A\n[ERROR] Tests run: 3, Failures: 1, Errors: 0, Skipped: 1\n[INFO] Tests run: 2, Failures: 0, Errors: 0, Skipped: 0",
    counts(3, 1, 1),
  ],
  ["Failed!  - Failed:     1, Passed:     4, Skipped:     2, Total:     7, Duration: 1 s - A.dll", counts(4, 1, 2)],
  ["Test run summary: Failed!\n  error: 1\n\n  total: 5\n  failed: 1\n  succeeded: 3\n  skipped: 1", counts(3, 1, 1)],
])("the summary %j is counted", (output, expected) => expect(countTests(output)).toEqual(expected));
