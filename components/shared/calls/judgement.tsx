// What the gate made of a call: why it asks, and what access approval gives.
import { ShieldCheck } from "lucide-react";
import { Notice } from "@/components/ui/notice";
import { Ticked } from "@/components/ui/text";
import { describeAccess, leavesSandbox } from "@/server/core/model/access-text";
import type { CallAccess, Judgement } from "@/server/core/model/call";

export function Reasons({ judgement: { reason, findings } }: { judgement: Judgement }) {
  const further = [...new Set(findings.map((finding) => finding.reason))].filter((text) => !reason.includes(text));
  return (
    <div className="written">
      <p>
        <Ticked exact text={reason} />
      </p>
      {further.length > 0 && (
        <ul aria-label="Further reasons" className="max-h-40 overflow-y-auto">
          {further.map((text) => (
            <li key={text}>
              <span className="text-muted">Also: </span>
              <Ticked exact text={text} />
            </li>
          ))}
        </ul>
      )}
    </div>
  );
}

export function AccessNote({ access }: { access: CallAccess }) {
  const text = <Ticked exact text={describeAccess(access)} />;
  if (leavesSandbox(access))
    return (
      <Notice tone="warn">
        <span className="font-medium">{text}</span>
      </Notice>
    );
  return (
    <p className="flex gap-1.5 text-muted">
      <ShieldCheck aria-hidden className="mt-[3px] size-3.5 shrink-0" />
      <span className="written">{text}</span>
    </p>
  );
}
