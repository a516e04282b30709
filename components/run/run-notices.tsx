// What the owner should know of a live run, but need not decide: a limit that is near, and a provider that is waited for.

import { SwitchButton } from "@/components/shared/launch/switch-program";
import { AGENT_PROGRAMS } from "@/server/core/model/agent-programs";
import type { Need } from "@/server/core/model/need";
import { patienceFor, retryAt } from "@/server/core/model/provider-wait";
import type { Run, Seat } from "@/server/core/model/run";
import { describeMeter, levelOf, meters } from "@/server/core/workflow/budget";
import { useCommand } from "../client/queries";
import { Button } from "../ui/button";
import { formatClock, formatTimeLeft } from "../ui/format";
import { Failure, Notice } from "../ui/notice";
import { useNow } from "../ui/time";
import { ChangeLimitsButton } from "./limits/change-limits";

export function RunNotices({ run, needs }: { run: Run; needs: Need[] }) {
  const now = Math.max(useNow(run.endedAt ? null : 5000), Date.now());
  if (run.endedAt) return null;
  const carded = needs.flatMap((need) => (need.kind === "limit" ? [need.meter] : []));
  const pressing = meters(run, now).filter(
    (meter) =>
      levelOf(meter) !== "ok" && !carded.some(({ seat, measure }) => seat === meter.seat && measure === meter.measure),
  );
  return (
    <>
      {pressing[0] && (
        <Notice tone="warn">
          <div className="-my-0.5 flex flex-wrap items-center justify-between gap-x-4 gap-y-1">
            <p>
              <span className="font-medium">
                {pressing.some((meter) => levelOf(meter) === "reached") ? "At" : "Near"} a limit.
              </span>{" "}
              {pressing.map(describeMeter).join(" ")} Work pauses at the limit.
            </p>
            <ChangeLimitsButton run={run} seat={pressing[0].seat} />
          </div>
        </Notice>
      )}
      {run.seats
        .filter(({ state }) => state === "quota")
        .map((seat) => (
          <ProviderNotice key={seat.id} runId={run.id} seat={seat} now={now} />
        ))}
    </>
  );
}

function afterQuota(seat: Seat): string {
  if (!seat.resetsAt) return "The provider gave no reset time, so Muster tries again";
  const isSooner = seat.earlier.some(({ backAt }) => backAt && seat.resetsAt && backAt < seat.resetsAt);
  return isSooner ? "An earlier program has quota again" : "It resets";
}

function ProviderNotice({ runId, seat, now }: { runId: string; seat: Seat; now: number }) {
  const { id, runtime, providerWait } = seat;
  const retry = useCommand(runId, "seats", id, "retry");
  const when = `${formatClock(retryAt(seat), now)}, in ${formatTimeLeft(retryAt(seat) - now)}`;
  const [cause, plan] =
    providerWait && providerWait.kind !== "quota"
      ? [
          providerWait.kind === "outage"
            ? `The provider of ${id} is busy or out of reach.`
            : `The model of ${id} made a malformed tool call.`,
          `Muster tries again ${when}, and keeps trying ${patienceFor(providerWait.kind)}.`,
        ]
      : [
          `${id} has used up its quota in ${AGENT_PROGRAMS[runtime].title}.`,
          `${afterQuota(seat)} ${when}. The work resumes by itself.`,
        ];
  return (
    <Notice tone="warn">
      <div className="flex items-start justify-between gap-4">
        <div className="min-w-0">
          <span className="font-medium">{cause}</span> {plan}
          {providerWait && <p className="mt-0.5 font-mono text-xs">{providerWait.error}</p>}
        </div>
        <div className="flex shrink-0 flex-wrap justify-end gap-2 max-sm:flex-col">
          <Button small disabled={retry.isPending} onClick={() => retry.mutate({})}>
            Try now
          </Button>
          <SwitchButton small runId={runId} seat={id} />
        </div>
      </div>
      {retry.error && <Failure error={retry.error} />}
    </Notice>
  );
}
