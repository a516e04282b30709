// The feed, in time order: threads of messages, what Muster told the agents, claims and verdicts.
import { ListFilter, MessagesSquare } from "lucide-react";
import type { ReactNode } from "react";
import { usePageQuery } from "@/components/client/page-query";
import { useRunUrl } from "@/components/client/use-run-url";
import { ButtonLink } from "@/components/ui/button";
import { Empty } from "@/components/ui/empty";
import { useTail } from "@/components/ui/use-tail";
import type { Run } from "@/server/core/model/run";
import { Composer } from "./composer";
import { FeedFilters } from "./feed-filters";
import { ClaimItem, DeliveryItem, ThreadItem, VerdictItem } from "./feed-items";
import { type Filters, matches, threadsOf } from "./threads";

export function MessagesTab({ run }: { run: Run }) {
  const tail = useTail<HTMLOListElement>();
  const runUrl = useRunUrl(run.id);
  const params = usePageQuery();
  const param = (name: keyof Filters) => params.get(name) || undefined;
  const filters = { agent: param("agent"), room: param("room"), urgency: param("urgency"), open: param("open") };
  const filtered = Object.values(filters).some(Boolean);
  const feed = feedOf(run, filters);
  const clear = <ButtonLink href={runUrl({ tab: "messages" })}>Clear the filters</ButtonLink>;
  return (
    <>
      <FeedFilters run={run} filters={filters} />
      {feed.length > 0 ? (
        <ol {...tail} aria-label="Feed" className="relative flex min-h-0 flex-1 flex-col gap-2 overflow-y-auto p-3">
          {feed}
        </ol>
      ) : filtered ? (
        <Empty icon={ListFilter} title="No message matches" actions={clear}>
          A thread is shown when one of its messages meets every filter.
        </Empty>
      ) : (
        <Empty icon={MessagesSquare} title="No messages">
          What the agents tell each other, and you, appears here.
        </Empty>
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

/** A thread stands at its latest message, so that a late reply is not buried. */
function feedOf(run: Run, filters: Filters): ReactNode[] {
  const threads = threadsOf(run.messages).filter((thread) => thread.some((message) => matches(run, message, filters)));
  const onlyMessages = filters.room || filters.urgency || filters.open;
  const isShown = ({ seat }: { seat: string }) => !onlyMessages && (!filters.agent || seat === filters.agent);
  const musters = run.deliveries.filter(({ kind }) => kind !== "message");
  return [
    ...threads.map(
      (it) => [(it.at(-1) ?? it[0]).at, <ThreadItem key={`thread/${it[0].id}`} run={run} thread={it} />] as const,
    ),
    ...run.claims.filter(isShown).map((it) => [it.at, <ClaimItem key={`claim/${it.id}`} claim={it} />] as const),
    ...run.verdicts
      .filter(isShown)
      .map((it) => [it.at, <VerdictItem key={`verdict/${it.id}`} verdict={it} />] as const),
    ...musters.filter(isShown).map((it) => [it.at, <DeliveryItem key={`delivery/${it.id}`} delivery={it} />] as const),
  ]
    .sort(([a], [b]) => Date.parse(a) - Date.parse(b))
    .map(([, item]) => item);
}
