// Why a run does not ship: each reason with its code.
import type { Reason } from "@/server/core/ship-gate";
import { Prose } from "../ui/text";

export function Reasons({ reasons }: { reasons: Reason[] }) {
  return (
    <ul aria-label="Reasons" className="grid gap-x-3 gap-y-0.5 sm:grid-cols-[auto_1fr]">
      {[...new Map(reasons.map((reason) => [reason.code + reason.detail, reason]))].map(([key, { code, detail }]) => (
        <li key={key} className="col-span-full grid grid-cols-subgrid items-baseline">
          <code className="text-muted text-xs">{code} </code>
          <Prose text={detail} />
        </li>
      ))}
    </ul>
  );
}
