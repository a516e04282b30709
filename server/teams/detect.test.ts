import { describe, expect, test } from "vitest";
import { Problem } from "../core/errors";
import { detectProject } from "./detect";

type Tree = Record<string, string | object>;

async function detect(tree: Tree) {
  const read = async (path: string) => (typeof tree[path] === "string" ? tree[path] : JSON.stringify(tree[path]));
  const found = await detectProject({ paths: Object.keys(tree), read });
  return { ...found, checks: Object.fromEntries(found.checks.map(({ name, command }) => [name, command])) };
}

const app = { scripts: { test: "tape t.js" }, devDependencies: { tape: "5" } };
const UNITTEST = "import unittest\nclass A(unittest.TestCase):\n  def test_a(self): pass\n";
const PYTEST = "def test_a():\n  assert True\n";

describe("JavaScript", () => {
  test.each<[Tree, string, string]>([
    [{ "package-lock.json": "{}" }, "npm ci", "npm test"],
    [{}, "npm install --no-package-lock", "npm test"],
    [{ "pnpm-lock.yaml": "" }, "pnpm install --frozen-lockfile", "pnpm test"],
    [{ "yarn.lock": "# yarn lockfile v1" }, "yarn install --frozen-lockfile", "yarn test"],
    [{ "yarn.lock": "__metadata:\r\n  version: 8" }, "yarn install --immutable", "yarn test"],
    [{ "bun.lock": "" }, "bun install --frozen-lockfile", "bun run test"],
    [
      { "package.json": { ...app, packageManager: "pnpm@9.1.0" }, "package-lock.json": "{}" },
      "pnpm install --no-lockfile",
      "pnpm test",
    ],
  ])("installs with the project's own package manager: %j", async (tree, setup, command) => {
    expect(await detect({ "package.json": app, ...tree })).toMatchObject({ setup, checks: { test: command } });
  });

  test("a project with no dependencies needs no set-up, whatever its line ends", async () => {
    const found = await detect({ "package.json": '\uFEFF{\r\n"scripts": {"test": "node --test"}\r\n}' });
    expect(found).toEqual({ setup: null, checks: { test: "npm test" }, sources: ["package.json"] });
  });

  test("npm's placeholder is no check", async () => {
    const scripts = { test: 'echo "Error: no test specified" && exit 1' };
    expect((await detect({ "package.json": { scripts } })).checks).toEqual({});
  });

  test("a script that watches or rewrites files is never a check, even through another script", async () => {
    const scripts = {
      test: "jest --watchAll",
      "test:ci": "jest --watchAll=false -w 2",
      lint: "npm run tidy",
      tidy: "eslint --fix .",
      "type-check": "tsc --noEmit",
      build: "tsc -w",
    };
    const { checks } = await detect({ "package.json": { scripts } });
    expect(checks).toEqual({ test: "npm run test:ci", typecheck: "npm run type-check" });
  });

  test("workspaces are tested even when the root has no script", async () => {
    const found = await detect({ "package.json": { workspaces: ["p/*"] }, "p/a/package.json": app });
    expect(found.setup).toBe("npm install --no-package-lock");
    expect(found.checks).toEqual({ test: "npm test --workspaces --if-present" });
  });

  test.each([
    ['{\n  "a": 1,\n}', 3],
    ['{\n  "a": oops,\n  "b": 2\n}', 2],
    ['{\n  "a": true,\n  "b": "x"\n  "c": 1\n}', 4],
    ['{\n  "a": [', 2],
    ["", 1],
    ["[]", 1],
  ])("a broken package.json is named with its line: %j", async (text, line) => {
    const problem = await detect({ "package.json": text }).catch((error: unknown) => error);
    expect(problem).toBeInstanceOf(Problem);
    expect(problem).toHaveProperty("message", expect.stringContaining(`package.json, line ${line},`));
  });
});

describe("Python", () => {
  test.each<[Tree, string | null, string]>([
    [{ "test_a.py": UNITTEST, "requirements.txt": "# none\n" }, null, "python3 -m unittest discover"],
    [{ "tests/test_a.py": UNITTEST, "src/a.py": "" }, null, "PYTHONPATH=src python3 -m unittest discover -s tests"],
    [
      { "tests/test_a.py": PYTEST, "requirements.txt": "flask\n" },
      "python3 -m venv .venv && .venv/bin/python -m pip install -r requirements.txt pytest",
      ".venv/bin/python -m pytest",
    ],
    [
      { "pyproject.toml": '[project]\nname = "a"\n[project.optional-dependencies]\ntest = [\n "pytest>=8",\n]\n' },
      "python3 -m venv .venv && .venv/bin/python -m pip install -e '.[test]' pytest",
      ".venv/bin/python -m pytest",
    ],
    [
      {
        "pyproject.toml": '[build-system]\nrequires = ["flit_core"]\n[project]\nname = "a"\n',
        "tests/test_a.py": PYTEST,
      },
      "python3 -m venv .venv && .venv/bin/python -m pip install -e . pytest",
      ".venv/bin/python -m pytest",
    ],
    [
      {
        "pyproject.toml": `[project]\r\noptional-dependencies.tests = ["pytest"]\r\n[dependency-groups]\r\nclock = ["freezegun"]\r\ndev = [{ include-group = "clock" }]`,
      },
      "python3 -m venv .venv && .venv/bin/python -m pip install -e '.[tests]' freezegun pytest",
      ".venv/bin/python -m pytest",
    ],
    [
      { "setup.py": 'setup(name="a")\n', "test_a.py": UNITTEST },
      "python3 -m venv .venv && .venv/bin/python -m pip install -e .",
      ".venv/bin/python -m unittest discover",
    ],
    [
      { "pyproject.toml": '[dependency-groups]\ndev = ["pytest"]\n', "uv.lock": "" },
      "uv sync --frozen",
      "uv run --frozen python -m pytest",
    ],
    [
      { "pyproject.toml": "[tool.poetry]\n", "tests/test_a.py": PYTEST },
      expect.stringContaining("IN_PROJECT=true poetry install"),
      "poetry run python -m pytest",
    ],
  ])("installs only what is needed, inside the worktree: %j", async (tree, setup, command) => {
    expect(await detect(tree)).toMatchObject({ setup, checks: { test: command } });
  });
});

test("Make gives the test check only when nothing else does", async () => {
  const Makefile = "test := no\n.PHONY: test\nall check: a.o\n\t./run\n";
  expect((await detect({ Makefile })).checks).toEqual({ test: "make check" });
  expect((await detect({ Makefile, "go.mod": "" })).checks).toEqual({ test: "go test ./... -v" });
});

test("a repository of several projects gets each one's checks, under names that differ", async () => {
  const found = await detect({
    "Cargo.toml": "[workspace]\n",
    "crates/a/Cargo.toml": "",
    "go.mod": "",
    "web app/package.json": app,
    "examples/x/package.json": "{broken",
  });
  expect(found).toEqual({
    setup: "(cd 'web app' && npm install --no-package-lock)",
    checks: {
      test: "cargo test --workspace",
      "test-go": "go test ./... -v",
      "test-web app": "cd 'web app' && npm test",
    },
    sources: ["Cargo.toml", "go.mod", "web app/package.json"],
  });
});

test("a repository of prose has nothing to detect", async () => {
  expect(await detect({ "README.md": "" })).toEqual({ setup: null, checks: {}, sources: [] });
});
