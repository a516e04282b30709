// The evidence: the claims of the whole run, those of each task, then the base.

import { Fold } from "@/components/ui/fold";
import { Commit } from "@/components/ui/text";
import { Badge } from "@/components/ui/tone";
import type { Task } from "@/server/core/model/task";
import { isSettled } from "@/server/core/workflow/graph";
import { Pane } from "../pane";
import { standingOf } from "../tasks/phases";
import { ClaimEntries } from "./claim-entry";
import { Checks, checksOn, Entry, type EvidenceProps } from "./entry";
import { ExamEntries } from "./exam-entry";

export function EvidencePane({ run, shown }: EvidenceProps) {
  const setups = run.seats.flatMap(({ id, retired }) =>
    retired ? [] : (run.checks.findLast(({ seat }) => seat === id) ?? []),
  );
  return (
    <Pane title="Evidence">
      {run.claims.length === 0 && (
        <p className="border-b px-4 py-3 text-muted">
          {run.endedAt
            ? "No agent claimed the work."
            : "No claim yet. When an agent claims the work, Muster checks that commit and shows the proof here."}
        </p>
      )}
      <ClaimEntries run={run} shown={shown} claims={run.claims.filter(({ scope }) => scope === "run")} />
      {run.tasks.map((task) => (
        <TaskEvidence key={task.id} run={run} shown={shown} task={task} />
      ))}
      <ExamEntries run={run} shown={shown} />
      <Entry title="Base" aside={<Commit id={run.base} />}>
        <Checks run={run} shown={shown} checks={checksOn(run, null)} />
      </Entry>
      {setups.length > 0 && (
        <Entry title="Worktrees">
          <Checks run={run} shown={shown} checks={setups} />
        </Entry>
      )}
    </Pane>
  );
}

/** A task's evidence folds away once the task is settled. */
function TaskEvidence({ run, shown, task }: EvidenceProps & { task: Task }) {
  const claims = run.claims.filter((claim) => claim.task === task.id && claim.scope !== "run");
  if (claims.length === 0) return null;
  const { tone, label } = standingOf(run, task);
  return (
    <section aria-label={`Evidence of ${task.id}`} className="border-b px-4 py-2.5">
      <Fold
        open={!isSettled(task)}
        title={
          <>
            <code className="mr-1 font-normal text-muted text-xs">{task.id}</code> {task.title}
          </>
        }
        aside={<Badge tone={tone}>{label}</Badge>}
      >
        <div className="-mx-4 -mb-2.5 border-t bg-page">
          <ClaimEntries run={run} shown={shown} claims={claims} />
        </div>
      </Fold>
    </section>
  );
}
