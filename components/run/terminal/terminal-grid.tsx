// Every terminal at once. A tile takes no typing, which would shrink its terminal; it opens the terminal instead.
import { SquareTerminal } from "lucide-react";
import { useRunUrl } from "@/components/client/use-run-url";
import { State } from "@/components/shared/map/node";
import { AppLink } from "@/components/ui/app-link";
import { Empty } from "@/components/ui/empty";
import type { Run, Seat } from "@/server/core/model/run";
import { activity } from "@/server/core/workflow/activity";
import { shownSeats } from "@/server/core/workflow/seats";
import { ACTIVITY_TONES } from "../team-nodes";
import { useViewer } from "./use-viewer";

export function TerminalGrid({ run }: { run: Run }) {
  const seats = shownSeats(run).filter(({ retired, launches }) => launches > 0 && (run.endedAt || !retired));
  if (seats.length === 0)
    return (
      <Empty icon={SquareTerminal} title="No agent is running">
        {run.endedAt ? "None was started in this run." : "Each one's terminal appears here once it has work."}
      </Empty>
    );
  return (
    <ul
      aria-label="Terminals"
      className="grid min-h-0 flex-1 auto-rows-[minmax(13rem,1fr)] grid-cols-[repeat(auto-fit,minmax(min(24rem,100%),1fr))] gap-2 overflow-auto p-2"
    >
      {seats.map((seat) => (
        <Tile key={seat.id} run={run} seat={seat} />
      ))}
    </ul>
  );
}

const STAND_INS = { attaching: "Loading the terminal…", none: "It has no terminal now.", live: "", ended: "" };

function Tile({ run, seat }: { run: Run; seat: Seat }) {
  const runUrl = useRunUrl(run.id);
  const { host, status, error } = useViewer(run.id, seat);
  const { tone, label } = activity(run, seat);
  return (
    <li className="relative flex flex-col overflow-hidden rounded-md border border-edge hover:border-accent">
      <AppLink
        href={runUrl({ tab: "terminal", seat: seat.id })}
        className="-outline-offset-2 flex items-center justify-between gap-3 px-2.5 py-1 text-xs after:absolute after:inset-0 after:z-20"
      >
        <span className="truncate font-semibold">{seat.id}</span> <State tone={ACTIVITY_TONES[tone]} label={label} />
      </AppLink>
      <div className="relative flex-1 bg-terminal">
        <div ref={host} inert className="terminal-host absolute inset-1.5 right-0 overflow-hidden" />
        <p className="absolute inset-0 z-10 grid place-items-center bg-terminal text-white/70 text-xs empty:hidden">
          {error ? "The terminal could not be loaded. Reload the page." : STAND_INS[status] || null}
        </p>
      </div>
    </li>
  );
}
