import { expect, test } from "vitest";
import { testNamed } from "./test-names";

const TESTS = ["adds", "adds two numbers", "test_adds", "TestAdd", "with carry", "rounds %d to ${n}", "a > b"].map(
  (name) => ({ test: name, path: "sum.js" }),
);

test.for([
  ["adds", "adds"],
  ["sum.test.js > sums > adds two numbers", "adds two numbers"],
  ["adds > should be strictly equal", "adds"],
  ["tests/test_sum.py::TestSum::test_adds[1-2]", "test_adds"],
  ["test_adds (tests.test_sum.TestSum.test_adds)", "test_adds"],
  ["tests::test_adds", "test_adds"],
  ["TestAdd/with_carry", "with carry"],
  ["TestAdd/1+2", "TestAdd"],
  ["rounds 15 to 20", "rounds %d to ${n}"],
  ["sums > a > b", "a > b"],
  ["adds three numbers", undefined],
  ["tests/test_sum.py::test_adds_zero", undefined],
])("the runner's %s is the source's %s", ([printed, name]) => {
  expect(testNamed(printed, TESTS)?.test).toBe(name);
});
