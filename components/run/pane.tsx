import type { ReactNode } from "react";

export function Pane({ title, children }: { title: string; children: ReactNode }) {
  return (
    <section aria-label={title} className="card flex flex-col overflow-hidden lg:contain-size">
      <h2 className="flex h-10 shrink-0 items-center border-b px-4 font-medium">{title}</h2>
      <div className="relative flex min-h-0 flex-1 flex-col overflow-y-auto">{children}</div>
    </section>
  );
}
