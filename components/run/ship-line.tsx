// The line on top of a run: it ships, or exactly why not.

import clsx from "clsx";
import type { Reason } from "@/server/core/model/ending";
import { isOfPlanning, type Need } from "@/server/core/model/need";
import type { Run } from "@/server/core/model/run";
import { planningStageOf } from "@/server/core/plan/planning";
import { explanationOf } from "@/server/core/proof/account";
import { describeCheck } from "@/server/core/proof/check-text";
import { openFindings } from "@/server/core/proof/findings";
import { headChecks, headClaim, headCommit, headVerdicts } from "@/server/core/proof/head";
import { answerOf, lastLanded, outcome } from "@/server/core/proof/outcome";
import { isOverridden, shipGate, ships } from "@/server/core/proof/ship-gate";
import { awaitedNext, tellingReasons } from "@/server/core/proof/steps";
import { plural, short } from "@/server/core/text";
import { describeChoice } from "@/server/core/workflow/attempt-text";
import { isCapped } from "@/server/core/workflow/budget";
import { isSettled, makesCommit, partsOf } from "@/server/core/workflow/graph";
import { awaitsPush, isMerged } from "@/server/core/workflow/publishing";
import { LandButton } from "../shared/decisions/land";
import { OverrideButton } from "../shared/decisions/override";
import { Reasons } from "../shared/decisions/reasons";
import { Answer, UNCHECKED } from "../shared/runs/answer";
import { targetName } from "../ui/format";
import { Prose } from "../ui/text";
import { type Tone, ToneIcon } from "../ui/tone";
import { PullRequestButton } from "./decisions/pull-request";
import { Behind } from "./decisions/update";
import { ProofSteps } from "./proof-steps";
import { PullRequestStatus } from "./pull-request-status";
import { progressOf } from "./tasks/progress";

const TINTS: Partial<Record<Tone, string>> = { good: "border-good/30 bg-good/6", bad: "border-bad/25 bg-bad/5" };

export function ShipLine({ run, needs }: { run: Run; needs: Need[] }) {
  const { tone, title, detail } = standing(run, needs);
  const reasons = shipGate(run);
  const choice = describeChoice(run);
  const listed = (isMerged(run) || !run.endedAt ? [] : listedReasons(run, tellingReasons(run))).map((reason) =>
    briefly(run, reason),
  );
  const explanation = explanationOf(run);
  const answer = outcome(run) === "answered" ? answerOf(run) : (run.endedAt || ships(run)) && explanation;
  const cardOverrides = needs.some(({ kind }) => kind === "rounds" || kind === "unproven");
  const isDelivered = run.landed !== null || isMerged(run);
  const isPushed = run.pullRequest?.state === "open" && run.pullRequest.commit === headCommit(run);
  const canOverride = !ships(run) && !isMerged(run) && headClaim(run) && !run.archived && !cardOverrides;
  return (
    <div
      role="status"
      aria-label="Ship line"
      className={clsx("flex flex-wrap items-start gap-x-4 rounded-lg border px-4 py-1", TINTS[tone] ?? "bg-surface")}
    >
      <div className="flex min-w-0 flex-1 basis-80 gap-2.5 py-1.5">
        <ToneIcon tone={tone} paused={title === "Paused"} className="mt-0.5 size-4" />
        <div className="flex min-w-0 flex-col gap-1">
          <p className="wrap-anywhere">
            <strong className="mr-1.5 font-semibold">{title}</strong> <span className="text-muted">{detail}</span>
          </p>
          {choice && <p className="text-muted">{choice}</p>}
          {run.endedAt && run.failure && <Prose text={run.failure} />}
          {isOverridden(run) && <Prose text={`Overridden by you: ${run.override?.reason}`} />}
          {answer && <Answer text={answer} />}
          {listed.length > 0 && <Reasons reasons={listed} />}
          <PullRequestStatus run={run} />
          {makesCommit(run) && !isDelivered && !run.archived && <Behind run={run} />}
        </div>
      </div>
      {makesCommit(run) && !explanation && (headClaim(run) || !lastLanded(run)) && (
        <ProofSteps run={run} needs={needs} />
      )}
      {ships(run) && makesCommit(run) && !isDelivered && !explanation && (
        <div className="flex flex-wrap gap-2 max-sm:mb-1.5 max-sm:ml-6.5">
          {!isPushed && !awaitsPush(run) && <PullRequestButton run={run} />}
          <LandButton runId={run.id} />
        </div>
      )}
      {canOverride && <OverrideButton look="quiet" runId={run.id} commit={headCommit(run)} reasons={reasons} />}
    </div>
  );
}

