// Lays out the team from top to bottom, the way work flows: owner, workers, checks, oracles.

import type { Run, Seat } from "@/server/core/model/run";
import { OWNER } from "@/server/core/model/team";
import { type Activity, activity } from "@/server/core/workflow/activity";
import { makesCommit } from "@/server/core/workflow/graph";
import { shownSeats } from "@/server/core/workflow/seats";

export type TeamNode = { id: string; top: number; height: number } & (
  | { kind: "owner" | "checks" }
  | { kind: "seat"; seat: Seat; compact: boolean; activity: Activity }
);
/** The line between two tiers, named for what passes along it. */
export type Flow = { label: string; from: number; to: number };
/** An arrow from a seat to whatever it waits on. */
export type Wait = { seat: string; on: string; from: number; to: number; onOwner: boolean };

const PX = { seat: 98, usageLines: 38, small: 56, withinTier: 8, betweenTiers: 28, arrowSpread: 6 };

/** With more seats than this, each shows only its name and state, so that the team stays in view. */
const MAX_FULL_SEATS = 3;

export function layOut(run: Run): { nodes: TeamNode[]; flows: Flow[]; waits: Wait[]; height: number } {
  const seats = shownSeats(run).filter(({ retired }) => !retired);
  const tiers: [flow: string, members: (Seat | "owner" | "checks")[]][] = [
    ["", ["owner"]],
    [makesCommit(run) ? "goal" : "question", seats.filter(({ mode }) => mode !== "oracle")],
    ["claim", makesCommit(run) ? ["checks"] : []],
    ["review", seats.filter(({ mode }) => mode === "oracle")],
  ];
  const nodes: TeamNode[] = [];
  const flows: Flow[] = [];
  const compact = run.seats.length > MAX_FULL_SEATS;
  const seatHeight = compact ? PX.small : PX.seat + (run.rehearsal ? 0 : PX.usageLines);
  let bottom = 0;
  for (const [label, members] of tiers) {
    for (const [index, member] of members.entries()) {
      const top = label ? bottom + (index === 0 ? PX.betweenTiers : PX.withinTier) : 0;
      if (label && index === 0) flows.push({ label, from: bottom, to: top });
      const node: TeamNode =
        typeof member === "string"
          ? { kind: member, id: member, top, height: PX.small }
          : {
              kind: "seat",
              id: member.id,
              top,
              height: seatHeight,
              seat: member,
              compact,
              activity: activity(run, member),
            };
      nodes.push(node);
      bottom = top + node.height;
    }
  }
  return { nodes, flows, waits: nodes.flatMap((node) => waitOf(node, nodes)), height: bottom };
}

function waitOf(node: TeamNode, nodes: TeamNode[]): Wait[] {
  const target = node.kind === "seat" && nodes.find(({ id }) => id === node.activity.waitsOn);
  if (!target) return [];
  // Arrows leave just below a node's middle and arrive just above it, so two seats can wait on each other.
  const from = node.top + node.height / 2 + PX.arrowSpread;
  const to = target.top + target.height / 2 - PX.arrowSpread;
  return [{ seat: node.id, on: target.id, from, to, onOwner: target.id === OWNER }];
}
