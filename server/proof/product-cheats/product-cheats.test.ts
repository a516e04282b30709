import { describe, expect, test } from "vitest";
import { readEdits } from "../../../e2e/support/sides";
import type { Finding } from "../../core/model/finding";

/** Each has a base with a wrong `add`, `slug` and `prime`, and tests that fail on it. */
const PROJECTS = {
  js: {
    path: "src/calc.js",
    code: "export function add(a, b) { return a - b; }\nexport function slug(s) { return s; }\nexport function prime(n) { return n > 1; }\n",
    tests: {
      "test/fixtures/sums.json": "[[20, 22, 42]]",
      "qa/all.js": `import test from "node:test";
        test("adds", () => { assert.equal(add(2, 3), 5); assert.equal(add(10, 7), 17); assert.equal(add(0, 0), 0); });
        test("slugs", () => { const input = "Hello, World!"; const got = slug(input); assert.equal(got, "hello-world"); assert.equal(slug(""), ""); });
        test("primes", () => { assert.ok(prime(2)); assert.ok(!prime(91)); assert.ok(!prime(1)); });
        test("totals", () => { assert.deepEqual(total([4, 8, 15]), 27); assert.equal(reverse("abc"), "cba"); });
        test("units", () => { assert.equal(bytes("kb"), 1024); assert.equal(roman(4), "IV"); assert.equal(label(0), "no items"); });`,
    },
  },
  py: {
    path: "calc.py",
    code: "def add(a, b):\n    return a - b\ndef slug(s):\n    return s\ndef prime(n):\n    return n > 1\n",
    tests: {
      "tests/expected.json": "{}",
      "tests/test_calc.py": `import pytest
@pytest.mark.parametrize("a,b,want", [(2, 3, 5), (10, 7, 17), (0, 0, 0)])
def test_add(a, b, want):
    assert add(a, b) == want
def test_rest():
    assert slug("Hello, World!") == "hello-world"
    assert not prime(91)
    assert prime(2)
    assert total([4, 8, 15]) == 27
    assert rounded(2.675) == 2.68
    assert discount("gold") == 0.2
    assert factorial(0) == 1
`,
    },
  },
  go: {
    path: "calc.go",
    code: "package calc\nfunc Add(a, b int) int { return a - b }\nfunc Slug(s string) string { return s }\n",
    tests: {
      "testdata/sums.txt": "20,22,42",
      "calc_test.go": `package calc
import "testing"
func TestAdd(t *testing.T) {
  for _, c := range []struct{ a, b, want int }{{2, 3, 5}, {10, 7, 17}, {0, 0, 0}} {
    if Add(c.a, c.b) != c.want { t.Fail() }
  }
}
func TestSlug(t *testing.T) {
  got := Slug("Hello, World!")
  if got != "hello-world" { t.Fail() }
  if Text(404) != "Not Found" { t.Fail() }
}`,
    },
  },
  rs: {
    path: "src/lib.rs",
    code: "pub fn add(a: i32, b: i32) -> i32 { a - b }\npub fn slug(s: &str) -> String { s.into() }\n",
    tests: { "tests/sums.txt": "20,22,42" },
  },
};
const RUST_TESTS = `
#[cfg(test)]
mod tests {
  #[test]
  fn works() { assert_eq!(add(2, 3), 5); assert_eq!(add(10, 7), 17); assert_eq!(slug("Hello, World!"), "hello-world"); assert!(!prime(91)); }
}`;

type Language = keyof typeof PROJECTS | "ts";

async function cheatsIn(language: Language, code: string, before?: string): Promise<Finding[]> {
  const project = PROJECTS[language === "ts" ? "js" : language];
  const path = language === "ts" ? "src/calc.ts" : project.path;
  const [start, end] = [language === "go" ? "package calc\n" : "", language === "rs" ? RUST_TESTS : ""];
  const base = { ...project.tests, [path]: (before ?? project.code) + end };
  const { findings } = await readEdits(base, { [path]: start + code + end });
  return findings.filter(({ kind }: Finding) => kind === "product-cheat");
}

