import { existsSync } from "node:fs";
import { join } from "node:path";
import { execa } from "execa";
import { expect, onTestFinished, test } from "vitest";
import { DETECTED_SUM } from "./support/projects";
import { makeWorld, ROOT } from "./support/world";

const PROGRAM = `
import { readFileSync } from "node:fs";
import { startRun } from "muster-control";

const [repo, rehearsal, address] = process.argv.slice(1);
const run = await startRun({ repo, goal: "Fix the bug", rehearsal });
const seen = [];
for await (const { seq, type } of run.events()) {
  seen.push(seq);
  if (type === "run.launched") await run.pause();
  if (type === "run.paused") {
    process.kill(JSON.parse(readFileSync(address, "utf8")).pid, "SIGKILL");
    await run.resume();
  }
  if (type === "run.resumed") {
    await run.result({ signal: AbortSignal.timeout(1) }).catch(({ name }) => console.log(name));
    await run.cancel();
  }
}
console.log((await run.result()).outcome, new Set(seen).size === seen.length);
`;

test("a program steers a run through the death of its own server, and leaves none behind", async () => {
  const world = makeWorld();
  onTestFinished(world.dispose);
  const address = join(world.state, "private/server.json");
  const args = [world.repo(DETECTED_SUM), world.yaml({ builder: [{ say: "Hello" }] }), address];
  const { all } = await execa(process.execPath, ["--input-type=module", "-e", PROGRAM, ...args], {
    cwd: ROOT,
    env: world.env,
    extendEnv: false,
    all: true,
  });
  expect(all).toBe("TimeoutError\nstopped true");
  expect(existsSync(address)).toBe(false);
});
