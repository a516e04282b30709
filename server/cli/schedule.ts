// `muster schedule`: adding, listing and removing schedules.
import type { QueueView } from "../core/api/queue";
import type { Schedule } from "../core/model/queue";
import { formatInZone } from "../core/queue/cron";
import { describeSchedule } from "../core/queue/schedule-text";
import { plain } from "../core/text";
import { withServer } from "./own-server";
import { type GoalFlags, queueInput } from "./queue";

export type ScheduleFlags = GoalFlags & { cron: string; zone?: string };

export async function add(dir: string, flags: ScheduleFlags): Promise<void> {
  const timeZone = flags.zone ?? Intl.DateTimeFormat().resolvedOptions().timeZone;
  const input = { cron: flags.cron, timeZone, queues: await queueInput(dir, flags) };
  const schedule = await withServer((server) => server.call<Schedule>("/api/schedules", input));
  console.log(flags.json ? JSON.stringify(schedule) : plain(describe(schedule)));
  console.error("A server stays at work for it. After the machine restarts, run `muster` again.");
}

export async function list({ json }: { json?: boolean }): Promise<void> {
  const { schedules } = await withServer((server) => server.call<QueueView>("/api/queue?ended=0"));
  const none = 'There is no schedule. Add one with: muster schedule add --label NAME --cron "0 22 * * 1-5"';
  console.log(json ? JSON.stringify(schedules) : plain(schedules.map(describe).join("\n") || none));
}

export async function remove(id: string, { json }: { json?: boolean }): Promise<void> {
  await withServer((server) => server.call(`/api/schedules/${encodeURIComponent(id)}/remove`, {}));
  console.log(json ? JSON.stringify({ id }) : `${id} is removed. What it has queued stays in the queue.`);
}

function describe(schedule: Schedule): string {
  const { id, cron, timeZone, next, last, queues } = schedule;
  return [
    `${id}  ${describeSchedule(schedule)}, in ${queues.repo}`,
    `        ${cron} (${timeZone}); next: ${next ? formatInZone(next, timeZone) : "never"}`,
    ...(last ? [`        ${formatInZone(last.at, timeZone)}: ${last.text}`] : []),
  ].join("\n");
}
