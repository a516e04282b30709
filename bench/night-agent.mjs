// Takes Pi's place in a night of runs. It runs a command in the sandbox, and adds a file or passes a review.
import { execSync } from "node:child_process";
import { randomUUID } from "node:crypto";
import { existsSync, writeFileSync } from "node:fs";
import { setTimeout as delay } from "node:timers/promises";
import { ask, report, serve } from "./seat-protocol.mjs";

async function shell(command) {
  const id = randomUUID();
  const answer = await ask("gate", { id, tool: "bash", input: { command } });
  execSync(answer.command);
  await report({ type: "result", call: id, ok: true });
}

await serve(async (text) => {
  const [, work, run, seat] = /^(.*)\/([^/]+)\/seats\/(\w+)$/.exec(process.cwd());
  await shell("git log --oneline -3");
  if (run.startsWith("wait-")) await ask("tools/send", { input: { to: "owner", ask: "What next?" } });
  else if (seat === "builder") {
    // A model would keep it busy for minutes, so that many are at work at once.
    while (existsSync(`${work}/../thinking`)) await delay(500);
    writeFileSync(`${run}.n`, "0\n");
    await ask("tools/claim", { input: { summary: `feat: add ${run}` } });
  } else if (text.includes("<review ")) await ask("tools/verdict", { input: { result: "PASS", summary: "Meets it" } });
});
