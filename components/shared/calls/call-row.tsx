// One call in a list, which opens to explain its decision.
import { ChevronRight } from "lucide-react";
import { useState } from "react";
import { Exact } from "@/components/ui/text";
import { Ago } from "@/components/ui/time";
import { Badge } from "@/components/ui/tone";
import { describeDecision } from "@/server/core/api/conversation-text";
import { type Call, describeAction } from "@/server/core/model/call";
import { headline } from "@/server/core/text";
import { Explanation } from "./explanation";

/** `source` names the call's run, where the list spans several. */
export function CallRow({ runId, call, source }: { runId: string; call: Call; source?: string }) {
  const [open, setOpen] = useState(false);
  const [tone, decision] = describeDecision(call);
  return (
    <li className="border-b">
      <details className="group" onToggle={(event) => setOpen(event.currentTarget.open)}>
        <summary className="-outline-offset-2 flex flex-wrap items-center gap-x-3 gap-y-1 px-4 py-2 hover:bg-sunken/60">
          <ChevronRight aria-hidden className="-mr-1.5 size-3 shrink-0 text-muted group-open:rotate-90" />
          {source && <span className="w-40 truncate text-muted max-md:hidden">{source}</span>}
          <span className="w-16 truncate text-muted max-sm:flex-1">{call.seat}</span>
          <code className="min-w-40 flex-1 truncate text-xs max-sm:order-last max-sm:basis-full">
            <Exact text={headline(describeAction(call.action), 200)} />
          </code>
          {call.result === "error" && <span className="text-muted text-xs">failed</span>}
          <Badge tone={tone}>{decision}</Badge>
          <span className="flex w-14 justify-end">
            <Ago at={call.at} />
          </span>
        </summary>
        {open && <Explanation runId={runId} call={call} source={source} />}
      </details>
    </li>
  );
}
