// What an agent is given to work from: its kickoff, a claim to review, a message.
import type { Claim, Message, Run, Seat } from "../core/run";
import { describeCheck, weakenings } from "../core/ship-gate";
import { latestCheck } from "../core/standing";
import { branch, leaf } from "./xml";

const NO_CHECKS =
  "The project has no checks yet. The work should bring its own: a test script that the usual tools find, or `checks: {test: COMMAND}` in .muster/muster.yaml. They count once the owner accepts them.";

export function kickoff(run: Run, seat: Seat): string {
  const { setup, checks } = run.project;
  const builds = run.tasks.some((task) => task.seat === seat.id);
  const waits = seat.mode === "oracle" ? "Review the claim that follows against this goal." : "Answer what follows.";
  return branch("kickoff", { run: run.id, agent: seat.id }, [
    leaf("goal", run.goal, { from: "owner" }),
    leaf("base", run.base),
    leaf("setup", setup, { state: "already run in your worktree" }),
    leaf("your-folder", run.folder),
    ...checks.map(({ name, command, folder }) =>
      leaf("check", command, { name, folder: folder ?? run.project.folder }),
    ),
    ...run.project.excused.map(({ check, test }) => leaf("excused-test", test, { check })),
    leaf("note", checks.length === 0 ? NO_CHECKS : null),
    leaf("next", builds ? "Meet the goal, then call `claim`." : waits),
  ]);
}

export function reviewBrief(run: Run, seat: Seat, claim: Claim): string {
  const earlier = run.verdicts.findLast((verdict) => verdict.seat === seat.id);
  const checks = run.project.checks.map(({ name }) => {
    const [now, before] = [latestCheck(run, claim.id, name), latestCheck(run, null, name)];
    return leaf(
      "check",
      `${now && describeCheck(now, run)}; on the base it ${before ? describeCheck(before) : "has not run"}`,
      { name },
    );
  });
  return branch("review", { commit: claim.commit, author: claim.seat }, [
    leaf("claim", claim.summary),
    ...claim.evidence.map((entry) => leaf("claimed-evidence", entry)),
    ...checks,
    ...weakenings(run).map(({ detail }) => leaf("weakened-check", detail)),
    leaf("diff", `git diff ${run.base.slice(0, 12)} HEAD`),
    leaf("since-your-last-verdict", earlier && `git diff ${earlier.commit.slice(0, 12)} HEAD`),
    leaf("next", "Your worktree is at this commit. Review it, then call `verdict`."),
  ]);
}

export function messageText({ id, from, urgency, replyTo, context, ask, evidence, blocker }: Message): string {
  return branch("message", { id, from, urgency, "reply-to": replyTo }, [
    leaf("context", context),
    leaf("ask", ask),
    ...evidence.map((entry) => leaf("evidence", entry)),
    leaf("blocker", blocker),
    leaf("next", ask || blocker ? `Answer with \`send\`: to "${from}", replyTo "${id}".` : null),
  ]);
}
