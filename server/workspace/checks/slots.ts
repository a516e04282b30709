// Letting checks run side by side on one machine, but for those that must run alone.
import { Semaphore } from "async-mutex";

const ALL_SLOTS = 1000;

/** `spare` is the work that holds slots only until a check needs them. */
export type Slots = { free: Semaphore; spare: Set<{ exclusive: boolean; giveWay(): void }> };

export function createSlots(): Slots {
  return { free: new Semaphore(ALL_SLOTS), spare: new Set() };
}

/** An exclusive check takes every slot, so it waits for all others, and they for it. */
export function takeSlots(slots: Slots, exclusive: boolean, signal: AbortSignal): Promise<() => void> {
  for (const other of slots.spare) if (exclusive || other.exclusive) other.giveWay();
  return acquire(slots.free, exclusive, 1, signal);
}

/** Waits behind every check, and calls `giveWay` once one waits for these slots. */
export async function takeSpareSlots(
  slots: Slots,
  exclusive: boolean,
  signal: AbortSignal,
  giveWay: () => void,
): Promise<() => void> {
  const release = await acquire(slots.free, exclusive, 0, signal);
  const holder = { exclusive, giveWay };
  slots.spare.add(holder);
  return () => {
    slots.spare.delete(holder);
    release();
  };
}

function acquire(free: Semaphore, exclusive: boolean, priority: number, signal: AbortSignal): Promise<() => void> {
  signal.throwIfAborted();
  return new Promise((resolve, reject) => {
    const giveUp = (): void => reject(signal.reason);
    signal.addEventListener("abort", giveUp);
    void free.acquire(exclusive ? ALL_SLOTS : 1, priority).then(([, release]) => {
      signal.removeEventListener("abort", giveUp);
      return signal.aborted ? release() : resolve(release);
    });
  });
}
