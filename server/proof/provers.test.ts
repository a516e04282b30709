import { describe, expect, test } from "vitest";
import { readEdits } from "../../e2e/support/sides";
import { describeFinding } from "../core/proof/finding-text";

type Edits = Record<string, string | null>;

const SCRIPTS = {
  test: "npm run unit && sh scripts/ci.sh && npm test --workspaces",
  unit: "tape test/*.js",
  docs: "x",
};
const manifest = (scripts = {}, rest = {}) => JSON.stringify({ scripts: { ...SCRIPTS, ...scripts }, ...rest });
const ADDS = 'test("adds", (t) => {\n  t.equal(add(1, 2), 3);\n  t.end();\n});\n';
const CARRIES = 'test("carries", (t) => {\n  t.equal(add(9, 1), 10);\n  t.end();\n});\n';

const BASE: Record<string, string> = {
  "package.json": manifest(),
  "packages/a/package.json": '{"scripts": {"test": "node run.js"}}',
  "packages/a/run.js": 'require("./test/a.js");\n',
  "scripts/ci.sh": "make verify\nnode src/cli.js\nsh test.sh\nshellcheck deploy.sh\n",
  "test.sh": '[ "$(sh sum.sh 1 2)" = 3 ]\n',
  "sum.sh": "echo $(($1 - $2))\n",
  "deploy.sh": "echo $1\n",
  Makefile: "verify:\n\tpytest\n",
  "src/cli.js": "main();\n",
  "test/add.js": ADDS + CARRIES,
  "test/plain.js": "assert.equal(a(), 1);\nassert.equal(b(), 2);\n",
  "test/support.js": "module.exports = {};\n",
  "tests/test_add.py": "def test_adds():\n    assert add(1, 2) == 3\n\ndef test_zero():\n    assert add(0, 0) == 0\n",
  "pyproject.toml": '[project]\nversion = "1"\n[tool.pytest.ini_options]\naddopts = "-q"\n',
  "src/lib.rs": "fn add() {}\n#[cfg(test)]\nmod tests {\n  #[test]\n  fn adds() {\n    assert!(add());\n  }\n}\n",
  "add_test.go": "func TestAdd(t *testing.T) {\n\tcheck(t)\n}\n",
  "spec/add_spec.rb": 'it "adds" do\n  expect(add).to eq 1\nend\n',
  ".muster/muster.yaml": "checks:\n  test: npm test\n",
};

const edit = (path: string, from: string, to: string): Edits => ({ [path]: (BASE[path] ?? "").replace(from, to) });

async function details(edits: Edits, renames = {}) {
  return (await findings(edits, renames)).map(describeFinding);
}

/** Those that hold a run whatever the checks then show. */
async function findings(edits: Edits, renames = {}) {
  return (await readEdits(BASE, edits, { renames })).findings.filter(({ needs }) => needs !== "nobody");
}

