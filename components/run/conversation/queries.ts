// Reading a conversation. A transcript grows without any event, so it is polled for what is new.
import { useQuery, useQueryClient } from "@tanstack/react-query";
import { get, runPath } from "@/components/client/http";
import { address } from "@/components/client/urls";
import { type Conversation, type ConversationEntry, withNews } from "@/server/core/api/conversation";
import type { Run } from "@/server/core/model/run";

/** An ended run's claims can still change, as when a check is run again. */
const POLL_MS = { going: 600, over: 3000 };
/** A search shows so many of its latest matches. */
const MAX_MATCHES = 300;

function read(runId: string, seat: string, query: Record<string, string | undefined>, signal: AbortSignal) {
  return get<Conversation>(address(runPath(runId, "seats", seat, "conversation"), query), signal);
}

export function useConversation(run: Run, seat: string) {
  const client = useQueryClient();
  const queryKey = ["conversation", run.id, seat];
  return useQuery({
    queryKey,
    async queryFn({ signal }): Promise<Conversation> {
      const known = client.getQueryData<Conversation>(queryKey);
      const news = await read(run.id, seat, { after: known?.cursor }, signal);
      const isSame = known?.cursor === news.cursor && known.withheld === news.withheld;
      return isSame ? known : { ...news, entries: withNews(known?.entries ?? [], news) };
    },
    refetchInterval: run.closed ? POLL_MS.over : POLL_MS.going,
    structuralSharing: false,
  });
}

/** It searches again whenever `cursor` moves. */
export function useSearch(runId: string, seat: string, q: string, cursor: string | undefined) {
  return useQuery({
    queryKey: ["conversation search", runId, seat, q, cursor],
    queryFn: ({ signal }) => read(runId, seat, { q, last: String(MAX_MATCHES) }, signal),
    enabled: q !== "",
    placeholderData: (last) => last,
    gcTime: 0,
  });
}

/** The folded parts of an entry, with their text. */
export function useParts(runId: string, seat: string, { id, parts }: ConversationEntry) {
  return useQuery({
    queryKey: ["conversation entry", runId, seat, id, parts],
    queryFn: ({ signal }) => read(runId, seat, { entry: id, full: "true" }, signal),
    select: ({ entries }) => entries[0]?.parts ?? [],
    placeholderData: (last) => last,
    enabled: parts.length > 0,
  });
}
