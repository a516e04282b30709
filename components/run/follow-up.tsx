// More for an ended run to do. Its agents go on with their conversations.

import type { Run } from "@/server/core/model/run";
import { makesCommit } from "@/server/core/workflow/graph";
import { NoteForm } from "../shared/decisions/note-form";

export function FollowUp({ run }: { run: Run }) {
  if (!run.endedAt) return null;
  const what = !makesCommit(run)
    ? "Ask another question"
    : `Ask for more${run.landed ? ", on top of what landed" : ""}`;
  return (
    <div className="shrink-0 border-t p-2">
      <NoteForm
        runId={run.id}
        path={["follow-up"]}
        field="text"
        label="Follow-up"
        placeholder={`${what}. The agents keep their conversations.`}
        action="Follow up"
      />
    </div>
  );
}
