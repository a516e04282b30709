// JavaScript projects: which package manager installs them, and which of their scripts can serve as checks.
import { posix } from "node:path";
import picomatch from "picomatch";
import { z } from "zod";
import { loadYaml } from "../../yaml-file";
import { type DetectedCheck, type Detector, FOREIGN, type Folder, hasTests, pathBetween } from "./folder";
import { isRecord, type PackageJson, readManifest } from "./manifest";
import { testsIn } from "./suites";

/** `every` runs a script in each package of a workspace that has it. */
type Manager = { program: string; locks: string[]; frozen: string; unlocked: string; every(script: string): string };

const NPM: Manager = {
  program: "npm",
  locks: ["package-lock.json", "npm-shrinkwrap.json"],
  frozen: "npm ci",
  unlocked: "npm install --no-package-lock",
  every: (script) => `npm ${script === "test" ? "" : "run "}${script} --workspaces --if-present`,
};
const PNPM: Manager = {
  program: "pnpm",
  locks: ["pnpm-lock.yaml"],
  frozen: "pnpm install --frozen-lockfile",
  unlocked: "pnpm install --no-lockfile",
  every: (script) => `pnpm --recursive --if-present run ${script}`,
};
const YARN: Manager = {
  program: "yarn",
  locks: ["yarn.lock"],
  frozen: "yarn install --frozen-lockfile",
  unlocked: "yarn install --no-lockfile",
  // Classic Yarn fails on a workspace that lacks the script; npm reads the same layout and does not.
  every: NPM.every,
};
const BERRY: Manager = {
  ...YARN,
  frozen: "yarn install --immutable",
  // Berry cannot run a script without a lock file, so it has to write one.
  unlocked: "yarn install --no-immutable",
  every: (script) => `yarn workspaces foreach --all ${script === "build" ? "--topological-dev " : ""}run ${script}`,
};
const BUN: Manager = {
  program: "bun",
  locks: ["bun.lock", "bun.lockb"],
  frozen: "bun install --frozen-lockfile",
  unlocked: "bun install --no-save",
  every: (script) => `bun run --filter '*' ${script}`,
};
const MANAGERS = [PNPM, YARN, BUN, NPM];

/** For each check, the scripts that can give it, best first. */
const CANDIDATES = {
  test: ["test", "test:ci", "test:run", "test:once", "test:unit", "test:all", "tests", "unit"],
  lint: ["lint", "lint:check", "lint:ci", "check:lint"],
  typecheck: ["typecheck", "type-check", "check-types", "check:types", "test:types", "lint:types", "types", "tsc"],
  build: ["build"],
};

const WATCHES_OR_REWRITES = [
  /--watch(All)?(?![\w-]|[= ]false)/,
  /\b(nodemon|chokidar|onchange|watchexec|tsc-watch)\b|\b(vitest|tsx|gulp|grunt) (watch|dev)\b|\bcypress open\b/,
  /\b(tsc|mocha|ava|vitest|rollup|webpack|babel|prettier)\b[^&|;]* -w\b/,
  /--(fix|write|apply|apply-unsafe|ui|updateSnapshot|update-snapshots)(?![\w-]|=false)/,
  /\b(jest|vitest|ava)\b[^&|;]* (-u|--update)(?![\w-])/,
];

const DEPENDENCY_KEYS = ["dependencies", "devDependencies", "optionalDependencies", "peerDependencies"];

