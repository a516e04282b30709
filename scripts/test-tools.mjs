// The programs that the tests need beyond npm's packages: Chromium, bubblewrap, Git LFS, tmux, pytest,
// PostgreSQL, Temporal, Node 24, Gitea, gh, glab, nginx, OpenCode and Gemini CLI.
import { spawnSync } from "node:child_process";
import { existsSync, readdirSync } from "node:fs";
import { delimiter, dirname, join } from "node:path";
import { install, installApart, installPi1, root, step } from "./steps.mjs";

function onPath(...names) {
  const folders = (process.env.PATH ?? "").split(delimiter);
  return names.flatMap((name) => folders.map((folder) => join(folder, name))).find(existsSync);
}

/** The headless shell is the build that Playwright itself would use, and the lightest. */
export function systemChromium() {
  return onPath("chromium-headless-shell", "chromium", "chromium-browser", "google-chrome");
}

/** Debian keeps the server's programs off PATH. */
export function postgresFolder() {
  const versions = existsSync("/usr/lib/postgresql") ? readdirSync("/usr/lib/postgresql") : [];
  const initdb =
    versions.map((version) => `/usr/lib/postgresql/${version}/bin/initdb`).find(existsSync) ?? onPath("initdb");
  return initdb && dirname(initdb);
}

/** Debian's packages for whatever is missing, in one go. It needs nothing from npm, so it can run beside that install. */
async function installPrograms() {
  const hasPytest = spawnSync("/usr/bin/python3", ["-c", "import pytest"]).status === 0;
  const isRoot = process.getuid() === 0;
  const missing = [
    process.platform === "linux" && !onPath("bwrap") && "bubblewrap",
    !onPath("git-lfs") && "git-lfs",
    !onPath("ssh-keygen") && "openssh-client",
    !onPath("openssl") && "openssl",
    !onPath("tmux") && "tmux",
    !postgresFolder() && "postgresql",
    !hasPytest && "python3-pytest",
  ].filter(Boolean);
  if (missing.length === 0) return;
  if (!onPath("apt-get"))
    throw new Error(`The tests need ${missing.join(", ")}. Install that with your package manager.`);
  const names = missing.join(" ");
  const alone = () => aptInstall(`Installing ${missing.join(", ")}`, names);
  // Ubuntu has no such package; `installBrowser` finds another way there.
  await (isRoot && !systemChromium()
    ? aptInstall(`Installing ${missing.join(", ")} and Chromium`, `${names} chromium-headless-shell`).catch(alone)
    : alone());
}

const TEMPORAL = join(root, "e2e/temporal");

/** Temporal's dev server, and the folder of its SDK. */
export function temporalTools() {
  return { cli: onPath("temporal") ?? join(TEMPORAL, "conda/bin/temporal"), sdk: join(TEMPORAL, "node_modules") };
}

/** Apart from Muster's own packages, so that only the tests pay for it. */
async function installTemporal() {
  await installApart("Installing the Temporal SDK", TEMPORAL);
  if (existsSync(temporalTools().cli)) return;
  if (!onPath("micromamba"))
    return console.error("The workers' tests will fail: put `temporal` on PATH, or `micromamba` to install it.");
  const create = ["create", "-y", "-p", join(TEMPORAL, "conda"), "-c", "conda-forge", "temporalio-cli"];
  await step("Installing Temporal's dev server", "micromamba", create);
}

const FORGES = join(root, "e2e/forges/conda");

/** `gitea`, `gh` or `glab`, by its whole path. */
export function forgeProgram(name) {
  return join(FORGES, "bin", name);
}

/** They need nothing but the system's git, so the git, Perl and libraries that their packages ask for are left out. */
async function installForges() {
  const names = ["gitea", "gh", "glab"];
  if (names.map(forgeProgram).every(existsSync)) return;
  if (!onPath("micromamba")) return console.error("The forges' tests will fail: put `micromamba` on PATH.");
  const create = ["create", "-y", "--no-deps", "-p", FORGES, "-c", "conda-forge", "gitea=1.25", "gh", "glab"];
  await step("Installing Gitea, gh and glab", "micromamba", create);
}

const NGINX = join(root, ".tools/nginx");

export function nginxProgram() {
  return onPath("nginx") ?? join(NGINX, "usr/sbin/nginx");
}

/** Debian's package is only unpacked, since installing it would start a service on port 80. */
async function installNginx() {
  if (existsSync(nginxProgram())) return;
  if (!onPath("apt-get")) return console.error("The devices' tests will fail: put `nginx` on PATH.");
  const download = `apt-get download nginx || { ${process.getuid() === 0 ? "" : "sudo "}apt-get update -q && apt-get download nginx; }`;
  const script = `mkdir -p "$1" && cd "$1" && { ${download}; } && dpkg-deb -x nginx_*.deb . && rm nginx_*.deb`;
  await step("Unpacking nginx", "sh", ["-c", script, "sh", NGINX]);
}

export const NODE_24 = { folder: join(root, "e2e/node24"), prefix: join(root, "e2e/node24/conda") };

/** Node 24 with a SQLite built for it, and Pi 1.x, whichever Node runs the tests. */
async function installNode24() {
  const { folder, prefix } = NODE_24;
  if (!existsSync(join(prefix, "bin/node"))) {
    if (!onPath("micromamba")) return console.error("The tests on Node 24 will fail: put `micromamba` on PATH.");
    await step("Installing Node 24", "micromamba", ["create", "-y", "-p", prefix, "-c", "conda-forge", "nodejs=24"]);
  }
  const env = { PATH: join(prefix, "bin") + delimiter + process.env.PATH, npm_config_nodedir: prefix };
  const build = () => step("Building SQLite for Node 24", "npm", ["rebuild", "--prefix", folder], env);
  await Promise.all([installApart("Installing SQLite for Node 24", folder, build), installPi1()]);
}

/** The agent programs that are pinned apart from Muster's packages, so that `npm start` does not install them. */
function installAgentPrograms() {
  const folder = join(root, "e2e/programs");
  const link = () => step("Linking OpenCode's binary", "npm", ["rebuild", "--prefix", folder, "opencode-ai"]);
  return installApart("Installing OpenCode and Gemini CLI", folder, link);
}

function aptInstall(label, name) {
  const script = `apt-get update -q && DEBIAN_FRONTEND=noninteractive apt-get install -qy --no-install-recommends ${name}`;
  return process.getuid() === 0 ? step(label, "sh", ["-c", script]) : step(label, "sudo", ["sh", "-c", script]);
}

export async function installBrowser() {
  const { chromium } = await import("@playwright/test");
  if (systemChromium() || existsSync(chromium.executablePath())) return;
  const download = () =>
    step("Downloading Chromium", process.execPath, [
      join(root, "node_modules/playwright/cli.js"),
      "install",
      "chromium",
    ]);
  // Debian's package brings the libraries that the browser needs, which a bare container lacks.
  const apt = () => aptInstall("Installing Chromium", "chromium");
  if (!existsSync("/usr/bin/apt-get")) await download();
  else if (process.getuid() === 0) await apt().catch(download);
  else await download().catch(apt);
}

/** All that the tests need, given the groups of slow tests that are to run. `build` starts once the packages are unpacked. */
export async function installForTests(groups, build) {
  await Promise.all([
    install(build),
    installPrograms().then(installNginx),
    installForges(),
    installAgentPrograms(),
    groups.includes("workers") && installTemporal(),
    groups.includes("node24") && installNode24(),
  ]);
  await installBrowser();
}
