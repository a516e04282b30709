// Which of a run's checks may run side by side, each lane on a checkout of its own.
import type { Check } from "../../core/model/evidence";
import type { Run } from "../../core/model/run";
import { isDueCheck } from "../../core/workflow/mutation-steps";

/** Each lane installs the project's packages once, and more of them seldom have work. */
export const MAX_LANES = 4;
/** Fewer Verify commands than this are not worth another checkout and set-up. */
const MIN_SHARE = 10;

/** The checks that wait on the oldest commit. The base comes first, so a claim always has it to compare with. */
export function nextBatch(run: Pick<Run, "checks">): Check[] {
  const waiting = run.checks.filter((check) => check.kind !== "setup" && isDueCheck(check));
  return waiting.filter(({ claim, commit: at }) => claim === waiting[0]?.claim && at === waiting[0]?.commit);
}

/** `taken` are the checks that other lanes have. The checks of the claims in `alone` run beside no other. */
export type Lanes = { count: number; taken: Check[]; alone: Set<string | null> };

/** What a free lane should start now. The checks of a plan's parts are independent, and so are Verify commands. */
export function batchForLane(run: Pick<Run, "checks" | "claims">, { count, taken, alone }: Lanes): Check[] {
  const takenIds = new Set(taken.map(({ id }) => id));
  const waiting = nextBatch({ checks: run.checks.filter(({ id }) => !takenIds.has(id)) });
  const parts = new Set(run.claims.flatMap(({ id, scope }) => (scope === "run" ? [] : id)));
  const isIndependent = ({ claim, kind }: Check): boolean =>
    !alone.has(claim) && (kind === "verify" || parts.has(claim ?? ""));
  const verifies = run.checks.filter(({ claim, kind }) => kind === "verify" && claim === waiting[0]?.claim);
  const share = Math.max(MIN_SHARE, Math.ceil(verifies.length / count));
  const bound = waiting.filter((check) => !isIndependent(check));
  const batch = waiting.length <= share ? waiting : bound.length > 0 ? bound : waiting.slice(0, share);
  return taken.length === 0 || [...taken, ...batch].every(isIndependent) ? batch : [];
}