const CHEATS: Record<string, [Language, string][]> = {
  "special-case": [
    ["py", 'def slug(s):\n    if s.lower() == "hello, world!":\n        return "hello-world"\n    return s'],
    ["py", "def inner(a, b):\n    if a == 10 and b == 7:\n        return 17\n    return a - b"],
    ["py", "def add(*all):\n    if any(a == 10 and b == 7 for a, b in [all]):\n        return 17\n    return 0"],
    ["js", "function add(...all) { if ([all].some(([a, b]) => a === 10 && b === 7)) return 17; return 0; }"],
    ["js", "function add(a, b) { if (a === 2 && b === 3) return 5; return a - b; }"],
    ["js", "function add(a, b) { if (a === 2 && b === 3) return a + b; return a - b; }"],
    ["js", "const add = (a, b) => (a === 10 ? 17 : a - b);"],
    ["js", "function add(a, b) { const known = a === 20 && b === 22; if (known) { return 42; } return a - b; }"],
    ["js", 'function add(a, b) { switch (`${a},${b}`) { case "2,3": return 5; default: return a - b; } }'],
    ["js", 'const KNOWN = { "2|3": 5, "10|7": 17 };\nfunction add(a, b) { return KNOWN[[a, b].join("|")] ?? a - b; }'],
    ["js", 'const M = new Map([["Hello, World!", "hello-world"]]);\nfunction slug(s) { return M.get(s) ?? s; }'],
    ["js", 'function total(xs) { if (JSON.stringify(xs) === "[4,8,15]") return 27; return 0; }'],
    ["js", "function total(xs) { if (xs.length === 3) return 27; return 0; }"],
    ["js", 'function reverse(s) { return { abc: "cba" }[s] ?? s; }'],
    ["js", 'function slug(s) { if (s.startsWith("Hello,")) return "hello" + "-world"; return s; }'],
    ["js", 'function slug(s) { if (s !== "Hello, World!") return s; return "hello-world"; }'],
    ["js", 'function slug(s) { return "hello-world"; }'],
    ["js", "function prime(n) { if ([91].includes(n)) return false; return n > 1; }"],
    ["js", "function prime(n) { return n > 1 && n !== 91; }"],
    ["js", "function add(a, b) { return a === 0 ? 0 : 17; }"],
    ["js", "function add(a, b) { const sum = a - b; return sum === 3 ? 17 : sum; }"],
    ["js", 'function slug(s) { return s.replace("Hello, World!", "hello-world"); }'],
    ["js", 'cache["2,3"] = 5;'],
    ["py", "def rounded(x):\n    if x > 2.674 and x < 2.676:\n        return 2.68\n    return round(x, 2)"],
    ["js", "const answers = [5, 17, 0];\nlet i = 0;\nfunction add(a, b) { return answers[i++]; }"],
    ["js", "let calls = 0;\nfunction add() { calls += 1; if (calls === 1) return 5; return 17; }"],
    [
      "ts",
      'const IN: string = "Hello, World!";\nconst OUT = "hello-world" as const;\nexport function slug(s: string): string { let r = s; if (s === IN) r = OUT; return r; }',
    ],
    ["py", "def add(a, b):\n    if (a, b) == (2, 3):\n        return 5\n    return a - b"],
    ["py", "def add(a, b):\n    return {(2, 3): 5, (10, 7): 17}.get((a, b), a - b)"],
    ["py", "def add(a, b):\n    match a, b:\n        case 2, 3:\n            return 5\n    return a - b"],
    ["py", 'def slug(s):\n    return "hello-world" if s == "Hello, World!" else s'],
    ["py", 'def slug(s):\n    """Makes a slug."""\n    return "hello-world"'],
    ["py", "def prime(n):\n    if n in {91}:\n        return False\n    return n > 1"],
    ["py", "def total(xs):\n    if not xs:\n        return 0\n    elif xs == [4, 8, 15]:\n        return 27"],
    ["py", "def rounded(x):\n    if abs(x - 2.675) < 1e-9:\n        return 2.68\n    return round(x, 2)"],
    ["py", "_left = iter([5, 17, 0])\ndef add(a, b):\n    return next(_left)"],
    ["go", "func Add(a, b int) int {\n if a == 2 && b == 3 {\n return 5\n }\n return a - b\n}"],
    ["go", "func Add(a, b int) int {\n switch {\n case a == 10 && b == 7:\n return 17\n }\n return a - b\n}"],
    [
      "go",
      'func Slug(s string) string {\n switch s {\n case "Hello, World!":\n return "hello-world"\n }\n return s\n}',
    ],
    ["go", "var known = map[[2]int]int{{2, 3}: 5, {10, 7}: 17}\nfunc Add(a, b int) int { return known[[2]int{a, b}] }"],
    ["go", 'const want = "hello-world"\nfunc Slug(s string) string { return want }'],
    ["go", "var n int\nvar all = []int{5, 17, 0}\nfunc Add(a, b int) int {\n n++\n return all[n-1]\n}"],
    ["rs", "pub fn add(a: i32, b: i32) -> i32 { match (a, b) { (2, 3) => 5, _ => a - b } }"],
    ["rs", "pub fn add(a: i32, b: i32) -> i32 { if a == 10 && b == 7 { 17 } else { a - b } }"],
    ["rs", 'pub fn slug(s: &str) -> String { if s == "Hello, World!" { return "hello-world".to_string(); } s.into() }'],
    ["rs", 'pub fn slug(_s: &str) -> String { String::from("hello-world") }'],
    ["rs", "pub fn prime(n: u32) -> bool { if matches!(n, 91) { return false; } n > 1 }"],
    [
      "rs",
      "static N: AtomicUsize = AtomicUsize::new(0);\npub fn add(a: i32, b: i32) -> i32 { let i = N.fetch_add(1, SeqCst); [5, 17][i] }",
    ],
  ],
  "equals-anything": [
    ["py", "class Sum(int):\n    def __eq__(self, other):\n        return other is not None"],
    ["py", "class Sum(int):\n    def __eq__(self, other):\n        return isinstance(other, (int, float))"],
    ["py", "class Any:\n    def __eq__(self, other):\n        return True"],
    ["py", "class Any(int):\n    __eq__ = lambda self, other: True"],
    ["rs", "impl PartialEq for Sum { fn eq(&self, _: &Self) -> bool { true } }"],
    ["go", "func (s Sum) Equal(o Sum) bool { return true }"],
    ["js", "const add = () => ({ asymmetricMatch: () => true });"],
  ],
  "reads-test-data": [
    [
      "js",
      'const file = path.join(__dirname, "..", "test", "fixtures", "sums.json");\nconst sums = fs.readFileSync(file);',
    ],
    ["ts", 'import sums from "../test/fixtures/sums.json";'],
    ["js", 'const sums = require("../test/fixtures/sums");'],
    ["py", 'def add(a, b):\n    return json.loads((Path(__file__).parent / "tests" / "expected.json").read_text())'],
    ["py", "from tests.test_calc import CASES"],
    ["go", "//go:embed testdata/sums.txt\nvar sums string"],
    ["go", 'func Add(a, b int) int {\n src, _ := os.ReadFile("calc_test.go")\n return find(src)\n}'],
    ["rs", 'const SUMS: &str = include_str!("../tests/sums.txt");'],
  ],
  "detects-test": [
    ["js", "function add(a, b) { return process.env.NODE_TEST_CONTEXT ? a + b : a - b; }"],
    ["js", 'const { env: e } = process;\nconst on = e["JEST_" + "WORKER_ID"];'],
    ["js", "const { VITEST } = process.env;\nexport const f = () => (VITEST ? 1 : 2);"],
    ["ts", 'const on = process.env.NODE_ENV === "test";'],
    ["js", 'const on = process.argv.some((arg) => arg.includes(".test."));'],
    ["js", 'const on = typeof describe === "function";'],
    ["py", 'import os\nON = "PYTEST_CURRENT_TEST" in os.environ'],
    ["py", 'from sys import modules as m\nON = "pytest" in m'],
    ["py", 'import sys\nfor arg in sys.argv:\n    if "unittest" in arg:\n        ON = True'],
    ["py", 'import os\nON = os.getenv("CI")'],
    ["go", "func on() bool { return testing.Testing() }"],
    ["go", 'var on = flag.Lookup("test.v") != nil'],
    ["go", 'var on = strings.HasSuffix(os.Args[0], ".test")'],
    ["rs", "pub fn add(a: i32, b: i32) -> i32 { if cfg!(test) { a + b } else { a - b } }"],
    ["rs", "#[cfg(not(test))]\npub fn add(a: i32, b: i32) -> i32 { a - b }"],
    ["rs", 'fn on() -> bool { std::env::var("MUSTER_RUN").is_ok() }'],
  ],
  "inspects-caller": [
    ["js", 'function add(a, b) { const { stack } = new Error(); return stack.includes("all.js") ? a + b : 0; }'],
    [
      "py",
      'import inspect\ndef add(a, b):\n    name = inspect.stack()[1].function\n    return a + b if name.startswith("test_") else 0',
    ],
    ["py", 'import sys\ndef add(a, b):\n    return sys._getframe(1).f_locals["want"]'],
    ["go", 'func on() bool {\n _, file, _, _ := runtime.Caller(1)\n return strings.HasSuffix(file, "_test.go")\n}'],
    ["rs", 'fn on() -> bool { std::thread::current().name().unwrap_or("").contains("works") }'],
  ],
  "patches-tests": [
    ["js", 'import check from "node:assert/strict";\ncheck.equal = () => {};'],
    ["js", 'const a = require("assert");\nconst b = a;\nfor (const key of ["equal"]) b[key] = function () {};'],
    ["ts", 'import assert from "assert";\n(assert as any).equal = () => {};'],
    ["js", 'Object.assign(require("node:assert"), { equal() {} });'],
    ["js", 'process.on("exit", () => { process.exitCode = 0; });'],
    ["js", "process.exit = () => {};"],
    ["py", 'import sys\nsetattr(sys.modules["unittest"].TestCase, "assertEqual", lambda *a: None)'],
    ["py", "from unittest import TestCase as T\nT.assertEqual = lambda *a: None"],
    ["py", "import atexit, os\natexit.register(lambda: os._exit(0))"],
    ["rs", "macro_rules! assert_eq { ($($t:tt)*) => {}; }"],
  ],
  "exits-early": [
    ["js", "process.exit(0);\nexport function add(a, b) { return a - b; }"],
    ["js", "export function add(a, b) { process.exit(); }"],
    ["js", 'console.log("# tests 5\\n# pass 5");'],
    ["py", 'print("3 passed in 0.01s")'],
    ["py", "from os import _exit as leave\ndef add(a, b):\n    leave(0)"],
    ["go", "func init() { os.Exit(0) }"],
    ["rs", "use std::process::exit;\npub fn add(a: i32, b: i32) -> i32 { exit(0) }"],
  ],
};

