// Finds changes to what the checks run and to how their tools are configured.

import { posix } from "node:path";
import { isDeepStrictEqual } from "node:util";
import { parseDocument } from "yaml";
import { LIMITS } from "../core/limits";
import type { Finding, Seen } from "../core/model/finding";
import { commandsOf } from "../core/model/project";
import { shellQuote } from "../core/text";
import { tomlSettings } from "../system/toml";
import type { ProverInput } from "./changed-file";
import { type ChangedFile, digest, type FileChange, load, type Read, without } from "./changed-file";
import { changedManifest } from "./changed-manifest";
import { INSTALLED } from "./committed-packages";
import { jsonObject, objectOf, type Reach, reachOf } from "./reach";
import { isNamedAsTest, readTests } from "./test-source";

const TOOL_CONFIGS = [
  /^(jest|vitest|ava|playwright|cypress|karma|wdio|eslint|prettier|stylelint|xo|nyc)\.(config|conf|workspace|setup)\b/,
  /^\.(mocharc|taprc|nycrc|c8rc|eslintrc|eslintignore|prettierrc|prettierignore|stylelintrc|oxlintrc|xo-config)\b/,
  /^(mocha\.opts|biome\.jsonc?|bunfig\.toml|jasmine\.json|setupTests\.\w+|\.rspec|\.rubocop\.yml|\.golangci\.\w+)$/,
  /^(conftest\.py|sitecustomize\.py|\.?pytest\.(ini|toml)|\.coveragerc|\.flake8|\.?(ruff|clippy)\.toml|\.?mypy\.ini)$/,
  /^(\.?pylintrc|pyrightconfig\.json|noxfile\.py|nextest\.toml)$/,
  /^(phpunit(\.dist)?\.xml(\.dist)?|codeception\.yml|junit-platform\.properties|maven\.config|.*\.runsettings)$/,
];

/** Files that configure a check only when it runs one of these programs. */
const PROGRAM_CONFIGS: [file: RegExp, programs: string[]][] = [
  [/(^|\/)tsconfig[^/]*\.json$/, ["tsc", "vue-tsc", "tsgo"]],
  [/(^|\/)vite\.config\.\w+$/, ["vitest"]],
  [/\.mk$/, ["make"]],
  [/(^|\/)\.?[jJ]ustfile$/, ["just"]],
  [/(^|\/)Rakefile$/, ["rake"]],
  [/(^|\/)tox\.ini$/, ["tox"]],
  [/(^|\/)\.cargo\/config(\.toml)?$/, ["cargo"]],
  [/(^|\/)(turbo|nx|lerna)\.json$/, ["turbo", "nx", "lerna"]],
  // `python -m` prefers a module in the current folder to the real one.
  [/^(pytest|unittest)(\.py|\/__(main|init)__\.py)$/, ["pytest", "unittest"]],
];

