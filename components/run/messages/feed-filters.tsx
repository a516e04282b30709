// The feed's filters, which live in the address.

import clsx from "clsx";
import { pushView } from "@/components/client/page-query";
import { useRunUrl } from "@/components/client/use-run-url";
import { Button } from "@/components/ui/button";
import { Select } from "@/components/ui/field";
import type { Run } from "@/server/core/model/run";
import { OWNER } from "@/server/core/model/team";
import { Urgency } from "@/server/core/model/tools";
import { isOpen } from "@/server/core/workflow/asks";
import type { Filters } from "./threads";

export function FeedFilters({ run, filters }: { run: Run; filters: Filters }) {
  const runUrl = useRunUrl(run.id);
  const set = (change: Filters) => pushView(runUrl({ tab: "messages", ...filters, ...change }));
  const rooms = Object.keys(run.team.rooms);
  const choice = (name: keyof Filters, label: string, values: string[], word = (value: string) => value) => (
    <Select
      small
      aria-label={`Filter by ${name}`}
      className={clsx("max-w-40", filters[name] && "border-accent!")}
      value={filters[name] ?? ""}
      onChange={(event) => set({ [name]: event.target.value })}
    >
      <option value="">{label}</option>
      {[...new Set([...values, filters[name] ?? ""])].filter(Boolean).map((value) => (
        <option key={value} value={value}>
          {word(value)}
        </option>
      ))}
    </Select>
  );
  return (
    <search aria-label="Messages" className="flex min-h-9 shrink-0 flex-wrap items-center gap-1.5 border-b px-2.5 py-1">
      {choice("agent", "All agents", [...run.seats.map(({ id }) => id), OWNER], (id) => (id === OWNER ? "you" : id))}
      {(rooms.length > 0 || filters.room) && choice("room", "All rooms", rooms, (room) => `#${room}`)}
      {choice("urgency", "Any urgency", Urgency.options)}
      <Button
        small
        aria-pressed={Boolean(filters.open)}
        className="aria-pressed:border-accent aria-pressed:text-accent"
        onClick={() => set({ open: filters.open ? undefined : "1" })}
      >
        Open ASKs <span className="text-muted tabular-nums">{run.messages.filter(isOpen).length}</span>
      </Button>
    </search>
  );
}
