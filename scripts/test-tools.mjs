// The programs that the tests need beyond npm's packages: Chromium, bubblewrap, Git LFS, tmux, pytest and Temporal.
import { spawnSync } from "node:child_process";
import { existsSync, readFileSync, writeFileSync } from "node:fs";
import { delimiter, join } from "node:path";
import { root, step } from "./steps.mjs";

function onPath(...names) {
  const folders = (process.env.PATH ?? "").split(delimiter);
  return names.flatMap((name) => folders.map((folder) => join(folder, name))).find(existsSync);
}

/** The headless shell is the build that Playwright itself would use, and the lightest. */
export function systemChromium() {
  return onPath("chromium-headless-shell", "chromium", "chromium-browser", "google-chrome");
}

/** Debian's packages for whatever is missing, in one go. It needs nothing from npm, so it can run beside that install. */
export async function installPrograms() {
  const hasPytest = spawnSync("/usr/bin/python3", ["-c", "import pytest"]).status === 0;
  const isRoot = process.getuid() === 0;
  const missing = [
    process.platform === "linux" && !onPath("bwrap") && "bubblewrap",
    !onPath("git-lfs") && "git-lfs",
    !onPath("ssh-keygen") && "openssh-client",
    !onPath("tmux") && "tmux",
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
export async function installTemporal() {
  const { cli, sdk } = temporalTools();
  const [stamp, lock] = [join(sdk, ".muster-installed"), readFileSync(join(TEMPORAL, "package-lock.json"), "utf8")];
  if (!existsSync(stamp) || readFileSync(stamp, "utf8") !== lock) {
    const flags = ["--prefix", TEMPORAL, "--ignore-scripts", "--no-audit", "--no-fund"];
    await step("Installing the Temporal SDK", "npm", ["ci", ...flags]);
    writeFileSync(stamp, lock);
  }
  if (existsSync(cli)) return;
  if (!onPath("micromamba"))
    return console.error("The workers' tests will fail: put `temporal` on PATH, or `micromamba` to install it.");
  const create = ["create", "-y", "-p", join(TEMPORAL, "conda"), "-c", "conda-forge", "temporalio-cli"];
  await step("Installing Temporal's dev server", "micromamba", create);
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
