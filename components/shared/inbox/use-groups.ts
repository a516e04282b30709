// Which similar requests share a card. A card that the owner can see gains a request only when they ask for that.
import { useState } from "react";
import type { Row } from "@/components/ui/use-steady";
import { likenessOf, type Need } from "@/server/core/model/need";

/** `others` are the open requests of the same likeness on other cards. */
export type Group = { id: string; first: Need; rows: Row<Need>[]; others: Need[]; gather(): void; split(): void };

export function useGroups(rows: Row<Need>[]): Group[] {
  const [known, setKnown] = useState<ReadonlyMap<string, string>>(new Map());
  const cardOf = placed(rows, known);
  if (rows.some(({ item }) => !known.has(item.id))) setKnown(cardOf);
  const move = (moves: [need: string, card: string][]) => setKnown(new Map([...cardOf, ...moves]));

  return [...new Set(cardOf.values())].flatMap((id) => {
    const own = rows.filter(({ item }) => cardOf.get(item.id) === id);
    const first = own[0]?.item;
    if (!first) return [];
    const others = rows
      .filter((row) => !row.gone && !own.includes(row) && likenessOf(row.item) === likenessOf(first))
      .map(({ item }) => item);
    const gather = () => move(others.map((need) => [need.id, id]));
    const split = () => move(own.slice(1).map(({ item }) => [item.id, crypto.randomUUID()]));
    return { id, first, rows: own, others, gather, split };
  });
}

/** Each need's card, in the order of the rows. */
function placed(rows: Row<Need>[], known: ReadonlyMap<string, string>): Map<string, string> {
  const unseen = new Map<string, string>();
  const cardOf = new Map<string, string>();
  for (const { item, gone } of rows) {
    const likeness = likenessOf(item);
    const card = known.get(item.id) ?? unseen.get(likeness) ?? item.id;
    if (!gone && (document.hidden || !known.has(item.id))) unseen.set(likeness, card);
    cardOf.set(item.id, card);
  }
  return cardOf;
}
