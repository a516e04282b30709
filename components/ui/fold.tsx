// A section that opens from one line.
import { ChevronRight } from "lucide-react";
import type { ReactNode } from "react";

type Props = { title: ReactNode; aside?: ReactNode; open?: boolean; className?: string; children: ReactNode };

export function Fold({ title, aside, open, className, children }: Props) {
  return (
    <details open={open} className={className}>
      <summary className="flex items-center gap-1.5">
        <ChevronRight aria-hidden className="size-3.5 shrink-0 text-muted [[open]>summary>&]:rotate-90" />
        <span className="min-w-0 truncate font-medium">{title}</span>{" "}
        {aside && <span className="ml-auto flex shrink-0 items-center gap-1.5 text-muted text-xs">{aside}</span>}
      </summary>
      <div className="mt-2 flex flex-col gap-2">{children}</div>
    </details>
  );
}
