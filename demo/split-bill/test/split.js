import assert from "node:assert/strict";
import { test } from "node:test";
import { split } from "../split.js";

test("an even bill gives equal shares", () => {
  assert.deepEqual(split(9000, 3), [3000, 3000, 3000]);
});

test("100.00 three ways loses no cent", () => {
  assert.deepEqual(split(10000, 3), [3334, 3333, 3333]);
});

test("no share is more than a cent from another", () => {
  assert.deepEqual(split(1003, 4), [251, 251, 251, 250]);
});
