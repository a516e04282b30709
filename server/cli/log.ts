// `muster log`: an agent's conversation as text.
import { setTimeout as delay } from "node:timers/promises";
import type { Conversation, ConversationEntry } from "../core/api/conversation";
import { entryText, WITHHELD } from "../core/api/conversation-text";
import type { RunView } from "../core/api/views";
import { Problem } from "../core/errors";
import type { Run } from "../core/model/run";
import { plain } from "../core/text";
import { shownSeats } from "../core/workflow/seats";
import { ANY, chooseRun, chooseSeat } from "./choose";
import type { Client } from "./client";
import { withServer } from "./own-server";

export type LogFlags = { json?: boolean; full?: boolean; follow?: boolean; search?: string; last?: number };

const POLL_MS = 700;

export function log(givenRun: string | undefined, givenSeat: string | undefined, flags: LogFlags): Promise<void> {
  if (flags.follow && flags.json)
    throw new Problem("--json prints one value, so it cannot follow.", "Leave out --json or --follow.");
  return withServer(async (server) => {
    const run = await chooseRun(server, givenRun, ANY);
    const seat = chooseSeat(run, givenSeat ?? shownSeats(run)[0]?.id).id;
    const first = await read(server, run, seat, flags, flags.last ? { last: String(flags.last) } : {});
    if (flags.json) return console.log(JSON.stringify(first));

    const others = shownSeats(run).filter(({ id, launches }) => id !== seat && launches > 0);
    if (!givenSeat && others.length > 0)
      console.error(
        `This is the conversation of ${seat}. Name another after the run: ${others.map(({ id }) => id).join(", ")}`,
      );
    if (first.withheld) console.error(WITHHELD[first.withheld]);
    if (first.entries.length === 0)
      console.error(flags.search ? "No entry holds that text." : `${seat} has no conversation yet.`);
    const print = printer(seat);
    print(first.entries);
    for (let [after, isOver] = [first.cursor, !flags.follow || run.closed]; !isOver; ) {
      await delay(POLL_MS);
      isOver = (await server.call<RunView>(`/api/runs/${run.id}`)).run.closed;
      const news = await read(server, run, seat, flags, { after });
      print(news.entries);
      after = news.cursor;
    }
  });
}

function read(
  server: Client,
  run: Run,
  seat: string,
  flags: LogFlags,
  part: Record<string, string>,
): Promise<Conversation> {
  const query = new URLSearchParams({ q: flags.search ?? "", full: String(flags.full ?? false), ...part });
  return server.call(`/api/runs/${run.id}/seats/${encodeURIComponent(seat)}/conversation?${query}`);
}

/** An entry is printed again only when it reads differently, as when its call has been decided. */
function printer(seat: string): (entries: ConversationEntry[]) => void {
  const printed = new Map<string, string>();
  return (entries) => {
    for (const entry of entries) {
      const [key, text] = [entry.decision?.id ?? entry.id, plain(entryText(entry, seat))];
      const before = printed.get(key) ?? printed.get(entry.id);
      printed.set(key, text);
      const time = new Date(entry.at).toTimeString().slice(0, 8);
      if (text !== before) console.log(`${time}  ${text.replace(/\n(?=.)/g, `\n${" ".repeat(10)}`)}`);
    }
  };
}
