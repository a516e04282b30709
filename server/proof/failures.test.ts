import { expect, test } from "vitest";
import { failedTests, readJunit } from "./failures";

test.each([
  [
    "tape",
    "TAP version 13\n# parses\nok 1 a\nnot ok 2 should be equal\n# todo list\nnot ok 3 later # TODO\n",
    ["parses > should be equal"],
  ],
  [
    "node:test as TAP",
    "# Subtest: sum\n    # Subtest: a\n    not ok 1 - a\n    # Subtest: b\n    ok 2 - b\nnot ok 1 - sum\n# Subtest: c\nnot ok 2 - c\n",
    ["sum > a", "c"],
  ],
  [
    "PHPUnit",
    "There was 1 failure:\n\n1) Shop\\CartTest::testAdds with data set #1 (2)\n\nThere was 1 risky test:\n\n1) CartTest::testIdle\n",
    ["Shop\\CartTest::testAdds with data set #1"],
  ],
  [
    "Minitest",
    "  1) Error:\nCartTest#test_c:\n  2) Failure:\nCartTest#test_b [test/a_test.rb:4]:\n2 runs, 1 assertions, 1 failures",
    ["CartTest#test_c", "CartTest#test_b"],
  ],
  [
    "Maven",
    "[ERROR] Tests run: 1, Failures: 1, Time elapsed: 0.1 s <<< FAILURE!\n[ERROR] shop.CartTest.adds -- Time elapsed: 0.01 s <<< FAILURE!",
    ["shop.CartTest.adds"],
  ],
  [".NET", "  Failed Shop.CartTests.Adds [< 1 ms]\nFailed!  - Failed:     1", ["Shop.CartTests.Adds"]],
  ["node:test", "✖ adds (1.2ms)\n✖ failing tests:\n\ntest at a.js:1:1\n✖ adds (1.2ms)\n", ["adds"]],
  [
    "pytest",
    "FAILED tests/test_a.py::test_x[1 2] - assert 1\nERROR tests/test_b.py\n",
    ["tests/test_a.py::test_x[1 2]", "tests/test_b.py"],
  ],
  ["unittest", "FAIL: test_x (a.T.test_x)\r\n", ["test_x (a.T.test_x)"]],
  ["pytest", "FAILED a.py::test_x[1 - 2] - assert [1] - 1\n", ["a.py::test_x[1 - 2]"]],
  ["jest", "FAIL a.test.js\n  ● sum › adds\n  ● Console\nTest Suites: 1 failed\n", ["a.test.js › sum › adds"]],
  ["vitest", " FAIL  a.test.ts > sum > adds\n      Tests  1 failed (1)\n", ["a.test.ts > sum > adds"]],
  ["mocha", "  1 failing\n\n  1) sum\n       adds:\n     AssertionError: no\n", ["sum > adds"]],
  ["cargo", "test tests::adds ... FAILED\n", ["tests::adds"]],
  [
    "go",
    "--- FAIL: TestAdd (0.00s)\nFAIL\tm/a\t1s\nFAIL\tm/b [build failed]\nFAIL\tm/c\t1s\n",
    ["TestAdd", "m/b", "m/c"],
  ],
])("the failed tests of %s are named", (_, output, names) => expect(failedTests(output)).toEqual(names));

test("a JUnit file gives counts and names", () => {
  const cases =
    '<testcase classname="a" name="x &amp; y"><failure/></testcase><testcase name="b"><skipped/></testcase><testcase name="c"/>';
  expect(readJunit(`<testsuites><testsuite>${cases}</testsuite></testsuites>`)).toEqual({
    tests: { passed: 1, failed: 1, skipped: 1 },
    failures: ["a > x & y"],
  });
});
