// What the challenger made of a plan.

import type { Plan } from "@/server/core/model/task";
import { rejects } from "@/server/core/proof/standing";
import { VerdictReport } from "../evidence/verdict-report";

/** `stale` is set when the plan has been edited since. */
export function Challenge({ challenge, stale }: { challenge: NonNullable<Plan["challenge"]>; stale?: boolean }) {
  return (
    <div>
      <h4 className="mb-1 text-muted text-xs">
        {challenge.seat} {rejects(challenge) ? "objects to" : "judged"} the plan
        {stale && " as it was before your edits"}
      </h4>
      <VerdictReport verdict={challenge} />
    </div>
  );
}
