// Making the items of a run, and finding them.

import { Problem } from "../errors";
import { headCommit } from "../proof/head";
import { short } from "../text";
import { workedMs } from "../workflow/budget";
import { type Check, Claim } from "./evidence";
import type { CheckSpec } from "./project";
import type { Delivery, Run, Seat } from "./run";
import { Task } from "./task";

export function now(): string {
  return new Date().toISOString();
}

export function newId(): string {
  return crypto.randomUUID().replaceAll("-", "").slice(0, 12);
}

export function newDelivery(fields: Pick<Delivery, "seat" | "kind" | "title" | "text"> & Partial<Delivery>): Delivery {
  return { id: newId(), about: null, interrupts: false, state: "queued", at: now(), ...fields };
}

/** A signal that wakes its seat, or reaches it after its current tool. */
export function newSignal(seat: string, title: string, text: string): Delivery {
  return newDelivery({ seat, kind: "signal", title, text, interrupts: true });
}

export function newClaim(
  fields: Pick<Claim, "seat" | "task" | "scope" | "commit" | "summary"> & Partial<Claim>,
): Claim {
  return Claim.parse({ id: newId(), evidence: [], proposes: null, returnedBy: null, at: now(), ...fields });
}

export function newTask(fields: Pick<Task, "id" | "title" | "origin"> & Partial<Task>): Task {
  return Task.parse({ at: now(), ...fields });
}

/** The first id with this letter that no item has. */
export function freeId(letter: string, items: { id: string }[]): string {
  let number = 1;
  while (items.some(({ id }) => id === `${letter}${number}`)) number++;
  return `${letter}${number}`;
}

export function droppedDelivery(delivery: Delivery): Delivery {
  return { ...delivery, state: "dropped" };
}

export function newCheck(fields: Pick<Check, "name" | "command" | "commit"> & Partial<Check>): Check {
  const unrun = { status: "queued", note: null, tests: null, blocked: false, startedAt: null, endedAt: null } as const;
  return { id: newId(), kind: "check", claim: null, seat: null, worker: null, failures: [], ...unrun, ...fields };
}

export function repeatedCheck({ kind, name, command, commit, claim }: Check): Check {
  return newCheck({ kind, name, command, commit, claim });
}

export function queueChecks(specs: CheckSpec[], commit: string, claim: string | null): Check[] {
  return specs.map(({ name, command }) => newCheck({ name, command, commit, claim }));
}

export function cancelledCheck(check: Check): Check {
  return { ...check, status: "cancelled", note: "was cancelled", endedAt: now() };
}

export function inState(seat: Seat, state: Seat["state"]): Seat {
  const turnsAt: Seat["turnsAt"] = seat.state === "working" ? [...seat.turnsAt, [seat.since, now()]] : seat.turnsAt;
  return {
    ...seat,
    state,
    since: now(),
    turnsAt,
    workedMs: workedMs(seat, Date.now()),
    awaitsPlace: false,
    rest: null,
  };
}

export function byId<Item extends { id: string }>(items: Item[], id: string, noun: string): Item {
  const item = items.find((candidate) => candidate.id === id);
  if (item) return item;
  throw new Problem(`This run has no ${noun} "${id}".`, "Check the name or id.", "not-found");
}

export function assertRunning(run: Run): void {
  if (run.endedAt) throw new Problem("This run has ended.", "Give it a follow-up, or launch a new run.", "conflict");
}

/** A decision holds only for the commit that the owner was looking at. */
export function assertHeadIs(run: Run, commit: string): void {
  if (headCommit(run) === commit) return;
  throw new Problem(
    `The run has moved on to ${short(headCommit(run))}.`,
    "Look at the new commit, then decide again.",
    "conflict",
  );
}
