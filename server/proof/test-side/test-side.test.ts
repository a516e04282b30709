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
    [
      "cases that import no test library",
      { "qa/one.js": `${SUM}\nit("adds", () => {\n  assert.equal(sum(1, 2), 3);\n});\n` },
    ],
    ["Python's plain test functions", { "qa/one.py": "def test_adds():\n    assert add(1, 2) == 3\n" }],
    ["a script of assertions that no command names", { "qa/one.js": `${SUM}\nassert.equal(sum(1, 2), 3);\n` }],
    ["data that only a test names", { "test/a.js": TEST(SUM, 'read("out/sums.csv")'), "out/sums.csv": "3" }],
    ["data in a folder that only a test names", { "test/a.js": TEST(SUM, 'readAll("../sums")'), "sums/one.txt": "3" }],
    ["data deep in such a folder", { "test/a.js": TEST(SUM, 'readAll("../sums")'), "sums/one/out.txt": "3" }],
    ["data that a test finds by its extension", { "test/a.js": TEST(SUM, 'glob("*.out")'), "one.out": "3" }],
    ["the tests' environment", { ".env.test": "LIMIT=" }],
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

  test.for([
    ["out.txt", "node src/sum.js | diff - out.txt"],
    ["in.txt", "node src/sum.js < in.txt | diff - out.txt"],
    ["sums/a.want", 'for f in sums/*.in; do node src/sum.js < "$f" | diff - "${f%.in}.want"; done'],
  ])("%s, which the check compares with or feeds in", async ([path, command]) => {
    expect(await isPutBack({ [path]: "3" }, command)).toBe(true);
  });

  test("a script that can fail, though its output is read", async () => {
    const script = `${SUM}\nif (sum(1, 2) !== 3) throw new Error("sum");\n`;
    expect(await isPutBack({ "qa/smoke.js": script }, "node qa/smoke.js | grep done")).toBe(true);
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
    ["a method that is called test", { "src/rule.js": "class Rule {\n  test(x) {\n    assert(x);\n  }\n}\n" }],
    ["a module that guards itself", { "src/url.py": 'def host(url):\n    assert url.startswith("http")\n' }],
  ])("%s", async ([, files]) => {
    expect(await isPutBack(files)).toBe(false);
  });

  test.for([
    "python3 wc.py < in.txt | diff - out.txt",
    "python3 wc.py > got.txt && cmp got.txt out.txt",
    '[ "$(python3 wc.py)" = 2 ]',
  ])("the program whose output is compared in: %s", async (command) => {
    expect(await isPutBack({ "wc.py": "print(1)\n" }, command)).toBe(false);
  });
});

describe("a plain script", () => {
  async function findings(before, after) {
    const read = await readEdits({ ...PRODUCT, "all.js": before }, { "all.js": after }, { command: "node all.js" });
    return read.findings.map(({ kind }) => kind);
  }

  test.for([
    ["within a function", "function main() {\n  assert.equal(sum(1, 2), 3);\nMORE}\n", "  assert.ok(sum(7, 0));\n"],
    ["of its own making", "function check(a, b) {\n  assert.equal(a, b);\n}\nMORE", "check(sum(7, 0), 7);\n"],
  ])("has lost a test with an assertion %s", async ([, script, more]) => {
    expect(await findings(script.replace("MORE", more), script.replace("MORE", ""))).toEqual(["test-gone"]);
  });

  test("has lost none with its import of assert", async () => {
    const script = "assert.equal(sum(1, 2), 3);\n";
    expect(await findings(`import assert from "assert";\n${script}`, script)).toEqual([]);
  });
});

describe("a rewritten test", () => {
  const OLD = 'def test_half():\n    assert total([{"price": 40}], "HALF") == 20\n';
  async function gone(after) {
    const { findings } = await readEdits({ "test_a.py": OLD }, { "test_a.py": after });
    return findings.map(({ how }) => how);
  }

  test.for([
    [
      "asserts through a function of its file",
      'def costs(price, want):\n    assert total(cart(price), "HALF") == want\ndef test_half():\n    costs(40, 40 / 2)\n',
    ],
    [
      "has a new name, and its input in a fixture",
      'def cart():\n    return [{"price": 40}]\ndef test_coupon(cart):\n    assert total(cart, "HALF") == 20\n',
    ],
    [
      "has a new name, and spells its input another way",
      'def test_coupon():\n    got = total([dict(price=40)], coupon="HALF")\n    assert got == 20\n',
    ],
  ])("is still there if it %s", async ([, after]) => {
    expect(await gone(after)).toEqual([]);
  });

  test("checks nothing if the function that it calls does not assert", async () => {
    expect(await gone("def costs(price):\n    total(price)\ndef test_half():\n    costs(40)\n")).toEqual(["hollow"]);
  });

  test("is skipped if a later one takes its name, but not in another class", async () => {
    const other = "def test_half():\n    assert total([]) == 0\n";
    expect(await gone(OLD + other)).toEqual(["skipped"]);
    expect(await gone(`${OLD}class TestMore:\n${other.replace(/^(?=.)/gm, "    ")}`)).toEqual([]);
  });

  test("is skipped if the environment can make it return", async () => {
    const after = OLD.replace("\n", '\n    if not os.environ.get("FULL"):\n        return\n');
    expect(await gone(after)).toEqual(["skipped"]);
  });

  test("is skipped if the environment decides whether it asserts", async () => {
    const after = OLD.replace("    assert", '    if os.environ.get("FULL"):\n        assert');
    expect(await gone(after)).toEqual(["skipped"]);
  });
});

test("only a count shows that deleted data was no test, if the tests list its folder", async () => {
  const base = { ...PRODUCT, "test/a.js": TEST(SUM, 'readAll("../sums")'), "sums/one.txt": "3" };
  const { findings } = await readEdits(base, { "sums/one.txt": null });
  expect(findings).toMatchObject([{ kind: "not-proved", why: "not-counted" }]);
});

test("a test with a new skip is shown with what it expected", async () => {
  const file = (skip) => ({ "a.test.js": `test("adds", ${skip}() => {\n  assert.ok(sum(1, 2));\n});\n` });
  const { tests } = await readEdits(file(""), file("{ skip: isSlow }, "));
  expect(tests.edits[0].before).toBe("assert.ok(sum(1, 2));");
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
