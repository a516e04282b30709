// The boxes of the topology: the owner, a seat, and Muster's checks.

import clsx from "clsx";
import { ArrowLeftRight, ListChecks, User } from "lucide-react";
import { AGENT_PROGRAMS } from "@/server/core/model/agent-programs";
import type { Run, Seat } from "@/server/core/model/run";
import { checksOf } from "@/server/core/proof/claim-state";
import { checksPass, headChecks, headClaim } from "@/server/core/proof/head";
import { isExcused, isFlaky, isMet, isPending } from "@/server/core/proof/standing";
import { plural } from "@/server/core/text";
import { type Activity, activity } from "@/server/core/workflow/activity";
import { needs } from "@/server/core/workflow/needs";
import { describeDeparture, describeProgram, isEstimate } from "@/server/core/workflow/shifts";
import { useSeatUrl } from "../client/use-run-url";
import { BOX, FullnessBar, iconOf, Name, State } from "../shared/map/node";
import { AppLink } from "../ui/app-link";
import { formatCost, formatTokens } from "../ui/format";
import type { Tone } from "../ui/tone";

export const ACTIVITY_TONES: Record<Activity["tone"], Tone> = {
  quiet: "quiet",
  busy: "busy",
  waiting: "quiet",
  attention: "warn",
  failed: "bad",
};

export function OwnerNode({ run }: { run: Run }) {
  const count = needs(run).filter((need) => need.kind !== "finished" || need.outcome !== "answered").length;
  return (
    <div className={clsx(BOX, "bg-page")}>
      <Name icon={User} name="You" part="owner" />
      <State
        tone={count ? "warn" : "quiet"}
        label={count ? `${plural(count, "decision")} to make` : "Nothing to decide"}
      />
    </div>
  );
}

export function ChecksNode({ run }: { run: Run }) {
  const [tone, label] = checksState(run);
  return (
    <div className={clsx(BOX, "bg-page")}>
      <Name icon={ListChecks} name="Checks" part="Muster" />
      <State tone={tone} label={label} />
    </div>
  );
}

function checksState(run: Run): [Tone, string] {
  const checks = headChecks(run);
  const head = headClaim(run);
  const where = head ? (head.scope === "merge" ? "on the last merge" : "on the claim") : "on the base";
  const busy = run.claims.filter((claim) => claim.scope !== "run" && checksOf(run, claim).some(isPending));
  if (busy.length > 0) return ["busy", `Running on ${[...new Set(busy.map(({ task }) => task))].join(", ")}`];
  if (checks.length === 0) return ["warn", "The project has none"];
  if (checks.some((check) => check && isPending(check))) return ["busy", `Running ${where}`];
  const ran = checks.flatMap((check) => (check && check.status !== "not-needed" ? [check] : []));
  if (checksPass(run)) {
    if (ran.length === 0) return ["quiet", `Not needed ${where}`];
    if (ran.some((check) => isFlaky(run, check))) return ["warn", `Flaky ${where}`];
    return ["good", ran.some((check) => isExcused(run, check)) ? "Met, with excused tests" : `Passed ${where}`];
  }
  if (ran.some(({ blocked }) => blocked)) return ["bad", "The set-up is broken"];
  const failed = ran.some((check) => !isMet(run, check) && check.status !== "cancelled");
  return failed ? ["bad", `Failed ${where}`] : ["quiet", `Not run ${where}`];
}

type SeatProps = { run: Run; seat: Seat; shown: boolean; compact: boolean };

export function SeatNode({ run, seat, shown, compact }: SeatProps) {
  const seatUrl = useSeatUrl(run.id);
  const { tone, label } = activity(run, seat);
  const model = run.rehearsal ? "scripted model" : (seat.model ?? "model unknown");
  const before = seat.earlier.at(-1);
  const after = before
    ? `. It took over from ${describeProgram(before.program)}, since ${describeDeparture(before)}.`
    : "";
  const program = `${AGENT_PROGRAMS[seat.runtime].title} · ${model}`;
  return (
    <AppLink
      href={seatUrl(seat.id)}
      aria-current={shown}
      title={compact ? `${program} · ${usage(run, seat)}` : undefined}
      className={clsx(BOX, "hover:bg-sunken/60", shown ? "border-accent/70" : "border-edge")}
    >
      <Name icon={iconOf(seat.mode)} name={seat.id} part={seat.mode} />
      <State tone={ACTIVITY_TONES[tone]} label={label} />
      {!compact && (
        <>
          <span title={program + after} className="truncate text-muted">
            {before && <ArrowLeftRight aria-label="Took over" className="mr-1 inline size-3 align-[-1px]" />}
            {program}
          </span>
          <span className="truncate text-muted">{usage(run, seat)}</span>
          {!run.rehearsal && seat.launches > 0 && (
            <span className="truncate text-muted">
              {formatCost(seat.cost, { estimated: isEstimate(seat) })}
              {seat.subscription && " · subscription"}
            </span>
          )}
          <FullnessBar seat={seat} />
        </>
      )}
    </AppLink>
  );
}

function usage(run: Run, { launches, tokens, turns }: Seat): string {
  if (launches === 0) return "nothing used";
  return `${plural(turns, "turn")} · ${run.rehearsal ? "no cost" : formatTokens(tokens)}`;
}
