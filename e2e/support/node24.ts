// Node 24 and Pi 1.x, which `npm test` installs beside whichever Node runs the tests.
import { cpSync, readFileSync } from "node:fs";
import { delimiter, join } from "node:path";
import { NODE_24 } from "../../scripts/test-tools.mjs";
import { ROOT } from "./world";

/** Muster stays on the tests' own Node, and starts Pi 1.x on Node 24. */
export function usePi1(world) {
  world.env.PATH = [join(NODE_24.prefix, "bin"), world.env.PATH].join(delimiter);
  world.env.MUSTER_PI = join(ROOT, "pi-1/node_modules/.bin/pi");
}

/** Copies Node 24 and a built clone to where any user can read them, which the checkout's own folder may not allow. */
export function copyClone(to) {
  const copy = (from, path, filter?) =>
    cpSync(from, join(to, path), { recursive: true, verbatimSymlinks: true, filter });
  const { files } = JSON.parse(readFileSync(join(ROOT, "package.json"), "utf8"));
  const shipped = ["package.json", ...files.filter((path) => !/[!*]/.test(path))];
  for (const path of [...shipped, "node_modules/node-pty", "node_modules/@ast-grep"])
    copy(join(ROOT, path), join("muster", path));
  // Most of its files are types and source maps.
  copy(join(ROOT, "pi-1"), "muster/pi-1", (path) => !/\.(map|[cm]?ts)$/.test(path));
  copy(join(NODE_24.folder, "node_modules"), "muster/node_modules");
  copy(join(NODE_24.prefix, "bin/node"), "node/bin/node");
  copy(join(NODE_24.prefix, "lib"), "node/lib", (path) => /\/lib$|\.so[.\d]*$|\.dylib$/.test(path));
  return { node: join(to, "node/bin/node"), cli: join(to, "muster/dist/cli.js") };
}
