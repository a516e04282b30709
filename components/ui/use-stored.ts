// A value of a known shape that this browser keeps.
import { useMemo, useSyncExternalStore } from "react";
import type { z } from "zod";
import { keep, readKept, watchKept } from "../client/storage";

function parse<Value>(schema: z.ZodType<Value>, text: string | null): Value {
  try {
    return schema.parse(JSON.parse(text ?? "{}"));
  } catch {
    return schema.parse({});
  }
}

export function changeStored<Value>(key: string, schema: z.ZodType<Value>, change: (now: Value) => Value): void {
  const text = JSON.stringify(change(parse(schema, readKept(key))));
  keep(key, text === JSON.stringify(schema.parse({})) ? null : text);
}

/** `schema` must accept `{}`, which stands for nothing stored. */
export function useStored<Value>(key: string, schema: z.ZodType<Value>) {
  const text = useSyncExternalStore(watchKept, () => readKept(key));
  const value = useMemo(() => parse(schema, text), [schema, text]);
  return [value, (change: (now: Value) => Value) => changeStored(key, schema, change)] as const;
}
