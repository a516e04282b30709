// A seat's terminal, and the switch between seats.

import clsx from "clsx";
import { SquareTerminal } from "lucide-react";
import { useEffect, useRef, useState } from "react";
import { activity } from "@/server/core/activity";
import type { Run, Seat } from "@/server/core/run";
import { useLive } from "../client/live";
import { Empty, Loading } from "../ui/empty";
import { Failure } from "../ui/notice";
import { SeatBar } from "./seat-bar";
import type { Status, Viewer } from "./viewer";

export function TerminalTab({ run, seat }: { run: Run; seat: Seat }) {
  return (
    <div className="relative flex min-h-0 flex-1 flex-col">
      <SeatBar key={`bar/${seat.id}`} run={run} seat={seat} />
      <SeatTerminal key={seat.id} run={run} seat={seat} />
    </div>
  );
}

function SeatTerminal({ run, seat }: { run: Run; seat: Seat }) {
  const { host, status, error } = useViewer(run.id, seat);
  const { disconnected } = useLive();
  const blank = status === "none" || status === "attaching";
  const hint = status === "ended" ? "Last screen, read-only" : "Click to type · F6 leaves";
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
      <p className={clsx("shrink-0 border-t px-4 py-0.5 text-right text-muted text-xs", blank && "invisible")}>
        {disconnected ? "Disconnected: typing is off" : hint}
      </p>
    </>
  );
}

function useViewer(runId: string, { id: seat, launches, state }: Seat) {
  const { socket } = useLive();
  const host = useRef<HTMLDivElement>(null);
  const [viewer, setViewer] = useState<Viewer | null>(null);
  const [status, setStatus] = useState<Status>("attaching");
  const [error, setError] = useState<unknown>(null);

  useEffect(() => {
    if (!socket) return;
    let opened: Viewer | undefined;
    let wanted = true;
    // xterm needs a browser, and measures its font once, so both must be loaded first.
    Promise.all([import("./viewer"), document.fonts.load('13px "JetBrains Mono Variable"')]).then(
      ([{ openViewer }]) => {
        if (!wanted || !host.current) return;
        opened = openViewer({ host: host.current, socket, runId, seat, onStatus: setStatus });
        setViewer(opened);
      },
      setError,
    );
    return () => {
      wanted = false;
      opened?.close();
    };
  }, [socket, runId, seat]);

  useEffect(() => viewer?.follow({ launches, state }), [viewer, launches, state]);

  return { host, status, error };
}
