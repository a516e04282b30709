// Opening a run of 100,000 events in the browser, against one of 1,000.
import { join } from "node:path";
import { chromium } from "@playwright/test";
import Database from "better-sqlite3";
import { does, TALLY } from "../e2e/support/plans";
import { pass } from "../e2e/support/projects";
import { systemChromium } from "../scripts/test-tools.mjs";
import { inWorld, median, ratio } from "./figures.mjs";

const ROUNDS = 9;
/** A call makes three events: its model's usage, the decision and the result. */
const EVENTS_PER_CALL = 3;
const CALLS_PER_MESSAGE = 100;

/** Repeats a real run's rows, and adds messages, until it has so many events. */
function lengthen(db, run, events) {
  const { data, text, fingerprint } = db.prepare('SELECT * FROM "Call" WHERE runId = ?').get(run.id);
  const { count } = db.prepare('SELECT count(*) AS count FROM "Event" WHERE runId = ?').get(run.id);
  const addEvent = db.prepare('INSERT INTO "Event" (runId, type, text, at) VALUES (?, ?, ?, ?)');
  const addCall = db.prepare(
    'INSERT INTO "Call" (runId, id, state, fingerprint, text, data) VALUES (?, ?, ?, ?, ?, ?)',
  );
  const addItem = db.prepare('INSERT INTO "Item" (runId, list, id, data) VALUES (?, ?, ?, ?)');
  const [message] = run.messages;
  const delivery = run.deliveries.find(({ about }) => about === message.id);
  for (let event = count; event < events; event++) {
    const id = `copy-${event}`;
    addEvent.run(run.id, "call.finished", "builder: `write a.n` succeeded", run.startedAt);
    if (event % EVENTS_PER_CALL === 0)
      addCall.run(run.id, id, "allowed", fingerprint, text, JSON.stringify({ ...JSON.parse(data), id }));
    if (event % (EVENTS_PER_CALL * CALLS_PER_MESSAGE) > 0) continue;
    addItem.run(run.id, "messages", id, JSON.stringify({ ...message, id }));
    addItem.run(run.id, "deliveries", id, JSON.stringify({ ...delivery, id, about: id }));
  }
}

async function timeToOpen(page, url) {
  await page.goto("about:blank");
  await page.goto(url, { waitUntil: "commit" });
  const shown = () =>
    document.querySelector(".xterm-rows")?.textContent.trim() &&
    /Ships/.test(document.body.textContent) &&
    performance.now();
  return (await page.waitForFunction(shown)).jsonValue();
}

export function opening() {
  return inWorld(async (world) => {
    const script = {
      builder: [{ send: { to: "oracle", context: "The tally is in the files named *.n." } }, ...does("a")],
      oracle: [pass],
    };
    const first = await world.serve();
    const finish = async () => first.ended(await first.launch(world.repo(TALLY), script));
    const [long, short] = [await finish(), await finish()];
    await first.close();
    const db = new Database(join(world.state, "private/muster.db"));
    db.transaction(() => [lengthen(db, long, 100_000), lengthen(db, short, 1000)])();
    db.close();

    const server = await world.serve();
    const browser = await chromium.launch({ executablePath: systemChromium() });
    try {
      const page = await browser.newPage({ viewport: { width: 1440, height: 900 } });
      await page.goto(await server.link());
      await page.getByRole("table", { name: "Runs" }).waitFor();
      const [own, baseline] = [[], []];
      for (let round = 0; round < ROUNDS; round++) {
        own.push(await timeToOpen(page, `${server.origin}/run/?id=${long.id}`));
        baseline.push(await timeToOpen(page, `${server.origin}/run/?id=${short.id}`));
      }
      return [ratio("Opening a run of 100,000 events, against one of 1,000", median(own), median(baseline), 1.5, "ms")];
    } finally {
      await browser.close();
    }
  });
}
