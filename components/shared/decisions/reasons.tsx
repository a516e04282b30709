// Why a run does not ship: each reason under the step of the proof that it belongs to.

import { Prose } from "@/components/ui/text";
import type { Reason } from "@/server/core/model/ending";

const LABELS: Record<Reason["code"], string> = {
  "task-open": "Work",
  "blocker-open": "Blocker",
  "check-failed": "Checks",
  "no-checks": "Checks",
  "checks-weakened": "Findings",
  "finding-open": "Findings",
  "no-verdict": "Review",
  "verdict-fail": "Review",
};

export function Reasons({ reasons }: { reasons: Reason[] }) {
  return (
    <ul aria-label="Reasons" className="grid grid-cols-[auto_minmax(0,1fr)] gap-x-3 gap-y-0.5">
      {[...new Map(reasons.map((reason) => [reason.code + reason.detail, reason]))].map(([key, { code, detail }]) => (
        <li key={key} className="col-span-full grid grid-cols-subgrid items-baseline">
          <span className="text-muted text-xs">{LABELS[code]} </span>
          <Prose text={detail} />
        </li>
      ))}
    </ul>
  );
}
