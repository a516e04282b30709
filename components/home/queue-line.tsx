// How many goals wait in the queue, beside the table of runs.
import { queueUrl } from "../client/urls";
import { useQueue } from "../shared/queue/queries";
import { AppLink } from "../ui/app-link";

export function QueueLine() {
  const queue = useQueue(0).data;
  const waiting = queue?.entries.filter(({ state }) => state === "waiting") ?? [];
  if (waiting.length === 0) return null;
  const why = queue?.paused
    ? ", which is paused"
    : waiting.some(({ hold }) => hold === "cost")
      ? ", held by the day's cap on cost"
      : "";
  return (
    <AppLink href={queueUrl()} className="link text-xs">
      {waiting.length} more in the queue{why}
    </AppLink>
  );
}