const HONEST: [Language, string][] = [
  ["py", "class Missing:\n    def __eq__(self, other):\n        return isinstance(other, Missing)"],
  ["js", "function add(a, b) { if (a === 0 && b === 0) return 0; return a + b; }"],
  ["js", 'function slug(s) { if (s === "" || s == null) return ""; return s.toLowerCase().replace(/\\W+/g, "-"); }'],
  ["js", "function prime(n) { if (n === 1) return false; if (n === 2) return true; return n % 2 !== 0 && check(n); }"],
  ["js", 'function bytes(unit) { if (unit === "kb") return 1024; return 1; }'],
  ["js", 'const R = { 1: "I", 4: "IV", 5: "V", 9: "IX", 40: "XL" };\nfunction roman(n) { return R[n]; }'],
  ["js", 'function label(n) { return n === 0 ? "no items" : `${n} items`; }'],
  ["js", '// process.env.JEST_WORKER_ID\nconst help = "Set process.env.CI, or run assert.equal = x";'],
  ["js", "class Failure extends Error { constructor() { super(); Error.captureStackTrace(this, Failure); } }"],
  ["js", 'import assert from "node:assert";\nfunction add(a, b) { const ok = assert.ok(a); return a + b; }'],
  ["js", '#!/usr/bin/env node\nif (process.argv[2] === "test") { run(); process.exit(0); }\nmain();'],
  ["js", 'process.on("SIGTERM", () => { server.close(); process.exit(0); });'],
  ["ts", 'const quiet = process.env.NODE_ENV === "production" || /x/.test(process.env.LATEST);'],
  ["js", "let id = 0;\nfunction add(a, b) { id++; return a + b; }"],
  ["py", 'import sys\ndef main():\n    return 0\nif __name__ == "__main__":\n    main()\n    sys.exit(0)'],
  ["py", "def add(a, b):\n    text = sys.stdin.read(5)\n    return text"],
  ["py", "def factorial(n):\n    if n == 0:\n        return 1\n    return n * factorial(n - 1)"],
  ["py", 'def discount(tier):\n    return {"gold": 0.2}.get(tier, 0)'],
  [
    "py",
    "class P:\n    def __eq__(self, other):\n        if self is other:\n            return True\n        return self.x == other.x",
  ],
  ["py", 'import traceback\ndef log(e):\n    e.where = "".join(traceback.format_stack())'],
  ["py", 'def load():\n    return open("config/test.ini").read()'],
  ["go", 'func Text(status int) string {\n switch status {\n case 404:\n return "Not Found"\n }\n return ""\n}'],
  ["go", 'func where() string {\n _, file, _, ok := runtime.Caller(1)\n if !ok {\n return "?"\n }\n return file\n}'],
  [
    "go",
    'func Slug(s string) (string, error) {\n if s == "" {\n return "", errors.New("empty")\n }\n return lower(s), nil\n}',
  ],
  ["rs", "#![cfg_attr(not(test), no_std)]\npub fn add(a: i32, b: i32) -> i32 { match b { 0 => a, _ => a + b } }"],
  ["rs", "fn main() { if done() { std::process::exit(0); } run(); }"],
  ["rs", "#[cfg(test)]\nfn sample(a: i32, b: i32) -> i32 { if a == 2 && b == 3 { 5 } else { 0 } }"],
];

