// Where a run's time and money went: a lane for each agent, for the checks and for waiting on the owner.

import clsx from "clsx";
import { ChartGantt } from "lucide-react";
import { useTimeline } from "@/components/client/review-queries";
import { Empty } from "@/components/ui/empty";
import { formatCost } from "@/components/ui/format";
import { Bullets } from "@/components/ui/text";
import type { Lane } from "@/server/core/api/timeline";
import type { Run } from "@/server/core/model/run";
import { formatDuration, plain } from "@/server/core/text";
import { authorLines, isEstimate } from "@/server/core/workflow/shifts";
import { Unloaded } from "../unloaded";

const FILLS: Record<Lane["kind"], string> = { seat: "bg-accent", checks: "bg-muted", owner: "bg-warn" };
const LONGEST = 5;
const FIGURE = "whitespace-nowrap py-2 pl-3 text-right tabular-nums";

export function TimelineTab({ run }: { run: Run }) {
  const query = useTimeline(run);
  const lanes = query.data;
  if (!lanes) return <Unloaded query={query} what="the timeline" />;
  const spans = lanes.flatMap((lane) => lane.spans.map((span) => ({ ...span, lane })));
  if (spans.length === 0) {
    return (
      <Empty icon={ChartGantt} title="Nothing has taken time yet">
        Each agent's turns, the checks and the waits for you appear here as they happen.
      </Empty>
    );
  }
  const start = Date.parse(run.startedAt);
  const length =
    spans.reduce((end, { to }) => Math.max(end, to), Date.parse(run.endedAt ?? run.startedAt)) - start || 1;
  const percent = (ms: number) => `${(100 * ms) / length}%`;
  const costOf = (lane: Lane) =>
    formatCost(lane.cost, { rehearsal: Boolean(run.rehearsal), estimated: isEstimated(run, lane.name) });
  const authors = authorLines(run);
  const longest = spans.toSorted((a, b) => b.to - b.from - (a.to - a.from)).slice(0, LONGEST);

  return (
    // biome-ignore lint/a11y/noNoninteractiveTabindex: the keyboard must be able to scroll it
    <div tabIndex={0} className="-outline-offset-2 flex min-h-0 flex-1 flex-col gap-5 overflow-y-auto p-4">
      <Unloaded query={query} what="the timeline" />
      <dl className="grid grid-cols-2 gap-x-4 gap-y-3 sm:grid-cols-4">
        <Total name={run.endedAt ? "From start to end" : "So far"} value={formatDuration(length)} />
        <Total name="Checks" value={formatDuration(lanes.find(({ kind }) => kind === "checks")?.ms ?? 0)} />
        <Total name="Waiting for you" value={formatDuration(lanes.find(({ kind }) => kind === "owner")?.ms ?? 0)} />
        <Total name="Cost" value={totalCost(run, lanes)} />
      </dl>
      <table aria-label="Time and money" className="w-full text-xs">
        <thead className="text-muted [&_th]:font-normal">
          <tr className="border-b">
            <th className="text-left">Who</th>
            <th className="w-full">
              <span className="flex justify-between tabular-nums">
                <span>0s</span> <span className="max-sm:hidden">{formatDuration(length / 2)}</span>{" "}
                <span>{formatDuration(length)}</span>
              </span>
            </th>
            <th className={FIGURE}>Time</th>
            <th className={FIGURE}>Cost</th>
          </tr>
        </thead>
        <tbody>
          {lanes.map((lane, index) => (
            <tr key={`${lane.kind}/${lane.name}/${index}`} className="border-b">
              <th scope="row" className="max-w-28 truncate py-1 pr-3 text-left font-medium sm:max-w-48">
                {nameOf(lane)}
                {lane.program && (
                  <span title={lane.program} className="block truncate font-normal text-muted">
                    {lane.program}
                  </span>
                )}
              </th>
              <td>
                <div className="relative h-3.5 overflow-hidden rounded-sm bg-sunken">
                  {lane.spans.map(({ from, to, label }) => (
                    <span
                      key={`${from}/${label}`}
                      title={`${plain(label)}: ${formatDuration(to - from)}`}
                      style={{ left: percent(from - start), width: percent(to - from) }}
                      className={clsx("absolute inset-y-0 min-w-0.5 rounded-xs", FILLS[lane.kind])}
                    />
                  ))}
                </div>
              </td>
              <td className={FIGURE}>{formatDuration(lane.ms)}</td>
              <td className={clsx(FIGURE, (run.rehearsal || lane.cost === null) && "text-muted")}>
                {lane.kind === "seat" && costOf(lane)}
              </td>
            </tr>
          ))}
        </tbody>
      </table>
      {authors.length > 0 && (
        <section aria-label="Who wrote what" className="text-xs">
          <h3 className="mb-1.5 font-medium text-sm">Who wrote what</h3>
          <Bullets items={authors} />
        </section>
      )}
      <section aria-label="What took longest" className="text-xs">
        <h3 className="mb-1.5 font-medium text-sm">What took longest</h3>
        <ol className="flex flex-col gap-1">
          {longest.map(({ lane, from, to, label }) => (
            <li key={`${lane.name}/${from}/${label}`} className="flex items-center gap-2">
              <span className={clsx("size-2 shrink-0 rounded-xs", FILLS[lane.kind])} />
              <span className="min-w-0 flex-1 truncate">
                {nameOf(lane)}{" "}
                <span className="text-muted">
                  · {plain(label)} · {formatDuration(from - start)} in
                </span>
              </span>
              <span className="tabular-nums">{formatDuration(to - from)}</span>
            </li>
          ))}
        </ol>
      </section>
    </div>
  );
}

function nameOf({ kind, name }: Lane): string {
  return kind === "owner" ? "Waiting for you" : name;
}

function isEstimated(run: Run, seat: string): boolean {
  return run.seats.some((each) => each.id === seat && isEstimate(each));
}

/** With any agent's cost unknown, the sum is only a floor. */
function totalCost(run: Run, lanes: Lane[]): string {
  const seats = lanes.filter(({ kind }) => kind === "seat");
  const known = seats.flatMap(({ cost }) => cost ?? []);
  const sum = known.reduce((total, cost) => total + cost, 0);
  const partial = known.length < seats.length || seats.length === 0;
  const text = formatCost(partial && sum === 0 ? null : sum, {
    rehearsal: Boolean(run.rehearsal),
    estimated: seats.some(({ name }) => isEstimated(run, name)),
  });
  return partial && sum > 0 && !run.rehearsal ? `${text} or more` : text;
}

function Total({ name, value }: { name: string; value: string }) {
  return (
    <div>
      <dt className="text-muted text-xs">{name}</dt>
      <dd className="font-semibold text-base tabular-nums">{value}</dd>
    </div>
  );
}
