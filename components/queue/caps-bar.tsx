// The machine's caps, how much of each is in use, and the dialog that changes them.

import clsx from "clsx";
import { useState } from "react";
import { FullRights } from "@/components/client/access";
import type { QueueView } from "@/server/core/api/queue";
import { Caps } from "@/server/core/model/caps";
import { formatAmount } from "@/server/core/workflow/budget";
import { useQueueCommand } from "../shared/queue/queries";
import { Button } from "../ui/button";
import { Dialog } from "../ui/dialog";
import { Field, Input } from "../ui/field";

export function CapsBar({ caps, load }: Pick<QueueView, "caps" | "load">) {
  const [isOpen, setOpen] = useState(false);
  const dollars = (value: number) => formatAmount("cost", value);
  const meters = [
    { name: "Runs at work", used: load.runs, cap: caps.runs, format: String },
    { name: "Agents at work", used: load.agents, cap: caps.agents, format: String },
    { name: "Checks running", used: load.checks, cap: caps.checks, format: String },
    { name: "Cost today", used: load.cost, cap: caps.cost, format: dollars },
  ];
  return (
    <section aria-label="Caps" className="card flex flex-wrap items-center gap-x-6 gap-y-3 px-4 py-3">
      <dl className="grid flex-1 basis-72 grid-cols-2 gap-x-6 gap-y-3 md:grid-cols-4">
        {meters.map(({ name, used, cap, format }) => (
          <div key={name}>
            <dt className="text-muted text-xs">{name}</dt>
            <dd className="tabular-nums">
              <span className="font-semibold">{format(used)}</span>{" "}
              <span className="text-muted">{cap === null ? "with no cap" : `of ${format(cap)}`}</span>
              <div aria-hidden className="mt-1 h-1 overflow-hidden rounded-full bg-line">
                <div
                  className={clsx(
                    "h-full",
                    format === dollars && cap !== null && used >= cap ? "bg-warn" : "bg-accent-fill",
                  )}
                  style={{ width: `${cap ? Math.min(100, (100 * used) / cap) : 0}%` }}
                />
              </div>
            </dd>
          </div>
        ))}
      </dl>
      <FullRights>
        <Button small onClick={() => setOpen(true)}>
          Change caps
        </Button>
      </FullRights>
      {isOpen && <CapsDialog caps={caps} onClose={() => setOpen(false)} />}
    </section>
  );
}

const FIELDS: [keyof Caps, string, string][] = [
  ["runs", "Runs at once", "One that waits for you gives up its place."],
  ["agents", "Agents at once", "Those that are starting or in a turn."],
  ["checks", "Checks at once", "Across all runs."],
  ["cost", "Dollars a day", "Pauses the queue and its runs. Empty for no cap."],
  [
    "restMinutes",
    "Minutes until agents rest",
    "Ends the programs of a queued run that has waited this long for you. They resume when you answer.",
  ],
];

function CapsDialog({ caps, onClose }: { caps: Caps; onClose: () => void }) {
  const [typed, setTyped] = useState<Partial<Record<keyof Caps, string>>>({});
  const save = useQueueCommand<Partial<Caps>>("caps");
  const changes = Caps.partial().safeParse(
    Object.fromEntries(Object.entries(typed).map(([name, text]) => [name, text.trim() ? Number(text) : null])),
  );
  return (
    <Dialog
      title="Caps for this machine"
      confirm={{ label: "Save", disabled: !changes.success || save.isPending }}
      error={save.error}
      onConfirm={() => changes.data && save.mutate(changes.data, { onSuccess: onClose })}
      onClose={onClose}
    >
      <p className="text-muted">A run that you launch yourself starts at once, and counts against all of them.</p>
      <div className="grid gap-3 sm:grid-cols-2">
        {FIELDS.map(([name, label, hint]) => {
          const fault = changes.error?.issues.find(({ path }) => path[0] === name)?.message;
          return (
            <Field
              key={name}
              label={label}
              hint={fault ? <span className="block text-bad first-letter:uppercase">{fault}.</span> : hint}
            >
              {(control) => (
                <Input
                  {...control}
                  inputMode="decimal"
                  aria-invalid={Boolean(fault)}
                  value={typed[name] ?? caps[name] ?? ""}
                  onChange={({ target }) => setTyped({ ...typed, [name]: target.value })}
                />
              )}
            </Field>
          );
        })}
      </div>
    </Dialog>
  );
}
