// Where a task stands, in a word or two and a colour.

import type { Tone } from "@/components/ui/tone";
import type { Run } from "@/server/core/model/run";
import type { Task } from "@/server/core/model/task";
import { waitsFor } from "@/server/core/workflow/graph";
import { type Phase, phaseOf } from "@/server/core/workflow/task-state";

const PHASES: Record<Phase, [Tone, string]> = {
  waiting: ["quiet", "Waiting"],
  decision: ["warn", "Yours to decide"],
  unassigned: ["quiet", "Not handed out"],
  ready: ["quiet", "Ready"],
  working: ["busy", "Working"],
  checking: ["busy", "Checking"],
  review: ["busy", "In review"],
  refused: ["bad", "Refused"],
  proved: ["busy", "In the merge queue"],
  merging: ["busy", "Merging"],
  blocked: ["bad", "Blocked"],
  done: ["good", "Done"],
  dropped: ["quiet", "Dropped"],
};

export function standingOf(run: Run, task: Task): { tone: Tone; label: string } {
  const phase = phaseOf(run, task);
  const [tone, label] = PHASES[phase];
  if (run.endedAt && (tone === "busy" || tone === "warn")) return { tone: "quiet", label: "Unfinished" };
  if (phase === "waiting") return { tone, label: `Waits for ${waitsFor(run, task).join(", ")}` };
  const sentBack = phase === "working" && run.claims.findLast((claim) => claim.task === task.id)?.returnedBy;
  return { tone, label: sentBack ? (sentBack === "conflict" ? "Resolving a conflict" : "Reworking") : label };
}
