// Every tool call of a run, with its decision and who made it.
import { ShieldCheck } from "lucide-react";
import { useRef } from "react";
import { useCalls } from "@/components/client/queries";
import { auditUrl } from "@/components/client/urls";
import { CallRow } from "@/components/shared/calls/call-row";
import { AppLink } from "@/components/ui/app-link";
import { Empty, Loading } from "@/components/ui/empty";
import { Failure } from "@/components/ui/notice";
import { Badge } from "@/components/ui/tone";
import { usePointerOver, useSteady } from "@/components/ui/use-steady";
import type { Call } from "@/server/core/model/call";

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
  if (calls.data.length > 0) return <CallList runId={runId} calls={calls.data} />;
  return (
    <Empty icon={ShieldCheck} title="No calls yet">
      Every tool call passes the gate, and is listed here with who allowed or denied it.
    </Empty>
  );
}

function CallList({ runId, calls }: { runId: string; calls: Call[] }) {
  const list = useRef<HTMLUListElement>(null);
  const rows = useSteady(calls, usePointerOver(list) ? "freeze" : "none");
  const held = calls.length - rows.filter(({ gone }) => !gone).length;
  return (
    <>
      <p className="flex h-9 shrink-0 items-center gap-3 border-b px-4 text-muted text-xs">
        <span className="mr-auto truncate">The latest calls, newest first</span>
        {held > 0 && <Badge tone="busy">{held} new, shown when the pointer leaves</Badge>}
        <AppLink href={auditUrl({ run: runId })} className="link shrink-0">
          Search in the audit
        </AppLink>
      </p>
      <div className="relative min-h-0 flex-1 overflow-y-auto">
        <ul ref={list} aria-label="Calls">
          {rows.map(({ item }) => (
            <CallRow key={item.id} runId={runId} call={item} />
          ))}
        </ul>
      </div>
    </>
  );
}
