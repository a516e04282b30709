// A seat's terminal, and the switch between seats.

import clsx from "clsx";
import { SquareTerminal } from "lucide-react";
import { useAccess } from "@/components/client/access";
import { useLive } from "@/components/client/live";
import { Empty, Loading } from "@/components/ui/empty";
import { Failure } from "@/components/ui/notice";
import type { Run, Seat } from "@/server/core/model/run";
import { activity } from "@/server/core/workflow/activity";
import { SeatBar } from "./seat-bar";
import { TerminalSearch } from "./terminal-search";
import { useViewer } from "./use-viewer";

export function TerminalTab({ run, seat }: { run: Run; seat: Seat }) {
  return (
    <div className="relative flex min-h-0 flex-1 flex-col">
      <SeatBar key={`bar/${seat.id}`} run={run} seat={seat} />
      <SeatTerminal key={seat.id} run={run} seat={seat} />
    </div>
  );
}

function SeatTerminal({ run, seat }: { run: Run; seat: Seat }) {
  const { host, viewer, status, error } = useViewer(run.id, seat);
  const { disconnected } = useLive();
  const blank = status === "none" || status === "attaching";
  const last = seat.rest ? "Resting: its conversation resumes when it has work again" : "Last screen, read-only";
  const typing = useAccess().isLimited ? "Read-only on this device" : "Click to type · F6 leaves";
  const hint = status === "ended" ? last : typing;
  return (
    <>
      <section aria-label={`Terminal of ${seat.id}`} className="relative min-h-0 flex-1 bg-terminal">
        <div
          ref={host}
          tabIndex={-1}
          inert={blank}
          className="terminal-host scheme-dark absolute inset-2 right-0 overflow-auto"
        />
        {blank && (
          <div className="absolute inset-0 z-20 flex items-start bg-surface p-4">
            {status === "attaching" && !error && <Loading what="the terminal" />}
            <Failure error={error} />
            {status === "none" && (
              <Empty icon={SquareTerminal} title={`${seat.id} has no terminal${run.endedAt ? "" : " yet"}`}>
                {activity(run, seat).label}.{!run.endedAt && " Its terminal appears here once its program starts."}
              </Empty>
            )}
          </div>
        )}
      </section>
      <div
        className={clsx(
          "flex shrink-0 items-center gap-2 border-t py-0.5 pr-4 pl-2 text-muted text-xs",
          blank && "invisible",
        )}
      >
        {viewer && <TerminalSearch viewer={viewer} />}
        <p className="ml-auto truncate">{disconnected ? "Disconnected: typing is off" : hint}</p>
      </div>
    </>
  );
}
