// Addresses within a run, for links that should leave the work pane as large as it is.

import { usePageQuery } from "./page-query";
import { type Detail, runUrl, type View } from "./urls";

export function useRunUrl(id: string): (view: View & Detail) => string {
  const wide = usePageQuery().get("wide") ?? undefined;
  return (view) => runUrl(id, { ...view, wide });
}

/** A seat's conversation, or its terminal for an owner who is looking at one. */
export function useSeatUrl(id: string): (seat: string) => string {
  const tab = usePageQuery().get("tab") === "terminal" ? "terminal" : "conversation";
  return (seat) => runUrl(id, { tab, seat });
}
