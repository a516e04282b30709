// The frame that every kind of need shares. Its title is also its accessible name.
import clsx from "clsx";
import type { LucideIcon } from "lucide-react";
import type { ReactNode } from "react";
import { Ago } from "@/components/ui/time";
import { TONE_TEXT, type Tone } from "@/components/ui/tone";
import type { Need } from "@/server/core/model/need";
import { plain } from "@/server/core/text";

export type CardProps<Kind extends Need["kind"]> = { need: Extract<Need, { kind: Kind }> };

type Props = { icon: LucideIcon; tone: Tone; title: string; at: string; marks?: ReactNode; children: ReactNode };

export function Card({ icon: Icon, tone, title, at, marks, children }: Props) {
  return (
    <article aria-label={plain(title)} className="flex gap-2.5 px-4 py-3">
      <Icon aria-hidden className={clsx("mt-0.5 size-4 @max-md/card:hidden shrink-0", TONE_TEXT[tone])} />
      <div className="@container flex min-w-0 flex-1 flex-col gap-2">
        <div className="flex items-start gap-2">
          <div className="flex min-w-0 flex-1 flex-wrap items-center gap-x-2 gap-y-1">
            <h3 className="wrap-anywhere font-semibold">{plain(title)}</h3>
            {marks}
          </div>
          <span className="flex h-5 items-center">
            <Ago at={at} />
          </span>
        </div>
        {children}
      </div>
    </article>
  );
}

export function Actions({ children }: { children: ReactNode }) {
  return <div className="flex flex-wrap items-center gap-2 @max-md/card:[&>:is(a,button)]:grow">{children}</div>;
}

/** What j and k move between. The keys of the buttons in it work only while it has the focus. */
export function KeyScope({ needs, children }: { needs: string[]; children: ReactNode }) {
  return (
    <div
      tabIndex={-1}
      data-needs={needs.map(encodeURIComponent).join(" ")}
      className="@container/card scroll-my-12 rounded-[7px] outline-accent outline-offset-0 focus-within:outline focus-visible:outline-2"
    >
      {children}
    </div>
  );
}
