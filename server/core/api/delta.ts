// The difference between two JSON values, so that a page which has one answer is sent only what the next one changes.

/** `tab` names a page. `has` is the version of the answer that it holds, if it holds one. */
export const DELTA_HEADERS = { tab: "muster-tab", has: "muster-has" };

/** A whole value, or the parts of a list, an object or a text, in their new order. */
export type Delta = { value: unknown } | { parts: Part[] };

/** A stretch of old parts that stay as they are, an old part that has changed, or a new one. */
type Part = [from: number, count: number] | { from: number; delta: Delta } | { key?: string; value: unknown };

/** `delta` is null if the answer is the one that the page holds. */
export type DeltaAnswer = { version: string; delta: Delta | null };

/** A shorter text is sent whole. */
const LONG_TEXT = 200;
/** Before a paragraph, and before a patch's file or hunk. */
const TEXT_BREAK = /(?=\n(?:\n[^\n]|diff --git |@@ ))/;

type Entry = { key?: string; value: unknown };

function kindOf(value: unknown): "list" | "object" | "text" | null {
  if (typeof value === "string") return value.length > LONG_TEXT && TEXT_BREAK.test(value.slice(1)) ? "text" : null;
  if (Array.isArray(value)) return "list";
  return typeof value === "object" && value !== null ? "object" : null;
}

function entriesOf(whole: unknown): Entry[] {
  if (typeof whole === "string") return whole.split(TEXT_BREAK).map((value) => ({ value }));
  if (Array.isArray(whole)) return whole.map((value) => ({ value }));
  return Object.entries(Object(whole)).map(([key, value]) => ({ key, value }));
}

function isSame(one: unknown, other: unknown): boolean {
  if (one === other) return true;
  if (typeof one !== "object" || typeof other !== "object" || !one || !other) return false;
  if (Array.isArray(one) || Array.isArray(other))
    return (
      Array.isArray(one) &&
      Array.isArray(other) &&
      one.length === other.length &&
      one.every((item, index) => isSame(item, other[index]))
    );
  const [keys, others] = [Object.keys(one), Object.keys(other)];
  return (
    keys.length === others.length &&
    keys.every((key, index) => key === others[index] && isSame(Object(one)[key], Object(other)[key]))
  );
}

/** What tells a part from its neighbours, wherever it has moved. */
function nameOf({ key, value }: Entry): unknown {
  if (key !== undefined || typeof value !== "object" || value === null) return key ?? value;
  const { id, name } = value as Record<string, unknown>;
  return id ?? name ?? JSON.stringify(value);
}

/** Null if they are the same. It takes time in proportion to their size and depth. */
export function deltaOf(before: unknown, after: unknown): Delta | null {
  if (isSame(before, after)) return null;
  if (kindOf(after) === null || kindOf(after) !== kindOf(before)) return { value: after };
  const [old, fresh] = [entriesOf(before), entriesOf(after)];
  const [oldNames, names] = [old.map(nameOf), fresh.map(nameOf)];
  const places = new Map(oldNames.map((name, index) => [name, index] as const).reverse());
  const staying = new Set(names);
  const parts: Part[] = [];
  let next = 0;
  for (const [index, entry] of fresh.entries()) {
    // A part without a name of its own has probably replaced the one that stood here, if that one is gone.
    const replaces = entry.key === undefined && next < old.length && !staying.has(oldNames[next]);
    const from = oldNames[next] === names[index] ? next : (places.get(names[index]) ?? (replaces ? next : -1));
    const delta = from < 0 ? entry : deltaOf(old[from]?.value, entry.value);
    const last = parts.at(-1);
    if (delta) parts.push("value" in delta ? entry : { from, delta });
    else if (Array.isArray(last) && last[0] + last[1] === from) last[1]++;
    else parts.push([from, 1]);
    if (from >= 0) next = from + 1;
  }
  return { parts };
}

/** What has not changed is shared with `before`, which is left as it is. */
export function withDelta(before: unknown, delta: Delta | null): unknown {
  if (!delta) return before;
  if ("value" in delta) return delta.value;
  const old = entriesOf(before);
  const entries = delta.parts.flatMap((part): Entry[] => {
    if (Array.isArray(part)) return old.slice(part[0], part[0] + part[1]);
    return ["delta" in part ? { ...old[part.from], value: withDelta(old[part.from]?.value, part.delta) } : part];
  });
  if (kindOf(before) === "object") return Object.fromEntries(entries.map(({ key, value }) => [key, value]));
  const values = entries.map(({ value }) => value);
  return Array.isArray(before) ? values : values.join("");
}
