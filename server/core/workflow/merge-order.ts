// The merge queue's next move. All the tasks that wait are merged and checked together, and a batch that fails is halved.
import type { Claim } from "../model/evidence";
import type { Run } from "../model/run";
import type { Task } from "../model/task";
import { checksState, lastMerged } from "../proof/claim-state";
import { leadingAttempt } from "./attempts";
import { partsOf } from "./graph";
import { phaseOf } from "./task-state";

/** A task to `complete` with this claim, or the claims to `merge`, in their order, on top of the run's branch. */
export type NextMerge = { complete: Task; claim: Claim } | { merge: Claim[] };

/** `own` is what its author claimed, and `standing` is that or a merge of it. */
type Waiting = { task: Task; own: Claim; standing: Claim };

function queueOf(run: Run): Waiting[] {
  return partsOf(run)
    .filter((task) => task.type === "write" && ["proved", "merging"].includes(phaseOf(run, task)))
    .flatMap((task) => {
      const { claims, standing } = leadingAttempt(run, task);
      const own = claims.findLast(({ scope }) => scope === "task");
      return own && standing ? { task, own, standing } : [];
    })
    .sort((a, b) => run.claims.indexOf(a.own) - run.claims.indexOf(b.own));
}

/** Those that a batch has put on the run's branch, and that are yet to be recorded as complete. */
export function carriedIn(run: Run, queue = queueOf(run)): Waiting[] {
  const batch = lastMerged(run)?.batch ?? [];
  return queue.filter(({ own }) => batch.some(({ claim }) => claim === own.id));
}

/** Undefined while none waits, or a merge is being checked. */
export function nextMerge(run: Run): NextMerge | undefined {
  const [queue, tip] = [queueOf(run), lastMerged(run)];
  const [first] = queue;
  if (!first) return undefined;
  const [carried] = carriedIn(run, queue);
  if (carried) return { complete: carried.task, claim: carried.own };

  const isOnTip = ({ after }: Claim): boolean => after === (tip?.id ?? null);
  // One of a batch may have been dropped, or claimed again, since.
  const isWhole = ({ batch }: Claim): boolean => batch.every(({ claim }) => queue.some(({ own }) => own.id === claim));
  const latest = queue
    .filter(({ standing }) => standing.scope === "merge" && isOnTip(standing) && isWhole(standing))
    .sort((a, b) => run.claims.indexOf(a.standing) - run.claims.indexOf(b.standing))
    .at(-1);
  if (!latest)
    return first.standing === first.own && isOnTip(first.own)
      ? { complete: first.task, claim: first.own }
      : { merge: queue.map(({ own }) => own) };
  const state = checksState(run, latest.standing);
  if (state !== "failed") return state === "met" ? { complete: latest.task, claim: latest.standing } : undefined;
  const others = queue.filter(({ own }) => latest.standing.batch.some(({ claim }) => claim === own.id));
  return { merge: others.slice(0, Math.ceil((others.length + 1) / 2)).map(({ own }) => own) };
}
