// A place with nothing in it yet, which says what to do next.
import type { LucideIcon } from "lucide-react";
import type { ReactNode } from "react";
import { ToneIcon } from "./tone";

type Props = { icon: LucideIcon; title: string; children: ReactNode; actions?: ReactNode };

export function Empty({ icon: Icon, title, children, actions }: Props) {
  return (
    <div className="m-auto flex max-w-md flex-col items-center px-6 py-10 text-center">
      <span className="mb-3 grid size-9 place-items-center rounded-lg border bg-sunken text-muted">
        <Icon aria-hidden className="size-4" />
      </span>
      <p className="font-medium">{title}</p>
      <div className="mt-1 text-pretty text-muted">{children}</div>
      {actions && <div className="mt-4 flex flex-wrap justify-center gap-2">{actions}</div>}
    </div>
  );
}

export function Loading({ what }: { what: string }) {
  return (
    <p aria-busy className="m-auto flex items-center justify-center gap-2 p-10 text-muted">
      <ToneIcon tone="busy" /> Loading {what}…
    </p>
  );
}
