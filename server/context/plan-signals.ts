// Signals about planning, tasks, jobs and waiting.
import type { Claim } from "../core/model/evidence";
import type { Message, Run } from "../core/model/run";
import type { Job, Plan, Question, Task } from "../core/model/task";
import type { Mode } from "../core/model/team";
import { short } from "../core/text";
import { signal } from "./signal";
import { taskBoard } from "./task-briefs";
import { leaf } from "./xml";

export function questionsAnswered(questions: Question[]): string {
  const details = questions.map(({ question, answer }) => leaf("owner-answered", answer, { question }));
  const step = "Call `goal`, unless an answer has raised a new question that would change the work.";
  return signal("questions-answered", "The owner has answered.", [step], details);
}

export function goalConfirmed(text: string): string {
  const cause = "The owner has confirmed the goal, in these words. It will not change.";
  return signal("goal-confirmed", cause, ["Write the plan, and call `plan`."], [leaf("goal", text, { from: "owner" })]);
}

export function sentBack(what: "goal" | "plan", note: string, text: string, isEdited = false): string {
  const details = [leaf("note", note, { from: "owner" }), leaf(what, text)];
  return signal(
    `${what}-returned`,
    `The owner sent the ${what} back${isEdited ? ", with edits of their own. Start from their version, below" : ""}.`,
    [`Revise it, and call \`${what}\` with all of it.`],
    details,
  );
}

export function planChallenged({ summary, blocking, notes }: NonNullable<Plan["challenge"]>): string {
  const details = [
    leaf("summary", summary),
    ...blocking.map((each) => leaf("blocking", each)),
    ...notes.map((each) => leaf("note", each)),
  ];
  const steps = [
    "Meet each objection, or say in the plan why it is mistaken.",
    "Call `plan` with the whole plan again.",
  ];
  return signal("plan-returned", "The challenger objects to the plan.", steps, details);
}

/** For the chief. */
export function boardChanged(run: Run, cause: string, result?: string): string {
  const steps = [
    "Hand out with `handover` what waits to be handed out. Hand on or `split` what is blocked.",
    "If the goal needs work that no task covers, add it with `plan`. Then end your turn.",
  ];
  return signal("tasks-changed", cause, steps, [leaf("result", result), taskBoard(run)]);
}

export function targetConflicts(target: string, files: string[]): string {
  const cause = `Muster has merged ${target} into your worktree, and it conflicts with your work.`;
  const steps = [
    "Resolve the conflict in each file, keeping what both sides meant. Do not abort the merge.",
    "Run the checks, then call `claim` again.",
  ];
  return signal(
    "merge-conflict",
    cause,
    steps,
    files.map((file) => leaf("conflict", file)),
  );
}

export function conflicted(files: string[]): string {
  const cause =
    "Your task is proved, but it conflicts with tasks that were completed meanwhile. Muster has merged them into your worktree.";
  const steps = [
    "Resolve the conflict in each file, keeping what both sides meant. Do not abort the merge.",
    "Run your Verify commands and the checks, then call `claim` again.",
  ];
  return signal(
    "merge-conflict",
    cause,
    steps,
    files.map((file) => leaf("conflict", file)),
  );
}

export function taskRetried(task: Task, from: string, note: string | undefined): string {
  return signal(
    "task-resumed",
    `${from} asks you to go on with ${task.id}.`,
    ["Finish it, then call `claim`."],
    [leaf("note", note, { from })],
  );
}

export function reviewCalledOff({ commit }: Claim): string {
  return signal("review-called-off", `The claim on ${short(commit)} no longer stands, so it needs no verdict.`, [
    "Stop reviewing it, and end your turn. You are woken when a newer claim has passed the checks.",
  ]);
}

export function workOver(): string {
  return signal("work-over", "Your task or job is no longer yours.", ["End your turn."]);
}

/** `patch` is a file with the changes that the specialist made. */
export function jobEnded({ id, specialist, result }: Job, patch: string | null): string {
  const output = result?.output === undefined ? null : JSON.stringify(result.output);
  const details = [leaf("result", result?.text), leaf("output", output), leaf("patch", patch)];
  if (!result?.ok)
    return signal(
      "job-failed",
      `The job ${id} of ${specialist} has failed.`,
      ["Do it yourself, or delegate a smaller job."],
      details,
    );
  const steps = [
    ...(patch ? ["Its changes are not in your worktree. Read the patch and, to take them, `git apply` it."] : []),
    "Check what you rely on, and go on.",
  ];
  return signal("job-done", `${specialist} has finished the job ${id}.`, steps, details);
}

export function answerMissing({ id, from, ask }: Message, ring: string[]): string {
  const cause =
    ring.length > 0 ? `${ring.join(" and ")} are waiting on each other.` : `${from} is waiting for your answer.`;
  const step = `Answer now with \`send\`: to "${from}", replyTo "${id}". If you do not know, say that. Text in your reply reaches nobody.`;
  return signal("answer-missing", cause, [step], [leaf("ask", ask)]);
}

export function looping(count: number): string {
  return signal("looping", `You have made the same calls ${count} times in a row.`, [
    "If you are waiting for something, end your turn instead.",
    "If not, stop, work out why it does not help, and try another way or ask for help.",
  ]);
}

export function modeChanged(mode: Mode): string {
  return signal("mode-changed", `The owner has changed your mode to ${mode}, and the gate now holds you to that.`, [
    "If you are in the middle of a turn, end it. Your role and tools change before the next.",
    "Then go on in your new role.",
  ]);
}

export function followUpSignal(text: string, step: string, isLanded: boolean, from = "owner"): string {
  const landed = isLanded ? " Your earlier work has landed, and your worktree is now at that commit." : "";
  return signal(
    "follow-up",
    `The run had ended, and the ${from} has more for you.${landed}`,
    [step],
    [leaf("follow-up", text, { from })],
  );
}
