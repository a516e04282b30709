// The making or revoking of a grant, as one row of the audit.
import { KeyRound } from "lucide-react";
import type { GrantEntry } from "@/server/core/api/views";
import { headline } from "@/server/core/text";
import { Exact, Ticked } from "../ui/text";
import { Ago } from "../ui/time";
import { Badge } from "../ui/tone";

/** `source` names where it holds. */
export function GrantEntryRow({ entry: { type, at, grant }, source }: { entry: GrantEntry; source: string }) {
  const label = headline(grant.label, 200);
  return (
    <li className="flex flex-wrap items-center gap-x-3 gap-y-1 border-b px-4 py-2">
      <KeyRound aria-hidden className="-mr-1.5 size-3 shrink-0 text-muted" />
      <span className="w-40 truncate text-muted max-md:hidden">{source}</span>
      <span className="w-16 truncate text-muted max-sm:flex-1">you</span>
      <span title={label} className="min-w-40 flex-1 truncate text-xs max-sm:order-last max-sm:basis-full">
        {grant.kind === "exact" ? (
          <code>
            <Exact text={label} />
          </code>
        ) : (
          <Ticked exact text={label} />
        )}
      </span>
      {type === "grant.made" ? <Badge tone="good">Grant made</Badge> : <Badge tone="warn">Grant revoked</Badge>}
      <span className="flex w-14 justify-end">
        <Ago at={at} />
      </span>
    </li>
  );
}
