// Letting checks run side by side on one machine, but for those that must run alone.
import { Semaphore } from "async-mutex";

/** Enough that each cap up to 64 divides them into that many shares. */
const ALL_SLOTS = 4096;

/** `cap` is how many checks run at once. `spare` is the work that holds slots only until a check needs them. */
export type Slots = { cap: number; free: Semaphore; spare: Set<{ giveWay(): void }> };

export function createSlots(cap = ALL_SLOTS): Slots {
  return { cap, free: new Semaphore(ALL_SLOTS), spare: new Set() };
}

/** An exclusive check takes every slot, so it waits for all others, and they for it. */
export function takeSlots(slots: Slots, exclusive: boolean, signal: AbortSignal): Promise<() => void> {
  if (slots.free.getValue() < shareOf(slots, exclusive)) for (const other of slots.spare) other.giveWay();
  return acquire(slots, exclusive, 1, signal);
}

/** Waits behind every check, and calls `giveWay` once one waits for these slots. */
export async function takeSpareSlots(
  slots: Slots,
  exclusive: boolean,
  signal: AbortSignal,
  giveWay: () => void,
): Promise<() => void> {
  const release = await acquire(slots, exclusive, 0, signal);
  const holder = { giveWay };
  slots.spare.add(holder);
  return () => {
    slots.spare.delete(holder);
    release();
  };
}

function shareOf({ cap }: Slots, exclusive: boolean): number {
  return exclusive ? ALL_SLOTS : Math.floor(ALL_SLOTS / cap);
}

function acquire(slots: Slots, exclusive: boolean, priority: number, signal: AbortSignal): Promise<() => void> {
  signal.throwIfAborted();
  return new Promise((resolve, reject) => {
    const giveUp = (): void => reject(signal.reason);
    signal.addEventListener("abort", giveUp);
    void slots.free.acquire(shareOf(slots, exclusive), priority).then(([, release]) => {
      signal.removeEventListener("abort", giveUp);
      return signal.aborted ? release() : resolve(release);
    });
  });
}
