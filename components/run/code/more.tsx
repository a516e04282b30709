// The edge of a long list, of which the page draws a part at a time.
import { ChevronsUpDown } from "lucide-react";

/** Lines that are drawn in well under a second, on a slow machine. */
export const PAGE_LINES = 500;

export function More({ left, noun, onClick }: { left: number; noun: string; onClick: () => void }) {
  if (left <= 0) return null;
  return (
    <button
      type="button"
      onClick={onClick}
      className="-outline-offset-2 flex h-8 w-full shrink-0 items-center justify-center gap-1.5 bg-sunken font-sans text-muted text-xs hover:text-ink"
    >
      <ChevronsUpDown aria-hidden className="size-3" />
      <span className="font-medium text-accent">Show more</span> {left.toLocaleString("en")} {noun}
      {left > 1 && "s"} left
    </button>
  );
}
