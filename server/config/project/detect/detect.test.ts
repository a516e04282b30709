import { mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { afterEach, beforeEach, describe, expect, onTestFinished, test, vi } from "vitest";
import { Problem } from "../../../core/errors";
import { onlyBuilds, suiteWarning } from "../../../core/proof/suites";
import { pathMatcher } from "../../../policy/patterns";
import { toolWarnings } from "../../../workspace/toolchains";
import { proposedIn } from "../project-file";
import { detectProject } from "./detect";

type Tree = Record<string, string | object>;

async function detect(tree: Tree, start = "") {
  const read = async (path: string) => (typeof tree[path] === "string" ? tree[path] : JSON.stringify(tree[path]));
  const found = await detectProject({ paths: Object.keys(tree), read }, start);
  const { setup, sources } = found;
  return { setup, sources, checks: Object.fromEntries(found.checks.map(({ name, command }) => [name, command])) };
}

const PROGRAMS =
  "npm pnpm yarn bun python3 uv poetry pipenv cargo go make php composer bundle ruby mvn gradle java sh bash dotnet git xargs cp";

/** What is detected depends on which programs are there, and none of them is started. */
function haveInstalled(programs: string): void {
  const bin = mkdtempSync(join(tmpdir(), "bin-"));
  onTestFinished(() => rmSync(bin, { recursive: true }));
  for (const program of programs.split(" ")) writeFileSync(join(bin, program), "");
  vi.stubEnv("PATH", bin);
}
beforeEach(() => haveInstalled(PROGRAMS));
afterEach(() => void vi.unstubAllEnvs());

async function projectOf(tree: Tree) {
  const read = async (path: string) => (typeof tree[path] === "string" ? tree[path] : JSON.stringify(tree[path]));
  return proposedIn({ paths: Object.keys(tree), read: async (path) => (path in tree ? read(path) : null) }, "");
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
    const found = await detect({ "package.json": '{\r\n"scripts": {"test": "node --test"}\r\n}' });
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

const assets = { scripts: { build: "vite build" } };
const phpunit = { "require-dev": { "phpunit/phpunit": "^11" } };
const XUNIT = '<PackageReference Include="xunit" />';

test.each<[Tree, string | null, string[]]>([
  [
    { "composer.json": phpunit, "tests/CartTest.php": "" },
    "composer install --no-interaction",
    ["php vendor/bin/phpunit tests"],
  ],
  [
    {
      "composer.json": { "require-dev": { "pestphp/pest": "3" }, scripts: { test: ["@tidy", "pest"], tidy: "pint" } },
      "phpunit.xml": "",
      "tests/CartTest.php": "",
      "package.json": assets,
    },
    "composer install --no-interaction",
    ["php vendor/bin/pest", "npm run build"],
  ],
  [
    { "composer.json": { scripts: { test: "phpunit" } } },
    "composer install --no-interaction",
    ["COMPOSER_PROCESS_TIMEOUT=0 composer run-script test"],
  ],
  [
    { "composer.json": {}, "index.php": "", "package.json": assets },
    null,
    ["npm run build", expect.stringContaining("php -l")],
  ],
  [{ Gemfile: "", "spec/cart_spec.rb": "" }, "bundle install", ["bundle exec rspec"]],
  [
    { Gemfile: "", "bin/rails": "", "test/models/cart_test.rb": "" },
    "bundle install",
    ["bundle exec ruby bin/rails test"],
  ],
  [
    { Gemfile: "", Rakefile: "Rake::TestTask.new(:test)", "test/test_cart.rb": "" },
    "bundle install",
    ["bundle exec rake test"],
  ],
  [{ "test/cart_test.rb": "" }, null, [expect.stringMatching(/^ruby -Ilib -Itest -e /)]],
  [{ Gemfile: 'gem "jekyll"', "go.mod": "" }, null, ["go test ./... -v"]],
  [
    { "pom.xml": "<module>core</module>", "core/pom.xml": "", "core/src/test/java/com/example/ATest.java": "" },
    null,
    ["mvn --batch-mode --fail-at-end test"],
  ],
  [
    {
      "api/settings.gradle.kts": "",
      "api/gradlew": "",
      "api/gradle/wrapper/gradle-wrapper.jar": "",
      "api/app/build.gradle.kts": "",
      "api/app/src/test/kotlin/com/example/demo/A.kt": "",
    },
    null,
    ["cd api && bash gradlew --no-daemon --continue test"],
  ],
  [
    { "package.json": assets, "android/build.gradle": "", "android/app/src/test/java/ExampleUnitTest.java": "" },
    null,
    ["npm run build"],
  ],
  [
    { "All.sln": "Shop.Tests.csproj", "App.sln": "", "test/Shop.Tests/Shop.Tests.csproj": XUNIT },
    null,
    ["dotnet test All.sln"],
  ],
  [{ "src/A/A.csproj": "", "tests/Spec/Spec.csproj": XUNIT }, null, ["dotnet test tests/Spec/Spec.csproj"]],
  [
    {
      "go.mod": "",
      "sdk/go.mod": "",
      "sdk/a.go": "",
      "tools/go.mod": "",
      "tools/tools.go": "",
      "a/b/c/go.mod": "",
      "a/b/c/c.go": "",
    },
    null,
    ["go test ./... -v", "cd a/b/c && go test ./... -v", "cd sdk && go test ./... -v"],
  ],
  [
    { "go.work": "use ./api", "api/go.mod": "", "sdk/go.mod": "" },
    null,
    ["cd api && go test ./... -v", "cd sdk && GOWORK=off go test ./... -v"],
  ],
  [
    {
      "Cargo.toml": '[workspace]\nexclude = ["wasm"]',
      "core/Cargo.toml": "",
      "wasm/Cargo.toml": "",
      "fuzz/Cargo.toml": "[workspace]",
    },
    null,
    ["cargo test --workspace", "cd wasm && cargo test"],
  ],
  [
    {
      "package.json": { scripts: { test: "tape t.js && npm test --prefix ./api" } },
      "api/package.json": app,
      "api/a.test.js": "",
      "web/a.test.js": "",
      "template-vue/package.json": "{{name}}",
      "web/package.json": { scripts: { ...app.scripts, ...assets.scripts } },
    },
    null,
    ["npm test", "cd web && npm test"],
  ],
  [
    {
      "pnpm-workspace.yaml": "packages: [ui/*]",
      "pnpm-lock.yaml": "",
      "ui/a/package.json": { ...assets, dependencies: { b: "workspace:*" } },
    },
    "pnpm install --frozen-lockfile",
    ["pnpm --recursive --if-present run build"],
  ],
  [{ Pipfile: '[packages]\nmkdocs = "*"\npillow = "*"', "go.mod": "" }, null, ["go test ./... -v"]],
  [{ Pipfile: '[dev-packages]\nSphinx = "*"', "test_a.py": UNITTEST }, null, ["python3 -m unittest discover"]],
  [
    { "package.json": { ...app, scripts: { ...app.scripts, prepare: "cp hooks/* .git/hooks/" } } },
    "npm install --no-package-lock --ignore-scripts && npm rebuild",
    ["npm test"],
  ],
])("each suite is run once, and nothing else is installed: %j", async (tree, setup, commands) => {
  const found = await detect(tree);
  expect(found.setup).toBe(setup);
  expect(Object.values(found.checks)).toEqual(commands);
});

test("a package is installed from the root of its workspace, wherever that is", async () => {
  const tree = {
    "web/pnpm-workspace.yaml": "packages: ['./apps/*']",
    "web/pnpm-lock.yaml": "",
    "web/apps/shop/package.json": app,
  };
  expect(await detect(tree, "web/apps/shop")).toEqual({
    setup: "cd ../.. && pnpm install --frozen-lockfile",
    checks: { test: "pnpm test" },
    sources: ["web/apps/shop/package.json", "web/pnpm-lock.yaml"],
  });
});

test("a program that is missing is asked for only by the claims that need it", async () => {
  haveInstalled("go");
  const project = await projectOf({
    "go.mod": "",
    Pipfile: '[packages]\nawscli = "*"',
    "clients/ruby/Gemfile": "",
    "clients/ruby/spec/a_spec.rb": "",
  });
  expect(project.setup).toBeNull();
  expect(project.checks[1]).toMatchObject({
    command: "cd clients/ruby && (bundle install) && bundle exec rspec",
    paths: ["/clients/ruby/"],
  });
  expect(toolWarnings(project)).toEqual([expect.stringContaining("needs `bundle`")]);

  const { checks } = await projectOf({ "go.mod": "", "composer.json": phpunit, "tests/CartTest.php": "" });
  const isNeededFor = pathMatcher(checks[1]?.paths ?? [], { worktree: "/", home: "/" });
  expect(["/index.php", "/src/Cart.php", "/main.go"].map(isNeededFor)).toEqual([true, true, false]);
});

test("a suite that no check runs is named, and holds back a run that only builds", async () => {
  const alone = await projectOf({ "package.json": assets, "test/cart_test.exs": "" });
  expect(onlyBuilds(alone)).toBe(true);
  expect(suiteWarning(alone)).toMatch(/Elixir tests, such as `test\/cart_test.exs`.*will not ship/);
  const script = { name: "ci", command: "./ci.sh" };
  expect(suiteWarning({ ...alone, checks: [...alone.checks, script] })).toBeNull();

  const php = await projectOf({ "package.json": assets, "composer.json": phpunit, "tests/CartTest.php": "" });
  expect(suiteWarning(php)).toBeNull();
  expect(suiteWarning({ ...php, checks: php.checks.slice(1) })).toContain("will not ship");

  const mixed = await projectOf({ "package.json": app, "a.test.js": "", "test/cart_test.exs": "" });
  expect(suiteWarning(mixed)).toContain("They can break unseen");
});
