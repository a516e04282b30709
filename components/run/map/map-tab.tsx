// A run as a map: each seat's state, program, task and cost, the messages on their way, and who waits on whom.

import clsx from "clsx";
import { useRunUrl } from "@/components/client/use-run-url";
import { Board, type Link } from "@/components/shared/map/board";
import { BOX, CHECKS, Detail, FullnessBar, iconOf, Name, State, tiersOf } from "@/components/shared/map/node";
import { AppLink } from "@/components/ui/app-link";
import { formatCost } from "@/components/ui/format";
import { AGENT_PROGRAMS } from "@/server/core/model/agent-programs";
import type { Run, Seat } from "@/server/core/model/run";
import { OWNER } from "@/server/core/model/team";
import { headline, plain, plural } from "@/server/core/text";
import { activity } from "@/server/core/workflow/activity";
import { makesCommit } from "@/server/core/workflow/graph";
import { shownSeats } from "@/server/core/workflow/seats";
import { isEstimate } from "@/server/core/workflow/shifts";
import { ACTIVITY_TONES, ChecksNode, OwnerNode } from "../team-nodes";

const KEY = [
  ["border-dashed border-accent", "waits on"],
  ["border-dashed border-warn", "waits on you"],
  ["border-good", "message on its way"],
];

export function MapTab({ run }: { run: Run }) {
  const seats = shownSeats(run).filter(({ retired }) => run.endedAt || !retired);
  const [waits, messages] = [waitsOf(run, seats), messagesOf(run)];
  const members = seats.map((seat) => ({
    id: seat.id,
    mode: seat.job ? null : seat.mode,
    content: <SeatBox run={run} seat={seat} />,
  }));
  const finished = shownSeats(run).length - seats.length;
  const tiers = tiersOf(
    <div className="h-14">
      <OwnerNode run={run} />
    </div>,
    members,
    makesCommit(run) && (
      <div className="h-14">
        <ChecksNode run={run} />
      </div>
    ),
  );
  return (
    <>
      <div className="min-h-0 flex-1 overflow-auto">
        <Board tiers={tiers} links={[...waits, ...messages]} />
      </div>
      <p className="flex shrink-0 flex-wrap items-center gap-x-4 border-t px-4 py-1 text-muted text-xs">
        {KEY.map(([line, meaning]) => (
          <span key={meaning} className="flex items-center gap-1.5">
            <span className={clsx("w-5 border-t-2", line)} /> {meaning}
          </span>
        ))}
        {finished > 0 && <span className="ml-auto">{finished} finished, not shown</span>}
      </p>
    </>
  );
}

function waitsOf(run: Run, seats: Seat[]): Link[] {
  return seats.flatMap((seat): Link[] => {
    const { waitsOn } = activity(run, seat);
    if (!waitsOn) return [];
    const label = `${seat.id} waits on ${waitsOn === OWNER ? "you" : waitsOn}`;
    return [
      {
        from: seat.id,
        to: waitsOn === "checks" ? CHECKS : waitsOn,
        kind: waitsOn === OWNER ? "needs-you" : "waits",
        label,
      },
    ];
  });
}

const inFlight = (run: Run) => run.deliveries.filter(({ kind, state }) => kind === "message" && state === "queued");

function messagesOf(run: Run): Link[] {
  const links = inFlight(run).map(({ about, seat: to }): [string, Link] => {
    const from = run.messages.find(({ id }) => id === about)?.from ?? OWNER;
    return [`${from}/${to}`, { from, to, kind: "message", label: `A message from ${from} is on its way to ${to}` }];
  });
  return [...new Map(links).values()];
}

function SeatBox({ run, seat }: { run: Run; seat: Seat }) {
  const runUrl = useRunUrl(run.id);
  const { tone, label, waitsOn } = activity(run, seat);
  const work = [...run.tasks, ...run.jobs].findLast(({ id, seat: holder }) => holder === seat.id || id === seat.task);
  const unread = inFlight(run).filter((delivery) => delivery.seat === seat.id).length;
  const cost =
    seat.launches > 0 && formatCost(seat.cost, { rehearsal: run.rehearsal !== null, estimated: isEstimate(seat) });
  const isNamed = waitsOn && waitsOn !== OWNER && waitsOn !== "checks";
  return (
    <AppLink
      href={runUrl({ tab: "conversation", seat: seat.id })}
      className={clsx(
        BOX,
        "justify-start py-2 hover:bg-sunken/60",
        tone === "attention" ? "border-warn/60" : "border-edge",
      )}
    >
      <Name icon={iconOf(seat.mode)} name={seat.id} part={seat.mode} />
      <State tone={ACTIVITY_TONES[tone]} label={isNamed ? `Waits on ${waitsOn}` : label} />
      {work && <Detail text={`${work.id} · ${headline(plain(work.title))}`} />}
      <Detail
        text={[AGENT_PROGRAMS[seat.runtime].title, cost, unread > 0 && `${plural(unread, "message")} due`]
          .filter(Boolean)
          .join(" · ")}
      />
      <FullnessBar seat={seat} />
    </AppLink>
  );
}
