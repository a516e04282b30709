// The edge between two panes, which is dragged, or moved with the arrow keys. A double click puts it back.
import clsx from "clsx";
import { useRef } from "react";

const STEP = 24;

/** `grows` is the direction in which a move widens the pane. `onChange` is given undefined to go back to the usual width. */
type Props = {
  label: string;
  width: number;
  grows: "left" | "right";
  className: string;
  onChange: (width: number | undefined) => void;
};

const WIDTHS = { least: 180, most: 1100 };

export function Splitter({ label, width, grows, className, onChange }: Props) {
  const start = useRef({ x: 0, width });
  const move = (from: number, by: number) =>
    onChange(Math.round(Math.min(WIDTHS.most, Math.max(WIDTHS.least, from + (grows === "right" ? by : -by)))));
  return (
    // biome-ignore lint/a11y/useSemanticElements: a rule cannot be moved
    <div
      role="separator"
      tabIndex={0}
      aria-label={label}
      aria-orientation="vertical"
      aria-valuenow={width}
      aria-valuemin={WIDTHS.least}
      aria-valuemax={WIDTHS.most}
      className={clsx(
        "group flex cursor-col-resize touch-none select-none items-center justify-center outline-none max-lg:hidden",
        className,
      )}
      onPointerDown={({ currentTarget, pointerId, clientX }) => {
        currentTarget.setPointerCapture(pointerId);
        start.current = { x: clientX, width };
      }}
      onPointerMove={({ currentTarget, pointerId, clientX }) =>
        currentTarget.hasPointerCapture(pointerId) && move(start.current.width, clientX - start.current.x)
      }
      onKeyDown={({ key }) =>
        (key === "ArrowLeft" || key === "ArrowRight") && move(width, key === "ArrowLeft" ? -STEP : STEP)
      }
      onDoubleClick={() => onChange(undefined)}
    >
      <span className="h-8 w-0.5 rounded-full bg-edge group-hover:h-full group-hover:bg-accent group-focus-visible:h-full group-focus-visible:bg-accent" />
    </div>
  );
}
