// A rehearsal of 200 calls, against the same script on the same Pi with no Muster around it.
import { once } from "node:events";
import { existsSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { json } from "node:stream/consumers";
import { spawn } from "node-pty";
import { TALLY } from "../e2e/support/plans";
import { useProvider } from "../e2e/support/provider";
import { bundled, locatePi } from "../server/runtimes/pi/locate";
import { pi } from "../server/runtimes/pi/pi";
import { inWorld, median, ratio } from "./figures.mjs";

const ROUNDS = 3;

/** A third each of reads, writes and commands. */
const SCRIPT = Array.from({ length: 200 }, (_, call) =>
  [
    { read: "notes.txt" },
    { write: { path: "notes.txt", content: `note ${call}\n` } },
    { shell: `grep -c note notes.txt # ${call}` },
  ].at(call % 3),
);
const LAST = { say: "That is all." };

/** By Pi's own record of the conversation, from the model's first answer to its last. */
function timeIn(session) {
  const entries = readFileSync(session, "utf8")
    .trim()
    .split("\n")
    .map((line) => JSON.parse(line));
  const succeeded = entries.filter(({ message }) => message?.role === "toolResult" && !message.isError).length;
  // A call that is refused, or whose sandbox does not start, would pass for a quick one.
  if (succeeded < SCRIPT.length) throw new Error(`Only ${succeeded} of ${SCRIPT.length} calls succeeded.`);
  const answers = entries.filter(({ message }) => message?.role === "assistant");
  return (Date.parse(answers[SCRIPT.length].timestamp) - Date.parse(answers[0].timestamp)) / 1000;
}

async function supervised(world, server) {
  const id = await server.launch(world.repo(TALLY), { builder: [...SCRIPT, LAST] }, { unattended: true });
  for (let after = 0, result = null; !result; ) {
    // Asking for each event would be a load of its own.
    await new Promise((resolve) => setTimeout(resolve, 1000));
    const page = await server.api(`/runs/${id}/events?after=${after}`);
    [after, result] = [page.events.at(-1)?.seq ?? after, page.result];
  }
  return timeIn(join(world.state, "private/seats", id, "builder/session.jsonl"));
}

async function bare(world, done) {
  const [file, ...args] = bundled(locatePi()).command;
  const cwd = world.repo(TALLY);
  const session = `${cwd}.jsonl`;
  const env = { ...world.env, PI_OFFLINE: "1", PI_TELEMETRY: "0" };
  const flags = ["--no-extensions", "--model", "mock/local", "--session", session, "Go"];
  const program = spawn(file, [...args, ...flags], { cwd, env, cols: 100, rows: 30 });
  program.onData(() => {});
  await once(done, "done");
  while (!(existsSync(session) && readFileSync(session, "utf8").includes(LAST.say)))
    await new Promise((resolve) => setTimeout(resolve, 50));
  program.kill();
  return timeIn(session);
}

export function rehearsal() {
  return inWorld(async (world) => {
    const done = new EventTarget();
    await useProvider(world, async (request, response) => {
      const answer = await pi.rehearse(await json(request), [...SCRIPT, LAST], "").text();
      response.writeHead(200, { "content-type": "text/event-stream" }).end(answer);
      if (answer.includes(LAST.say)) done.dispatchEvent(new Event("done"));
    });
    const server = await world.serve();
    const [own, baseline] = [[], []];
    for (let round = 0; round < ROUNDS; round++) {
      own.push(await supervised(world, server));
      baseline.push(await bare(world, done));
    }
    return [ratio("A rehearsal of 200 calls, against bare Pi", median(own), median(baseline), 1.5, "s")];
  });
}
