// A row of links, of which one is the current view.
import clsx from "clsx";
import type { ReactNode } from "react";
import { AppLink } from "./app-link";

export type Segment = { href: string; current: boolean; label: ReactNode };

export function Segments({ label, segments }: { label: string; segments: Segment[] }) {
  return (
    <nav aria-label={label} className="flex flex-wrap gap-1">
      {segments.map(({ href, current, label }) => (
        <AppLink
          key={href}
          href={href}
          aria-current={current}
          className={clsx(
            "flex h-6 items-center gap-1.5 rounded-md border px-2 font-medium text-xs",
            current ? "border-edge bg-sunken" : "border-transparent text-muted hover:text-ink",
          )}
        >
          {label}
        </AppLink>
      ))}
    </nav>
  );
}
