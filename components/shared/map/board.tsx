// Boxes in tiers, the way work flows, with arrows between them. Pointing at a box picks out its arrows.
import clsx from "clsx";
import { type ReactNode, useId, useLayoutEffect, useRef, useState } from "react";
import { type Box, routeBetween } from "./arrows";

export type Tier = { label: string; nodes: { id: string; content: ReactNode }[] };
export type Link = { from: string; to: string; kind: keyof typeof STROKES; label: string };

const STROKES = { waits: "text-accent", "needs-you": "text-warn", message: "text-good", may: "text-muted" };

/** With more arrows than this, they stay faint until a box is pointed at. */
const FEW = 8;

export function Board({ tiers, links }: { tiers: Tier[]; links: Link[] }) {
  const shown = tiers.filter(({ nodes }) => nodes.length > 0);
  const { root, boxes } = useBoxes(JSON.stringify(shown.map(({ nodes }) => nodes.map(({ id }) => id))));
  const [picked, pick] = useState<string | null>(null);
  const marker = useId();
  return (
    <div ref={root} className="@container relative isolate flex flex-col">
      {shown.map(({ label, nodes }) => (
        <div
          key={label}
          className="flex @lg:flex-row flex-col @lg:items-center gap-2 border-b border-dashed px-4 py-4 last-of-type:border-0"
        >
          <p className="@lg:w-18 shrink-0 text-muted text-xs">{label}</p>
          <ul aria-label={label} className="flex flex-1 flex-wrap justify-center gap-x-5 gap-y-4">
            {nodes.map(({ id, content }) => (
              <li
                key={id}
                data-node={id}
                className="relative z-10 w-48 rounded-md bg-surface"
                onPointerEnter={() => pick(id)}
                onPointerLeave={() => pick(null)}
                onFocus={() => pick(id)}
                onBlur={() => pick(null)}
              >
                {content}
              </li>
            ))}
          </ul>
        </div>
      ))}
      {links.map(({ from, to, kind, label }, index) => {
        const [start, end] = [boxes.get(from), boxes.get(to)];
        if (!start || !end) return null;
        const isPicked = picked === from || picked === to;
        const isFaint = picked ? !isPicked : links.length > FEW;
        return (
          <svg
            key={`${kind}/${from}/${to}`}
            role="img"
            aria-label={label}
            className={clsx(
              "pointer-events-none absolute inset-0 size-full fill-none stroke-current",
              STROKES[kind],
              isFaint && "opacity-30",
              isPicked && "z-20",
            )}
            strokeWidth={1.5}
            strokeLinecap="round"
          >
            <marker id={`${marker}${index}`} orient="auto" overflow="visible" markerUnits="userSpaceOnUse">
              <path d="M-5 -4L0 0L-5 4" />
            </marker>
            <path
              d={routeBetween(start, end, kind === "message" ? 16 : 0)}
              strokeDasharray={kind === "waits" || kind === "needs-you" ? "3 4" : undefined}
              markerEnd={`url(#${marker}${index})`}
            />
          </svg>
        );
      })}
    </div>
  );
}

/** Where the browser has put each box. `layout` changes when the boxes do. */
function useBoxes(layout: string) {
  const root = useRef<HTMLDivElement>(null);
  const [boxes, setBoxes] = useState(new Map<string, Box>());
  useLayoutEffect(() => {
    const board = root.current;
    if (!board || !layout) return;
    const nodes = [...board.querySelectorAll<HTMLElement>("[data-node]")];
    const boxOf = ({ offsetLeft, offsetTop, offsetWidth, offsetHeight }: HTMLElement): Box => ({
      left: offsetLeft,
      top: offsetTop,
      width: offsetWidth,
      height: offsetHeight,
    });
    const observer = new ResizeObserver(() =>
      setBoxes(new Map(nodes.map((node) => [`${node.dataset.node}`, boxOf(node)]))),
    );
    for (const element of [board, ...nodes]) observer.observe(element);
    return () => observer.disconnect();
  }, [layout]);
  return { root, boxes };
}
