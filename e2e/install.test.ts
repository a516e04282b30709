import { cpSync, existsSync, mkdirSync, mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { createRequire } from "node:module";
import { tmpdir } from "node:os";
import { dirname, join } from "node:path";
import { execa } from "execa";
import { expect, onTestFinished, test } from "vitest";
import { stringify } from "yaml";
import { typeErrors, writeExamples } from "./support/examples";
import { claim, MINIMIST_FIXED, minimist, pass, write } from "./support/projects";
import { makeWorld, ROOT } from "./support/world";

/** Each of these would pass if its types had become `any`. */
const MISUSE = `
import { startRun } from "muster-control";
import { assembleContext } from "muster-control/context";
import { createGate } from "muster-control/policy";
// @ts-expect-error
(await (await startRun({ repo: ".", goal: "" })).result()).outcome === "done";
// @ts-expect-error
assembleContext({ layers: [], task: "", budget: 1 }).included[0] === 1;
// @ts-expect-error
(await createGate({ workspace: "." })).judge({ kind: "shell", command: "" }).risk === "low";
`;

test("the packed package, installed elsewhere, serves the dashboard and runs the library's examples", {
  tags: ["package"],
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
  const examples = writeExamples(prefix);
  const start = (file, flags = []) =>
    execa(process.execPath, [...flags, file], { cwd: repo, env: world.env, extendEnv: false, all: true });
  const [ofRuns, ofParts] = [true, false].map((is) =>
    examples.filter(({ source }) => source.includes('from "muster-control"') === is),
  );
  expect([ofRuns.length, ofParts.length, ...examples.map(({ prints }) => prints.length)]).not.toContain(0);

  for (const { file, prints } of ofParts) expect((await start(file, ["--no-addons"])).all).toBe(prints);
  expect(existsSync(world.state)).toBe(false);

  const { resolve } = createRequire(join(prefix, "package.json"));
  for (const path of ["package.json", "schemas/openapi.json", "dist/schemas/openapi.json", "dist/cli.js"])
    resolve(`muster-control/${path}`);

  const server = await world.serve([repo]);
  const page = await (await fetch(server.origin)).text();
  const script = /src="(\/_next\/static\/[^"]+\.js)"/.exec(page)[1];
  expect((await fetch(server.origin + script)).status).toBe(200);

  // The repository has no remote.
  const builder = [{ shell: "git push" }, write("index.js", MINIMIST_FIXED), claim];
  world.write(repo, { "rehearsal.yaml": stringify({ builder, oracle: [pass] }) });
  async function runThem() {
    for (const { file, prints } of ofRuns) expect((await start(file)).all).toBe(prints);
  }
  async function checkTypes() {
    const misuse = join(prefix, "misuse.mts");
    writeFileSync(misuse, MISUSE);
    const alone = ["--typeRoots", "none", "--skipDefaultLibCheck"];
    expect(await typeErrors(prefix, [misuse], "--module", "nodenext", ...alone)).toBe("");
    // The AI SDK's own types take long to check.
    const bundled = ["--module", "esnext", "--moduleResolution", "bundler", "--types", "node", "--skipLibCheck"];
    const typed = examples.map((example) => example.typed);
    expect(await typeErrors(dirname(typed[0]), typed, ...bundled)).toBe("");
  }
  await Promise.all([runThem(), checkTypes()]);
});
