// Addresses within a run, for links that should leave the work pane as large as it is.
import { useSearchParams } from "next/navigation";
import { type Detail, runUrl, type View } from "./urls";

export function useRunUrl(id: string): (view: View & Detail) => string {
  const wide = useSearchParams().get("wide") ?? undefined;
  return (view) => runUrl(id, { ...view, wide });
}
