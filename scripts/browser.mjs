// Finds a Chromium for the tests, and installs one if there is none.
import { existsSync } from "node:fs";
import { delimiter, join } from "node:path";
import { root, step } from "./steps.mjs";

export function systemChromium() {
  const folders = (process.env.PATH ?? "").split(delimiter);
  return ["chromium", "chromium-browser", "google-chrome"]
    .flatMap((name) => folders.map((folder) => join(folder, name)))
    .find(existsSync);
}

export function aptInstall(label, name) {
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
