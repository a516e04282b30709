// What `npm start`, `npm test` and the build share. It runs before anything is installed, so it uses Node alone.
import { spawn } from "node:child_process";
import { createHash } from "node:crypto";
import { once } from "node:events";
import { existsSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { fileURLToPath } from "node:url";

export const root = fileURLToPath(new URL("..", import.meta.url));

/** Runs a program with a running clock beside `label`, and shows its output only if it fails. */
export async function step(label, file, args, env = {}) {
  const started = Date.now();
  const seconds = () => `${Math.round((Date.now() - started) / 1000)} s`;
  const live = process.stderr.isTTY;
  const tick = () => process.stderr.write(live ? `\r${label}… ${seconds()}` : `${label}… ${seconds()}\n`);
  tick();
  const clock = setInterval(tick, live ? 1000 : 20_000);
  const child = spawn(file, args, { cwd: root, env: { ...process.env, ...env }, stdio: ["ignore", "pipe", "pipe"] });
  let output = "";
  for (const stream of [child.stdout, child.stderr]) stream.on("data", (chunk) => (output += chunk));
  const [code] = await once(child, "close").finally(() => clearInterval(clock));
  process.stderr.write(`${live ? "\r\x1b[K" : ""}${label}: ${code === 0 ? "done" : "failed"} after ${seconds()}\n`);
  if (code !== 0) throw new Error(`${output}\n${file} ${args.join(" ")} exited with ${code}.`);
}

const STAMP = join(root, "node_modules/.muster-installed");

/** Native modules are built for one major version of Node. */
function wanted() {
  const lock = createHash("sha256").update(readFileSync(join(root, "package-lock.json")));
  return `${lock.digest("hex")} ${process.versions.modules}`;
}

export function markInstalled() {
  writeFileSync(STAMP, wanted());
}

export function isNodeAtLeast(version) {
  return process.versions.node.localeCompare(version, "en", { numeric: true }) >= 0;
}

/** The last two undo what a surrounding `npm install --global` passes down. */
const NPM_FLAGS = ["--include=dev", "--no-audit", "--no-fund", "--global=false", "--location=project"];

/** Installs a folder that has a lock file of its own, unless that is done. `finish` may then build what it holds. */
export async function installApart(label, folder, finish = async () => {}) {
  const [stamp, lock] = [
    join(folder, "node_modules/.muster-installed"),
    readFileSync(join(folder, "package-lock.json"), "utf8"),
  ];
  if (existsSync(stamp) && readFileSync(stamp, "utf8") === lock) return;
  await step(label, "npm", ["ci", "--prefix", folder, "--ignore-scripts", ...NPM_FLAGS]);
  await finish();
  writeFileSync(stamp, lock);
}

let installingPi1;

/** The build and the tests may both ask for it at once. */
export function installPi1() {
  installingPi1 ??= installApart("Installing Pi 1.x", join(root, "pi-1"));
  return installingPi1;
}

/** `meanwhile` starts once the packages are unpacked, so it may use any that need no compiling. */
export async function install(meanwhile = async () => {}) {
  if (!isNodeAtLeast("20.19")) throw new Error(`Muster needs Node 20.19 or later, not ${process.version}.`);
  if (existsSync(STAMP) && readFileSync(STAMP, "utf8") === wanted()) return meanwhile();
  console.error("Where SQLite's prebuilt binary cannot be downloaded it is compiled, which takes about two minutes.");
  const npm = (label, ...args) => step(label, "npm", [...args, ...NPM_FLAGS], { MUSTER_INSTALLING: "1" });
  await npm("Installing packages", "ci", "--ignore-scripts");
  // SQLite is one C file, which keeps only one core busy.
  await Promise.all([npm("Building native modules", "rebuild", "--no-bin-links").then(markInstalled), meanwhile()]);
}

/** Runs a script's work, and ends with its message rather than a stack. */
export async function main(work) {
  try {
    await work();
  } catch (error) {
    console.error(error.message);
    process.exit(1);
  }
}
