// What one event costs an open page in bytes, in a run of 200 tasks against one of 20.
import { join } from "node:path";
import { setTimeout as delay } from "node:timers/promises";
import { chromium } from "@playwright/test";
import Database from "better-sqlite3";
import { does, planFile, TALLY, task } from "../e2e/support/plans";
import { pass } from "../e2e/support/projects";
import { systemChromium } from "../scripts/test-tools.mjs";
import { inWorld, median, ratio } from "./figures.mjs";

const TABS = ["tasks", "map", "conversation", "messages", "changes", "artifacts", "timeline", "context", "calls"];
const ROUNDS = 3;
/** A page is taken to have all of an event once it has been sent nothing for this long. */
const QUIET_MS = 350;
/** These are asked for by the clock, and not because of an event. */
const POLLED = /\/(faults|running|conversation|target)(\?|$)/;

/** Repeats the finished task, with its kickoff, claim and checks, until the run has so many tasks. */
function widen(db, run, tasks) {
  const add = db.prepare('INSERT INTO "Item" (runId, list, id, data) VALUES (?, ?, ?, ?)');
  const [[done], [claim]] = [run.tasks, run.claims];
  const kickoff = run.deliveries.find(({ kind }) => kind === "kickoff");
  for (let number = run.tasks.length + 1; number <= tasks; number++) {
    const id = `T${number}`;
    const copies = {
      tasks: [{ ...done, id }],
      deliveries: [{ ...kickoff, id, text: `${id} ${kickoff.text}`.padEnd(20_000, kickoff.text) }],
      claims: [{ ...claim, id, task: id }],
      checks: run.checks.flatMap((check) =>
        check.claim === claim.id ? { ...check, id: id + check.id, claim: id } : [],
      ),
    };
    for (const [list, items] of Object.entries(copies))
      for (const item of items) add.run(run.id, list, item.id, JSON.stringify(item));
  }
}

/** Gives the function that waits until the page is quiet, and says how many bytes it has got since the last time. */
async function meter(page) {
  const session = await page.context().newCDPSession(page);
  await session.send("Network.enable");
  const open = new Set();
  let bytes = 0;
  session.on("Network.requestWillBeSent", ({ requestId, request }) => POLLED.test(request.url) || open.add(requestId));
  session.on("Network.loadingFailed", ({ requestId }) => open.delete(requestId));
  session.on("Network.loadingFinished", ({ requestId, encodedDataLength }) => {
    if (open.delete(requestId)) bytes += encodedDataLength;
  });
  session.on("Network.webSocketFrameReceived", ({ response }) => {
    bytes += response.payloadData.length;
  });
  session.on("Network.webSocketCreated", () => open.clear());
  return async () => {
    for (let before = -1; before !== bytes || open.size > 0; await delay(QUIET_MS)) before = bytes;
    const total = bytes;
    bytes = 0;
    return total;
  };
}

export function eventBytes() {
  return inWorld(async (world) => {
    const plan = planFile(world, task("T1"), task("T2", { Type: "decision", "Depends On": "T1", Verify: "" }));
    const first = await world.serve();
    async function waiting() {
      const id = await first.launch(world.repo(TALLY), { builder: does("T1"), oracle: [pass] }, { plan });
      const { plans } = (await first.api(`/runs/${id}`)).run;
      await first.api(`/runs/${id}/plan/approve`, { plan: plans[0].id });
      return first.until(id, (run) => run.tasks[0]?.done && run.seats.every(({ state }) => state !== "working") && run);
    }
    const [wide, narrow] = [await waiting(), await waiting()];
    first.child.kill();
    await first.child;
    const db = new Database(join(world.state, "private/muster.db"));
    db.transaction(() => [widen(db, wide, 200), widen(db, narrow, 20)])();
    db.close();

    const server = await world.serve();
    const browser = await chromium.launch({ executablePath: systemChromium() });
    try {
      const page = await browser.newPage({ viewport: { width: 1440, height: 900 } });
      const received = await meter(page);
      await page.goto(await server.link());
      await page.getByRole("table", { name: "Runs" }).waitFor();
      let cost = 100;
      async function bytesAt(path, { id }) {
        await page.goto(server.origin + path);
        await page.getByText("Fix the bug").first().waitFor();
        await received();
        const rounds = [];
        for (let round = 0; round < ROUNDS; round++) {
          await server.api(`/runs/${id}/limits`, { seat: null, measure: "cost", limit: cost++ });
          rounds.push(await received());
        }
        return median(rounds);
      }
      const figures = [];
      for (const tab of ["Home", ...TABS]) {
        const of = (run) => bytesAt(tab === "Home" ? "/" : `/run/?id=${run.id}&tab=${tab}`, run);
        figures.push(ratio(`One event on ${tab}, 200 tasks against 20`, await of(wide), await of(narrow), 1.2, "B"));
      }
      return figures;
    } finally {
      await browser.close();
    }
  });
}
