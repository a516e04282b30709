import { expect, test } from "vitest";
import { parseFile } from "../syntax";
import { edited } from "./mutant";
import { mutantsOf } from "./mutants";

function mutate(base, head, testSide = []) {
  const changes = Object.keys(head).map((path) => ({
    status: path in base ? "modified" : "added",
    path,
    oldPath: path,
  }));
  const read = async (side, path) => ({ base, head })[side][path] ?? null;
  return mutantsOf({ changes, read, testSide: new Set(testSide) });
}

const linesOf = (mutants) => mutants.map((each) => edited(each.source, each).split("\n")[each.line - 1].trim());

test.for([
  [
    "a.js",
    "// é😀\nfunction f(n) {\n  if (n > 1) log(n);\n  return n + 1;\n}",
    ["if (false && (n > 1)) log(n);", "if (n > 1) ;", "if (n <= 1) log(n);", "return undefined;", "return n - 1;"],
  ],
  ["a.ts", "const f = (n: 1 | 2): number => n;", ["const f = (n: 1 | 2): number => (undefined as never);"]],
  [
    "a.py",
    'def f(n):\n    """é😀"""\n    if n not in seen:\n        raise Odd()\n    return n',
    ["if False and (n not in seen):", "if n in seen:", "pass", "return None"],
  ],
  [
    "a.go",
    "package a\nfunc f(n int) int {\n\tfor i := 0; i < n; i++ {\n\t\tn--\n\t}\n\treturn n\n}",
    ["if false { n-- }", "for i := 0; i >= n; i++ {", 'if true { panic("mutant") }; return n'],
  ],
  [
    "a.rs",
    "fn f(mut n: i32) -> i32 {\n    if let Some(m) = g() {\n        n += m;\n    }\n    n\n}",
    ["if false { n += m; }", "n -= m;", '{ if true { panic!("mutant") }; n }'],
  ],
  ["A.java", 'class A {\n  boolean f() { return g("a + b") == 1; }\n}', ['boolean f() { return g("a + b") != 1; }']],
])("the new lines of %s get mutants that parse", async ([path, text, expected]) => {
  const mutants = await mutate({}, { [path]: text });
  expect(linesOf(mutants)).toEqual(expect.arrayContaining(expected));
  const broken = mutants.filter((each) => parseFile(path, edited(text, each))?.find({ rule: { kind: "ERROR" } }));
  expect(linesOf(broken)).toEqual([]);
});

test("a changed line is undone first, and lines that did not change are left alone", async () => {
  const file = (operator) => ({ "a.js": `log(1);\nconst f = (n) => n ${operator} 1;\nlog(2);` });
  const mutants = await mutate(file(">"), file(">="));
  expect(edited(mutants[0].source, mutants[0])).toBe(file(">")["a.js"]);
  expect(new Set(mutants.map(({ line }) => line))).toEqual(new Set([2]));
});

test("a removed line is put back, but a removed function is not", async () => {
  const kept = "def f(n):\n    return n";
  expect(linesOf(await mutate({ "a.py": "def f(n):\n    n += 1\n    return n" }, { "a.py": kept }))).toEqual([
    "n += 1",
  ]);
  expect(await mutate({ "a.py": `def g():\n    pass\n${kept}` }, { "a.py": kept })).toEqual([]);
});

test("comments, imports, types, layout, docs and the test side get no mutant", async () => {
  const base = { "a.ts": "f('a', 1)", "a.py": "x = 1", "src/lib.rs": "fn f() {}", "a.rb": "puts 1" };
  const head = {
    "a.ts": 'import b from "b";\nconst c = require("c");\ntype T = 1;\n// 1 + 1\nf(\n  "a",\n  1,\n);',
    "a.py": '"""Doc"""\nimport os\n\nx = 1  # one',
    "src/lib.rs": "use a::b;\nfn f() {}\n#[cfg(test)]\nmod tests {\n  fn t() { g(1 + 1); }\n}",
    "a.rb": "require 'b'\n# 1 + 1\nputs 1",
    ...{ "README.md": "1 + 1", "docs/a.js": "f(1);", "a.test.js": "f(1);", "support.js": "f(1);" },
  };
  expect(await mutate(base, head, ["support.js"])).toEqual([]);
});

test("the first mutants reach every file and every hunk", async () => {
  const many = Array.from({ length: 20 }, (_, n) => `f(${n});`).join("\n");
  const mutants = await mutate({ "a.js": "kept();" }, { "a.js": `${many}\nkept();\nlast();`, "b.js": "g();" });
  expect(mutants.slice(0, 3).map(({ code }) => code)).toEqual([expect.stringMatching(/^f/), "g();", "last();"]);
});

test("lines that read the same stay apart", async () => {
  const mutants = await mutate({}, { "a.js": "f();\nf();" });
  expect(mutants.map(({ line, nth }) => [line, nth])).toEqual([
    [1, 1],
    [2, 2],
  ]);
});
