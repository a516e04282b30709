// The owner's review: line comments, which go back to the author as one message.

import type { ReviewInput } from "../../core/api/inputs";
import { Problem } from "../../core/errors";
import { LIMITS } from "../../core/limits";
import { applyChange, mergePuts } from "../../core/model/change";
import type { NewEvent } from "../../core/model/event";
import { assertRunning, byId, freeId, newTask } from "../../core/model/items";
import { OWNER, writerOf } from "../../core/model/team";
import { examsOf } from "../../core/proof/exam";
import { finalClaim } from "../../core/proof/head";
import { plural, short } from "../../core/text";
import { leadingAttempt } from "../../core/workflow/attempts";
import { withLeadKept } from "../../core/workflow/contenders";
import { goalTask, hasWorker, isGoal, isSettled, partsOf } from "../../core/workflow/graph";
import { withOwnerRemark } from "../../core/workflow/owner-words";
import { returnableClaim } from "../../core/workflow/rework";
import { commit, type Engine, runOf, type Target } from "../engine";
import { followUpRun } from "../runs/follow-up";
import { messageSent } from "../seats/messages";
import { reviewsCalledOff } from "./tasks";

export async function sendReview(engine: Engine, target: Target, input: ReviewInput): Promise<void> {
  const { at, note, comments } = input;
  if (!note && comments.length === 0) throw new Problem("The review is empty.", "Comment on a line, or write a note.");
  const hidden = examsOf(runOf(engine, target.runId)).flatMap(({ files }) => files.map(({ path }) => path));
  const entries = comments.map(
    ({ path, line, side, code, text }) =>
      `${path}:${line}${side === "old" ? " (before the change)" : ""}\n> ${hidden.includes(path) ? "(a line of an acceptance test)" : code.trim()}\n${text}`,
  );
  const text = [`Put right what the owner found in a review of ${short(at)}.`, note, ...entries]
    .filter(Boolean)
    .join("\n\n");
  if (text.length > LIMITS.text)
    throw new Problem(`A review has at most ${LIMITS.text} characters.`, "Send it in two parts.");
  if (runOf(engine, target.runId).endedAt) return followUpRun(engine, target, { text, unattended: false });
  await commit(engine, target, (run) => {
    assertRunning(run);
    const task = input.task ? byId(run.tasks, input.task, "task") : goalTask(run);
    const attempt = leadingAttempt(run, task);
    if (
      run.attempts &&
      at !== run.base &&
      run.claims.some((each) => each.commit === at && each.attempt !== attempt.number)
    )
      throw new Problem(
        "Another attempt leads now.",
        "Pick the attempt that you reviewed, and send again.",
        "conflict",
      );
    const isOpen = attempt.seat !== null && !isSettled(task);
    const claim = isOpen ? returnableClaim(attempt) : finalClaim(run);
    const returned = claim
      ? { ...reviewsCalledOff(run, claim), claims: [{ ...claim, returnedBy: "owner" as const }] }
      : {};
    if (isOpen) {
      const evidence = comments.filter(({ side }) => side === "new").map(({ path, line }) => `${path}:${line}`);
      const change = messageSent(
        applyChange(run, { put: returned }),
        OWNER,
        {
          to: `${attempt.seat}`,
          context: `${text}\n\nThen call \`claim\`.`,
          evidence,
        },
        at,
      );
      return {
        ...change,
        facts: withLeadKept(run),
        put: mergePuts(change.put ?? {}, returned, { tasks: [{ ...task, blocked: null }] }),
      };
    }
    if (partsOf(run).length === 0)
      throw new Problem("There is no work to review yet.", "Write to an agent instead.", "conflict");
    // Its author has finished, so the review becomes a task.
    const title = `Meet the owner's review${isGoal(task) ? "" : ` of ${task.id}`}`;
    const next = newTask({
      id: freeId("F", run.tasks),
      origin: "follow-up",
      title,
      context: text,
      agent: task.type === "write" && hasWorker(run, task) ? task.agent : writerOf(run.team),
    });
    const event: NewEvent = {
      type: "task.added",
      task: next.id,
      text: `${next.id} takes the owner's ${plural(comments.length, "comment")}`,
    };
    return { event, facts: withOwnerRemark(run, `reviewing ${short(at)}`, text), put: { ...returned, tasks: [next] } };
  });
}