export const node: Detector = {
  language: "JavaScript",
  manifest: /^(package\.json|pnpm-workspace\.yaml)$/,
  async standsApart(inner, outer) {
    const scripts = [...scriptsOf(await manifestOf(outer)).values()];
    const isNamed = scripts.some((body) =>
      body.split(/[\s"'=;&()]+|\.\//).some((word) => word.replace(/\/$/, "") === pathBetween(outer, inner)),
    );
    const hasOwn = testsIn(inner, "JavaScript").length > 0;
    return hasOwn && !isNamed && !(await workspaceOf(inner)) && !isWorkspace(outer, await manifestOf(outer));
  },
  async detect(folder, isTop) {
    if (!folder.has("package.json") && !folder.has("pnpm-workspace.yaml")) return null;
    // A package of a workspace is installed from the root, by the root's package manager.
    const root = (await workspaceOf(folder)) ?? folder;
    const [manifest, rootManifest] = [await manifestOf(folder), await manifestOf(root)];
    const manager = await managerOf(root, rootManifest);
    const lock = manager.locks.find(root.has);
    const installs = isWorkspace(root, rootManifest) || DEPENDENCY_KEYS.some((key) => hasEntries(manifest[key]));

    const own = scriptChecks(scriptsOf(manifest), manager);
    const more = hasTests({ checks: own })
      ? []
      : await unscriptedChecks(folder, manager, isWorkspace(folder, manifest));
    const checks = [...own, ...more.filter(({ name }) => !own.some((check) => check.name === name))];
    return {
      tool: manager.program,
      setup: installs ? withoutHooks(lock ? manager.frozen : manager.unlocked, scriptsOf(rootManifest)) : null,
      setupIn: root.prefix,
      // The root builds its packages, each after those that it needs.
      checks: root === folder || isTop ? checks : checks.filter(({ name }) => name === "test"),
      sources: [
        ...["package.json"].filter(folder.has),
        ...(lock ? [posix.relative(`/${folder.prefix}`, `/${root.prefix}${lock}`)] : []),
      ],
    };
  },
};

async function manifestOf(folder: Folder): Promise<PackageJson> {
  return folder.has("package.json") ? readManifest(folder, "package.json") : {};
}

function isWorkspace(folder: Folder, { workspaces }: PackageJson): boolean {
  return hasEntries(workspaces) || folder.has("pnpm-workspace.yaml");
}

/** The root of the workspace that lists this package, unless it has a lock file of its own. */
async function workspaceOf(folder: Folder): Promise<Folder | undefined> {
  if (MANAGERS.some(({ locks }) => locks.some(folder.has))) return undefined;
  for (const outer of folder.above()) {
    const { workspaces } = await manifestOf(outer);
    const text = await outer.text("pnpm-workspace.yaml");
    // pnpm itself says what is wrong with a broken one.
    const file = text ? await loadYaml("pnpm-workspace.yaml", text, z.unknown()).catch(() => null) : null;
    const listed = file ? file.value : workspaces;
    const globs = [isRecord(listed) ? listed.packages : listed].flat().filter((glob) => typeof glob === "string");
    const lists = (glob: string): boolean =>
      picomatch.isMatch(pathBetween(outer, folder), glob.replace(/^!?(\.\/)?|\/+$/g, "") || ".");
    const matching = globs.filter(lists);
    if (matching.length > 0 && !matching.some((glob) => glob.startsWith("!"))) return outer;
  }
  return undefined;
}

/** In a worktree `.git` is a file, and on macOS the sandbox has no settings of git's that a script may change. */
const INSTALLS_HOOKS = process.platform === "linux" ? /\.git\/hooks/ : /\.git\/hooks|^git config /;

/** Leaves out a `prepare` script that only installs git hooks, and would fail. `npm rebuild` runs all other install scripts. */
function withoutHooks(install: string, scripts: Map<string, string>): string {
  const steps = (scripts.get("prepare") ?? "").split(/&&|;/).map((step) => step.trim());
  const isHooks =
    steps.some((step) => INSTALLS_HOOKS.test(step)) &&
    steps.every((step) => /^(git config|chmod|cp|ln|mkdir|rm) /.test(step));
  return isHooks && /^npm|^yarn.*lockfile/.test(install) ? `${install} --ignore-scripts && npm rebuild` : install;
}

function hasEntries(value: unknown): boolean {
  return typeof value === "object" && value !== null && Object.keys(value).length > 0;
}

async function managerOf(folder: Folder, { packageManager }: PackageJson): Promise<Manager> {
  const [, declared, major] =
    /^(\w+)(?:@\D*(\d+))?/.exec(typeof packageManager === "string" ? packageManager : "") ?? [];
  const manager =
    MANAGERS.find(({ program }) => program === declared) ??
    MANAGERS.find(({ locks }) => locks.some(folder.has)) ??
    (folder.has("pnpm-workspace.yaml")
      ? PNPM
      : folder.has(".yarnrc.yml")
        ? YARN
        : folder.has("bunfig.toml")
          ? BUN
          : NPM);
  if (manager !== YARN) return manager;
  if (declared === "yarn" && major) return Number(major) > 1 ? BERRY : YARN;
  return folder.has(".yarnrc.yml") || /^__metadata:/m.test(await folder.text("yarn.lock")) ? BERRY : YARN;
}

function scriptsOf({ scripts }: PackageJson): Map<string, string> {
  const entries = Object.entries(isRecord(scripts) ? scripts : {});
  return new Map(entries.flatMap(([name, body]) => (typeof body === "string" ? [[name, body]] : [])));
}

function scriptChecks(scripts: Map<string, string>, { program }: Manager): DetectedCheck[] {
  return Object.entries(CANDIDATES).flatMap(([name, candidates]) => {
    const script = candidates.find((candidate) => canCheck(scripts, candidate));
    if (!script) return [];
    // `bun test` is Bun's own runner, not the script.
    const command = script === "test" && program !== "bun" ? `${program} test` : `${program} run ${script}`;
    const watchesOutsideCi = /\b(react-scripts|craco|react-app-rewired) test\b/.test(scripts.get(script) ?? "");
    return [{ name, command: watchesOutsideCi ? `CI=true ${command}` : command }];
  });
}

function canCheck(scripts: Map<string, string>, name: string): boolean {
  const body = scripts.get(name)?.trim();
  if (!body || /no test specified/i.test(body) || /^echo\b[^&|;]*((&&|;)\s*exit \d+)?$/.test(body)) return false;
  const reached = new Set([name]);
  for (const script of reached) {
    const text = scripts.get(script) ?? "";
    if (WATCHES_OR_REWRITES.some((pattern) => pattern.test(text))) return false;
    const next = [`pre${script}`, `post${script}`, ...calledScripts(text, [...scripts.keys()])];
    for (const called of next.filter((candidate) => scripts.has(candidate))) reached.add(called);
  }
  return true;
}

function calledScripts(body: string, names: string[]): string[] {
  const calls = [...body.matchAll(/\b(?:npm|pnpm|yarn|bun|run-[sp]|npm-run-all)\b([^&|;]*)/g)];
  const words = calls.flatMap(([, rest = ""]) => rest.match(/[\w:*.-]+/g) ?? []);
  return names.filter((name) => words.some((word) => picomatch.isMatch(name, word)));
}

/** What the packages of a workspace check, and the tests that Bun finds without a script. */
async function unscriptedChecks(folder: Folder, manager: Manager, hasWorkspaces: boolean): Promise<DetectedCheck[]> {
  const own = folder.paths.filter((path) => !FOREIGN.test(path));
  const members = hasWorkspaces ? own.filter((path) => path.endsWith("/package.json")) : [];
  const scripts = await Promise.all(members.map(async (path) => scriptsOf(await readManifest(folder, path))));
  const checks = Object.entries(CANDIDATES).flatMap(([name, candidates]) => {
    const script = candidates.find((candidate) => {
      const having = scripts.filter((member) => member.has(candidate));
      return having.length > 0 && having.every((member) => canCheck(member, candidate));
    });
    return script ? [{ name, command: manager.every(script) }] : [];
  });
  const isBuns = manager === BUN && own.some((path) => /[._](test|spec)\.[jt]sx?$/.test(path));
  return isBuns && !hasTests({ checks }) ? [{ name: "test", command: "bun test" }, ...checks] : checks;
}