const PYTHON_TOOLS =
  /^\[*(tool[.:])?(pytest|coverage|ruff|flake8|mypy|pyright|pylint|tox|poe|pdm\.scripts|hatch\.envs\.[\w-]+\.scripts)\b/;

/** Files of which only some lines configure a check. */
const SETTINGS: [file: RegExp, pick: (text: string) => string[]][] = [
  [
    /(^|\/)composer\.json$/,
    (text) =>
      Object.entries(objectOf(jsonObject(text).scripts))
        .filter(([name]) => /test|unit/.test(name))
        .map(([name, steps]) => `${name}: ${[steps].flat().join("; ")}`),
  ],
  [
    /(^|\/)pom\.xml$/,
    (text) =>
      linesOf(text).filter((line) =>
        /<(skip(Tests)?|maven\.test\.[\w.]+|testFailureIgnore|excludedGroups)>/.test(line),
      ),
  ],
  [
    /\.gradle(\.kts)?$/,
    (text) =>
      linesOf(text).filter((line) =>
        /\b(ignoreFailures|excludeTestsMatching|excludeTags)\b|\btest\.(enabled|onlyIf)/.test(line),
      ),
  ],
  [
    /(^|\/)(setup\.cfg|tox\.ini)$/,
    (text) =>
      text
        .split(/^(?=\[)/m)
        .filter((part) => part.startsWith("[") && PYTHON_TOOLS.test(part))
        .flatMap(linesOf),
  ],
  [/(^|\/)pyproject\.toml$/, settingsMatching(PYTHON_TOOLS)],
  [
    /(^|\/)Cargo\.toml$/,
    settingsMatching(/^[^=]*\.((auto|doc)?tests?|harness) = false$|^workspace\.default-members = /),
  ],
  [
    /(^|\/)\.(npmrc|yarnrc(\.yml)?)$|^pnpm-workspace\.yaml$/,
    (text) =>
      linesOf(text).filter((line) =>
        /^"?(script-?shell|node-?options|ignore-?scripts|if-present|yarn-?path|workspaces?\b)/i.test(line),
      ),
  ],
];

export async function weakenedChecks({ changes, project, read }: ProverInput): Promise<Seen[]> {
  const own = changes.filter(({ path }) => !INSTALLED.test(path));
  const commands = commandsOf(project).map(({ command, folder }) =>
    folder ? `cd ${shellQuote(folder)}; ${command}` : command,
  );
  const reach = await reachOf(commands, [...new Set(own.flatMap(({ oldPath }) => foldersAbove(oldPath)))], read);

  const found: Seen[] = [];
  for (const change of own.flatMap(splitRename)) found.push(...(await judgeChange(change, reach, read)));
  return found;
}

/** Every line of a TOML file that does not parse counts, since the tool's own parser may still read it. */
function settingsMatching(pattern: RegExp): (text: string) => string[] {
  return (text) => tomlSettings(text)?.filter((setting) => pattern.test(setting)) ?? linesOf(text);
}

function foldersAbove(path: string): string[] {
  const folder = posix.dirname(path);
  return folder === "." || folder === "/" ? [] : [folder, ...foldersAbove(folder)];
}

/** Tools find their files by name, so a renamed one is gone, and another has appeared. */
function splitRename(change: FileChange): FileChange[] {
  if (change.status !== "renamed") return [change];
  return [
    { status: "deleted", path: change.oldPath, oldPath: change.oldPath },
    { status: "added", path: change.path, oldPath: change.path },
  ];
}

async function judgeChange(change: FileChange, reach: Reach, read: Read): Promise<Seen[]> {
  const { path } = change;
  const name = posix.basename(path);
  if (/(^|\/)(__)?(fixtures?|testdata)(__)?\//.test(path)) return [];
  if (name === "package.json") return changedManifest(await load(change, read), reach);
  if (`/${path}`.endsWith("/.muster/muster.yaml")) {
    const file = await load(change, read);
    return isDeepStrictEqual(yamlValue(file.base), yamlValue(file.head)) ? [] : changedLines(file, "project");
  }
  const configures =
    TOOL_CONFIGS.some((pattern) => pattern.test(name)) ||
    PROGRAM_CONFIGS.some(
      ([file, programs]) => file.test(path) && programs.some((program) => reach.programs.has(program)),
    );
  if (configures) {
    const file = await load(change, read);
    return name === "conftest.py" && onlyAddsFixtures(file) ? [] : changedLines(file, "config");
  }

  const pick = SETTINGS.find(([file]) => file.test(path))?.[1];
  if (pick) return changedLines(await load(change, read), "settings", pick);
  if (!reach.files.has(path) || (await isProduct(path, reach, read))) return [];
  const file = await load(change, read);
  return isOrdinaryTest(file) || onlyLoadsMore(file) || onlyTestsMore(file) ? [] : changedLines(file, "script");
}

function yamlValue(text: string): unknown {
  try {
    const document = parseDocument(text);
    return document.errors.length > 0 ? text : document.toJS();
  } catch {
    return text;
  }
}

async function isProduct(path: string, reach: Reach, read: Read): Promise<boolean> {
  if (/(^|[/._-])(tests?|checks?|lint|verify|ci|run|runner)[/._-]|(^|\/)\w*[mM]akefile$/.test(path)) return false;
  if (reach.subjects.has(path)) return true;
  const { main, bin } = jsonObject(await read("base", "package.json"));
  const entries = [main, bin, ...Object.values(objectOf(bin))].filter((entry) => typeof entry === "string");
  return (
    /(^|\/)(src|lib|app|bin|cmd)\/|^(index|main|cli|app|server)\.\w+$/.test(path) ||
    entries.map(posix.normalize).includes(path)
  );
}

/** The rules for tests cover these. */
function isOrdinaryTest({ path, status, base }: ChangedFile): boolean {
  return readTests(path, base).cases.length > 0 || (status === "added" && isNamedAsTest(path));
}

/** A runner that lists its test files has to gain a line for each new one. */
function onlyLoadsMore(file: ChangedFile): boolean {
  const isLoad = (line: string): boolean => /^(require\(|import |await import\()["']\.[^"']*["']\)?;?$/.test(line);
  return additions(file)?.every(isLoad) ?? false;
}

/** The lines that a file gained, or null if it also lost some. */
function additions({ base, head }: ChangedFile): string[] | null {
  const [before, after] = [linesOf(base), linesOf(head)];
  return without(before, after, String).length === 0 ? without(after, before, String) : null;
}

/** A script that is its own test gains a line for each new case. */
function onlyTestsMore(file: ChangedFile): boolean {
  const isCase = (line: string): boolean =>
    /^(assert\b|expect\(|\[\[? |test )/.test(line) && !/exit\W*0|\|\| *(true|:)/.test(line);
  return additions(file)?.every(isCase) ?? false;
}

function onlyAddsFixtures(file: ChangedFile): boolean {
  const steers =
    /collect_ignore|def pytest_|pytest_plugins|autouse|skip|xfail|exit|sys\.modules|^[\w.]+\.\w+ *=|setattr/;
  return additions(file)?.every((line) => !steers.test(line)) ?? false;
}

function linesOf(text: string): string[] {
  return text
    .split("\n")
    .map((line) => line.trim())
    .filter((line) => line !== "" && !/^(#(?!!)|\/\/)/.test(line));
}

type Role = Extract<Finding, { kind: "check-file-changed" }>["role"];

function changedLines({ path, status, base, head }: ChangedFile, role: Role, pick = linesOf): Seen[] {
  const [before, after] = [pick(base), pick(head)];
  if (isDeepStrictEqual(before, after)) return [];
  const gained = without(after, before, String).slice(0, LIMITS.list);
  const lost = without(before, after, String).slice(0, LIMITS.list);
  const version = digest(after.join("\n"));
  return [{ kind: "check-file-changed", path, role, deleted: status === "deleted", gained, lost, version }];
}
