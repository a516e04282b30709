// What a run has used, against its limits and those of its agents.

import clsx from "clsx";
import { MEASURES } from "@/components/shared/limits/measures";
import { formatCost, formatCount, formatTokens } from "@/components/ui/format";
import { useNow } from "@/components/ui/time";
import { costOf } from "@/server/core/api/summary";
import type { Meter } from "@/server/core/model/need";
import type { Run } from "@/server/core/model/run";
import type { Measure } from "@/server/core/model/team";
import { formatDuration, plural } from "@/server/core/text";
import { formatAmount, levelOf, meters } from "@/server/core/workflow/budget";
import { isEstimate } from "@/server/core/workflow/shifts";
import { ChangeLimitsButton } from "./change-limits";

const FILLS = { ok: "bg-muted", near: "bg-warn", reached: "bg-warn" };

export function Usage({ run }: { run: Run }) {
  const now = useNow(run.endedAt ? null : 1000);
  return (
    <section aria-label="Usage" className="mt-auto flex flex-col gap-2 border-t px-4 pt-2 pb-3 text-xs">
      <div className="-mr-1.5 flex h-6 items-center justify-between">
        <h3 className="font-medium text-sm">Usage</h3>
        {!run.endedAt && <ChangeLimitsButton look="quiet" run={run} />}
      </div>
      <p className="-mt-1.5 text-muted">{totals(run)}</p>
      {meters(run, now)
        .filter(({ measure }) => !(run.rehearsal && measure === "cost"))
        .map((meter) => (
          <Gauge key={`${meter.seat}/${meter.measure}`} run={run} meter={meter} />
        ))}
    </section>
  );
}

function totals(run: Run): string {
  const turns = plural(
    run.seats.reduce((sum, seat) => sum + seat.turns, 0),
    "turn",
  );
  if (run.rehearsal) return `${turns} · no cost`;
  const counted = run.seats.flatMap(({ tokens }) => tokens ?? []);
  const tokens = counted.length > 0 ? counted.reduce((sum, count) => sum + count) : null;
  const estimated = run.seats.some(isEstimate);
  return [turns, formatTokens(tokens), formatCost(costOf(run), { estimated }).replace(" ", "\u00a0")].join(" · ");
}

function Gauge({ run, meter }: { run: Run; meter: Meter }) {
  const { seat, measure, used, limit } = meter;
  const name = MEASURES[measure].name + (seat ? ` of ${seat}` : "");
  const level = levelOf(meter);
  const { shown = figure(measure, used), note } = measure === "cost" ? costTerms(run, meter) : {};
  return (
    <div className="flex flex-col gap-1">
      <p className="flex justify-between gap-2">
        <span className="truncate text-muted">{name}</span>
        <span className={clsx("shrink-0 tabular-nums", level !== "ok" && "font-medium text-warn")}>
          {shown} of {figure(measure, limit)}
        </span>
      </p>
      <div aria-hidden className="h-1 overflow-hidden rounded-full bg-line">
        <div className={clsx("h-full", FILLS[level])} style={{ width: `${Math.min(100, (100 * used) / limit)}%` }} />
      </div>
      {note && <p className="text-muted">{note}</p>}
    </div>
  );
}

function figure(measure: Measure, value: number): string {
  if (measure === "cost") return formatAmount(measure, value);
  if (measure === "tokens") return formatCount(value);
  if (measure === "turns") return value.toLocaleString("en");
  return formatDuration(Math.floor(value * 60) * 1000).replace(/ 0[ms]$/, "");
}

/** A cost limit counts only what is known and, if it is a default, only what is paid by the token. */
function costTerms(run: Run, { seat, used }: Meter): { shown?: string; note?: string } {
  const seats = run.seats.filter(({ id }) => (seat ?? id) === id);
  const covered = seat === null && run.meteredOnly ? seats.filter(({ subscription }) => subscription) : [];
  const counted = seats.filter((other) => !covered.includes(other));
  const unknown = counted.filter(({ turns, cost }) => turns > 0 && cost === null);
  const known = counted.filter(({ cost }) => cost !== null);
  const left = [...covered.map(({ id }) => `${id} (subscription)`), ...unknown.map(({ id }) => `${id} (unknown)`)];
  return {
    shown: formatCost(unknown.length > 0 && known.length === 0 ? null : used, {
      estimated: known.some(isEstimate),
    }).replace("cost ", ""),
    note: left.length > 0 ? `Not counted: ${left.join(", ")}.` : undefined,
  };
}