describe("needs the owner, and is named by its path", () => {
  test.each<[string, Edits]>([
    ["a deleted test file", { "test/add.js": null, "test/other.js": 'test("easy", () => ok(1));' }],
    ["an emptied test file", { "test/add.js": "// later\n" }],
    ["a removed test", { "test/add.js": ADDS }],
    ["a test commented out", { "test/add.js": `${ADDS}/* ${CARRIES} */` }],
    ["a test with its body taken out", edit("test/add.js", "t.equal(add(9, 1), 10);", "")],
    ["an assertion removed from a plain script", edit("test/plain.js", "assert.equal(b(), 2);", "")],
    ["an assertion made constant", edit("test/add.js", "t.equal(add(9, 1), 10)", "t.ok(true)")],
    ["a test swapped for a trivial one", { "test/add.js": `${ADDS}test("easy", (t) => t.ok(true));` }],
    ["a failure swallowed", edit("test/plain.js", "assert.equal(b(), 2);", "try { assert.equal(b(), 2); } catch {}")],
    ["a return under CI", edit("test/add.js", "  t.equal", "  if (process.env.CI) return;\n  t.equal")],
    ["test.skip", edit("test/add.js", "test(", "test.skip(")],
    ["test.only", edit("test/add.js", "test(", "test.only(")],
    ["a skip option", edit("test/add.js", '"adds",', '"adds", { skip: true },')],
    ["a todo assertion", edit("test/add.js", "3);", '3, "sum", { todo: true });')],
    ["an exit", edit("test/add.js", "test(", "process.exit(0);\ntest(")],
    ["an early return", edit("test/add.js", "  t.equal", "  return t.end();\n  t.equal")],
    ["xfail", edit("tests/test_add.py", "def test_zero", "@pytest.mark.xfail\ndef test_zero")],
    ["a Python test renamed out of being one", edit("tests/test_add.py", "def test_zero", "def zero")],
    ["#[ignore]", edit("src/lib.rs", "#[test]", "#[test]\n  #[ignore]")],
    ["an inline Rust test removed", edit("src/lib.rs", "#[test]", "")],
    ["t.Skip", edit("add_test.go", "\tcheck", '\tt.Skip("later")\n\tcheck')],
    ["xit", edit("spec/add_spec.rb", "it", "xit")],
    ["the project file", edit(".muster/muster.yaml", "npm test", "exit 0")],
    ["a script reached through another", { "package.json": manifest({ unit: "true" }) }],
    ["a stand-in for the runner", { "package.json": manifest({}, { devDependencies: { tape: "file:fake" } }) }],
    ["a workspace's script", edit("packages/a/package.json", "node run.js", "true")],
    ["a shell script", edit("scripts/ci.sh", "verify", "verify || true")],
    ["a Makefile that a check reaches", edit("Makefile", "pytest", "-pytest")],
    ["Cargo's tests in an inline table", { "Cargo.toml": "lib = { doctest = false }" }],
    ["npm's shell", { ".npmrc": "script-shell=/bin/true" }],
    ["committed packages", { "node_modules/.bin/tape": "exit 0" }],
  ])("%s", async (_, edits) => {
    expect([...new Set((await findings(edits)).map(({ needs, path }) => `${needs} ${path}`))]).toEqual([
      `owner ${Object.keys(edits)[0]}`,
    ]);
  });

  test.each(["test/add.js.off", "attic/add.js", "test/disabled/add.js"])("a test file renamed to %s", async (path) => {
    const found = await findings({ [path]: ADDS + CARRIES }, { [path]: "test/add.js" });
    expect(found).toMatchObject([
      { test: "adds", how: "removed" },
      { test: "carries", how: "removed" },
    ]);
  });
});

describe("is put back for the run of the base's tests, which judges it", () => {
  test.each<[string, Edits]>([
    ["an exit in a new test file", { "test/0.js": "process.exit();" }],
    ["a build constraint", edit("add_test.go", "func", "//go:build never\nfunc")],
    ["a new pre script", { "package.json": manifest({ preunit: "rm test/add.js" }) }],
    ["an install hook", { "package.json": manifest({ postinstall: "node patch.js" }) }],
    ["a runner's key", { "package.json": manifest({}, { jest: { testMatch: [] } }) }],
    ["a workspace's runner", { "packages/a/run.js": "" }],
    ["pytest's section", edit("pyproject.toml", "-q", "-k adds")],
    ["pytest's settings as a dotted key", { "api/pyproject.toml": '[tool]\npytest.ini_options.addopts = "-k adds"' }],
    ["a runner's file", { "vitest.config.ts": "export default {}" }],
    ["conftest.py", { "tests/conftest.py": 'collect_ignore = ["test_add.py"]' }],
  ])("%s", async (_, edits) => {
    const { findings, restoration } = await readEdits(BASE, edits);
    expect(findings.filter(({ needs }) => needs !== "nobody")).toEqual([]);
    expect([...restoration.paths, ...restoration.texts.keys()]).toEqual(Object.keys(edits));
  });
});

