// The report's files on planning and tasks. A run has only those for which it has something to say.

import type { Claim } from "../core/model/evidence";
import type { Run } from "../core/model/run";
import type { Task } from "../core/model/task";
import { describeCheck } from "../core/proof/check-text";
import { checksOf, tasksIn } from "../core/proof/claim-state";
import { headline, short } from "../core/text";
import { goalTask, makesCommit } from "../core/workflow/graph";
import { whyReturned } from "../core/workflow/rework";
import { describeTask, phaseOf } from "../core/workflow/task-state";
import { fenced, inline, list, page, table } from "./markdown";

export function planFiles(run: Run): Record<string, string> {
  const hasParts = !goalTask(run).seat;
  const files = {
    "interview.md": (run.questions.length > 0 || run.brief) && interviewPage(run),
    "plan.md": planText(run),
    "work-graph.json": (hasParts || run.jobs.length > 0) && `${JSON.stringify(workGraph(run), null, 2)}\n`,
    "discoveries.md": (hasParts || run.discoveries.length > 0) && discoveriesPage(run),
    "rounds.md": (run.claims.length > 0 || run.plans.length > 0) && roundsPage(run),
    "answer.md": !makesCommit(run) && answerPage(run),
  };
  return Object.fromEntries(Object.entries(files).flatMap(([name, text]) => (text ? [[name, text]] : [])));
}

function interviewPage(run: Run): string {
  const questions = run.questions.flatMap(({ question, why, suggested, answer }) => [
    `## ${inline(question)}`,
    inline(why),
    `Suggested: ${suggested.map(inline).join("; ")}`,
    answer === null ? "Not answered." : `The owner answered:\n\n${fenced(answer)}`,
  ]);
  const goal = run.brief
    ? [`## The goal, ${run.brief.confirmedAt ? "as confirmed" : "not confirmed"}`, fenced(run.brief.text)]
    : [];
  return page(run, "Interview", [...questions, ...goal]);
}

/** As it was written, so that `--plan` can take it again. */
function planText(run: Run): string {
  const approved = run.plans.filter(({ state }) => state === "approved");
  return (approved.length > 0 ? approved : run.plans.slice(-1))
    .map(({ markdown }) => `${markdown.trimEnd()}\n`)
    .join("\n");
}

export function workGraph(run: Run): object {
  return { format: 1, tasks: run.tasks.map((task) => ({ ...task, state: phaseOf(run, task) })), jobs: run.jobs };
}

function discoveriesPage(run: Run): string {
  return page(run, "Discoveries", [
    list(run.discoveries.map(({ seat, text }) => `${inline(seat)}: ${inline(text)}`)) || "None were recorded.",
  ]);
}

function answerPage(run: Run): string {
  return page(
    run,
    "Answer",
    run.tasks.flatMap(({ title, done }) => [`## ${inline(title)}`, done ? fenced(done.text) : "Not answered."]),
  );
}

function roundsPage(run: Run): string {
  const plans = run.plans.map(({ at, by, challenge, state, note }) => [
    at,
    inline(by),
    challenge ? inline(`${challenge.result}: ${[challenge.summary, ...challenge.blocking].join("; ")}`) : "",
    inline(`${state}${note ? `: ${note}` : ""}`),
  ]);
  const claims = run.claims.map((claim) => [
    claim.at,
    claim.task ? `${inline(tasksIn(claim))}${claim.scope === "merge" ? ", merged" : ""}` : "The whole",
    `${short(claim.commit)} by ${inline(claim.seat)}`,
    inline(proofOf(run, claim)),
    claim.returnedBy ? `sent back: ${whyReturned(run, claim)}` : claim.merged ? "merged" : "",
  ]);
  return page(run, "Rounds", [
    plans.length > 0 && table(["Time", "Plan by", "Challenge", "End"], plans),
    claims.length > 0 && table(["Time", "Task", "Claim", "Proof", "End"], claims),
  ]);
}

function proofOf(run: Run, claim: Claim): string {
  return [
    ...checksOf(run, claim).map((check) => `${check.name} ${describeCheck(check, run)}`),
    ...run.verdicts.filter((verdict) => verdict.claim === claim.id).map(({ seat, result }) => `${seat} gave ${result}`),
  ].join("; ");
}

export function taskTable(run: Run, tasks: Task[]): string {
  if (tasks.length === 0) return "";
  const rows = tasks.map((task) =>
    [task.id, headline(task.title), task.type, task.dependsOn.join(", "), describeTask(run, task)].map(inline),
  );
  return `## Tasks\n\n${table(["Id", "Task", "Type", "Depends on", "State"], rows)}`;
}
