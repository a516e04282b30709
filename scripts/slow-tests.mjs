// Slow tests whose subject is a few files. Each group is a Vitest tag, and runs only if its inputs differ from those
// with which it last passed. It is read before anything is installed, so it uses Node alone.
import { createHash } from "node:crypto";
import { readdirSync, readFileSync, statSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { root } from "./steps.mjs";

const RECORD = join(root, "e2e/slow-tests.json");
const LOCKS = ["e2e/programs/package-lock.json", "package-lock.json"];

const runtime = (name, pin, ...ownTests) => ({
  files: [
    ...[name, "bridge", "rehearsal", "aliases.ts", "mcp.ts", "program.ts", "readiness.ts", "runtime.ts"].map(
      (path) => `server/runtimes/${path}`,
    ),
    ...["conformance", "runtimes", "real-launch", "context", "fallback"].map((file) => `e2e/${file}.test.ts`),
    ...["driven.ts", "provider.ts", "own-setup.ts", "real-launch.ts", "mcp-server.mjs", `programs/${name}.ts`].map(
      (file) => `e2e/support/${file}`,
    ),
    ...ownTests,
  ],
  pins: [pin],
});

/** `files` may name folders, and `pins` are packages of one of the `LOCKS`. */
export const GROUPS = {
  pi: runtime("pi", "@earendil-works/pi-coding-agent"),
  claude: runtime("claude", "@anthropic-ai/claude-code"),
  codex: runtime("codex", "@openai/codex"),
  opencode: runtime("opencode", "opencode-ai", "e2e/opencode.test.ts"),
  gemini: runtime("gemini", "@google/gemini-cli", "e2e/gemini.test.ts"),
  context: {
    files: [
      ...["server/context/assemble.ts", "server/context/layers.ts", "server/context/context-signals.ts"],
      ...["server/core/model/context.ts", "server/engine/seats/briefing.ts", "server/engine/tasks/golden.ts"],
      ...["server/runtimes/pi/extension", "e2e/context.test.ts"],
    ],
    pins: [],
  },
  package: {
    files: [
      ...["package.json", "scripts/build.mjs", "scripts/bundles.mjs", "scripts/types.mjs", "docs/library.md"],
      ...["server/library", "server/system/install.ts", "server/runtimes/pi/locate.ts"],
      ...["e2e/install.test.ts", "e2e/support/examples.ts"],
    ],
    pins: ["esbuild", "typescript", "next", "ai"],
  },
  pacman: { files: ["factories/pacman", "e2e/show-piece.test.ts"], pins: [] },
  node24: {
    files: [
      ...["server/runtimes/pi", "server/workspace/sandbox", "server/terminals", "scripts/bundles.mjs"],
      ...["pi-1/package-lock.json", "e2e/node24/package-lock.json", "e2e/support/node24.ts"],
      ...["e2e/other-user.test.ts", "e2e/real-launch.test.ts"],
    ],
    pins: ["better-sqlite3", "node-pty", "@ast-grep/napi"],
  },
  workers: {
    files: [
      ...["server/workers", "server/engine/remote", "server/cli/worker.ts", "server/workspace/checks"],
      ...["server/workspace/mutation", "server/workspace/services", "server/engine/checks/mutating.ts"],
      ...["server/engine/checks/proving.ts", "server/engine/delivery/together.ts"],
      ...["server/core/model/evidence.ts", "server/core/model/project.ts"],
      ...["e2e/temporal/package-lock.json", "e2e/support/temporal.ts", "e2e/workers.test.ts"],
    ],
    pins: [],
  },
};

const readJson = (file) => JSON.parse(readFileSync(file, "utf8"));

/** A file or a pin that is no longer there throws, so that a rename cannot empty a group's inputs. */
export function digestOf(name) {
  const { files, pins } = GROUPS[name];
  const packages = Object.assign({}, ...LOCKS.map((lock) => readJson(join(root, lock)).packages));
  const hash = createHash("sha256").update(pins.map((pin) => packages[`node_modules/${pin}`].version).join());
  for (const input of files) {
    const isFolder = statSync(join(root, input)).isDirectory();
    const inside = isFolder ? readdirSync(join(root, input), { recursive: true }) : [""];
    for (const path of inside.filter((each) => !each.endsWith(".test.ts")).sort()) {
      const file = join(root, input, path);
      if (statSync(file).isFile()) hash.update(`\0${join(input, path)}\0`).update(readFileSync(file));
    }
  }
  return hash.digest("hex").slice(0, 16);
}

/** The groups that are to run. With SLOW_TESTS=all, that is all of them. */
export function dueGroups() {
  const passed = process.env.SLOW_TESTS === "all" ? {} : readJson(RECORD);
  return Object.keys(GROUPS).filter((name) => passed[name] !== digestOf(name));
}

export function recordPassed(name, digest) {
  writeFileSync(RECORD, `${JSON.stringify({ ...readJson(RECORD), [name]: digest }, null, 2)}\n`);
}
