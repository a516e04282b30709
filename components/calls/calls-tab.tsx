// Every tool call of a run, with its decision and who made it.
import { ShieldCheck } from "lucide-react";
import { useRef, useState } from "react";
import { type Call, describeAction } from "@/server/core/call";
import { headline } from "@/server/core/text";
import { useCalls } from "../client/queries";
import { Empty, Loading } from "../ui/empty";
import { Failure } from "../ui/notice";
import { Exact, Prose } from "../ui/text";
import { Ago } from "../ui/time";
import { Badge, type Tone } from "../ui/tone";
import { usePointerOver, useSteady } from "../ui/use-steady";
import { CallDetail, RiskBadge } from "./call-detail";

export function CallsTab({ runId }: { runId: string }) {
  const calls = useCalls(runId);
  if (calls.isPending) return <Loading what="calls" />;
  if (!calls.data) {
    return (
      <div className="p-4">
        <Failure error={calls.error} retry={calls.refetch} />
      </div>
    );
  }
  if (calls.data.length > 0) return <CallList calls={calls.data} />;
  return (
    <Empty icon={ShieldCheck} title="No calls yet">
      Every tool call passes the gate, and is listed here with who allowed or denied it.
    </Empty>
  );
}

function CallList({ calls }: { calls: Call[] }) {
  const list = useRef<HTMLUListElement>(null);
  const rows = useSteady(calls, usePointerOver(list) ? "freeze" : "none");
  const held = calls.length - rows.filter(({ gone }) => !gone).length;
  return (
    <>
      <p className="flex h-9 shrink-0 items-center justify-between border-b px-4 text-muted text-xs">
        The latest calls, newest first
        {held > 0 && <Badge tone="busy">{held} new, shown when the pointer leaves</Badge>}
      </p>
      <div className="relative min-h-0 flex-1 overflow-y-auto">
        <ul ref={list} aria-label="Calls">
          {rows.map(({ item }) => (
            <CallRow key={item.id} call={item} />
          ))}
        </ul>
      </div>
    </>
  );
}

function CallRow({ call }: { call: Call }) {
  const [open, setOpen] = useState(false);
  const [tone, decision] = describeDecision(call);
  return (
    <li className="border-b">
      <details onToggle={(event) => setOpen(event.currentTarget.open)}>
        <summary className="-outline-offset-2 flex flex-wrap items-center gap-x-3 px-4 py-2 hover:bg-sunken/60">
          <span className="w-16 truncate text-muted">{call.seat}</span>
          <code className="min-w-40 flex-1 truncate text-xs">
            <Exact text={headline(describeAction(call.action), 200)} />
          </code>
          {call.result === "error" && <span className="text-muted text-xs">failed</span>}
          <Badge tone={tone}>{decision}</Badge>
          <span className="flex w-14 justify-end">
            <Ago at={call.at} />
          </span>
        </summary>
        {open && (
          <div className="flex flex-col gap-2 px-4 pt-1 pb-3">
            <CallDetail call={call} />
            <Prose text={call.judgement.reason} />
            {call.note && <Prose text={`Your note: ${call.note}`} />}
            <p className="flex items-center gap-2 text-muted text-xs">
              <RiskBadge risk={call.judgement.risk} /> Fingerprint
              <code className="truncate">{call.judgement.fingerprint}</code>
            </p>
          </div>
        )}
      </details>
    </li>
  );
}

function describeDecision({ state, decider }: Call): [Tone, string] {
  if (state === "waiting") return ["warn", "Waiting for you"];
  if (state === "withdrawn") return ["quiet", "Withdrawn"];
  if (state === "denied") {
    if (decider === "unattended") return ["bad", "Denied: run is unattended"];
    return ["bad", decider === "owner" ? "Denied by you" : "Denied by policy"];
  }
  if (decider === "owner") return ["good", "Approved by you"];
  return decider === "grant" ? ["good", "Remembered approval"] : ["quiet", "Allowed by policy"];
}
