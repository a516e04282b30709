// What the owner has typed and not yet sent. It outlives a reload, a closed dialog and a change of page.
import { useMemo, useSyncExternalStore } from "react";
import { keep, keptKeys, readKept, watchKept } from "../client/storage";

const PREFIX = "muster.draft/";
/** A draft whose question has gone is never sent, and so never cleared. */
const KEPT_MS = 30 * 24 * 3_600_000;

type Kept<Value> = { value: Value; at: number };

function parse<Value>(text: string | null): Kept<Value> | null {
  try {
    const kept = JSON.parse(text ?? "null");
    return typeof kept?.at === "number" ? kept : null;
  } catch {
    return null;
  }
}

/** A field that starts as null or undefined may come to hold anything. */
function fits(value: unknown, initial: unknown): boolean {
  return initial === null || initial === undefined || value?.constructor === initial.constructor;
}

/**
 * As `useState`, for a JSON value. `key` names the form and what it is about; give it another name if the value changes
 * shape. Until something is typed, the value follows `initial`.
 */
export function useDraft<Value>(key: string, initial: Value): [Value, (value: Value) => void, () => void] {
  const name = PREFIX + key;
  const text = useSyncExternalStore(watchKept, () => readKept(name));
  const kept = useMemo(() => parse<Value>(text), [text]);
  const set = (value: Value): void =>
    keep(name, JSON.stringify(value) === JSON.stringify(initial) ? null : JSON.stringify({ value, at: Date.now() }));
  // What is typed while the draft is on its way is kept.
  const clear = (): void => void (readKept(name) === text && keep(name, null));
  return [kept && fits(kept.value, initial) ? kept.value : initial, set, clear];
}

/** All of a form whose keys start with `scope` and a slash. */
export function clearDrafts(scope: string): void {
  for (const key of keptKeys(`${PREFIX}${scope}/`)) keep(key, null);
}

export function useHasDrafts(scope: string): boolean {
  return useSyncExternalStore(watchKept, () => keptKeys(`${PREFIX}${scope}/`).length > 0);
}

export function hasDraft(key: string): boolean {
  return readKept(PREFIX + key) !== null;
}

export function dropAllDrafts(): void {
  for (const key of keptKeys(PREFIX)) keep(key, null);
}

export function dropOldDrafts(): void {
  for (const key of keptKeys(PREFIX)) if (Date.now() - (parse(readKept(key))?.at ?? 0) > KEPT_MS) keep(key, null);
}

/** Runs `steps` once it has gone through, even if its form has left the page by then. The mutation holds a failure. */
export function whenSent(sending: Promise<unknown>, ...steps: ((() => void) | undefined)[]): void {
  sending.then(
    () => {
      for (const step of steps) step?.();
    },
    () => {},
  );
}
