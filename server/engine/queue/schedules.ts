// Schedules: a cron line that adds to the queue.
import type { z } from "zod";
import { describeError, Problem } from "../../core/errors";
import { newId, now } from "../../core/model/items";
import { Schedule, type ScheduleInput } from "../../core/model/queue";
import { formatInZone, nextTime } from "../../core/queue/cron";
import { plural } from "../../core/text";
import { deleteDocument, hasDocument, putDocument } from "../../store/documents";
import { isScheduleBusy } from "../../store/entries";
import type { Engine } from "../engine";
import { hashOfJson } from "../runs/definition";
import { addToQueue, draftEntries } from "./adding";
import { withBase } from "./base";
import { goingRuns, readSchedules } from "./standing";

/** A time that is longer ago than this was missed, as when the machine slept. Until then, an outage is waited out. */
const GRACE_MS = 10 * 60_000;

export async function addSchedule(
  engine: Engine,
  input: z.output<typeof ScheduleInput>,
  command = newId(),
): Promise<Schedule> {
  const next = nextTime(input, new Date());
  if (!next)
    throw new Problem(`The cron line "${input.cron}" names no time that is still to come.`, "Check its day and month.");
  const queues = await withBase(input.queues);
  await draftEntries(engine, queues);
  const schedule = Schedule.parse({ ...input, queues, id: hashOfJson(command).slice(0, 6), next, last: null });
  await engine.store.transact(() => putDocument(engine.store, "Schedule", schedule.id, schedule), true);
  engine.events.emit("queue");
  return schedule;
}

/** What it has queued stays in the queue. */
export async function removeSchedule(engine: Engine, id: string): Promise<void> {
  if (!hasDocument(engine.store, "Schedule", id))
    throw new Problem(`There is no schedule "${id}".`, "Choose one from `muster schedule`.", "not-found");
  await deleteDocument(engine.store, "Schedule", id);
  engine.events.emit("queue");
}

export async function runSchedules(engine: Engine): Promise<void> {
  const { store } = engine;
  for (const schedule of readSchedules(engine)) {
    if (!schedule.next || schedule.next > now()) continue;
    const { text, failed, again } = await carryOut(engine, schedule, schedule.next);
    const next = again ? schedule.next : nextTime(schedule, new Date());
    const after: Schedule = { ...schedule, next, last: { at: now(), text, failed } };
    await store.transact(
      () => hasDocument(store, "Schedule", after.id) && putDocument(store, "Schedule", after.id, after),
      true,
    );
    engine.events.emit("queue");
  }
}

type Result = { text: string; failed: boolean; again?: boolean };

async function carryOut(engine: Engine, { id, queues, timeZone, last }: Schedule, due: string): Promise<Result> {
  if (Date.now() - Date.parse(due) > GRACE_MS) {
    const why = last?.failed && last.at >= due ? last.text : "Muster was not running then.";
    return { text: `Skipped ${formatInZone(due, timeZone)}. ${why}`, failed: true };
  }
  // An issue is never queued twice anyway, so one that waits need not keep new ones out.
  if (!queues.label && isScheduleBusy(engine.store, id, goingRuns(engine)))
    return { text: "Skipped, since what it queued before has not ended.", failed: false };
  try {
    const { added } = await addToQueue(engine, queues, `schedule/${id}/${due}`, id);
    return {
      text: added.length > 0 ? `Queued ${plural(added.length, "goal")}.` : "Found no new issue.",
      failed: false,
    };
  } catch (error) {
    return {
      text: describeError(error),
      failed: true,
      again: error instanceof Problem && error.kind === "unavailable",
    };
  }
}
