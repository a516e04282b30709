// Above a terminal or a conversation: the switch between seats, and the shown seat's mode.

import { LayoutGrid, Pause, Play } from "lucide-react";
import type { ReactNode } from "react";
import { useAccess } from "@/components/client/access";
import { pushView } from "@/components/client/page-query";
import { useCommand } from "@/components/client/queries";
import { ALL_SEATS } from "@/components/client/urls";
import { useRunUrl } from "@/components/client/use-run-url";
import { SwitchButton } from "@/components/shared/launch/switch-program";
import { Button } from "@/components/ui/button";
import { Select } from "@/components/ui/field";
import { Failure } from "@/components/ui/notice";
import { Segments } from "@/components/ui/segments";
import type { Run, Seat } from "@/server/core/model/run";
import { Mode } from "@/server/core/model/team";
import { modeObstacle, shownSeats } from "@/server/core/workflow/seats";

type Props = { run: Run; seat: Seat; tab?: "terminal" | "conversation"; children?: ReactNode };

export function SeatBar({ run, seat, tab = "terminal", children }: Props) {
  const runUrl = useRunUrl(run.id);
  const setMode = useCommand<{ mode: Mode }>(run.id, "seats", seat.id, "mode");
  const hold = useCommand(run.id, "seats", seat.id, seat.paused ? "resume" : "pause");
  const { isLimited } = useAccess();
  const urlOf = (id: string) => runUrl({ tab, seat: id });
  const shown = shownSeats(run);
  const segments = run.seats
    .filter((each) => each === seat || (shown.includes(each) && !each.retired))
    .map(({ id }) => ({ href: urlOf(id), current: id === seat.id, label: id }));
  const all = {
    href: urlOf(ALL_SEATS),
    current: false,
    label: (
      <>
        <LayoutGrid aria-hidden className="size-3" /> All
      </>
    ),
  };
  const retired = shown.filter((each) => each.retired && each !== seat);
  const modes = Mode.options.filter((mode) => modeObstacle(run, seat, mode) === null || mode === seat.mode);
  return (
    <div className="flex min-h-9 shrink-0 flex-wrap items-center gap-x-2 gap-y-1 border-b px-2.5 py-1">
      <Segments label="Seats" segments={tab === "terminal" ? [all, ...segments] : segments} />
      {retired.length > 0 && (
        <Select
          small
          aria-label="Finished seats"
          className="text-muted"
          value=""
          onChange={({ target }) => pushView(urlOf(target.value))}
        >
          <option value="" disabled>
            {retired.length} finished
          </option>
          {retired.map(({ id }) => (
            <option key={id}>{id}</option>
          ))}
        </Select>
      )}
      {children}
      {!run.endedAt && !seat.retired && (
        <Button small className="ml-auto" disabled={hold.isPending} onClick={() => hold.mutate({})}>
          {seat.paused ? <Play aria-hidden /> : <Pause aria-hidden />} {seat.paused ? "Resume" : "Pause"} {seat.id}
        </Button>
      )}
      {!run.endedAt && !seat.retired && <SwitchButton small runId={run.id} seat={seat.id} />}
      {tab === "terminal" && !run.endedAt && modes.length > 1 && (
        <Select
          small
          aria-label={`Mode of ${seat.id}`}
          title={
            isLimited
              ? "This device may not change an agent's mode."
              : "The gate enforces a new mode at once. The agent restarts when its turn ends, and keeps its conversation."
          }
          disabled={setMode.isPending || isLimited}
          value={seat.mode}
          onChange={({ target }) => setMode.mutate({ mode: Mode.parse(target.value) })}
        >
          {modes.map((mode) => (
            <option key={mode} value={mode}>
              Mode: {mode}
            </option>
          ))}
        </Select>
      )}
      <Failure error={setMode.error ?? hold.error} />
    </div>
  );
}
