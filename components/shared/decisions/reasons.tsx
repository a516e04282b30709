// Why a run does not ship: each reason with its code.

import clsx from "clsx";
import { Prose } from "@/components/ui/text";
import type { Reason } from "@/server/core/model/ending";

/** `compact` sets them small and side by side, for a run that is simply not done yet. */
export function Reasons({ reasons, compact }: { reasons: Reason[]; compact?: boolean }) {
  return (
    <ul
      aria-label="Reasons"
      className={clsx("gap-y-0.5", compact ? "flex flex-wrap gap-x-5 text-xs" : "grid gap-x-3 sm:grid-cols-[auto_1fr]")}
    >
      {[...new Map(reasons.map((reason) => [reason.code + reason.detail, reason]))].map(([key, { code, detail }]) => (
        <li
          key={key}
          className={clsx("items-baseline", compact ? "gap-2 sm:flex" : "col-span-full grid grid-cols-subgrid")}
        >
          <code className="shrink-0 text-muted text-xs">{code} </code>
          <Prose text={detail} />
        </li>
      ))}
    </ul>
  );
}
