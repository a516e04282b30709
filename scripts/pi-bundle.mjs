// This install's own Pi as one file with V8's compiled code beside it, for rehearsals and tests. It starts in a fifth of
// the time. The package leaves it out, since that may be installed beside another Pi.
import { execFileSync } from "node:child_process";
import { chmodSync, cpSync, mkdtempSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { dirname, join, relative } from "node:path";
import { fileURLToPath } from "node:url";
import { build } from "esbuild";
import { UNBUNDLED } from "./bundles.mjs";
import { root } from "./steps.mjs";

const PI = join(root, "node_modules/@earendil-works/pi-coding-agent");
const BUNDLE = join(root, "dist/pi/bundle");
/** Pi loads these on demand, which a scripted model never makes it do. */
const OTHER_PROVIDERS = ["@anthropic-ai/sdk", "@google/genai", "@mistralai/mistralai"];
/** Pi looks these up for its extensions. */
const LIBRARIES = ["pi-agent-core", "pi-tui", "pi-ai", "pi-ai/oauth"].map((name) => `@earendil-works/${name}`);

/** Pi finds its themes, version and packages from where its modules are, so each keeps its own address. */
const keepAddresses = {
  name: "keep-addresses",
  setup(bundler) {
    bundler.onLoad({ filter: /@earendil-works\/.*\.js$/ }, ({ path }) => {
      const address = `new URL(${JSON.stringify(relative(BUNDLE, path))}, bundleUrl).href`;
      return { contents: readFileSync(path, "utf8").replaceAll("import.meta.url", address), resolveDir: dirname(path) };
    });
  },
};

export async function bundlePi() {
  rmSync(BUNDLE, { recursive: true, force: true });
  const { name, version, bin } = JSON.parse(readFileSync(join(PI, "package.json"), "utf8"));
  // Rewriting addresses is known to be enough for this version only.
  if (version !== "0.74.2") return;
  const libraries = Object.fromEntries(
    LIBRARIES.map((library) => [library, relative(BUNDLE, fileURLToPath(import.meta.resolve(library)))]),
  );
  await build({
    entryPoints: [join(PI, bin.pi)],
    outfile: join(BUNDLE, "code.cjs"),
    bundle: true,
    platform: "node",
    target: "node20",
    // Node 20 can cache the compiled code of a plain script only, and such a script cannot import.
    supported: { "dynamic-import": false },
    define: { "import.meta.url": "bundleUrl", "import.meta.resolve": "resolveLibrary" },
    banner: { js: `const resolveLibrary = (name) => new URL(${JSON.stringify(libraries)}[name], bundleUrl).href;` },
    // The same loader, which reads Babel only when an extension needs it.
    alias: { "jiti/static": "jiti" },
    external: [...UNBUNDLED, "jiti", "@silvia-odwyer/photon-node", ...OTHER_PROVIDERS],
    minifyWhitespace: true,
    legalComments: "none",
    plugins: [keepAddresses],
  });
  // Muster reads a Pi's version from the nearest package.json.
  writeFileSync(join(BUNDLE, "package.json"), JSON.stringify({ name, version }));
  const start = join(BUNDLE, "pi.cjs");
  cpSync(join(root, "scripts/pi-start.cjs"), start);
  chmodSync(start, 0o755);
  const home = mkdtempSync(join(tmpdir(), "muster-home-"));
  const env = { HOME: home, PI_OFFLINE: "1", PI_TELEMETRY: "0", MUSTER_WRITE_CODE_CACHE: "1" };
  execFileSync(process.execPath, [start, "--list-models"], { cwd: home, env, stdio: "pipe" });
  rmSync(home, { recursive: true });
}
