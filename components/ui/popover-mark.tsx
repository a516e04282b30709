// A small mark that opens to say more.
import clsx from "clsx";
import type { LucideIcon } from "lucide-react";
import { type ReactNode, useId } from "react";
import { Button } from "./button";

type Props = { icon: LucideIcon; label: string; warn?: boolean; children: ReactNode };

export function PopoverMark({ icon: Icon, label, warn, children }: Props) {
  const id = useId();
  return (
    <>
      <Button small look="quiet" popoverTarget={id} className={clsx(warn && "text-warn!")}>
        <Icon aria-hidden /> {label}
      </Button>
      <section
        id={id}
        popover="auto"
        aria-label={label}
        className="card wrap-anywhere mx-auto mt-32 max-h-[70vh] w-[min(28rem,calc(100vw-2rem))] space-y-2 border-edge! p-4 text-ink text-sm shadow-xl"
      >
        {children}
      </section>
    </>
  );
}
