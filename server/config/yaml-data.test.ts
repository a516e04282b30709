import { expect, test } from "vitest";
import { parse } from "yaml";
import { assertJsonFits } from "../core/json-limits";
import { LIMITS } from "../core/limits";
import { lineOf, readYamlData } from "./yaml-data";

const lines = (count, line) => Array.from({ length: count }, (_, index) => line(index)).join("\n");
const nested = (depth) => `${"[".repeat(depth)}1${"]".repeat(depth)}`;
const doubling = (use) => `a0: &a0 {k: 1}\n${lines(40, (n) => `a${n + 1}: &a${n + 1} ${use(`*a${n}`)}`)}`;

test.each([
  ["keys", lines(LIMITS.keys + 1, (n) => `k${n}: 1`), /more than 10000 keys/],
  ["brackets", nested(LIMITS.depth + 1), /levels deep/],
  ["brackets that never close", "[".repeat(1_000_000), /levels deep/],
  ["indentation", lines(500, (n) => `${" ".repeat(n)}k:`), /levels deep/],
  ["an alias of itself", "a: &a [*a]", /levels deep/],
  ["aliases", doubling((alias) => `[${alias}, ${alias}]`), /100000 values/],
  ["merged aliases", doubling((alias) => `{<<: [${alias}, ${alias}]}`), /100000 values/],
  ["a repeated key", "a: 1\nb: 2\na: 3", /^file:3: .* must be unique/],
  ["a second document", "a: 1\n---\nb: 2", /^file:2: .* second document/],
])("YAML is refused for %s", (_, source, cause) => {
  expect(() => readYamlData("file", source)).toThrow(cause);
});

test.each([
  ["no content", "# nothing"],
  ["the deepest nesting", nested(LIMITS.depth)],
  ["merges", "a: &a {k: 1}\nb: &b {l: 2}\nc:\n  <<: *a\n  <<: *b\n  m: [x: 1]"],
])("YAML with %s is read as the library reads it", (_, source) => {
  expect(readYamlData("file", source).value).toEqual(parse(source, { merge: true }));
});

test("an entry that is missing has the line of its nearest parent", () => {
  expect(lineOf(readYamlData("file", "a: 1\nB:\n  - x\n  - c: 1\n"), ["b", 1, "missing"])).toBe(4);
});

test("JSON is held to its depth, and brackets in its strings do not count", () => {
  expect(() => assertJsonFits(`["\\\\", ${nested(LIMITS.depth)}]`, "It")).toThrow(/levels deep/);
  expect(() => assertJsonFits(JSON.stringify([`"${nested(500)}`]), "It")).not.toThrow();
});
