// What an agent is given to work from: its kickoff, a claim to review, a message.

import type { Claim } from "../core/evidence";
import { trialsOf } from "../core/new-tests";
import { isPlanned } from "../core/planning";
import type { Message, Run, Seat } from "../core/run";
import { describeCheck, weakenings } from "../core/ship-gate";
import { latestCheck } from "../core/standing";
import { checksOf, startOf, taskOf } from "../core/task-state";
import { firstStep, jobBrief, roomLines, schemaLine, taskBoard, taskBrief } from "./task-briefs";
import { branch, leaf } from "./xml";

const NO_CHECKS =
  "The project has no checks yet. The work should bring its own: a test script that the usual tools find, or `checks: {test: COMMAND}` in .muster/muster.yaml. They count once the owner accepts them.";

export function kickoff(run: Run, seat: Seat, layers: string, next = firstStep(run, seat)): string {
  const { setup, checks } = run.project;
  const task = taskOf(run, seat.task);
  const job = run.jobs.find(({ id }) => id === seat.job);
  return branch("kickoff", { run: run.id, agent: seat.id }, [
    leaf("goal", run.goal, { from: "owner" }),
    leaf("confirmed-goal", run.brief?.confirmedAt && run.brief.text, { from: "owner" }),
    ...followUpLines(run),
    leaf("input", run.input === undefined ? null : JSON.stringify(run.input), { from: "owner" }),
    leaf("directions", run.factory?.kickoffs[seat.agent], { from: "owner" }),
    leaf("base", seat.from ?? run.base),
    leaf("setup", setup, { state: "already run in your worktree" }),
    leaf("your-folder", run.folder),
    ...checks.map(({ name, command, folder }) =>
      leaf("check", command, { name, folder: folder ?? run.project.folder }),
    ),
    ...run.project.excused.map(({ check, test }) => leaf("excused-test", test, { check })),
    leaf("note", checks.length === 0 && !run.question ? NO_CHECKS : null),
    ...(isPlanned(run) && !job ? [taskBoard(run)] : []),
    ...roomLines(run, seat),
    task
      ? taskBrief(run, task)
      : job
        ? jobBrief(job)
        : schemaLine(run.tasks.find((each) => each.seat === seat.id)?.schema ?? null),
    layers,
    leaf("next", next),
  ]);
}

function followUpLines(run: Run): string[] {
  return run.followUps.map(({ text }) => leaf("follow-up", text, { from: "owner" }));
}

export function reviewBrief(run: Run, seat: Seat, claim: Claim): string {
  const earlier = run.verdicts.findLast((verdict) => verdict.seat === seat.id);
  const checks = checksOf(run, claim).map((check) => {
    const before = latestCheck(run, claim.after, check.name);
    return leaf(
      "check",
      `${describeCheck(check, run)}${before ? `; before this work it ${describeCheck(before)}` : ""}`,
      { name: check.name },
    );
  });
  const isWhole = claim.scope === "run";
  const from = startOf(run, claim);
  return branch("review", { commit: claim.commit, author: claim.seat }, [
    ...(isWhole ? followUpLines(run) : []),
    leaf("claim", claim.summary),
    leaf("claimed-output", claim.output === undefined ? null : JSON.stringify(claim.output)),
    ...claim.evidence.map((entry) => leaf("claimed-evidence", entry)),
    ...checks,
    ...trialsOf(run, claim).map(({ text }) => leaf("new-tests", text)),
    ...(isWhole ? weakenings(run) : claim.weakenings).map(({ detail }) => leaf("weakened-check", detail)),
    ...claim.breaches.map(({ rule, detail }) => leaf("golden-rule-warning", detail, { rule })),
    ...claim.strays.map((path) => leaf("changed-but-not-in-the-task", path)),
    leaf("diff", `git diff ${(from === claim.commit ? run.base : from).slice(0, 12)} HEAD`),
    leaf("since-your-last-verdict", earlier && `git diff ${earlier.commit.slice(0, 12)} HEAD`),
    leaf("next", "Your worktree is at this commit. Review it, then call `verdict`."),
  ]);
}

export function messageText({ id, from, to, urgency, replyTo, context, ask, evidence, blocker }: Message): string {
  return branch("message", { id, from, room: to.startsWith("#") ? to : null, urgency, "reply-to": replyTo }, [
    leaf("context", context),
    leaf("ask", ask),
    ...evidence.map((entry) => leaf("evidence", entry)),
    leaf("blocker", blocker),
    leaf("next", ask || blocker ? `Answer with \`send\`: to "${from}", replyTo "${id}".` : null),
  ]);
}
