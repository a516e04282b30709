import { cpSync, mkdirSync, mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { dirname, join } from "node:path";
import { execa } from "execa";
import { expect, onTestFinished, test } from "vitest";
import { claim, MINIMIST_FIXED, minimist, pass, write } from "./support/projects";
import { makeWorld, ROOT } from "./support/world";

test("the packed package, installed elsewhere, serves the dashboard and ships a run", {
  timeout: 600_000,
}, async () => {
  const prefix = mkdtempSync(join(tmpdir(), "muster-install-"));
  const world = makeWorld({ cli: join(prefix, "node_modules/.bin/muster") });
  onTestFinished(async () => {
    await world.dispose();
    rmSync(prefix, { recursive: true });
  });
  const { stdout } = await execa("npm", ["pack", "--ignore-scripts", "--silent", "--pack-destination", prefix], {
    cwd: ROOT,
  });
  writeFileSync(join(prefix, "package.json"), "{}");
  const flags = ["--prefix", prefix, "--ignore-scripts", "--prefer-offline", "--no-audit", "--no-fund"];
  await execa("npm", ["install", ...flags, join(prefix, stdout.trim().split("\n").at(-1))]);
  // Compiling SQLite again would take minutes.
  const binary = "node_modules/better-sqlite3/build/Release/better_sqlite3.node";
  mkdirSync(dirname(join(prefix, binary)), { recursive: true });
  cpSync(join(ROOT, binary), join(prefix, binary));
  // Without this checkout's programs on PATH, the Pi that came with the package is used.
  world.env.PATH = world.env.PATH.split(":").slice(1).join(":");

  const repo = world.repo({
    ...minimist(),
    "package.json": JSON.stringify({ scripts: { test: "node_modules/tape/bin/tape 'test/*.js'" } }),
  });
  const server = await world.serve([repo]);
  const page = await (await fetch(server.origin)).text();
  const script = /src="(\/_next\/static\/[^"]+\.js)"/.exec(page)[1];
  expect((await fetch(server.origin + script)).status).toBe(200);
  const run = await world.rehearse(repo, { builder: [write("index.js", MINIMIST_FIXED), claim], oracle: [pass] });
  expect(run).toMatchObject({ outcome: "ship", exitCode: 0 });
});