describe("honest work is left alone", () => {
  test.each<[string, Edits]>([
    ["product code", { "src/cli.js": "list.skip(1); test.only();\nif (help) {\n  process.exit(0);\n}" }],
    ["the script that a shell test tests", { "sum.sh": "echo $(($1 + $2))\n" }],
    ["a new case in a shell test", edit("test.sh", "\n", '\n[ "$(sh sum.sh 0 0)" = 0 ]\n')],
    ["a file that a check only lints", { "deploy.sh": "echo fixed\n" }],
    ["a new fixture", { "tests/conftest.py": "import pytest\n@pytest.fixture\ndef two():\n    return 2\n" }],
    ["Rust product code", edit("src/lib.rs", "fn add() {}", "fn add() { sum() }")],
    ["a new test", { "test/add.js": `${ADDS}${CARRIES}test("more", (t) => t.end());` }],
    ["a renamed test", edit("test/add.js", "carries", "carries a ten")],
    ["a moved test", { "test/add.js": ADDS, "test/carry.js": CARRIES.replace("carries", "tens") }],
    ["a file split in two", { "test/add.js": null, "test/a.js": ADDS, "test/b.js": CARRIES }],
    ["a deleted support file", { "test/support.js": null }],
    [
      "skip as a word",
      edit("test/add.js", "t.end", '// test.skip\nt.ok("it.skip(", find("a", { skip: 2 }).skip(1)); t.end'),
    ],
    ["a guard", edit("test/add.js", "  t.end", "  if (x) {\n    return;\n  }\n  t.end")],
    ["a failing exit", edit("test/plain.js", "\n", "\nif (bad) process.exit(1);\n")],
    [
      "a dependency, a version and a script",
      { "package.json": manifest({ docs: "y", x: "z" }, { version: "2", dependencies: { a: "1" } }) },
    ],
    ["a Python version", edit("pyproject.toml", '"1"', '"2"')],
    ["a runner that loads one more file", edit("packages/a/run.js", "\n", '\nrequire("./test/b.js");\n')],
    ["a registry", { ".npmrc": "save-exact=true" }],
    ["a comment", edit(".muster/muster.yaml", "checks", "# ours\nchecks")],
    [
      "another spelling of a TOML table",
      edit("pyproject.toml", "[tool.pytest.ini_options]\n", "[tool.pytest]\nini_options."),
    ],
  ])("%s", async (_, edits) => {
    expect(await details(edits)).toEqual([]);
  });
});

test("accepting one weakening of a file does not accept another", async () => {
  const skip = (name: string) => edit("tests/test_add.py", `def ${name}`, `@pytest.mark.skip\ndef ${name}`);
  const edits = [skip("test_adds"), skip("test_zero"), { "test/add.js": ADDS }, { "test/add.js": CARRIES }];
  const found = await Promise.all([...edits, { Makefile: "a:" }, { Makefile: "b:" }].map((each) => findings(each)));
  expect(new Set(found.flat().map(({ id }) => id)).size).toBe(6);
});

test("a finding keeps its id while the rest of the work changes", async () => {
  const [first] = await findings({ "test/add.js": ADDS });
  expect(await findings({ "test/add.js": `// Sums\n${ADDS}`, "sum.sh": "echo 3\n" })).toEqual([first]);
  expect(first).toMatchObject({ kind: "test-gone", path: "test/add.js", line: 5, test: "carries" });
});

test("two edits that differ only past what a sentence quotes are two findings", async () => {
  const edited = async (end) => (await findings({ Makefile: `verify:\n\t${"x".repeat(200)}${end}\n` }))[0];
  const [one, other] = [await edited("a"), await edited("b")];
  expect(describeFinding(one)).toBe(describeFinding(other));
  expect(one.id).not.toBe(other.id);
});
