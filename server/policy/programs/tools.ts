// Well-known build, test and lint tools. They run the project's own code, so what matters is where they run.
import { jobsOf, packageScripts, task, tool } from "./tasks";
import {
  adds,
  does,
  type Invocation,
  isOneOf,
  options,
  type Program,
  type Programs,
  paths,
  runs,
  type Use,
  within,
} from "./use";

function formatter(call: Invocation): Use[] {
  const { operands, has } = options(call.args);
  const onlyLooks = has("--check --check-only --diff --dry-run --version --check-formatted --verify-no-changes");
  return [...tool(call), ...paths("write", onlyLooks ? [] : [".", ...operands])];
}

function withWriteFlag(flags: string): Program {
  return (call) => (options(call.args).has(flags) ? formatter(call) : tool(call));
}

function taskRunner(valued: string, folderFlags: string): Program {
  return (call) => {
    const { operands, has, values } = options(call.args, `${valued} ${folderFlags}`);
    if (has("--eval") || values("-f --file").includes("-"))
      return does("unresolved", `the rules given to ${call.name}`);
    if (has("--stop")) return does("signal", call.name, "--stop");
    const targets = operands.filter((operand) => !operand.includes("="));
    const installs = targets.find((target) => /^(un)?install$/.test(target) && !/mvn|lein/.test(call.name));
    return within(values(folderFlags), [
      ...task(targets, call),
      ...paths("run", values("-f --file")),
      ...(installs ? does("install", call.name, installs) : []),
    ]);
  };
}

type Subcommands = { works: string; formats?: string; installs?: string; publishes?: string };

/** Subcommands are matched by their first one or two words; any other is unknown. */
export function withSubcommands({ works, formats = "", installs = "", publishes = "" }: Subcommands): Program {
  return (call) => {
    const [first, second] = options(call.args).operands.filter((operand) => !operand.startsWith("+"));
    const isIn = (list: string): boolean =>
      list !== "" && (isOneOf(first, list) || isOneOf(`${first}:${second}`, list));
    if (isIn(publishes)) return does("publish", call.name, first);
    if (isIn(installs))
      return first === "add" && call.name === "cargo"
        ? adds(call, first, options(call.args, "--features").operands.slice(1))
        : does("install", call.name, first);
    if (isIn(formats)) return formatter(call);
    if (first === undefined || isIn(works)) return tool(call);
    return [...does("unknown", call.name, first), ...task([`${first}:${second ?? ""}`, first], call)];
  };
}

const go = withSubcommands({
  works: "build test vet run list doc env version generate tool mod:download mod:verify mod:graph mod:why",
  formats: "fmt fix mod:tidy mod:init mod:vendor",
  installs: "get install",
});

/** Build output inside the project is no change to the work, so only output elsewhere counts. */
function outputOutside(folders: string[]): Use[] {
  return paths(
    "write",
    folders.filter((folder) => !/^\w/.test(folder) || folder.includes("..")),
  );
}

/** Measures or repeats the command that follows its own flags. */
function around(call: Invocation): Use[] {
  const { operands, values } = options(
    call.args,
    "-r -x -o -e -w --reporter --exclude --include --exec --watch --ext",
    true,
  );
  const isCommand = operands[0] !== undefined && !/\.\w+$|^(report|check-coverage|merge|instrument)$/.test(operands[0]);
  const commands = call.name === "nodemon" ? values("-x --exec").map((line) => ["sh", "-c", line]) : [];
  return [...tool(call), ...[...commands, isCommand ? operands : []].flatMap((argv) => runs(argv))];
}

/** Installing hooks changes what git runs in the owner's checkout too. */
function hooks(call: Invocation): Use[] {
  return call.args[0] === "run" || call.name === "lint-staged" ? formatter(call) : paths("git-state", ["."]);
}

