// Well-known build, test and lint tools. They run the project's own code, so what matters is where they run.
import { basename } from "node:path";
import { UNKNOWN } from "../effect";
import { does, type Invocation, isOneOf, options, type Program, type Programs, paths, type Use, within } from "./use";

const OUTPUT_FLAG =
  /^(-o|-B|--?(out|output|out-?dir|out-?file|output-?(dir|file|path)|target-dir|build-dir|junit-?xml|basetemp|coverprofile))$/i;
const FOLDER_FLAG = /^(--cwd|--root|--rootdir|--project|--manifest-path|--directory)$/;
const REWRITE_FLAG = /^(--(fix|write|apply|in-place|update-?snapshots?)|--autocorrect(-all)?)$/i;
const PUBLISHING = /(^|[:_./-])(deploy|publish|release|upload|push)($|[:_.-](?!(notes|check|test|dry)\b))/i;

/** A tool that works on the project in the current folder. */
export function tool({ args }: Invocation): Use[] {
  const words = args.flatMap((arg) => (/^-[\w-]+=/.test(arg) ? arg.split(/=(.*)/s, 2) : [arg]));
  const rewrites = words.some((word) => REWRITE_FLAG.test(word));
  const named = words.flatMap((word, index): Use[] => {
    const flag = words[index - 1] ?? "";
    if (word.startsWith("-")) return [];
    if (OUTPUT_FLAG.test(flag)) return paths("write", [word]);
    if (FOLDER_FLAG.test(flag)) return paths("run", [word]);
    return word.includes(UNKNOWN) || /[\n]/.test(word) ? [] : paths(rewrites ? "write" : "read", [word]);
  });
  return [...paths("run", ["."]), ...paths("write", rewrites ? ["."] : []), ...named];
}

/** A script or a target, which is judged by its name. */
export function task(names: string[], call: Invocation): Use[] {
  const words = names.map((name) => basename(name));
  const publishing = words.find(
    (word) => PUBLISHING.test(word) && !/(^|[:_.-])(test|spec|build|check)s?([:_.-]|$)/.test(word),
  );
  if (publishing) return does("publish", call.name, call.name.endsWith(publishing) ? "" : publishing);
  if (words.some((word) => word.includes(UNKNOWN))) return does("unresolved", `what ${call.name} would run`);
  const rewrites = words.some((word) => /(^|[:_-])(fix|format|fmt)$/.test(word));
  return [...tool(call), ...paths("write", rewrites ? ["."] : [])];
}

function formatter(call: Invocation): Use[] {
  const { operands, has } = options(call.args);
  const onlyLooks = has("--check --check-only --diff --dry-run --version --check-formatted");
  return [...tool(call), ...paths("write", onlyLooks ? [] : [".", ...operands])];
}

function withWriteFlag(flags: string): Program {
  return (call) => (options(call.args).has(flags) ? formatter(call) : tool(call));
}

function taskRunner(valued: string, folderFlags: string): Program {
  return (call) => {
    const { operands, values } = options(call.args, `${valued} ${folderFlags}`);
    const targets = operands.filter((operand) => !operand.includes("="));
    const installs = targets.find((target) => /^(un)?install$/.test(target) && !/mvn/.test(call.name));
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
    if (isIn(installs)) return does("install", call.name, first);
    if (isIn(formats)) return formatter(call);
    return first === undefined || isIn(works) ? tool(call) : does("unknown", call.name, first);
  };
}

const go = withSubcommands({
  works: "build test vet run list doc env version generate tool mod:download mod:verify mod:graph mod:why",
  formats: "fmt fix mod:tidy mod:init mod:vendor",
  installs: "get install",
});

export const TOOLS: Programs = {
  "jest vitest mocha ava tape tap jasmine karma nyc c8 tsc tsgo vue-tsc svelte-check eslint oxlint stylelint xo standard knip depcruise markdownlint esbuild rollup webpack tsup swc babel":
    tool,
  "pytest py.test unittest doctest compileall py_compile json.tool tox nox coverage mypy pyright flake8 pylint pycodestyle pyflakes bandit sphinx-build":
    tool,
  "rspec rubocop phpunit phpstan rustc golangci-lint staticcheck shellcheck bats ctest gcc g++ cc c++ clang clang++ clang-tidy javac java yamllint":
    tool,
  "black isort rustfmt": formatter,
  "prettier gofmt goimports shfmt": withWriteFlag("-w --write"),
  "clang-format": withWriteFlag("-i"),
  "make gmake ninja": taskRunner("-f --file", "-C --directory"),
  "just rake gradle gradlew mvn mvnw turbo nx": taskRunner("", ""),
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
    works: "build b check c test t run r bench clippy doc tree metadata clean nextest fetch version",
    formats: "fmt fix new init remove generate-lockfile",
    installs: "add install update uninstall",
    publishes: "publish yank",
  }),
  go: (call) => {
    if (call.args[0] === "env" && call.args.some((arg) => isOneOf(arg, "-w -u"))) return does("unknown", "go env -w");
    return call.args[0] === "run" && call.args.some((arg) => /^[\w.-]+\/.*@/.test(arg))
      ? does("install", "go run")
      : go(call);
  },
  mix: withSubcommands({
    works: "test compile credo dialyzer deps deps.get deps.compile help xref",
    formats: "format",
    publishes: "hex.publish",
  }),
  "dotnet swift zig dart flutter": withSubcommands({
    works: "build test run restore clean analyze",
    formats: "format fmt",
    installs: "add",
  }),
  deno: withSubcommands({
    works: "test check lint bench",
    formats: "fmt",
    installs: "add install",
    publishes: "publish",
  }),
};
