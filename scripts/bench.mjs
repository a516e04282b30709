// `npm run bench [-- --json] [-- NAME…]`: builds what is missing, and runs the benchmarks, which use the tests' own harness.
import { join } from "node:path";
import { pathToFileURL } from "node:url";
import { install, main, root } from "./steps.mjs";
import { installBrowser } from "./test-tools.mjs";

await main(async () => {
  await install(() => import("./build.mjs"));
  await installBrowser();
  const { build } = await import("esbuild");
  // Two folders down, as the harness is, since it finds the project from where it stands.
  const outfile = join(root, "test-results/bench/main.mjs");
  const options = { bundle: true, platform: "node", format: "esm", packages: "external", outfile };
  const scripts = {
    name: "scripts",
    setup: (bundler) =>
      bundler.onResolve({ filter: /\/scripts\// }, ({ path }) => ({ path: `../${path}`, external: true })),
  };
  await build({ ...options, entryPoints: [join(root, "bench/main.mjs")], plugins: [scripts] });
  await import(pathToFileURL(outfile));
});
