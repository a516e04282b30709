// One run of one check: how it went, how that compares with the base, and a way to run it again.
import clsx from "clsx";
import { RotateCw } from "lucide-react";
import type { Check, Run } from "@/server/core/run";
import { describeCheck, headClaim, isPending } from "@/server/core/ship-gate";
import { latestCheck } from "@/server/core/standing";
import { useCommand } from "../client/queries";
import { runUrl } from "../client/urls";
import { AppLink } from "../ui/app-link";
import { Button } from "../ui/button";
import { Failure } from "../ui/notice";
import { Elapsed } from "../ui/time";
import { type Tone, ToneIcon } from "../ui/tone";
import { OutputGlimpse } from "./check-output";

export const CHECK_TONES: Record<Check["status"], Tone> = {
  "not-needed": "quiet",
  queued: "quiet",
  running: "busy",
  passed: "good",
  failed: "bad",
  "timed-out": "bad",
  cancelled: "quiet",
};

export function checkTitle({ kind, name, seat }: Check): string {
  if (kind === "check") return name;
  return seat ? `Set-up for ${seat}` : "Set-up";
}

/** `shown` is the check whose output is open. */
export function CheckRow({ run, check, shown }: { run: Run; check: Check; shown: string | undefined }) {
  const rerun = useCommand(run.id, "checks", check.id, "rerun");
  const stillCounts = check.kind === "check" && (check.claim === null || check.claim === headClaim(run)?.id);
  const canRerun = stillCounts && !isPending(check) && !run.archived && !run.landed;
  const notes = remarks(run, check);
  return (
    <li className={clsx("px-2.5 py-1.5", check.id === shown && "bg-sunken/70")}>
      <div className="flex gap-2">
        <ToneIcon tone={CHECK_TONES[check.status]} className="mt-[3px]" />
        <AppLink
          href={runUrl(run.id, { tab: "output", check: check.id })}
          title="Open the output"
          className="wrap-anywhere min-w-0 flex-1 hover:underline"
        >
          <span className="font-medium">{checkTitle(check)}</span> {describeCheck(check)}
        </AppLink>
        {check.startedAt && (check.endedAt || isPending(check)) && (
          <span className="mt-px text-muted text-xs">
            <Elapsed from={check.startedAt} to={check.endedAt} />
          </span>
        )}
        {canRerun && (
          <Button
            small
            look="quiet"
            aria-label="Run again"
            title="Run again"
            className="-my-0.5 -mr-1.5"
            disabled={rerun.isPending}
            onClick={() => rerun.mutate({})}
          >
            <RotateCw aria-hidden />
          </Button>
        )}
      </div>
      {notes && <p className="pl-5.5 text-muted text-xs">{notes}</p>}
      {check.status === "running" && <OutputGlimpse runId={run.id} check={check} />}
      <Failure error={rerun.error} />
    </li>
  );
}

function remarks(run: Run, check: Check): string {
  if (check.kind === "setup") return "";
  const base = check.claim === null ? undefined : latestCheck(run, null, check.name);
  const already = base?.status === "failed" && check.status === "failed";
  const failures = run.checks.filter(
    (other) =>
      other !== check &&
      other.kind === "check" &&
      other.claim === check.claim &&
      other.name === check.name &&
      CHECK_TONES[other.status] === "bad",
  );
  return [
    check.tests?.skipped && `${check.tests.skipped} skipped.`,
    base && `On the base it ${already ? "already " : ""}${describeCheck(base)}.`,
    check.status === "passed" && failures.length > 0 && "It failed earlier on this same commit.",
  ]
    .filter(Boolean)
    .join(" ");
}
