// The run page's frame. A wide window is filled by panes that scroll by themselves; a narrow one stacks them, the decision first.
import clsx from "clsx";
import type { CSSProperties, ReactNode } from "react";
import { z } from "zod";
import { useStored } from "../ui/use-stored";
import { Splitter } from "./splitter";

/** In pixels. The side is `planning` wide while it holds a plan, a goal or an interview. */
const Widths = z.object({
  team: z.number().default(232),
  side: z.number().default(400),
  planning: z.number().default(620),
});

/** A pane that is false is left out, and takes no room. */
type Props = Record<"header" | "status" | "team" | "work" | "decisions" | "evidence", ReactNode> & {
  isPlanning: boolean;
};

const CELL = "flex min-h-0 min-w-0 flex-col *:min-h-0 *:flex-1";

export function Panes({ header, status, team, work, decisions, evidence, isPlanning }: Props) {
  const [widths, update] = useStored("muster.panes", Widths);
  const [side, hasSide] = [isPlanning ? "planning" : "side", Boolean(decisions || evidence)] as const;
  const resize = (pane: keyof typeof widths) => (width: number | undefined) =>
    update((now) => Widths.parse({ ...now, [pane]: width }));
  // The work keeps some room, whatever widths a larger window has left.
  const columns = [
    team ? `min(${widths.team}px, 25%) 0.75rem` : "0 0",
    "minmax(0, 1fr)",
    hasSide ? `0.75rem min(${widths[side]}px, 55%)` : "0 0",
  ];
  return (
    <div
      style={{ "--columns": columns.join(" ") } as CSSProperties}
      className="flex flex-col p-3 max-lg:gap-3 lg:grid lg:min-h-[32rem] lg:flex-1 lg:grid-cols-(--columns) lg:grid-rows-[auto_auto_minmax(0,auto)_minmax(2.6rem,1fr)] lg:px-4 lg:contain-size"
    >
      <div className="col-span-full lg:mb-2">{header}</div>
      {decisions && (
        <div
          className={clsx(
            "relative col-start-5 row-start-3 min-h-0 lg:overflow-y-auto",
            evidence ? "lg:mb-3" : "row-end-5",
          )}
        >
          {decisions}
        </div>
      )}
      <div className="relative col-span-full row-start-2 flex flex-col gap-2 *:shrink-0 lg:mb-3 lg:max-h-[36dvh] lg:overflow-y-auto">
        {status}
      </div>
      {team && <div className={clsx(CELL, "col-start-1 row-start-3 row-end-5 max-lg:order-last")}>{team}</div>}
      {team && (
        <Splitter
          label="Width of the team"
          grows="right"
          className="col-start-2 row-start-3 row-end-5"
          width={widths.team}
          onChange={resize("team")}
        />
      )}
      <div className={clsx(CELL, "col-start-3 row-start-3 row-end-5 max-lg:h-[min(85dvh,44rem)]")}>{work}</div>
      {hasSide && (
        <Splitter
          label="Width of the side"
          grows="left"
          className="col-start-4 row-start-3 row-end-5"
          width={widths[side]}
          onChange={resize(side)}
        />
      )}
      {evidence && <div className={clsx(CELL, "col-start-5 row-start-4")}>{evidence}</div>}
    </div>
  );
}
