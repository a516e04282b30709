// Which entries of the queue may start, and what each of the others waits for.
import type { Hold } from "../api/queue";
import type { Caps } from "../model/caps";
import type { Entry } from "../model/queue";
import { headline, plural } from "../text";
import { formatAmount } from "../workflow/budget";

/** All that decides it, beside the entries. */
export type Standing = {
  paused: boolean;
  caps: Caps;
  spent: number;
  /** The runs that hold a place, and the entries that are being launched, each with its batch. */
  places: { batch: string | undefined }[];
  /** Null for an entry that has been removed. */
  progressOf(entry: string): { goal: string; hasLanded: boolean; hasFailed: boolean } | null;
  /** The rows whose stage has come, and how many may run at once. */
  batchOf(id: string): { due: number[]; parallel: number };
  now: string;
};

export type Held = { hold: Hold; detail: string };

/** For each waiting entry in order: why it waits, or null if it is to start now. One that waits keeps no other back. */
export function holdsOf(waiting: Entry[], standing: Standing): (Held | null)[] {
  const places = [...standing.places];
  // What refuses one row of a batch would refuse the next.
  const faulty = new Set(waiting.flatMap(({ batch, fault, paused }) => (batch && fault && !paused ? batch.id : [])));
  return waiting.map((entry) => {
    const held = ownHold(entry, standing, faulty) ?? machineHold(entry, { ...standing, places });
    if (!held) places.push({ batch: entry.batch?.id });
    return held;
  });
}

function ownHold(entry: Entry, { paused, progressOf, batchOf, now }: Standing, faulty: Set<string>): Held | null {
  if (entry.paused || paused) return { hold: "paused", detail: entry.paused ? "Paused." : "The queue is paused." };
  const first = entry.after ? progressOf(entry.after) : undefined;
  if (first === null) return { hold: "after", detail: "Waits for an entry that has been removed." };
  if (first && !first.hasLanded) {
    const but = first.hasFailed ? ", which has ended without shipping" : "";
    return { hold: "after", detail: `Waits for the landing of "${headline(first.goal, 60)}"${but}.` };
  }
  if (
    entry.batch &&
    (!batchOf(entry.batch.id).due.includes(entry.batch.row) || (faulty.has(entry.batch.id) && !entry.fault))
  )
    return { hold: "batch", detail: "Waits for earlier rows of its batch." };
  if (entry.fault && entry.fault.again > now)
    return { hold: "fault", detail: `${entry.fault.text} Muster keeps trying to launch it.` };
  return null;
}

function machineHold({ batch }: Entry, { caps, spent, places, batchOf }: Standing): Held | null {
  if (isOverCost(caps, spent))
    return { hold: "cost", detail: `Waits for tomorrow: today's ${formatAmount("cost", caps.cost ?? 0)} are spent.` };
  if (places.length >= caps.runs)
    return { hold: "room", detail: `Waits for a place: the cap is ${plural(caps.runs, "run")} at once.` };
  const parallel = batch && batchOf(batch.id).parallel;
  if (parallel && places.filter((place) => place.batch === batch.id).length >= parallel)
    return { hold: "room", detail: `Waits for a place: its batch runs ${plural(parallel, "row")} at once.` };
  return null;
}

export function isOverCost({ cost }: Caps, spent: number): boolean {
  return cost !== null && spent >= cost;
}

/** Whether it ends without anything from the owner. */
export function passesByItself(held: Held | null): boolean {
  return !held || held.hold === "fault" || held.hold === "cost" || held.hold === "room";
}
