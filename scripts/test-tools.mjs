// The programs that the tests need beyond npm's packages: a Chromium and, on Linux, bubblewrap.
import { existsSync } from "node:fs";
import { delimiter, join } from "node:path";
import { root, step } from "./steps.mjs";

function onPath(...names) {
  const folders = (process.env.PATH ?? "").split(delimiter);
  return names.flatMap((name) => folders.map((folder) => join(folder, name))).find(existsSync);
}

export function systemChromium() {
  return onPath("chromium", "chromium-browser", "google-chrome");
}

export async function installSandbox() {
  if (process.platform !== "linux" || onPath("bwrap")) return;
  if (!onPath("apt-get")) throw new Error("The tests need bubblewrap. Install it with your package manager.");
  await aptInstall("Installing bubblewrap", "bubblewrap");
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
