// Having something queued again and again, on a cron line.
import { CalendarClock } from "lucide-react";
import { useState } from "react";
import { queueUrl } from "@/components/client/urls";
import { useGo } from "@/components/ui/app-link";
import { Button } from "@/components/ui/button";
import { Dialog } from "@/components/ui/dialog";
import { Field, Input } from "@/components/ui/field";
import { messageOf } from "@/server/core/errors";
import type { QueueInput, ScheduleInput } from "@/server/core/model/queue";
import { formatInZone, nextTime } from "@/server/core/queue/cron";
import { useQueueCommand } from "./queries";

const USUAL = {
  "Weekday evenings": "0 22 * * 1-5",
  "Every night": "0 2 * * *",
  "Every hour": "0 * * * *",
  "Monday mornings": "0 6 * * 1",
};

/** Without `queues`, it is disabled. Its dialog is a form, so it must not stand inside another. */
export function ScheduleButton({
  queues,
  onOpen,
}: {
  queues: QueueInput | null;
  onOpen: (queues: QueueInput) => void;
}) {
  return (
    <Button disabled={!queues} onClick={() => queues && onOpen(queues)}>
      <CalendarClock aria-hidden /> Schedule…
    </Button>
  );
}

export function ScheduleDialog({ queues, onClose }: { queues: QueueInput; onClose: () => void }) {
  const go = useGo();
  const [cron, setCron] = useState(USUAL["Weekday evenings"]);
  const [timeZone, setTimeZone] = useState(Intl.DateTimeFormat().resolvedOptions().timeZone);
  const add = useQueueCommand<ScheduleInput>("schedules");
  const { next, fault } = readLine(cron.trim(), timeZone.trim());
  const onSuccess = () => {
    onClose();
    go(queueUrl());
  };
  return (
    <Dialog
      title="Queue this on a schedule"
      confirm={{ label: "Add schedule", disabled: !next || add.isPending }}
      error={add.error}
      onConfirm={() => add.mutate({ cron, timeZone, queues }, { onSuccess })}
      onClose={onClose}
    >
      <div className="grid gap-3 sm:grid-cols-2">
        <Field label="Cron line" hint="Minute, hour, day, month, weekday.">
          {(control) => <Input {...control} code value={cron} onChange={({ target }) => setCron(target.value)} />}
        </Field>
        <Field label="Time zone">
          {(control) => (
            <Input {...control} list="zones" value={timeZone} onChange={({ target }) => setTimeZone(target.value)} />
          )}
        </Field>
        <datalist id="zones">
          {Intl.supportedValuesOf("timeZone").map((zone) => (
            <option key={zone} value={zone} />
          ))}
        </datalist>
      </div>
      <div className="flex flex-wrap gap-1.5">
        {Object.entries(USUAL).map(([name, line]) => (
          <Button
            key={name}
            small
            aria-pressed={line === cron}
            className="aria-pressed:bg-sunken"
            onClick={() => setCron(line)}
          >
            {name}
          </Button>
        ))}
      </div>
      <p role="status" className={next ? "font-medium" : "text-bad"}>
        {next ? `Next: ${next}` : fault}
      </p>
      <p className="text-muted">
        A time that passes while Muster is not running is skipped. Nothing is queued twice: not an issue, and not a goal
        whose last run is still going.
      </p>
    </Dialog>
  );
}

function readLine(cron: string, timeZone: string): { next?: string; fault?: string } {
  try {
    const next = nextTime({ cron, timeZone }, new Date());
    return next ? { next: formatInZone(next, timeZone) } : { fault: "That line names no time that is still to come." };
  } catch (error) {
    return { fault: messageOf(error) };
  }
}
