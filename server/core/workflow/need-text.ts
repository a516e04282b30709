// What the owner is needed for, in one line.

import { describeAction } from "../model/call";
import type { Need } from "../model/need";
import { headline, plain, plural, short } from "../text";
import { describeMeter } from "./budget";

/** Safe for a terminal or a notification. It is cut short, so it is never enough to decide on. */
export function needTitle(need: Need): string {
  return headline(plain(wording(need)), 140);
}

/** A command must not read as another, so what would hide or reorder its characters is named. */
function spelledOut(command: string): string {
  return command.replace(/(?![\n\t])[\p{Cc}\p{Cf}]/gu, (mark) => `\\u{${mark.codePointAt(0)?.toString(16)}}`);
}

function wording(need: Need): string {
  switch (need.kind) {
    case "approval":
      return `${need.call.seat} needs approval: ${spelledOut(describeAction(need.call.action).trim())}`;
    case "message": {
      const { from, blocker, ask, context } = need.message;
      return blocker ? `${from} is blocked: ${blocker}` : `${from} asks: ${ask ?? context}`;
    }
    case "trouble":
      return `${need.seat} cannot go on: ${need.trouble.cause}`;
    case "stalled":
      return `${need.seat} ${need.interrupted ? "was interrupted" : "has stopped"} before its ${need.owes}`;
    case "looping":
      return `${need.seat} has ${need.failing ? "failed" : "repeated"} one call ${need.count} times: ${need.label}`;
    case "unanswered":
      return need.ring.length > 0
        ? `${need.ring.join(" and ")} wait on each other`
        : `${need.message.from} has had no answer from ${need.message.to}`;
    case "interview":
      return `The planner has ${plural(need.questions.length, "question")}`;
    case "goal":
      return `Confirm the goal: ${need.brief.text.trim()}`;
    case "plan":
      return `The plan of ${need.plan.by} waits for approval`;
    case "task": {
      const state = { decision: "is yours to decide", blocked: "is blocked", rounds: "has used up its rounds" };
      return `${need.task.id} ${state[need.why]}: ${need.task.title}`;
    }
    case "limit":
      return describeMeter(need.meter);
    case "setup":
      return `The checks could not run on ${short(need.commit)}`;
    case "proposal":
      return `The work proposes ${plural(need.proposes.checks.length, "check")}`;
    case "weakened":
      return need.findings.some(({ needs }) => needs !== "oracle")
        ? `The work weakens the checks in ${plural(need.findings.length, "place")}`
        : `The oracle left ${plural(need.findings.length, "finding")} without a ruling`;
    case "old-failures":
      return `Excuse ${plural(need.checks.flatMap(({ tests }) => tests).length, "test")} that failed before the work?`;
    case "exam":
      return `${need.examiner} has no acceptance tests that count`;
    case "dispute":
      return `The builder disputes an acceptance test: ${need.dispute.test}`;
    case "rounds":
      return `The work does not ship after ${plural(need.rounds, "round")} of rework`;
    case "unproven":
      return "The team is done, but the work is not proven";
    case "forge":
      return `The pull request cannot be ${need.url ? "followed" : "opened"}: ${need.fault.error}`;
    case "forge-rounds":
      return `The pull request needs more than its ${plural(need.rounds, "round")}`;
    case "finished":
      if (need.answer) return `Answered: ${need.answer.trim()}`;
      if (need.explanation && need.outcome === "ship") return `Nothing was changed: ${need.explanation.trim()}`;
      return need.outcome === "ship" ? `${short(need.commit)} is ready to land` : "The run ended without shipping";
  }
}
