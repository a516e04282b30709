// One run of one check: how it went, how that compares with the base, and a way to run it again.

import clsx from "clsx";
import { CircleMinus, RotateCw } from "lucide-react";
import { useCommand } from "@/components/client/queries";
import { useRunUrl } from "@/components/client/use-run-url";
import { AppLink } from "@/components/ui/app-link";
import { Button } from "@/components/ui/button";
import { Failure } from "@/components/ui/notice";
import { Elapsed } from "@/components/ui/time";
import { Badge, type Tone, ToneIcon } from "@/components/ui/tone";
import type { Check } from "@/server/core/model/evidence";
import type { Run } from "@/server/core/model/run";
import { describeCheck } from "@/server/core/proof/check-text";
import { headClaim } from "@/server/core/proof/head";
import { checkOnBase, isExcused, isFlaky, isPending } from "@/server/core/proof/standing";
import { OutputGlimpse } from "./check-output";
import { readingOf } from "./check-reading";
import { Failures } from "./failures";

const CHECK_TONES: Record<Check["status"], Tone> = {
  "not-needed": "quiet",
  queued: "quiet",
  running: "busy",
  passed: "good",
  failed: "bad",
  "timed-out": "bad",
  cancelled: "quiet",
};

export function CheckIcon({ run, check, className }: { run: Run; check: Check; className?: string }) {
  if (check.status === "not-needed")
    return <CircleMinus aria-hidden className={clsx("size-3.5 shrink-0 text-muted", className)} />;
  const usual = isFlaky(run, check) ? "warn" : isExcused(run, check) ? "good" : CHECK_TONES[check.status];
  const { tone = usual } = readingOf(run, check);
  return <ToneIcon tone={tone} className={className} />;
}

export function checkTitle({ kind, name, seat }: Check): string {
  if (kind === "check" || kind === "verify") return name;
  if (kind === "exam") return `${name}, on the base,`;
  if (kind === "without-exam") return `${name}, without the exam,`;
  if (kind === "other-tests") return `${name}, with another attempt's tests,`;
  if (kind === "new-tests") return "New tests";
  if (kind === "mutation") return "Mutants";
  if (kind === "base-tests") return "The base's tests";
  return seat ? `Set-up for ${seat}` : "Set-up";
}

/** `shown` is the check whose output is open. */
export function CheckRow({ run, check, shown }: { run: Run; check: Check; shown: string | undefined }) {
  const runUrl = useRunUrl(run.id);
  const rerun = useCommand(run.id, "checks", check.id, "rerun");
  const stillCounts = check.kind === "check" && (check.claim === null || check.claim === headClaim(run)?.id);
  const canRerun = stillCounts && !isPending(check) && !run.archived && !run.landed;
  const { words, remark: notes = remarks(run, check) } = readingOf(run, check);
  return (
    <li className={clsx("px-2.5 py-1.5", check.id === shown && "bg-sunken/70")}>
      <div className="flex gap-2">
        <CheckIcon run={run} check={check} className="mt-[3px]" />
        <AppLink
          href={runUrl({ tab: "output", check: check.id })}
          title="Open the output"
          className="wrap-anywhere min-w-0 flex-1 hover:underline"
        >
          <span className="font-medium">{checkTitle(check)}</span> {words}
        </AppLink>
        {isFlaky(run, check) && <Badge tone="warn">Flaky</Badge>}
        {check.claim !== null && isExcused(run, check) && <Badge tone="good">Met</Badge>}
        {check.sameAs && (
          <span className="mt-px text-muted text-xs" title="The result of an earlier run on the same files">
            reused
          </span>
        )}
        {!check.sameAs && check.startedAt && (check.endedAt || isPending(check)) && (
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
      {check.worker && (
        <p className="wrap-anywhere pl-5.5 text-muted text-xs">
          {isPending(check) ? "Runs" : "Ran"} on the worker {check.worker}.
        </p>
      )}
      {notes && <p className="pl-5.5 text-muted text-xs">{notes}</p>}
      {["setup", "check", "verify"].includes(check.kind) && <Failures run={run} check={check} />}
      {check.status === "running" && <OutputGlimpse runId={run.id} check={check} />}
      <Failure error={rerun.error} />
    </li>
  );
}

function remarks(run: Run, check: Check): string {
  if (check.kind === "setup") return "";
  const base = check.claim === null ? undefined : checkOnBase(run, check);
  const already = base?.status === "failed" && check.status === "failed";
  return [
    check.tests?.skipped && `${check.tests.skipped} skipped.`,
    base && `On the base it ${already ? "already " : ""}${describeCheck(base)}.`,
  ]
    .filter(Boolean)
    .join(" ");
}
