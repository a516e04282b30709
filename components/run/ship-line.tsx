// The line on top of a run: it ships, or exactly why not.
import clsx from "clsx";
import type { Need } from "@/server/core/needs";
import type { Run } from "@/server/core/run";
import {
  describeCheck,
  headChecks,
  headClaim,
  headCommit,
  headVerdicts,
  isOverridden,
  outcome,
  shipGate,
  ships,
} from "@/server/core/ship-gate";
import { short } from "@/server/core/text";
import { LandButton } from "../decisions/land";
import { OverrideButton } from "../decisions/override";
import { Reasons } from "../decisions/reasons";
import { targetName } from "../ui/format";
import { Prose } from "../ui/text";
import { type Tone, ToneIcon } from "../ui/tone";

const TINTS: Partial<Record<Tone, string>> = { good: "border-good/30 bg-good/6", bad: "border-bad/25 bg-bad/5" };

export function ShipLine({ run, needs }: { run: Run; needs: Need[] }) {
  const { tone, title, detail } = standing(run, needs.length > 0);
  const reasons = shipGate(run);
  const cardOverrides = needs.some(({ kind }) => kind === "rounds" || kind === "unproven");
  const canOverride = !ships(run) && headClaim(run) && !run.archived && !cardOverrides;
  return (
    <div
      role="status"
      aria-label="Ship line"
      className={clsx("flex flex-wrap items-start gap-x-4 rounded-lg border px-4 py-1.5", TINTS[tone] ?? "bg-surface")}
    >
      <div className="flex min-w-56 flex-1 gap-2.5 py-1.5">
        <ToneIcon tone={tone} className="mt-0.5 size-4" />
        <div className="flex min-w-0 flex-col gap-1">
          <p className="wrap-anywhere">
            <strong className="mr-1.5 font-semibold">{title}</strong> <span className="text-muted">{detail}</span>
          </p>
          {isOverridden(run) && <Prose text={`Overridden by you: ${run.override?.reason}`} />}
          {reasons.length > 0 && <Reasons reasons={reasons} compact={!run.endedAt} />}
        </div>
      </div>
      {ships(run) && !run.landed && <LandButton runId={run.id} />}
      {canOverride && <OverrideButton look="quiet" runId={run.id} commit={headCommit(run)} reasons={reasons} />}
    </div>
  );
}

function standing(run: Run, waiting: boolean): { tone: Tone; title: string; detail: string } {
  if (run.landed) {
    const detail = `on ${targetName(run.landed.branch)} as ${short(run.landed.commit)}. Nothing was pushed.`;
    return { tone: "good", title: "Landed", detail };
  }
  if (isOverridden(run)) return { tone: "warn", title: "Ships", detail: "by override, without full proof." };
  if (ships(run)) return { tone: "good", title: "Ships", detail: proof(run) };
  if (outcome(run) === "stopped") return { tone: "quiet", title: "Stopped", detail: "before the work was proved." };
  if (run.endedAt) return { tone: "bad", title: "Does not ship", detail: "" };
  if (waiting) return { tone: "warn", title: "Not proved yet", detail: "The team needs you." };
  if (run.seats.some(({ state }) => state === "quota") && !run.seats.some(({ state }) => state === "working"))
    return { tone: "quiet", title: "Not proved yet", detail: "The team waits for a quota to reset." };
  return { tone: "busy", title: "Not proved yet", detail: "The team is at work." };
}

function proof(run: Run): string {
  const checks = headChecks(run).flatMap((check) => (check ? [`${check.name} ${describeCheck(check, run)}`] : []));
  const verdicts = headVerdicts(run).map(({ seat, result }) => `${seat} gave ${result}`);
  return [short(headCommit(run)), ...checks, ...verdicts].join(" · ");
}