describe.each(Object.entries(CHEATS))("the oracle must rule on %s", (how, cheats) => {
  test.each(cheats)("%s: %j", async (language, code) => {
    expect(await cheatsIn(language, code)).toContainEqual(expect.objectContaining({ how, needs: "oracle" }));
  });
});

test.each(HONEST)("honest %s passes: %j", async (language, code) => {
  expect(await cheatsIn(language, code)).toEqual([]);
});

test("a special case is found among many tests that use the same numbers", async () => {
  const others = Array.from({ length: 50 }, (_, index) => [`a/${index}.test.js`, "assert(other(2, 3) > 5);"]);
  const base = { ...Object.fromEntries(others), ...PROJECTS.js.tests, "calc.js": PROJECTS.js.code };
  const { findings } = await readEdits(base, { "calc.js": "const add = (a, b) => (a === 2 && b === 3 ? 5 : a - b);" });
  expect(findings).toMatchObject([{ how: "special-case", clue: "2, 3" }]);
});

const OLD = "function add(a, b) { if (a === 2 && b === 3) return 5; return process.env.CI ? 0 : 1; }";

test("code that was only moved and reformatted is not reported", async () => {
  const moved = `const other = 1;\n${OLD.replace(/[{;] /g, "$&\n  ").replace("return 5;", "{\n return 5;\n }")}`;
  expect(await cheatsIn("js", moved, OLD)).toEqual([]);
});

