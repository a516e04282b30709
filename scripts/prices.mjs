// Writes dist/prices/prices.json from the table of the Pi 1.x that is pinned in pi-1. Pi 0.74.2 predates today's models,
// and Node 20 cannot run Pi 1.x, so only the one package that holds the table is fetched.
import { createHash } from "node:crypto";
import { mkdirSync, mkdtempSync, readdirSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { root, step } from "./steps.mjs";

const PACKAGE = "@earendil-works/pi-ai";
const MAKERS = ["anthropic", "google", "openai"];

const readJson = (...path) => JSON.parse(readFileSync(join(...path), "utf8"));

export async function writePrices() {
  const { version, integrity } = readJson(root, "pi-1/package-lock.json").packages[`node_modules/${PACKAGE}`];
  const folder = mkdtempSync(join(tmpdir(), "muster-prices-"));
  try {
    const pack = ["pack", `${PACKAGE}@${version}`, "--prefer-offline", "--dry-run=false", "--pack-destination", folder];
    await step("Fetching Pi's price table", "npm", pack);
    const archive = join(folder, readdirSync(folder)[0]);
    if (`sha512-${createHash("sha512").update(readFileSync(archive)).digest("base64")}` !== integrity)
      throw new Error(`${PACKAGE} ${version} is not the package that pi-1/package-lock.json names.`);
    const files = MAKERS.map((maker) => `package/dist/providers/data/${maker}.json`);
    await step("Unpacking it", "tar", ["-xzf", archive, "-C", folder, ...files]);
    const prices = files
      .flatMap((file) => Object.values(readJson(folder, file)).flatMap(Object.entries))
      .flatMap(([key, { id, cost }]) => (key.startsWith("chat:") && cost.output > 0 ? [[id, cost]] : []));
    mkdirSync(join(root, "dist/prices"), { recursive: true });
    writeFileSync(join(root, "dist/prices/prices.json"), JSON.stringify(Object.fromEntries(prices)));
  } finally {
    rmSync(folder, { recursive: true });
  }
}
