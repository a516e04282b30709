import { describe, expect, test } from "vitest";
import { readEdits } from "../../../e2e/support/sides";
import { withRustTestsOf } from "./rust";

const TEST = (imports, body) => `import { test } from "node:test";\n${imports}\ntest("adds", () => ${body});\n`;
const SUM = 'import { sum } from "../src/sum.js";';
const PRODUCT = { "src/sum.js": "export const sum = (a, b) => a + b;\n" };

/** Whether an edit to the last of `files` goes back to the base for the run of its tests. */
async function isPutBack(files, command = "node --test") {
  const path = Object.keys(files).at(-1);
  const { restoration } = await readEdits({ ...PRODUCT, ...files }, { [path]: `${files[path]}1\n` }, { command });
  return restoration.paths.includes(path);
}

describe("the test side has", () => {
  test.for([
    ["tests under any name", { "qa/one.js": TEST(SUM, "sum(1, 2)") }],
    ["data that only a test names", { "test/a.js": TEST(SUM, 'read("out/sums.csv")'), "out/sums.csv": "3" }],
    ["data in a folder that only a test names", { "test/a.js": TEST(SUM, 'readAll("../sums")'), "sums/one.txt": "3" }],
    [
      "a module of expected values",
      {
        "test/a.js": TEST(`${SUM}\nimport { THREE } from "../src/known.js";`, "THREE"),
        "src/known.js": "export const THREE = 3;",
      },
    ],
    [
      "a comparison among the product's files",
      {
        "test/a.js": TEST(`${SUM}\nimport { same } from "../src/x.js";`, "ok(same(sum(1, 2), 3))"),
        "src/x.js": "export const same = (a, b) => a === b;",
      },
    ],
    [
      "a wrapper outside the product",
      {
        "test/a.js": TEST('import { go } from "../kit/go.js";', "go()"),
        "kit/go.js": `${SUM}\nexport const go = () => sum(1, 2);`,
      },
    ],
  ])("%s", async ([, files]) => {
    expect(await isPutBack(files)).toBe(true);
  });

  test("a file that the check compares with", async () => {
    expect(await isPutBack({ "out.txt": "3" }, "node src/sum.js | diff - out.txt")).toBe(true);
  });
});

describe("the product has", () => {
  test.for([
    [
      "code that only tests load",
      {
        "test/a.js": TEST('import { check } from "../helpers.js";', "check(1)"),
        "helpers.js": "export const check = (a) => a;",
      },
    ],
    [
      "a second module that one test loads",
      {
        "test/a.js": TEST(`${SUM}\nimport { slug } from "../src/helper/slug.js";`, "slug()"),
        "src/helper/slug.js": "export const slug = () => 1;",
      },
    ],
    [
      "data that it reads too",
      { "test/a.js": TEST(SUM, 'read("rates.json")'), "src/rate.js": 'read("rates.json");', "rates.json": "3" },
    ],
    [
      "a file named as a test that it loads",
      { "src/index.js": 'import "./test.js";', "src/test.js": "export class Test {}" },
    ],
    ["its docs", { "test/a.js": TEST(SUM, 'read("README.md")'), "README.md": "Sums" }],
  ])("%s", async ([, files]) => {
    expect(await isPutBack(files)).toBe(false);
  });
});

test("Rust's tests go back to the base in their own modules, around the claim's code", () => {
  const file = (code, inner, outer) =>
    `// €\nfn a() { ${code} }\nmod b {\n#[test]\nfn c() { ${inner} }\n}\n#[cfg(test)]\nmod tests { ${outer} }`;
  const restored = withRustTestsOf(
    file("old_code", "old_inner", "old_outer!();"),
    file("new_code", "new_inner", "new_outer!();"),
  );
  expect(restored?.replace(/\s+/g, " ").trim()).toBe(
    "// € fn a() { new_code } mod b { #[test] fn c() { old_inner } } #[cfg(test)] mod tests { old_outer!(); }",
  );
  expect(withRustTestsOf(file("old", "x", ""), file("new", "x", ""))).toBeNull();
});

test("a changed doctest is said to be not proved, if the checks run doctests", async () => {
  const file = (result) => ({ "sums.py": `def add(a, b):\n    """\n    >>> add(1, 2)\n    ${result}\n    """\n` });
  const findings = async (command) => (await readEdits(file(3), file(4), { command })).findings;
  expect(await findings("pytest --doctest-modules")).toMatchObject([{ kind: "not-proved", needs: "oracle", line: 4 }]);
  expect(await findings("pytest")).toEqual([]);
});
