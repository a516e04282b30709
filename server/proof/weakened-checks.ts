// Finds changes to what the checks run and to how their tools are configured.
import { posix } from "node:path";
import { isDeepStrictEqual } from "node:util";
import { parseDocument } from "yaml";
import type { Weakening } from "../core/model/evidence";
import { commandsOf, type Project } from "../core/model/project";
import { plural, shellQuote } from "../core/text";
import { type ChangedFile, digest, type FileChange, listed, load, quote, type Read, without } from "./changed-file";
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
  /^\[+(tool[.:])?(pytest|coverage|ruff|flake8|mypy|pyright|pylint|tox|poe|pdm\.scripts|hatch\.envs\.[\w-]+\.scripts)\b/;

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
    /(^|\/)(pyproject\.toml|setup\.cfg|tox\.ini)$/,
    (text) =>
      text
        .split(/^(?=\[)/m)
        .filter((part) => PYTHON_TOOLS.test(part))
        .flatMap(linesOf),
  ],
  [
    /(^|\/)Cargo\.toml$/,
    (text) => linesOf(text).filter((line) => /^((auto|doc)?tests?|harness)\s*=\s*false|^default-members\b/.test(line)),
  ],
  [
    /(^|\/)\.(npmrc|yarnrc(\.yml)?)$|^pnpm-workspace\.yaml$/,
    (text) =>
      linesOf(text).filter((line) =>
        /^"?(script-?shell|node-?options|ignore-?scripts|if-present|yarn-?path|workspaces?\b)/i.test(line),
      ),
  ],
];

const RUNNER_KEYS = "jest mocha ava tap nyc c8 vitest eslintConfig eslintIgnore xo standard prettier".split(" ");
const INSTALLED = /(^|\/)node_modules(\/|$)/;

export async function weakenedChecks(changes: FileChange[], project: Project, read: Read): Promise<Weakening[]> {
  const own = changes.filter(({ path }) => !INSTALLED.test(path));
  const commands = commandsOf(project).map(({ command, folder }) =>
    folder ? `cd ${shellQuote(folder)}; ${command}` : command,
  );
  const reach = await reachOf(commands, [...new Set(own.flatMap(({ oldPath }) => foldersAbove(oldPath)))], read);

  const found = await committedPackages(changes, read);
  for (const change of own.flatMap(splitRename)) {
    const details = await judgeChange(change, reach, read);
    found.push(...details.map((detail) => ({ path: change.path, detail })));
  }
  return found;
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

async function judgeChange(change: FileChange, reach: Reach, read: Read): Promise<string[]> {
  const { path } = change;
  const name = posix.basename(path);
  if (/(^|\/)(__)?(fixtures?|testdata)(__)?\//.test(path)) return [];
  if (name === "package.json") return changedManifest(await load(change, read), reach);
  if (`/${path}`.endsWith("/.muster/muster.yaml")) {
    const file = await load(change, read);
    return isDeepStrictEqual(yamlValue(file.base), yamlValue(file.head))
      ? []
      : changedLines(file, "which defines the checks");
  }
  const configures =
    TOOL_CONFIGS.some((pattern) => pattern.test(name)) ||
    PROGRAM_CONFIGS.some(
      ([file, programs]) => file.test(path) && programs.some((program) => reach.programs.has(program)),
    );
  if (configures) {
    const file = await load(change, read);
    return name === "conftest.py" && onlyAddsFixtures(file) ? [] : changedLines(file, "which configures a check");
  }

  const pick = SETTINGS.find(([file]) => file.test(path))?.[1];
  if (pick) return changedLines(await load(change, read), "in its settings for a check", pick);
  if (!reach.files.has(path) || (await isProduct(path, reach, read))) return [];
  const file = await load(change, read);
  return isOrdinaryTest(file) || onlyLoadsMore(file) || onlyTestsMore(file)
    ? []
    : changedLines(file, "which a check runs");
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

function changedLines({ path, status, base, head }: ChangedFile, role: string, pick = linesOf): string[] {
  const [before, after] = [pick(base), pick(head)];
  if (isDeepStrictEqual(before, after)) return [];
  if (status === "deleted") return [`${path}, ${role}, was deleted.`];
  const [gained, lost] = [without(after, before, String), without(before, after, String)];
  const parts = [
    ...(gained.length > 0 ? [`gained ${listed(gained.map(quote))}`] : []),
    ...(lost.length > 0 ? [`lost ${listed(lost.map(quote))}`] : []),
  ];
  return [`${path}, ${role}, ${parts.join(" and ") || "was reordered"} (version ${digest(after.join("\n"))}).`];
}

function changedManifest({ path, status, base, head }: ChangedFile, reach: Reach): string[] {
  if (status === "added" && path !== "package.json") return [];
  const [before, after] = [jsonObject(base), jsonObject(head)];
  const show = (value: unknown): string => quote(typeof value === "string" ? value : JSON.stringify(value));
  const changed = (what: string, from: unknown, to: unknown): string[] => {
    if (isDeepStrictEqual(from, to)) return [];
    if (to === undefined) return [`In ${path}, ${what} was removed.`];
    return [
      `In ${path}, ${what} ${from === undefined ? "was added as" : `changed from ${show(from)} to`} ${show(to)}.`,
    ];
  };
  const packages = (manifest: Record<string, unknown>) => ({
    ...objectOf(manifest.dependencies),
    ...objectOf(manifest.devDependencies),
  });
  const standIns = Object.entries(packages(after)).filter(
    ([name, spec]) =>
      reach.programs.has(name) && /[:/]/.test(String(spec)) && !/^(catalog|workspace):/.test(String(spec)),
  );
  const dropped =
    workspacesOf(before).some((glob) => !workspacesOf(after).includes(glob)) ||
    without(workspacesOf(after), workspacesOf(before), String).some((glob) => glob.startsWith("!"));
  return [
    ...[...(reach.scripts.get(path) ?? [])].flatMap((name) =>
      changed(
        `the script "${name}", which the checks or their set-up run,`,
        objectOf(before.scripts)[name],
        objectOf(after.scripts)[name],
      ),
    ),
    ...RUNNER_KEYS.flatMap((key) => changed(`the "${key}" configuration`, before[key], after[key])),
    ...standIns.flatMap(([name, spec]) =>
      changed(`the source of ${name}, which a check runs,`, packages(before)[name], spec),
    ),
    ...(dropped ? changed("the list of workspaces", before.workspaces, after.workspaces) : []),
  ];
}

function workspacesOf({ workspaces }: Record<string, unknown>): string[] {
  const globs = Array.isArray(workspaces) ? workspaces : objectOf(workspaces).packages;
  return Array.isArray(globs) ? globs.map(String) : [];
}

/** One finding for them all: there may be thousands. */
async function committedPackages(changes: FileChange[], read: Read): Promise<Weakening[]> {
  const paths = changes
    .filter(
      ({ path, status }) => status !== "deleted" && INSTALLED.test(path) && !/(^|\/)(__)?fixtures?(__)?\//.test(path),
    )
    .map(({ path }) => path);
  const [first] = paths;
  if (!first) return [];
  const sample = await Promise.all(paths.slice(0, 50).map((path) => read("head", path)));
  const what = `${plural(paths.length, "file")} under node_modules, which can stand in for a check's tools`;
  return [
    { path: first, detail: `The commit holds ${what}: ${listed(paths)} (version ${digest(sample.join("\0"))}).` },
  ];
}
