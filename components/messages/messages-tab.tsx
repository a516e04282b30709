// The feed, in time order: messages, what Muster told the agents, claims and verdicts.
import { MessagesSquare } from "lucide-react";
import type { Run } from "@/server/core/run";
import { Empty } from "../ui/empty";
import { useTail } from "../ui/use-tail";
import { Composer } from "./composer";
import { ClaimItem, DeliveryItem, MessageItem, VerdictItem } from "./feed-items";

export function MessagesTab({ run }: { run: Run }) {
  const tail = useTail<HTMLOListElement>();
  const musters = run.deliveries.filter(({ kind }) => kind !== "message");
  const feed = [
    ...run.messages.map((it) => [it.at, <MessageItem key={`message/${it.id}`} run={run} message={it} />] as const),
    ...run.claims.map((it) => [it.at, <ClaimItem key={`claim/${it.id}`} claim={it} />] as const),
    ...run.verdicts.map((it) => [it.at, <VerdictItem key={`verdict/${it.id}`} verdict={it} />] as const),
    ...musters.map((it) => [it.at, <DeliveryItem key={`delivery/${it.id}`} delivery={it} />] as const),
  ].sort(([a], [b]) => Date.parse(a) - Date.parse(b));
  return (
    <>
      {feed.length === 0 ? (
        <Empty icon={MessagesSquare} title="No messages">
          What the agents tell each other, and you, appears here.
        </Empty>
      ) : (
        <ol {...tail} aria-label="Feed" className="relative flex min-h-0 flex-1 flex-col gap-2 overflow-y-auto p-3">
          {feed.map(([, item]) => item)}
        </ol>
      )}
      {run.endedAt ? (
        <p className="border-t bg-page px-4 py-2 text-muted text-xs">
          The run has ended, so its agents take no messages. A follow-up wakes them.
        </p>
      ) : (
        <Composer run={run} />
      )}
    </>
  );
}
