// Letting checks run side by side on one machine, but for those that must run alone.
import { Semaphore } from "async-mutex";

const ALL_SLOTS = 1000;

export function createSlots(): Semaphore {
  return new Semaphore(ALL_SLOTS);
}

/** An exclusive check takes every slot, so it waits for all others, and they for it. */
export function takeSlots(slots: Semaphore, exclusive: boolean, signal: AbortSignal): Promise<() => void> {
  signal.throwIfAborted();
  return new Promise((resolve, reject) => {
    const giveUp = (): void => reject(signal.reason);
    signal.addEventListener("abort", giveUp);
    void slots.acquire(exclusive ? ALL_SLOTS : 1).then(([, release]) => {
      signal.removeEventListener("abort", giveUp);
      return signal.aborted ? release() : resolve(release);
    });
  });
}
