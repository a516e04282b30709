// Keeps the rows of a live list from moving under the pointer.
import { type RefObject, useEffect, useState } from "react";

/** `append` keeps every row in its place and adds new ones at the end; `freeze` holds those back too. */
export type Hold = "none" | "append" | "freeze";

/** A row that is `gone` has left the list, and is shown as it last was until the hold ends. */
export type Row<Item> = { item: Item; gone: boolean };

export function useSteady<Item extends { id: string }>(items: Item[], hold: Hold): Row<Item>[] {
  const [shown, setShown] = useState(items);
  const current = new Map(items.map((item) => [item.id, item]));
  const known = new Set(shown.map(({ id }) => id));
  const added = hold === "append" ? items.filter(({ id }) => !known.has(id)) : [];
  const next = hold === "none" ? items : [...shown.map((item) => current.get(item.id) ?? item), ...added];
  if (next.length !== shown.length || next.some((item, index) => item !== shown[index])) setShown(next);
  return next.map((item) => ({ item, gone: !current.has(item.id) }));
}

/** A finger counts as over the list for this long, so that a second tap cannot meet the next row. */
const TOUCH_HOLD_MS = 1500;

/** Listens on the document, since an element that is removed under the pointer never reports a leave. */
export function usePointerOver(area: RefObject<HTMLElement | null>): boolean {
  const [over, setOver] = useState(false);
  useEffect(() => {
    const listening = new AbortController();
    const { signal } = listening;
    let lift: number | undefined;
    const track = ({ target, pointerType }: PointerEvent) => {
      clearTimeout(lift);
      if (pointerType === "touch") lift = window.setTimeout(() => setOver(false), TOUCH_HOLD_MS);
      const onPage = target instanceof Element && !target.closest("dialog");
      setOver(onPage && area.current?.contains(target) === true);
    };
    document.addEventListener("pointerover", track, { signal });
    document.documentElement.addEventListener("pointerleave", () => setOver(false), { signal });
    return () => {
      clearTimeout(lift);
      listening.abort();
    };
  }, [area]);
  return over;
}
