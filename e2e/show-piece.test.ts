import { mkdirSync, readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { chromium } from "@playwright/test";
import { expect } from "vitest";
import { systemChromium } from "../scripts/test-tools.mjs";
import { done } from "./support/plans";
import { pass, write } from "./support/projects";
import { test, toolResults, traced } from "./support/test";

const AGENTS = ["architect", "chief", "designer", "engine", "frontend", "oracle"];

const EMPTY_PAGE_SERVER = `import { createServer } from "node:http";
createServer((_, response) => response.setHeader("content-type", "text/html").end("<!doctype html>")).listen(process.env.PORT, "127.0.0.1");
`;

const PLAY = 'node "$MUSTER_FACTORY/acceptance/play.mjs" --players 2 --shots "$TMPDIR/shots"';
const FAILS_IN_BROWSER =
  /^ok 1 - a browser starts\nok 2 - npm start serves a page\nnot ok 3 .*\n.*\n.*The page loaded, but has no window\.game/m;

const stubs = (...paths) => paths.map((path) => write(path, "// Nothing yet.\n"));

async function runShowPiece(world, ...flags) {
  const dir = join(world.dir, "new game");
  mkdirSync(dir);
  const { stdout, exitCode } = await world.muster(["run", dir, "--factory", "pacman", "--json", ...flags]);
  return { ...JSON.parse(stdout), exitCode };
}

test("the show-piece is prepared in an empty folder, with its inputs filled in", async ({ world }) => {
  const prepared = await runShowPiece(world, "--prepare", "--set", "title=Crumb Rush", "--set", "players=3");
  expect(prepared.exitCode).toBe(0);

  const [folder] = readdirSync(join(world.state, "prepared"));
  const read = (name) => readFileSync(join(world.state, "prepared", folder, name), "utf8");
  expect(JSON.parse(read("work-graph.json")).tasks).toHaveLength(6);
  expect(read("kickoffs/chief.md")).toMatch(/Crumb Rush.*for 3 players/);
  expect(read("run-manifest.json")).toMatch(/play\.mjs\W+--players '?3/);
});

test("all six agents start, and an empty page fails in the browser and does not ship", { tags: ["pacman"] }, async ({
  world,
}) => {
  if (!systemChromium()) world.env.CHROME = chromium.executablePath();
  const script = {
    chief: [{ handover: {} }],
    designer: [...stubs("docs/design.md", "test/levels.test.mjs"), done],
    architect: [
      write("package.json", JSON.stringify({ type: "module", scripts: { start: "node server.js" } })),
      write("server.js", EMPTY_PAGE_SERVER),
      ...stubs("docs/architecture.md", "test/server.test.js", "test/maze.test.js"),
      done,
    ],
    "engine/T003": [...stubs("test/rules.test.js"), done],
    "engine/T004": [...stubs("test/ghosts.test.js"), done],
    "frontend/T005": [...stubs("test/screen.test.js"), done],
    "frontend/T006": [write("index.html", "<!doctype html>\n"), { shell: PLAY }, done],
    oracle: [pass],
  };
  const run = await runShowPiece(world, "--rehearse", world.yaml(script), "--unattended");

  expect(run).toMatchObject({ outcome: "no-ship", exitCode: 1 });
  expect(run.reasons).toContainEqual({ code: "task-open", detail: expect.stringMatching(/^T006 .* checks failed/) });
  const started = traced(run.report, "seat.started").map(({ text }) => text.split(/\W/)[0]);
  expect([...new Set(started)].sort()).toEqual(AGENTS);
  const log = readdirSync(join(run.report, "checks")).find((name) => name.includes("verify_T006"));
  expect(readFileSync(join(run.report, "checks", log), "utf8")).toMatch(FAILS_IN_BROWSER);
  expect(toolResults(world, run.run, "frontend-T006")[1]).toMatch(FAILS_IN_BROWSER);
  const again = await world.muster(["verify", run.report]);
  expect([again.exitCode, again.stdout]).toEqual([1, expect.stringContaining("# fail 13")]);
});
