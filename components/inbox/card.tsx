// The frame that every kind of need shares. Its title is also its accessible name.
import clsx from "clsx";
import type { LucideIcon } from "lucide-react";
import type { ReactNode } from "react";
import type { Need } from "@/server/core/need";
import { Ago } from "../ui/time";
import { TONE_TEXT, type Tone } from "../ui/tone";

export type CardProps<Kind extends Need["kind"]> = { need: Extract<Need, { kind: Kind }> };

type Props = { icon: LucideIcon; tone: Tone; title: string; at: string; marks?: ReactNode; children: ReactNode };

export function Card({ icon: Icon, tone, title, at, marks, children }: Props) {
  return (
    <article aria-label={title} className="flex gap-2.5 px-4 py-3">
      <Icon aria-hidden className={clsx("mt-0.5 size-4 shrink-0 max-sm:hidden", TONE_TEXT[tone])} />
      <div className="flex min-w-0 flex-1 flex-col gap-2">
        <div className="flex flex-wrap items-center gap-x-2">
          <h3 className="font-semibold">{title}</h3>
          {marks}
          <span className="ml-auto flex">
            <Ago at={at} />
          </span>
        </div>
        {children}
      </div>
    </article>
  );
}

export function Actions({ children }: { children: ReactNode }) {
  return <div className="flex flex-wrap items-center gap-2">{children}</div>;
}
