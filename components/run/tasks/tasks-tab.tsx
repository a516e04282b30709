// The tasks of a planned run: the graph, the merge queue, the selected task, and what planning left behind.

import { GitMerge, Workflow } from "lucide-react";
import { Empty } from "@/components/ui/empty";
import type { Run } from "@/server/core/model/run";
import type { Task } from "@/server/core/model/task";
import { planningStageOf } from "@/server/core/plan/planning";
import { standingClaim } from "@/server/core/workflow/attempts";
import { goalTask, partsOf, taskOf } from "@/server/core/workflow/graph";
import { phaseOf } from "@/server/core/workflow/task-state";
import { progressOf } from "./progress";
import { Records } from "./records";
import { TaskDetail } from "./task-detail";
import { TaskGraph } from "./task-graph";

export function hasTasksTab(run: Run): boolean {
  return !goalTask(run).seat || run.jobs.length > 0 || run.discoveries.length > 0;
}

export function TasksTab({ run, selected }: { run: Run; selected: string | undefined }) {
  const task = taskOf(run, selected ?? null);
  const graphed = partsOf(run).length > 0;
  const isPlanning = planningStageOf(run) !== "work" && !run.endedAt;
  const queue = mergeQueue(run);
  return (
    <>
      {graphed && (
        <div className="flex min-h-9 shrink-0 flex-wrap items-center justify-between gap-x-4 border-b px-4 text-muted text-xs">
          <p>{progressOf(run)}</p>
          {!run.endedAt && (
            <p className="flex items-center gap-1.5">
              <GitMerge aria-hidden className="size-3" /> Merge queue: {queue.map(({ id }) => id).join(", ") || "empty"}
            </p>
          )}
        </div>
      )}
      <div className="relative flex min-h-0 flex-1 flex-col overflow-y-auto">
        {graphed && (
          <div className="p-4">
            <TaskGraph run={run} selected={task?.id} />
          </div>
        )}
        {!graphed && !task && (
          <Empty icon={Workflow} title={isPlanning ? "No tasks yet" : "This run has no plan"}>
            {isPlanning
              ? `${progressOf(run)} The tasks appear here once the plan is approved.`
              : "To divide a goal into tasks, launch with a plan file or with a team that plans."}
          </Empty>
        )}
        {task && <TaskDetail key={task.id} run={run} task={task} />}
        <Records run={run} />
      </div>
    </>
  );
}

/** The one whose merge is being checked, then the rest in the order of their claims. */
function mergeQueue(run: Run): Task[] {
  const place = (task: Task) =>
    phaseOf(run, task) === "merging" ? -1 : run.claims.findIndex(({ id }) => id === standingClaim(run, task)?.id);
  return partsOf(run)
    .filter((task) => task.type === "write" && ["proved", "merging"].includes(phaseOf(run, task)))
    .sort((a, b) => place(a) - place(b));
}
