// The events that tell of a run's changes. A `type` reads as noun.verb, and decides which ids come with it.

import { z } from "zod";
import { Call } from "./call";

const id = z.string();

/** `text` is one line for a person. `device` names the paired device that the command came from. */
function family<const Type extends string, Subject extends z.ZodRawShape>(types: Type[], subject: Subject) {
  return z.object({ type: z.enum(types), text: z.string(), device: z.string().optional(), ...subject });
}

// biome-ignore format: a line for each type would hide the families
export const NewEvent = z.discriminatedUnion("type", [
  family([
    "run.launched", "run.resting", "run.paused", "run.resumed", "run.woken", "run.answered", "run.overridden", "run.ended",
    "run.stopped", "run.failed", "run.closing", "run.closed", "run.followed", "run.updated", "run.published",
    "run.landing", "run.landed", "run.not-landed", "run.kept", "run.archived", "interview.asked",
    "interview.answered", "goal.proposed", "goal.confirmed", "goal.returned", "plan.proposed", "plan.challenged",
    "plan.returned", "plan.approved", "limit.near", "limit.reached", "limit.set", "checks.accepted",
    "checks.adopted", "checks.local", "check.requeued", "tests.excused", "factory.proposed", "factory.saved",
    "command.ended", "preview.changed", "privacy.kept", "exam.claimed", "exam.returned", "exam.waived",
  ], {}),
  family([
    "seat.added", "seat.waiting", "seat.woken", "seat.preparing", "seat.prepared", "seat.started", "seat.ready", "seat.working", "seat.idle",
    "seat.interrupted", "seat.blocked", "seat.dialog", "seat.usage", "seat.compacted", "seat.quota",
    "seat.refused", "seat.paused", "seat.resumed", "seat.switched", "seat.leaving", "seat.taken-over", "seat.retried", "seat.crashed",
    "seat.failed", "seat.worktree-lost", "seat.stopped", "seat.cleared", "call.timed-out", "claim.refused",
    "claim.mended", "output.refused", "delivery.confirmed", "discovery.made", "context.gardened", "work.saved",
  ], { seat: id }),
  family([
    "forge.chosen", "forge.pushing", "forge.seen", "forge.answered", "forge.waiting", "forge.failed", "forge.mended",
    "forge.merged", "forge.closed",
  ], {}),
  family(["seat.reminded"], { seats: z.array(id) }),
  family(["call.waiting", "call.allowed", "call.denied", "call.withdrawn", "call.finished", "call.looping"], { seat: id, call: id, decider: Call.shape.decider }),
  family([
    "check.queued", "check.running", "check.passed", "check.failed", "check.timed-out", "check.cancelled",
    "check.not-needed",
  ], { check: id }),
  family(["claim.made", "claim.returned", "claim.reinstated", "task.merging", "verdict.given", "verdict.settled", "claim.examined", "dispute.ruled"], { claim: id }),
  family(["task.added", "task.started", "task.split", "task.blocked", "task.decided", "task.dropped", "task.completed"], { task: id }),
  family(["attempt.leads", "attempt.compared", "attempt.late", "attempt.picked"], { attempt: z.int() }),
  family(["task.handed"], { tasks: z.array(id) }),
  family(["job.delegated", "job.started", "job.done", "job.failed"], { job: id }),
  family(["message.sent"], { message: id }),
]);
export type NewEvent = z.infer<typeof NewEvent>;
export type EventType = NewEvent["type"];

const Stamp = z.object({ seq: z.int(), runId: id, at: z.string() });

/** One that was stored before database format 3 has no ids. */
export const RunEvent = z.union([
  ...NewEvent.options.map((options) => Stamp.extend(options.shape)),
  Stamp.extend({ type: z.string(), text: z.string() }),
]);
export type RunEvent = z.infer<typeof Stamp> & (NewEvent | Pick<NewEvent, "type" | "text">);
