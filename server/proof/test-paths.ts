// What a file's path says of it: whether it holds tests, serves them, or configures a check.
import { posix } from "node:path";

const TEST_NAME = /(^|\/)(tests?|test[-_][^/]*|[^/]*[._-](test|spec|cy)s?|[^/]*[a-z]Tests?|[^/]*\.test-d)\.\w+$/;
const TEST_FOLDER = /(^|\/)(tests?|specs?|__tests__|e2e)\//;
const SET_ASIDE =
  /(^|\/)_*(fixtures?|test[-_]?data|snapshots|goldens?|mocks|disabled|skip|skipped|ignored?|node_modules)_*\//;
const CODE = /\.([cm]?[jt]sx?|py|rs|go|rb|exs|java|kt|cs|sh|bats|php|swift|c|cc|cpp|h|lua)$/;
const RECORDED = /\.(snap|snapshot|ambr|golden|expected|approved)(\.\w+)?$|(^|\/)conftest\.py$/;

export const INSTALLED = /(^|\/)node_modules(\/|$)/;

/** The nearest first. */
export function foldersAbove(path: string): string[] {
  const folder = posix.dirname(path);
  return folder === "." || folder === "/" ? [] : [folder, ...foldersAbove(folder)];
}

export function isCode(path: string): boolean {
  return CODE.test(path);
}

/** Whether the file's own name makes a runner pick it up. */
export function isNamedAsTest(path: string): boolean {
  if (path.endsWith(".go")) return path.endsWith("_test.go");
  return isCode(path) && TEST_NAME.test(path);
}

export function isTestPath(path: string): boolean {
  return !isSetAside(path) && (isNamedAsTest(path) || (isCode(path) && TEST_FOLDER.test(path)));
}

/** What looks like a test in such a folder is data for tests, or switched off. */
export function isSetAside(path: string): boolean {
  return SET_ASIDE.test(path);
}

/** A test, or a helper, fixture or snapshot that tests use. */
export function servesTests(path: string): boolean {
  return isNamedAsTest(path) || TEST_FOLDER.test(path) || isSetAside(path) || RECORDED.test(path);
}

const RUNNER_CONFIGS = [
  /^(jest|vitest|ava|playwright|cypress|karma|wdio|nyc)\.(config|conf|workspace|setup)\b/,
  /^\.(env\.test|mocharc|taprc|nycrc|c8rc)\b/,
  /^(mocha\.opts|bunfig\.toml|jasmine\.json|setupTests\.\w+|\.rspec|nextest\.toml|noxfile\.py)$/,
  /^(conftest\.py|(site|user)customize\.py|\.?pytest\.(ini|toml)|\.coveragerc)$/,
  /^(phpunit(\.dist)?\.xml(\.dist)?|codeception\.yml|junit-platform\.properties|maven\.config|.*\.runsettings)$/,
];

const LINT_CONFIGS = [
  /^(eslint|prettier|stylelint|xo)\.(config|conf)\b/,
  /^\.(eslintrc|eslintignore|prettierrc|prettierignore|stylelintrc|oxlintrc|xo-config|rubocop\.yml|golangci|flake8)\b/,
  /^(biome\.jsonc?|\.?(ruff|clippy)\.toml|\.?mypy\.ini|\.?pylintrc|pyrightconfig\.json)$/,
];

/** Files that configure a check only when it runs one of these programs. */
const PROGRAM_CONFIGS: [file: RegExp, programs: string[], role: "config" | "lint"][] = [
  [/(^|\/)tsconfig[^/]*\.json$/, ["tsc", "vue-tsc", "tsgo"], "lint"],
  [/(^|\/)vite\.config\.\w+$/, ["vitest"], "config"],
  [/\.mk$/, ["make"], "config"],
  [/(^|\/)\.?[jJ]ustfile$/, ["just"], "config"],
  [/(^|\/)Rakefile$/, ["rake"], "config"],
  [/(^|\/)tox\.ini$/, ["tox"], "config"],
  [/(^|\/)\.cargo\/config(\.toml)?$/, ["cargo"], "config"],
  [/(^|\/)(turbo|nx|lerna)\.json$/, ["turbo", "nx", "lerna"], "config"],
  // `python -m` prefers a module in the current folder to the real one.
  [/^(pytest|unittest)(\.py|\/__(main|init)__\.py)$/, ["pytest", "unittest"], "config"],
];

/** `lint` is for a tool that only reads the code. `programs` are those that the checks run. */
export function configRole(path: string, programs: Set<string>): "config" | "lint" | null {
  const isAmong = (patterns: RegExp[]): boolean => patterns.some((pattern) => pattern.test(posix.basename(path)));
  if (isSetAside(path)) return null;
  if (isAmong(RUNNER_CONFIGS)) return "config";
  if (isAmong(LINT_CONFIGS)) return "lint";
  return (
    PROGRAM_CONFIGS.find(([file, names]) => file.test(path) && names.some((name) => programs.has(name)))?.[2] ?? null
  );
}
