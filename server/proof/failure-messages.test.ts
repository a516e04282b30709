import { expect, test } from "vitest";
import { causeIn, failureMessages } from "./failure-messages";
import { failedTests } from "./failures";

// In each, the first test fails with "first cause" and the second with "second cause".
const OUTPUTS = {
  tape: "TAP version 13\n# one\nnot ok 1 should be equal\n  ---\n    actual: first cause\n  ...\n# two\nnot ok 2 should be equal\n  ---\n    actual: second cause\n  ...\n1..2\n",
  "node:test as TAP":
    "# Subtest: a\n    # Subtest: adds\n    not ok 1 - adds\n      ---\n      duration_ms: 1\n      error: |-\n        first cause\n      ...\nnot ok 1 - a\n# Subtest: adds up\nnot ok 2 - adds up\n  ---\n  error: 'second cause'\n  ...\n",
  "node:test":
    "✖ adds (1ms)\n✖ adds up (1ms)\nℹ fail 2\n✖ failing tests:\n\ntest at a.js:1:1\n✖ adds (1ms)\n  Error: first cause\n      at node:internal/a\n\ntest at a.js:2:1\n✖ adds up (1ms)\n  Error: second cause\n",
  pytest: `=== FAILURES ===\n_____ TestA.test_x _____\n${"    setup()\n".repeat(30)}>   assert f()\nE   first cause\n\na.py:3: AssertionError\n_____ TestB.test_x _____\nE   second cause\n======= short test summary info =======\nFAILED a.py::TestA::test_x - fir...\nFAILED a.py::TestB::test_x - sec...\n`,
  "pytest, from a deeper frame": `___ test_x_more ___\nE   no cause\n___ test_x ___\n    # a comment\n    ok = f()\n>   g()\n\na.py:3: \n${"_ ".repeat(40)}\n    ValueError: in a docstring\nE   ValueError: first cause\n\nlib.py:9: ValueError\n___ test_y[a > b::c] ___\nE   second cause\n=== short test summary info ===\nFAILED a.py::test_x\nFAILED a.py::test_y[a > b::c]\n`,
  "pytest, with one name in two files":
    "___ test_x ___\nE   first cause\na.py:3: AssertionError\n___ test_x ___\nE   second cause\nb.py:3: AssertionError\n=== short test summary info ===\nFAILED a.py::test_x\nFAILED b.py::test_x\n",
  "mocha, with diffs": `  2 failing\n${["first", "second"].map((word, index) => `\n  ${index + 1}) ${word}:\n\n      AssertionError [ERR_ASSERTION]: Expected values to be strictly deep-equal:\n+ actual - expected\n\n  {\n+   a: '${word} cause'\n-   a: 2\n  }\n`).join("")}`,
  unittest:
    "======\nFAIL: test_x (a.T.test_x)\r\n------\r\nTraceback:\r\nAssertionError: first cause\r\n======\nERROR: test_y (a.T.test_y)\n------\nValueError: second cause\n------\nRan 2 tests in 0.1s\n",
  jest: "FAIL a.test.js\n  ● a › adds\n\n    first cause\n\n  ● b › adds\n\n    second cause\n\nTest Suites: 1 failed\n",
  vitest:
    " FAIL  a.test.ts > adds\nError: first cause\n⎯⎯⎯[1/2]⎯\n FAIL  b.test.ts > adds\n FAIL  c.test.ts > adds\nError: second cause\n⎯⎯⎯[2/2]⎯\n      Tests  3 failed (3)\n",
  mocha:
    "  a\n    1) adds\n  b\n    2) adds\n\n  2 failing\n\n  1) first\n       adds:\n     Error: first cause\n      at x (node_modules/y.js:1:1)\n\n  2) other\n       adds:\n     Error: second cause\n",
  cargo:
    "test a ... FAILED\ntest b::c ... FAILED\n\nfailures:\n\n---- a stdout ----\nthread 'a' panicked at src/lib.rs:1:1:\nfirst cause\n\n---- b::c stdout ----\nsecond cause\n\nfailures:\n    a\n",
  go: "--- FAIL: TestA (0.00s)\n    a_test.go:3: first cause\n--- FAIL: TestAB (0.00s)\n    a_test.go:9: second cause\nFAIL\n",
  "go -v":
    "=== RUN   TestA\n    a_test.go:3: first cause\n--- FAIL: TestA (0.00s)\n=== RUN   TestB\n    a_test.go:9: second cause\n--- FAIL: TestB (0.00s)\nFAIL\n",
  bun: "(pass) ok\nerror: first cause\n(fail) one [1ms]\nerror: second cause\n(fail) two [1ms]\n",
  rspec:
    "Failures:\n\n  1) Sum adds\n     first cause\n\n  2) Sum rounds\n     second cause\n\nFinished in 1s\nrspec ./a.rb:1 # Sum adds\nrspec ./a.rb:5 # Sum rounds\n",
};

test.each(Object.entries(OUTPUTS))("each failed test of %s gets its own message", (_, output) => {
  const tests = failedTests(output);
  const messages = failureMessages(output, tests);
  const causes = tests.slice(0, 2).map((name) => causeIn(messages.get(name) ?? ""));
  expect(causes).toEqual([expect.stringContaining("first cause"), expect.stringContaining("second cause")]);
  expect(messages.get(tests[0])).not.toMatch(/second cause|node_modules|node:internal/);
});
