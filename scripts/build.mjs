// Builds dist/: the server's bundles and the dashboard's static pages. A part whose sources are unchanged is skipped.
import { createHash } from "node:crypto";
import { cpSync, existsSync, mkdirSync, readdirSync, readFileSync, rmSync, statSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { writePrices } from "./prices.mjs";
import { install, installPi1, isNodeAtLeast, main, markInstalled, root, step } from "./steps.mjs";

const at = (...path) => join(root, ...path);

function digest(sources) {
  const hash = createHash("sha256");
  for (const source of [...sources, "package-lock.json", "scripts/build.mjs"]) {
    const inside = statSync(at(source)).isDirectory() ? readdirSync(at(source), { recursive: true }).sort() : [""];
    for (const path of inside.map((name) => join(source, name))) {
      if (!path.endsWith(".test.ts") && statSync(at(path)).isFile()) hash.update(path).update(readFileSync(at(path)));
    }
  }
  return hash.digest("hex");
}

/** `output` is the folder that `make` fills; the digest of its sources is kept there. */
async function part(output, sources, make) {
  const stamp = at(output, ".built-from");
  const current = digest(sources);
  if (existsSync(stamp) && readFileSync(stamp, "utf8") === current) return;
  await make();
  mkdirSync(at(output), { recursive: true });
  writeFileSync(stamp, current);
}

function databaseClient() {
  // `generate` never runs the schema engine, but tries to download it unless this names an existing file.
  const env = { PRISMA_SCHEMA_ENGINE_BINARY: at("package.json"), CHECKPOINT_DISABLE: "1" };
  return step(
    "Generating the database client",
    process.execPath,
    [at("node_modules/prisma/build/index.js"), "generate"],
    env,
  );
}

async function server() {
  const { bundleMuster, LIBRARY } = await import("./bundles.mjs");
  await Promise.all([bundleMuster(), import("./types.mjs").then(({ writeTypes }) => writeTypes(LIBRARY))]);
  await step("Writing the schemas", process.execPath, [at("dist/cli.js"), "schemas", at("dist/schemas")]);
}

async function pi() {
  await (await import("./pi-bundle.mjs")).bundlePi();
}

async function dashboard() {
  const env = { NEXT_TELEMETRY_DISABLED: "1", NODE_ENV: "production" };
  await step("Building the dashboard", process.execPath, [at("node_modules/next/dist/bin/next"), "build"], env);
  rmSync(at("dist/ui"), { recursive: true, force: true });
  cpSync(at("out"), at("dist/ui"), { recursive: true });
}

// The install that this script starts would otherwise start it again, as `prepare`.
if (!process.env.MUSTER_INSTALLING) {
  await main(async () => {
    // After a person's own `npm ci` there is nothing to install. A global install from git brings no dev packages.
    if (!existsSync(at("node_modules/next"))) await install();
    else if (["ci", "install"].includes(process.env.npm_command)) markInstalled();
    if (isNodeAtLeast("22.19")) await installPi1();
    await part("server/store/generated", ["prisma/schema.prisma"], databaseClient);
    await part("dist", ["server", "scripts/bundles.mjs", "scripts/types.mjs"], server);
    await part("dist/pi/bundle", ["scripts/pi-bundle.mjs", "scripts/pi-start.cjs"], pi);
    await part("dist/prices", ["scripts/prices.mjs", "pi-1/package-lock.json"], writePrices);
    if (process.argv.includes("--server")) return;
    await part("dist/ui", ["app", "components", "public", "server/core", "next.config.ts"], dashboard);
  });
}
