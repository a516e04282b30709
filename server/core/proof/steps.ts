// The steps of a run's proof, where the run stands among them, and what it waits for.
import type { Reason } from "../model/ending";
import type { Need } from "../model/need";
import type { Run } from "../model/run";
import { plural, short } from "../text";
import { activity } from "../workflow/activity";
import { goalTask, makesCommit } from "../workflow/graph";
import { needTitle } from "../workflow/need-text";
import { whyReturned } from "../workflow/rework";
import { checksOf, checksState } from "./claim-state";
import { openFindings } from "./findings";
import { finalClaim, headClaim, headVerdicts } from "./head";
import { shipGate, ships } from "./ship-gate";
import { isPending, rejects } from "./standing";

export const STEPS = ["working", "checks", "findings", "review", "ready"] as const;

/** A step that is `held` waits for the owner, and one that is `open` has not been reached or was passed over. */
export type StepState = "done" | "current" | "held" | "failed" | "open";

export function proofSteps(run: Run, needs: Need[]): Record<(typeof STEPS)[number], StepState> {
  const current = run.endedAt ? "open" : "current";
  const ready = ships(run) ? "done" : "open";
  const last = headClaim(run);
  const claim = finalClaim(run) ?? (run.endedAt && last?.scope === "run" ? last : undefined);
  if (!claim) {
    const working = run.endedAt ? (run.stopped ? "open" : "failed") : needs.length > 0 ? "held" : "current";
    return { working, checks: "open", findings: "open", review: "open", ready };
  }
  const state = shipGate(run).some(({ code }) => code === "no-checks") ? "failed" : checksState(run, claim);
  const checks = ({ pending: current, failed: "failed", met: "done" } as const)[state];
  if (checks !== "done") return { working: "done", checks, findings: "open", review: "open", ready };
  const [open, verdicts] = [openFindings(run), headVerdicts(run)];
  const isRefused = verdicts.some(rejects);
  const isOwners = open.some((finding) => finding.needs === "owner") || needs.some(({ kind }) => kind === "weakened");
  return {
    ...{ working: "done", checks, ready },
    findings: open.length === 0 ? "done" : isOwners ? "held" : isRefused ? "failed" : current,
    review: isRefused
      ? "failed"
      : verdicts.length > 0 && !verdicts.some(({ provisional }) => provisional)
        ? "done"
        : current,
  };
}

/** One sentence, for a run that goes on and does not ship yet. */
export function awaitedNext(run: Run, [need, ...more]: Need[]): string {
  if (need)
    return `Waits for you${more.length > 0 ? ` on ${plural(more.length + 1, "decision")}, first` : ""}: ${needTitle(need)}`;
  const moving = run.seats.filter((seat) => !seat.retired).map((seat) => ({ ...seat, ...activity(run, seat) }));
  const busy = moving.filter(({ tone }) => tone === "busy");
  const names = (seats: { id: string }[]): string =>
    seats.length > 3 ? `${seats.length} agents` : new Intl.ListFormat("en-GB").format(seats.map(({ id }) => id));
  const claim = finalClaim(run);
  const pending = (claim ? checksOf(run, claim) : []).filter(isPending);
  if (claim && checksState(run, claim) === "pending")
    return `Waits for ${pending.length === 1 ? `the check "${pending[0]?.name}"` : "the checks"} on ${short(claim.commit)}.`;
  const [outage, placeless] = [
    moving.filter(({ state }) => state === "quota"),
    moving.filter(({ awaitsPlace }) => awaitsPlace),
  ];
  if (busy.length === 0 && outage.length > 0) return `Waits for the model provider of ${names(outage)}.`;
  if (busy.length === 0 && placeless.length > 0) return `Waits for a place on this machine for ${names(placeless)}.`;
  const judges = busy.filter(({ mode }) => mode === "oracle");
  if (claim && judges.length > 0) return `Waits for ${names(judges)} to review ${short(claim.commit)}.`;
  const { seat } = goalTask(run);
  if (claim || !seat || run.attempts)
    return busy.length > 0 ? `Waits for ${names(busy)} to finish.` : "Muster takes the next step.";
  const last = headClaim(run);
  if (!makesCommit(run)) return `Waits for ${seat} to answer.`;
  return last?.returnedBy
    ? `Waits for ${seat} to claim again, since ${whyReturned(run, last)}.`
    : `Waits for ${seat} to claim the work.`;
}

/** With no claim, the reasons that are on the commit would be about the base. */
export function reasonsWithoutClaim(reasons: Reason[]): Reason[] {
  const own = reasons.filter(({ code }) => code !== "check-failed" && code !== "no-verdict");
  return own.length > 0 ? own : reasons;
}

/** The ship gate's reasons, as a person should read them. */
export function tellingReasons(run: Run): Reason[] {
  return headClaim(run) ? shipGate(run) : reasonsWithoutClaim(shipGate(run));
}