/** The evidence shows each finding in full. */
function briefly(run: Run, reason: Reason): Reason {
  const needs = reason.code === "checks-weakened" ? "owner" : reason.code === "finding-open" ? "oracle" : null;
  const count = openFindings(run).filter((finding) => finding.needs === needs).length;
  if (count === 0) return reason;
  return {
    ...reason,
    detail: `${plural(count, "finding")} ${count === 1 ? "needs" : "need"} ${needs === "owner" ? "you" : "the oracle's ruling"}.`,
  };
}

/** More open tasks than this are named in one line; the graph says where each stands. */
const MAX_OPEN_TASKS = 2;

function listedReasons(run: Run, reasons: Reason[]): Reason[] {
  // With no claim since the landing, the ship gate would find fault with the landed commit.
  if (outcome(run) === "stopped" && lastLanded(run) && !headClaim(run)) return [];
  const open = partsOf(run)
    .filter((task) => !isSettled(task))
    .map(({ id }) => id);
  if (open.length <= MAX_OPEN_TASKS) return reasons;
  const named = open.length > 6 ? `${open.slice(0, 5).join(", ")} and ${open.length - 5} more` : open.join(", ");
  // The first also tells of a trouble or a limit, for which an ended run has no card.
  const first = reasons.find(({ code }) => code === "task-open");
  return [
    ...reasons.filter((reason) => reason.code !== "task-open" || reason === first),
    { code: "task-open", detail: `${named} are open.` },
  ];
}

function standing(run: Run, needs: Need[]): { tone: Tone; title: string; detail: string } {
  if (run.landed) {
    const detail = `on ${targetName(run.landed.branch)} as ${short(run.landed.commit)}. Landing pushed nothing.`;
    return { tone: "good", title: "Landed", detail };
  }
  if (isMerged(run)) return { tone: "good", title: "Merged", detail: "on the forge. Pull to get the work." };
  if (outcome(run) === "answered") return { tone: "good", title: "Answered", detail: UNCHECKED };
  if (ships(run) && explanationOf(run))
    return { tone: "quiet", title: "Nothing was changed", detail: "There is nothing to land. The team says:" };
  if (isOverridden(run)) return { tone: "warn", title: "Ships", detail: "by override, without full proof." };
  if (ships(run) && makesCommit(run)) return { tone: "good", title: "Ships", detail: proof(run) };
  const landed = lastLanded(run);
  if (outcome(run) === "stopped" && landed)
    return {
      tone: "good",
      title: "Landed",
      detail: `as ${short(landed)}. Its follow-up was stopped before it was proved.`,
    };
  if (run.endedAt && landed)
    return {
      tone: "bad",
      title: "The follow-up does not ship",
      detail: `The earlier work landed as ${short(landed)}.`,
    };
  if (outcome(run) === "stopped")
    return {
      tone: "quiet",
      title: "Stopped",
      detail: `before the ${!makesCommit(run) ? "question was answered" : "work was proved"}.`,
    };
  if (run.endedAt) return { tone: "bad", title: !makesCommit(run) ? "Not answered" : "Does not ship", detail: "" };
  if (isCapped(run))
    return {
      tone: "warn",
      title: "Paused",
      detail: "The day's cap on cost is reached. The run goes on tomorrow, or when you resume it or raise the cap.",
    };
  if (run.pausedAt)
    return { tone: "quiet", title: "Paused", detail: "Calls and messages wait until you resume the run." };
  const tone = needs.length > 0 ? "warn" : "busy";
  if (planningStageOf(run) !== "work") {
    const others = needs.filter((need) => !isOfPlanning(need));
    return { tone, title: "Planning", detail: others.length > 0 ? awaitedNext(run, others) : progressOf(run) };
  }
  if (!makesCommit(run)) return { tone, title: "Not answered yet", detail: awaitedNext(run, needs) };
  return {
    tone,
    title: "Not proved yet",
    detail: `${partsOf(run).length > 0 ? `${progressOf(run)} ` : ""}${awaitedNext(run, needs)}`,
  };
}

function proof(run: Run): string {
  const checks = headChecks(run).flatMap((check) => (check ? [`${check.name} ${describeCheck(check, run)}`] : []));
  const verdicts = headVerdicts(run).map(({ seat, result }) => `${seat} gave ${result}`);
  return [short(headCommit(run)), ...checks, ...verdicts].join(" · ");
}
