// What the owner can be needed for.

import { z } from "zod";
import { Call } from "./call";
import { Outcome, Reason } from "./ending";
import { Check, Claim } from "./evidence";
import { Dispute, Exam } from "./exam";
import { WordedFinding } from "./finding";
import { ForgeFault } from "./forge";
import { LeftBehind } from "./left-behind";
import { Message, OwedWork, SeatTrouble } from "./run";
import { Brief, Plan, Question, Task } from "./task";
import { Measure } from "./team";

const text = z.string();

/** `seat` is null for a limit of the whole run. */
export const Meter = z.object({ seat: text.nullable(), measure: Measure, used: z.number(), limit: z.number() });
export type Meter = z.infer<typeof Meter>;

function need<Kind extends string, Shape extends z.ZodRawShape>(kind: Kind, shape: Shape) {
  return z.object({ id: text, runId: text, at: text, kind: z.literal(kind), ...shape });
}

const reasons = z.array(Reason);

export const Need = z.discriminatedUnion("kind", [
  need("approval", { call: Call }),
  /** An ASK to the owner, or a BLOCKER to anyone. A BLOCKER can still be answered once the run has `ended`. */
  need("message", { message: Message, ended: z.boolean() }),
  need("trouble", { seat: text, trouble: SeatTrouble }),
  /** An agent stopped short of what it owes, despite reminders or because a person interrupted it. */
  need("stalled", { seat: text, owes: OwedWork, interrupted: z.boolean() }),
  /** An agent's last call has failed `count` times in a row or, if not `failing`, has come round that often. */
  need("looping", { seat: text, label: text, count: z.int(), failing: z.boolean() }),
  /** An ASK that its readers have not answered despite reminders. `ring` names those who wait on each other, if any do. */
  need("unanswered", { message: Message, ring: z.array(text) }),
  need("interview", { questions: z.array(Question) }),
  need("goal", { brief: Brief }),
  need("plan", { plan: Plan }),
  /** A task is the owner's to decide, was returned as blocked, or has used up its rounds of rework. */
  need("task", { task: Task, why: z.enum(["decision", "blocked", "rounds"]), detail: text }),
  /** A limit is reached, and work waits until it is raised. */
  need("limit", { meter: Meter }),
  /** The checks could not run, and not because of the claim. */
  need("setup", { commit: text, check: Check }),
  /** The project had no check, and the claim brings some. */
  need("proposal", { commit: text, proposes: Claim.shape.proposes.unwrap() }),
  need("weakened", { commit: text, findings: z.array(WordedFinding), ended: z.boolean().default(false) }),
  /** The checks fail only by tests that fail on the base too. `excused` are those of the check that may fail already. */
  need("old-failures", {
    commit: text,
    summary: text,
    checks: z.array(z.object({ check: text, tests: z.array(text), excused: z.array(text) })),
    ended: z.boolean(),
  }),
  /** The examiner has given no exam that counts, and has no rounds left or has stopped. */
  need("exam", { examiner: text, detail: text, summary: text }),
  /** The builder disputes an acceptance test. `earlier` tells of the rulings on it so far. */
  need("dispute", { claim: text, dispute: Dispute, earlier: z.array(text), files: Exam.shape.files }),
  /** The rounds of rework are used up. */
  need("rounds", { commit: text, rounds: z.int(), reasons }),
  /** The team has nothing left to do, yet the run does not ship: it has no check, say, or no oracle. */
  need("unproven", { commit: text, reasons }),
  /** Muster cannot open the run's pull request, or go on following it. `url` is null if there is none yet. */
  need("forge", { url: text.nullable(), fault: ForgeFault }),
  /** The pull request's rounds are used up, and the things with these `titles` wait for another. */
  need("forge-rounds", { url: text, rounds: z.int(), titles: z.array(text) }),
  /** An ended run that is neither landed, archived nor in a pull request. */
  need("finished", {
    commit: text,
    outcome: Outcome,
    reasons,
    answer: text.nullable(),
    /** What the team says, if it has changed nothing. */
    explanation: text.nullable(),
    leftBehind: LeftBehind.optional(),
    /** It has no claim, so `commit` is its base. */
    unclaimed: z.boolean().optional(),
  }),
]);
export type Need = z.infer<typeof Need>;

export function isReadyToLand(need: Need): need is Extract<Need, { kind: "finished" }> {
  return need.kind === "finished" && need.outcome === "ship" && !need.explanation;
}

/** Requests with the same key are alike: in one run, they are the same call, or the same pattern would cover them. */
export function likenessOf(each: Need): string {
  if (each.kind !== "approval") return each.id;
  const { offer, fingerprint, risk } = each.call.judgement;
  return JSON.stringify([each.runId, risk, offer ?? fingerprint]);
}

export function isOfPlanning({ kind }: Need): boolean {
  return kind === "interview" || kind === "goal" || kind === "plan";
}
