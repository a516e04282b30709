// The bundles of Node programs. Finding, reading and linking hundreds of modules was most of each program's start.
import { chmodSync, copyFileSync, existsSync, readdirSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { build } from "esbuild";
import { root } from "./steps.mjs";

const at = (...path) => join(root, ...path);

const COMMON = {
  absWorkingDir: root,
  bundle: true,
  splitting: true,
  platform: "node",
  format: "esm",
  target: "node20",
  chunkNames: "chunks/[name]-[hash]",
  metafile: true,
  // Its main file is UMD, whose imports a bundler cannot follow.
  alias: { "jsonc-parser": "jsonc-parser/lib/esm/main.js" },
  // write-file-atomic mixes it into the names of its drafts, and an ES module has none.
  define: { __filename: '"muster"' },
  // CommonJS packages expect it.
  banner: {
    js: 'import { createRequire as requireFrom } from "node:module";\nconst require = requireFrom(import.meta.url);',
  },
};

/** Packages with native code or files of their own, and the optional ones that `ws` looks for. */
export const UNBUNDLED = ["better-sqlite3", "node-pty", "open", "@ast-grep/*", "bufferutil", "utf-8-validate"];

/** The entry files in server/library/. */
export const LIBRARY = ["index", "context", "policy"];

/** A runtime's `bridge.ts` and `plugin.ts` run apart from the server, as dist/NAME-bridge.js and dist/NAME-plugin.js. */
const RUNTIME_ENTRIES = readdirSync(at("server/runtimes"))
  .flatMap((name) => ["bridge", "plugin"].map((kind) => [`${name}-${kind}`, `server/runtimes/${name}/${kind}.ts`]))
  .filter(([, entry]) => existsSync(at(entry)));

export async function bundleMuster() {
  rmSync(at("dist/chunks"), { recursive: true, force: true });
  const { metafile } = await build({
    ...COMMON,
    entryPoints: {
      cli: "server/cli/main.ts",
      aside: "server/cli/aside.ts",
      hook: "server/runtimes/bridge/hook.ts",
      ...Object.fromEntries(RUNTIME_ENTRIES),
      keeper: "server/terminals/keeper.ts",
      ...Object.fromEntries(LIBRARY.map((name) => [`library/${name}`, `server/library/${name}.ts`])),
    },
    outdir: "dist",
    external: UNBUNDLED,
  });
  writeFileSync(at("dist/cli.js"), `#!/usr/bin/env node\n${readFileSync(at("dist/cli.js"), "utf8")}`);
  chmodSync(at("dist/cli.js"), 0o755);
  writeFileSync(at("dist/THIRD-PARTY-LICENSES.txt"), licences(metafile));
  // A command waits for these to start, which one CommonJS file does soonest.
  await build({
    ...COMMON,
    entryPoints: { launcher: "server/workspace/sandbox/launcher.ts", relay: "server/workspace/parts/relay.ts" },
    outdir: "dist",
    outExtension: { ".js": ".cjs" },
    format: "cjs",
    splitting: false,
    banner: {},
  });
  copyFileSync(at("server/workspace/sandbox/launcher.sh"), at("dist/launcher.sh"));
  // Pi's loader may transform the extension and its imports, so it stays one small file. Temporal bundles the workflow.
  await build({
    ...COMMON,
    entryPoints: { "pi/muster": "server/runtimes/pi/extension/muster.ts", workflow: "server/workers/workflow.ts" },
    outdir: "dist",
    packages: "external",
    splitting: false,
    banner: {},
  });
}

/** The licence of each package that has code in the bundle. */
function licences({ inputs }) {
  const folders = new Set(
    Object.keys(inputs).flatMap((path) => /^.*node_modules\/(?:@[^/]+\/)?[^/]+/.exec(path) ?? []),
  );
  const notices = [...folders].sort().map((folder) => {
    const { name, version, license } = JSON.parse(readFileSync(at(folder, "package.json"), "utf8"));
    const files = readdirSync(at(folder)).filter((file) => /^(licen[cs]e|notice|copying)/i.test(file));
    return [`${name} ${version} (${license})`, ...files.map((file) => readFileSync(at(folder, file), "utf8"))].join(
      "\n\n",
    );
  });
  return notices.join(`\n${"-".repeat(80)}\n`);
}