export const TOOLS: Programs = {
  "jest vitest mocha ava tape tap jasmine karma tsc tsgo vue-tsc svelte-check eslint oxlint stylelint xo standard knip depcruise markdownlint esbuild rollup webpack tsup swc babel":
    tool,
  "pytest py.test unittest doctest compileall py_compile json.tool tox nox coverage mypy pyright flake8 pylint pycodestyle pyflakes bandit":
    tool,
  "rspec rubocop phpunit phpstan rustc golangci-lint staticcheck ginkgo standardrb basedpyright ctags vue-cli-service wdio nightwatch testcafe stryker shellcheck bats ctest gcc g++ cc c++ clang clang++ clang-tidy java yamllint":
    tool,
  "parcel tailwindcss postcss sass lessc terser tsdown unbuild rspack rolldown typedoc jsdoc cucumber-js uvu tsd publint attw madge depcheck ts-prune jscpd cspell commitlint markdownlint-cli2 htmlhint size-limit":
    tool,
  "hadolint actionlint codespell typos vale tflint cppcheck luacheck phpcs psalm pest prove busted gotestsum pydocstyle vulture radon ty pyre behave nose2 cProfile pdoc doxygen protoc as ld autoreconf autoconf automake kotlinc scalac ghc swiftc nasm gfortran uvicorn gunicorn ast-grep dot pandoc":
    tool,
  "sphinx-build": (call) => [
    ...tool(call),
    ...outputOutside(options(call.args, "-b -D -j -c -M").operands.slice(1, 2)),
  ],
  javac: (call) => [...tool(call), ...outputOutside(options(call.args, "-d").values("-d"))],
  // The Beads issue tracker keeps its data in the repository; `sync` and the like reach the remote.
  bd: withSubcommands({
    works: "ready list show search blocked stats",
    formats: "create update close reopen dep label",
  }),
  "nyc c8 nodemon": around,
  "pre-commit prek husky lefthook lint-staged": hooks,
  "run-s run-p npm-run-all": (call) => {
    const { operands } = options(call.args);
    return [...task(operands, call), ...packageScripts(operands)];
  },
  "rails flask django-admin django artisan grunt gulp": (call) => task(jobsOf(call.args), call),
  "sort-package-json black isort rustfmt ktlint swiftformat stylua scalafmt gofumpt php-cs-fixer phpcbf pint pyupgrade":
    formatter,
  "autopep8 yapf autoflake": withWriteFlag("-i --in-place"),
  "dprint taplo sqlfluff buf": withSubcommands({
    works: "check lint build generate",
    formats: "fmt format fix",
    publishes: "push",
  }),
  "stack cabal meson dune wasm-pack maturin elm gleam rebar3": withSubcommands({
    works: "build test run bench check clean compile setup configure make runtest eunit ct haddock",
    formats: "fmt format",
    installs: "install add",
    publishes: "publish upload",
  }),
  "hugo jekyll mdbook eleventy gatsby docusaurus vitepress storybook svelte-kit nest remix": withSubcommands({
    works: "build dev develop serve server start preview test sync",
    publishes: "deploy",
  }),
  "prettier gofmt goimports shfmt": withWriteFlag("-w --write"),
  "clang-format": withWriteFlag("-i"),
  "make gmake ninja": taskRunner("-f --file", "-C --directory"),
  "just rake gradle gradlew mvn mvnw turbo nx lerna bazel bazelisk sbt lein ant scons xcodebuild task mage": taskRunner(
    "",
    "",
  ),
  cmake: (call) =>
    call.args.some((arg) => isOneOf(arg, "--install install -E -P"))
      ? does("unknown", "cmake", call.args[0])
      : tool(call),
  "biome ruff": (call) => (call.name === "ruff" && call.args[0] === "format" ? formatter(call) : tool(call)),
  "vite next astro nuxt ng react-scripts mkdocs": withSubcommands({
    works: "build dev start serve preview lint test check typegen",
  }),
  "playwright cypress": withSubcommands({ works: "test run", installs: "install install-deps" }),
  prisma: withSubcommands({ works: "generate validate", formats: "format" }),
  cargo: withSubcommands({
    works:
      "build b check c test t run r bench clippy doc tree metadata clean nextest fetch version llvm-cov tarpaulin audit deny expand machete miri",
    formats: "fmt fix new init remove generate-lockfile",
    installs: "add install update uninstall",
    publishes: "publish yank",
  }),
  go: (call) => {
    if (call.args[0] === "env" && call.args.some((arg) => isOneOf(arg, "-w -u"))) return does("unknown", "go env -w");
    if (call.args[0] === "clean")
      return call.args.some((arg) => /^-(mod)?cache$|^-i$/.test(arg)) ? does("unknown", "go clean") : tool(call);
    return call.args[0] === "run" && call.args.some((arg) => /^[\w.-]+\/.*@/.test(arg))
      ? does("install", "go run")
      : go(call);
  },
  mix: withSubcommands({
    works:
      "test compile credo dialyzer deps deps.get deps.compile help xref run docs clean coveralls phx.routes phx.server ash.codegen ecto.gen.migration",
    formats: "format",
    publishes: "hex.publish",
  }),
  "dotnet swift zig dart flutter": withSubcommands({
    works: "build test run restore clean analyze",
    formats: "format fmt",
    installs: "add",
  }),
};
