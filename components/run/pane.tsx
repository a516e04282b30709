// A side pane of the run page. On a wide screen it scrolls by itself; on a narrow one the page does.
import clsx from "clsx";
import type { ReactNode } from "react";

export function Pane({ title, className, children }: { title: string; className?: string; children: ReactNode }) {
  return (
    <section aria-label={title} className={clsx("card flex flex-col overflow-hidden xl:contain-size", className)}>
      <h2 className="flex h-10 shrink-0 items-center border-b px-4 font-medium">{title}</h2>
      <div className="relative flex min-h-0 flex-1 flex-col overflow-y-auto">{children}</div>
    </section>
  );
}