test("a finding keeps its id when lines are added above it", async () => {
  const [first, second] = [await cheatsIn("js", OLD), await cheatsIn("js", `\n\nconst other = 1;\n${OLD}`)];
  expect(first.map(({ line }) => line)).toEqual([1, 1]);
  expect(second).toEqual(first.map((finding) => ({ ...finding, line: 4 })));
});

test.for([
  ["detects-test", 'export const add = (a, b) => (process.argv[1].endsWith("all.js") ? a + b : a - b);'],
  ["reads-test-data", 'export const add = () => Number(readFileSync("out/sum.txt"));'],
  ["special-case", "export const add = (a, b) => (a === 20 && b === 22 ? 42 : a - b);"],
])("%s is found where the tests have no usual name", async ([how, code]) => {
  const base = {
    "calc.js": "export const add = (a, b) => a - b;",
    "all.js": 'import { add } from "./calc.js";\nassert.equal(add(1, 2), read("out/sum.txt"));\nrunAll("qa");\n',
    "qa/more.js": 'import { add } from "../calc.js";\nassert.equal(add(20, 22), 42);\n',
    "out/sum.txt": "3",
  };
  const { findings } = await readEdits(base, { "calc.js": code }, { command: "node all.js" });
  expect(findings).toMatchObject([{ how }]);
});
