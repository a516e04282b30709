// JavaScript projects: which package manager installs them, and which of their scripts can serve as checks.
import picomatch from "picomatch";
import { type DetectedCheck, type Detector, FOREIGN, type Folder } from "./detect-folder";
import { isRecord, type Manifest, readManifest } from "./detect-manifest";

type Manager = { program: string; locks: string[]; frozen: string; unlocked: string; everyTest: string };

const NPM: Manager = {
  program: "npm",
  locks: ["package-lock.json", "npm-shrinkwrap.json"],
  frozen: "npm ci",
  unlocked: "npm install --no-package-lock",
  everyTest: "npm test --workspaces --if-present",
};
const PNPM: Manager = {
  program: "pnpm",
  locks: ["pnpm-lock.yaml"],
  frozen: "pnpm install --frozen-lockfile",
  unlocked: "pnpm install --no-lockfile",
  everyTest: "pnpm --recursive --if-present run test",
};
const YARN: Manager = {
  program: "yarn",
  locks: ["yarn.lock"],
  frozen: "yarn install --frozen-lockfile",
  unlocked: "yarn install --no-lockfile",
  // Classic Yarn fails on a workspace that lacks the script; npm reads the same layout and does not.
  everyTest: NPM.everyTest,
};
const BERRY: Manager = {
  ...YARN,
  frozen: "yarn install --immutable",
  // Berry cannot run a script without a lock file, so it has to write one.
  unlocked: "yarn install --no-immutable",
  everyTest: "yarn workspaces foreach --all run test",
};
const BUN: Manager = {
  program: "bun",
  locks: ["bun.lock", "bun.lockb"],
  frozen: "bun install --frozen-lockfile",
  unlocked: "bun install --no-save",
  everyTest: "bun run --filter '*' test",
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
  manifests: ["package.json"],
  async detect(folder) {
    if (!folder.has("package.json")) return null;
    const manifest = await readManifest(folder, "package.json");
    const manager = await managerOf(folder, manifest);
    const lock = manager.locks.find(folder.has);
    const hasWorkspaces = hasEntries(manifest.workspaces) || folder.has("pnpm-workspace.yaml");
    const installs = hasWorkspaces || DEPENDENCY_KEYS.some((key) => hasEntries(manifest[key]));

    const checks = scriptChecks(scriptsOf(manifest), manager);
    if (!checks.some(({ name }) => name === "test")) {
      const command = await unscriptedTests(folder, manager, hasWorkspaces);
      if (command) checks.unshift({ name: "test", command });
    }
    const install = lock ? manager.frozen : manager.unlocked;
    return {
      tool: manager.program,
      setup: installs ? install : null,
      checks,
      sources: ["package.json", lock ?? []].flat(),
    };
  },
};

function hasEntries(value: unknown): boolean {
  return typeof value === "object" && value !== null && Object.keys(value).length > 0;
}

async function managerOf(folder: Folder, { packageManager }: Manifest): Promise<Manager> {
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

function scriptsOf({ scripts }: Manifest): Map<string, string> {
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

async function unscriptedTests(folder: Folder, manager: Manager, hasWorkspaces: boolean): Promise<string | null> {
  const own = folder.paths.filter((path) => !FOREIGN.test(path));
  const members = hasWorkspaces ? own.filter((path) => path.endsWith("/package.json")) : [];
  const scripts = await Promise.all(members.map(async (path) => scriptsOf(await readManifest(folder, path))));
  const tested = scripts.filter((member) => member.has("test"));
  if (tested.length > 0 && tested.every((member) => canCheck(member, "test"))) return manager.everyTest;
  return manager === BUN && own.some((path) => /[._](test|spec)\.[jt]sx?$/.test(path)) ? "bun test" : null;
}
