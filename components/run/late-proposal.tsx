// The checks that an ended run proposed, which can still be accepted.

import type { Run } from "@/server/core/model/run";
import { headClaim, proposal } from "@/server/core/proof/head";
import { KeyScope } from "../shared/inbox/card";
import { ProposalCard } from "../shared/inbox/project-cards";

export function LateProposal({ run }: { run: Run }) {
  const [claim, proposes] = [headClaim(run), proposal(run)];
  if (!run.endedAt || run.landed || run.archived || !claim || !proposes) return null;
  const { id, at, commit } = claim;
  return (
    <div className="card">
      <KeyScope needs={[id]}>
        <ProposalCard ended need={{ kind: "proposal", id, runId: run.id, at, commit, proposes }} />
      </KeyScope>
    </div>
  );
}
