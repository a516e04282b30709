// Answering a reader of a conversation with only what it lacks, or what it searches for.
import { setImmediate as nextTurn } from "node:timers/promises";
import type { Conversation, ConversationEntry, ConversationQuery } from "../../core/api/conversation";
import type { Call } from "../../core/model/call";
import { byId, newId } from "../../core/model/items";
import type { Run } from "../../core/model/run";
import { readSeatCalls } from "../../store/calls";
import { secretsOf } from "../../workspace/sandbox/confine";
import { type Engine, exclusively, runOf, type SeatTarget } from "../engine";
import { type Copy, updateCopy } from "./copy";
import { entriesOf } from "./entries";
import { KEPT, shownText } from "./moments";

/** Calls that are read, or entries that are compared, before other work gets a turn. */
const PAGE = 250;
/** So many of the latest calls are read again, since their results may have come. */
const RECENT_CALLS = 50;
/** Characters around a match. */
const EXCERPT = { before: 40, after: 120 };

/** `version` is that of the view in which the entry last changed, and `digest` tells whether it has. */
type Row = { entry: ConversationEntry; digest: string; version: number };

type View = {
  /** A cursor counts only for the view that gave it. */
  id: string;
  version: number;
  rows: Row[];
  calls: Map<number, Call>;
  masked: Map<string, string>;
  /** What the rows were made from. */
  run?: Run;
  moments?: number;
};

const views = new WeakMap<Copy, View>();

export function conversationOf(engine: Engine, target: SeatTarget, query: ConversationQuery): Promise<Conversation> {
  const seat = byId(runOf(engine, target.runId).seats, target.seat, "seat");
  return exclusively(engine, `${target.runId}/conversation/${seat.id}`, async () => {
    const copy = await updateCopy(engine, target);
    const view: View = views.get(copy) ?? { id: newId(), version: 0, rows: [], calls: new Map(), masked: new Map() };
    views.set(copy, view);
    const run = runOf(engine, target.runId);
    if (view.run !== run || view.moments !== copy.moments.length) await refresh(engine, view, run, seat.id, copy);
    const isGone = !copy.file && seat.turns > 0 && run.closed;
    return { ...answer(view, query), withheld: run.private ? "private" : isGone ? "gone" : null };
  });
}

async function refresh(engine: Engine, view: View, run: Run, id: string, { moments }: Copy): Promise<void> {
  const known = [...view.calls];
  let from = known.find(([, { state }], at) => state === "waiting" || at >= known.length - RECENT_CALLS)?.[0] ?? 0;
  for (;;) {
    const page = readSeatCalls(engine.store, { runId: run.id, seat: id }, from, PAGE);
    for (const { seq, call } of page) if (call.seat === id) view.calls.set(seq, call);
    const last = page.at(-1);
    if (!last) break;
    from = last.seq + 1;
    await nextTurn();
  }
  const secrets = secretsOf(run);
  const masked = (text: string): string => {
    const shown = view.masked.get(text) ?? shownText(text, secrets, KEPT.words);
    view.masked.set(text, shown);
    return shown;
  };
  const entries = entriesOf({
    run,
    seat: byId(run.seats, id, "seat"),
    moments,
    calls: [...view.calls.values()],
    masked,
  });
  const [version, count] = [view.version + 1, moments.length];
  const rows: Row[] = [];
  for (const entry of entries) {
    if (entry.index % PAGE === PAGE - 1) await nextTurn();
    const [digest, before] = [JSON.stringify(folded(entry)), view.rows[entry.index]];
    rows.push({ entry, digest, version: before?.digest === digest ? before.version : version });
  }
  const hasChanged = rows.length !== view.rows.length || rows.some((row) => row.version === version);
  Object.assign(view, { rows, run, moments: count, version: hasChanged ? version : view.version });
}

function answer(
  view: View,
  { after = "", q, entry: only, last, full }: ConversationQuery,
): Omit<Conversation, "withheld"> {
  const [id, seen] = after.split(".");
  const since = (id === view.id && Number(seen)) || 0;
  const wanted = view.rows.flatMap(({ entry, version }) =>
    version > since && entry.id === (only ?? entry.id) ? entry : [],
  );
  const matching = q ? search(wanted, q) : wanted;
  const entries = matching.slice(-(last ?? 0)).map((entry) => (full ? entry : folded(entry)));
  return { entries, total: view.rows.length, matches: matching.length, cursor: `${view.id}.${view.version}` };
}

function folded(entry: ConversationEntry): ConversationEntry {
  return { ...entry, parts: entry.parts.map(({ text: _, ...part }) => part) };
}

function search(entries: ConversationEntry[], words: string): ConversationEntry[] {
  const pattern = new RegExp(words.replace(/[\\^$.*+?()[\]{}|]/g, "\\$&"), "i");
  return entries.flatMap((entry) => {
    const { title, text, diff, decision, claim, parts } = entry;
    const texts = [title, text, diff?.text, decision?.note, decision?.reason, ...(claim?.proof ?? [])];
    for (const each of [...texts, ...parts.map((part) => part.text)]) {
      const at = each?.search(pattern) ?? -1;
      if (!each || at < 0) continue;
      const found = each.slice(Math.max(0, at - EXCERPT.before), at + words.length + EXCERPT.after);
      return { ...entry, found: found.replace(/\n/g, " ") };
    }
    return [];
  });
}
