// A value that this browser keeps, and that all its tabs share.
import { useMemo, useSyncExternalStore } from "react";
import type { z } from "zod";

function subscribe(listener: () => void): () => void {
  window.addEventListener("storage", listener);
  return () => window.removeEventListener("storage", listener);
}

function parse<Value>(schema: z.ZodType<Value>, text: string | null): Value {
  try {
    return schema.parse(JSON.parse(text ?? "{}"));
  } catch {
    return schema.parse({});
  }
}

/** `schema` must accept `{}`, which stands for nothing stored. */
export function useStored<Value>(key: string, schema: z.ZodType<Value>) {
  const text = useSyncExternalStore(subscribe, () => localStorage.getItem(key));
  const value = useMemo(() => parse(schema, text), [schema, text]);
  const update = (change: (now: Value) => Value) => {
    localStorage.setItem(key, JSON.stringify(change(parse(schema, localStorage.getItem(key)))));
    // The browser tells only the other tabs.
    window.dispatchEvent(new StorageEvent("storage", { key }));
  };
  return [value, update] as const;
}
