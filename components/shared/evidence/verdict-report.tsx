// An oracle's report on one commit.

import { Bullets, Prose } from "@/components/ui/text";
import { Badge } from "@/components/ui/tone";
import type { Verdict } from "@/server/core/model/evidence";
import { rejects } from "@/server/core/proof/standing";

/** A challenge of a plan has these parts too. */
type Judgement = Pick<Verdict, "seat" | "summary" | "blocking" | "notes"> & { result: string };

export function VerdictBadge({ verdict }: { verdict: Judgement }) {
  return <Badge tone={rejects(verdict) ? "bad" : verdict.result === "WARN" ? "warn" : "good"}>{verdict.result}</Badge>;
}

export function VerdictReport({ verdict }: { verdict: Judgement }) {
  return (
    <section aria-label={`Verdict of ${verdict.seat}`} className="flex flex-col gap-1.5 rounded-md border p-2.5">
      <div>
        <span className="float-left mr-2 flex">
          <VerdictBadge verdict={verdict} />
        </span>
        <Prose text={verdict.summary} />
      </div>
      <Remarks title="Blocking" items={verdict.blocking} />
      <Remarks title="Notes" items={verdict.notes} />
    </section>
  );
}

function Remarks({ title, items }: { title: string; items: string[] }) {
  if (items.length === 0) return null;
  return (
    <div>
      <h5 className="font-medium text-muted text-xs">{title}</h5>
      <Bullets items={items} />
    </div>
  );
}
