// The commands, background processes and checks that are running, each with its times and a Stop.
import { useQuery } from "@tanstack/react-query";
import { runnerOf, timesOf } from "@/server/core/api/running";
import type { RunningCommand } from "@/server/core/api/views";
import { get, isConflict, runPath } from "../client/http";
import { useCommand } from "../client/queries";
import { Button } from "../ui/button";
import { Failure } from "../ui/notice";
import { useNow } from "../ui/time";

/** A process starts, prints and ends without any event. */
const POLL_MS = 2000;
/** Most commands are over by then, and would only make the list flicker. */
const SHOWN_AFTER_MS = 3000;

export function RunningList({ runId }: { runId: string }) {
  const queryFn = () => get<RunningCommand[]>(runPath(runId, "running"));
  const { data = [], dataUpdatedAt } = useQuery({ queryKey: ["running", runId], queryFn, refetchInterval: POLL_MS });
  const shown = data.filter(({ startedAt }) => dataUpdatedAt - Date.parse(startedAt) >= SHOWN_AFTER_MS);
  if (shown.length === 0) return null;
  return (
    <section
      aria-label="Running"
      className="sticky bottom-0 flex max-h-56 shrink-0 flex-col gap-2 overflow-y-auto border-t bg-surface px-4 pt-2.5 pb-3 text-xs"
    >
      <h3 className="font-medium text-sm">Running</h3>
      <ul className="flex flex-col gap-2.5">
        {shown.map((running) => (
          <Row key={running.id} runId={runId} running={running} />
        ))}
      </ul>
    </section>
  );
}

function Row({ runId, running }: { runId: string; running: RunningCommand }) {
  const stop = useCommand(runId, "running", running.id, "stop");
  const { ran, silent } = timesOf(running, useNow(1000));
  return (
    <li className="flex flex-col gap-0.5">
      <div className="flex items-center justify-between gap-2">
        <code title={running.command} className="truncate font-mono">
          {running.command}
        </code>
        <Button
          small
          aria-label={`Stop ${running.command}`}
          disabled={stop.isPending || stop.isSuccess}
          onClick={() => stop.mutate({})}
        >
          Stop
        </Button>
      </div>
      <p className="text-muted tabular-nums">
        {runnerOf(running)} · <span className="whitespace-nowrap">{ran}</span>
      </p>
      {silent && <p className="text-warn tabular-nums first-letter:uppercase">{silent}</p>}
      {stop.error && !isConflict(stop.error) && <Failure error={stop.error} />}
    </li>
  );
}
