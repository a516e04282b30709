// The routes of the queue, its caps and its schedules.
import { z } from "zod";
import { EntryChange, Queued, QueueQuery, QueueView } from "../core/api/queue";
import { Caps } from "../core/model/caps";
import { QueueInput, Schedule, ScheduleInput } from "../core/model/queue";
import { addToQueue } from "../engine/queue/adding";
import { setCaps } from "../engine/queue/caps";
import { changeEntry, pauseQueue, removeEntry, retryEntry } from "../engine/queue/editing";
import { addSchedule, removeSchedule } from "../engine/queue/schedules";
import { queueView } from "../engine/queue/standing";
import { command, type Route, route } from "./route";

export const QUEUE_ROUTES: Route[] = [
  route(
    "GET /queue",
    "The queue's entries, the machine's caps and load, and the schedules",
    { takes: QueueQuery, gives: QueueView },
    ({ engine, input }) => queueView(engine, input.ended),
  ),
  route(
    "POST /queue",
    "Queue goals, issues or a factory",
    { takes: QueueInput, gives: Queued },
    ({ engine, input, target }) => addToQueue(engine, input, target.command),
  ),
  command(
    "/queue/pause",
    "Start nothing more from the queue, or go on",
    z.object({ paused: z.boolean() }),
    ({ engine, input }) => pauseQueue(engine, input.paused),
  ),
  command(
    "/queue/:id/change",
    "Move or pause a waiting entry, or have it wait for another",
    EntryChange,
    ({ engine, param, input }) => changeEntry(engine, param("id"), input),
  ),
  command("/queue/:id/remove", "Remove an entry that waits or has ended", undefined, ({ engine, param }) =>
    removeEntry(engine, param("id")),
  ),
  command("/queue/:id/retry", "Queue an ended entry again, for a new run", undefined, ({ engine, param }) =>
    retryEntry(engine, param("id")),
  ),
  command("/caps", "Set some of the machine's caps", Caps.partial(), ({ engine, input }) => setCaps(engine, input)),
  route(
    "POST /schedules",
    "Add to the queue on a cron line",
    { takes: ScheduleInput, gives: Schedule },
    ({ engine, input, target }) => addSchedule(engine, input, target.command),
  ),
  command("/schedules/:id/remove", "Remove a schedule", undefined, ({ engine, param }) =>
    removeSchedule(engine, param("id")),
  ),
];
