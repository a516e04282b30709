// The parts of a message, each under its label.
import clsx from "clsx";
import type { ReactNode } from "react";
import { Prose } from "@/components/ui/text";
import { Badge } from "@/components/ui/tone";
import type { Message } from "@/server/core/model/run";
import type { Urgency } from "@/server/core/model/tools";
import { References } from "../evidence/references";

/** With `runId`, its evidence becomes links. For `stamp`, see `useReferences`. */
type Props = { message: Message; runId?: string; stamp?: string };

export function MessageBody({ message, runId = "", stamp = message.id }: Props) {
  const { context, ask, blocker, evidence, hash } = message;
  return (
    <dl className="grid items-baseline gap-x-3 gap-y-1 sm:grid-cols-[4rem_minmax(0,1fr)]">
      {hash && (
        <Part label={blocker ? "BLOCKER" : ask ? "ASK" : "CONTEXT"}>
          <span title={hash} className="text-muted">
            Not stored, since this run is private. Its hash is <code className="text-xs">{hash.slice(0, 12)}</code>.
          </span>
        </Part>
      )}
      {!hash && context && (
        <Part label="CONTEXT">
          <Prose text={context} />
        </Part>
      )}
      {!hash && blocker && (
        <Part label="BLOCKER" alarming>
          <Prose text={blocker} className="font-medium" />
        </Part>
      )}
      {!hash && ask && (
        <Part label="ASK">
          <Prose text={ask} className="font-medium" />
        </Part>
      )}
      {evidence.length > 0 && (
        <Part label="EVIDENCE">
          <References runId={runId} stamp={stamp} item={message} />
        </Part>
      )}
    </dl>
  );
}

function Part({ label, alarming, children }: { label: string; alarming?: boolean; children: ReactNode }) {
  return (
    <>
      <dt className={clsx("font-semibold text-[10.5px] tracking-wide", alarming ? "text-bad" : "text-muted")}>
        {label}
      </dt>
      <dd>{children}</dd>
    </>
  );
}

export function UrgencyBadge({ urgency }: { urgency: Urgency }) {
  if (urgency === "normal") return null;
  return <Badge tone={({ low: "quiet", high: "warn", critical: "bad" } as const)[urgency]}>Urgency: {urgency}</Badge>;
}
