// Addresses within a run, for links that should leave the work pane as large as it is.

import { usePageQuery } from "./page-query";
import { type Detail, runUrl, type View } from "./urls";

export function useRunUrl(id: string): (view: View & Detail) => string {
  const wide = usePageQuery().get("wide") ?? undefined;
  return (view) => runUrl(id, { ...view, wide });
}
