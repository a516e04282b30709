// The schedules, each with its next time and what it did last.

import { CalendarClock } from "lucide-react";
import { FullRights } from "@/components/client/access";
import type { Schedule } from "@/server/core/model/queue";
import { formatInZone } from "@/server/core/queue/cron";
import { describeSchedule } from "@/server/core/queue/schedule-text";
import { plain } from "@/server/core/text";
import { useQueueCommand } from "../shared/queue/queries";
import { Button } from "../ui/button";
import { folderName } from "../ui/format";
import { Failure } from "../ui/notice";
import { Section } from "../ui/page";
import { Ticked } from "../ui/text";

export function Schedules({ schedules }: { schedules: Schedule[] }) {
  if (schedules.length === 0) return null;
  return (
    <Section title="Schedules">
      <ul className="card divide-y">
        {schedules.map((schedule) => (
          <ScheduleRow key={schedule.id} schedule={schedule} />
        ))}
      </ul>
    </Section>
  );
}

function ScheduleRow({ schedule }: { schedule: Schedule }) {
  const { id, cron, timeZone, next, last, queues } = schedule;
  const remove = useQueueCommand(`schedules/${id}/remove`);
  return (
    <li className="flex min-h-14 flex-wrap items-center gap-x-3 gap-y-1.5 px-4 py-2">
      <CalendarClock aria-hidden className="mx-[3px] size-3.5 shrink-0 text-muted" />
      <div className="wrap-anywhere min-w-0 flex-1">
        <p className="font-medium">{plain(describeSchedule(schedule))}</p>
        <p className="text-muted text-xs">
          {folderName(queues.repo)} · <code>{cron}</code> in {timeZone} · next{" "}
          {next ? formatInZone(next, timeZone) : "never"}
        </p>
        {last && (
          <p className={`text-xs ${last.failed ? "text-warn" : "text-muted"}`}>
            {formatInZone(last.at, timeZone)}: <Ticked text={last.text} />
          </p>
        )}
      </div>
      <FullRights>
        <Button small disabled={remove.isPending} onClick={() => remove.mutate({})}>
          Remove schedule
        </Button>
      </FullRights>
      <Failure error={remove.error} />
    </li>
  );
}
