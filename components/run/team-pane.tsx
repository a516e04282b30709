// The topology: every member's live state, and who waits on whom.
import clsx from "clsx";
import type { Run } from "@/server/core/model/run";
import { useSeatUrl } from "../client/use-run-url";
import { AppLink } from "../ui/app-link";
import { Fold } from "../ui/fold";
import { Usage } from "./limits/usage";
import { Pane } from "./pane";
import { RunningList } from "./running-list";
import { ChecksNode, OwnerNode, SeatNode } from "./team-nodes";
import { type Flow, layOut, type Wait } from "./topology";

/** `shown` is the seat whose conversation or terminal is open. */
export function TeamPane({ run, shown }: { run: Run; shown: string | undefined }) {
  const { nodes, flows, waits, height } = layOut(run);
  const seatUrl = useSeatUrl(run.id);
  const retired = run.seats.filter((seat) => seat.retired);
  return (
    <Pane title="Team">
      <div className="relative my-3 mr-7 ml-3 shrink-0" style={{ height }}>
        <svg aria-hidden="true" className="absolute top-0 left-5 h-full w-px overflow-visible">
          {flows.map((flow) => (
            <FlowLine key={flow.label} {...flow} />
          ))}
        </svg>
        <ul>
          {nodes.map((node) => (
            <li key={node.kind + node.id} className="absolute inset-x-0" style={{ top: node.top, height: node.height }}>
              {node.kind === "owner" && <OwnerNode run={run} />}
              {node.kind === "checks" && <ChecksNode run={run} />}
              {node.kind === "seat" && (
                <SeatNode run={run} seat={node.seat} compact={node.compact} shown={node.id === shown} />
              )}
            </li>
          ))}
        </ul>
        {waits.map((wait, index) => (
          <WaitArrow key={wait.seat} {...wait} reach={14 + (index % 2) * 7} />
        ))}
      </div>
      {retired.length > 0 && (
        <Fold title="Finished" aside={retired.length} className="px-4 pb-3 text-muted text-xs">
          {retired.map(({ id }) => (
            <AppLink
              key={id}
              href={seatUrl(id)}
              aria-current={id === shown}
              className={clsx("truncate pl-5 hover:underline", id === shown && "font-medium text-ink")}
            >
              {id}
            </AppLink>
          ))}
        </Fold>
      )}
      {!run.endedAt && <RunningList runId={run.id} />}
      <Usage run={run} />
    </Pane>
  );
}

function FlowLine({ label, from, to }: Flow) {
  return (
    <>
      <path d={`M0 ${from}V${to - 1}m-3 -4l3 4l3 -4`} className="fill-none stroke-edge" />
      <text x={10} y={(from + to) / 2 + 3.5} className="fill-muted text-[11px]">
        {label}
      </text>
    </>
  );
}

function WaitArrow({ seat, on, from, to, onOwner, reach }: Wait & { reach: number }) {
  const turn = to > from ? 6 : -6;
  const route = `M0 ${from}H${reach - 6}q6 0 6 ${turn}V${to - turn}q0 ${turn} -6 ${turn}H2`;
  return (
    <svg
      role="img"
      aria-label={`${seat} waits on ${onOwner ? "you" : on}`}
      strokeWidth={1.5}
      strokeLinecap="round"
      className={clsx("absolute top-0 left-full h-full w-6 fill-none", onOwner ? "stroke-warn" : "stroke-accent")}
    >
      <path d={route} strokeDasharray="3 4" />
      <path d={`M6 ${to - 4}l-4 4l4 4`} />
    </svg>
  );
}
