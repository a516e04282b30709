// What the dashboard's tabs agree on. They do so by locks, which a tab gives up even when it crashes.
import { useEffect, useState } from "react";

const FRONT = "muster.front";

/** Whether this tab has the lock, which it asks for while `wanted`. */
function useLock(name: string, mode: LockMode, wanted: boolean): boolean {
  const [held, setHeld] = useState(false);
  useEffect(() => {
    if (!wanted) return;
    const leaving = new AbortController();
    const left = new Promise((resolve) => leaving.signal.addEventListener("abort", resolve));
    const hold = async () => {
      setHeld(true);
      await left;
      setHeld(false);
    };
    // It is rejected only by leaving the queue.
    navigator.locks.request(name, { mode, signal: leaving.signal }, hold).catch(() => {});
    return () => leaving.abort();
  }, [name, mode, wanted]);
  return held;
}

/** True in exactly one of the tabs that are `able`. */
export function useSoleTab(job: string, able: boolean): boolean {
  return useLock(`muster.${job}`, "exclusive", able);
}

/** Lets `isAnyTabInFront` know of this tab. */
export function useFrontMark(): void {
  const [front, setFront] = useState(() => document.hasFocus());
  useEffect(() => {
    const listening = new AbortController();
    for (const name of ["focus", "blur"])
      window.addEventListener(name, () => setFront(document.hasFocus()), { signal: listening.signal });
    return () => listening.abort();
  }, []);
  useLock(FRONT, "shared", front);
}

export async function isAnyTabInFront(): Promise<boolean> {
  const { held = [] } = await navigator.locks.query();
  return held.some(({ name }) => name === FRONT);
}

/** A browser lets a page make sound only once it has been clicked or typed in. */
export function useMayPlay(): boolean {
  const [touched, setTouched] = useState(false);
  useEffect(() => {
    const listening = new AbortController();
    for (const name of ["click", "keydown"])
      window.addEventListener(name, () => setTouched(true), { capture: true, signal: listening.signal });
    return () => listening.abort();
  }, []);
  return touched;
}
