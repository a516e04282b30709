// A check's output, read piece by piece while it runs.
import { useQuery } from "@tanstack/react-query";
import { get, runPath } from "@/components/client/http";
import type { Output } from "@/server/core/api/views";
import type { Check } from "@/server/core/model/evidence";
import { isPending } from "@/server/core/proof/standing";

const POLL_MS = 250;
/** The most that a page lays out four times a second without stutter. The report folder has the rest. */
const KEPT_CHARACTERS = 200_000;

/** `cut` says that earlier output is left out; `complete`, that no more will come. */
type Tail = { text: string; next: number; cut: boolean; complete: boolean };

export function useOutput(runId: string, check: Check) {
  return useQuery<Tail>({
    queryKey: ["output", runId, check.id, check.startedAt],
    queryFn: async ({ client, queryKey }) => {
      const had = client.getQueryData<Tail>(queryKey);
      const from = had?.next ?? 0;
      const piece = await get<Output>(`${runPath(runId, "checks", check.id, "output")}?from=${from}`);
      const text = piece.skipped > 0 ? piece.text : (had?.text ?? "") + piece.text;
      return {
        text: text.slice(-KEPT_CHARACTERS),
        next: piece.next,
        cut: had?.cut === true || piece.skipped > 0 || text.length > KEPT_CHARACTERS,
        complete: !isPending(check) && piece.next === from,
      };
    },
    refetchInterval: ({ state }) => (state.data?.complete || state.error ? false : POLL_MS),
  });
}
