// Exactly what a call would do, with the parts that made the gate ask marked.
import type { ReactNode } from "react";
import { CodeBlock, Exact } from "@/components/ui/text";
import { Badge } from "@/components/ui/tone";
import { type Call, describeAction, type Judgement, type Risk } from "@/server/core/model/call";
import { plural } from "@/server/core/text";

/** More lines than this may not all be in view. */
const LINES_IN_VIEW = 10;

export function CallDetail({ call: { action, judgement } }: { call: Call }) {
  const text = describeAction(action);
  const lines = (action.kind === "write" ? action.content : text).split("\n").length;
  return (
    <div className="flex flex-col gap-1">
      <CodeBlock>{marked(text, action.kind === "shell" ? judgement.spans : [])}</CodeBlock>
      {action.kind === "write" && (
        <CodeBlock>{action.content ? <Exact text={action.content} /> : <i className="text-muted">Empty</i>}</CodeBlock>
      )}
      {lines > LINES_IN_VIEW && <p className="text-muted text-xs">{plural(lines, "line")}; scroll to read them all.</p>}
    </div>
  );
}

/** Spans may nest or overlap; every character is drawn once. */
function marked(text: string, spans: Judgement["spans"]): ReactNode[] {
  const parts: ReactNode[] = [];
  let drawn = 0;
  for (const { start, end } of spans.toSorted((a, b) => a.start - b.start)) {
    const from = Math.max(start, drawn);
    if (end <= from) continue;
    parts.push(
      <Exact key={`before-${from}`} text={text.slice(drawn, from)} />,
      <mark key={from} className="rounded-sm bg-amber-400/25 py-0.5 text-ink">
        <Exact text={text.slice(from, end)} />
      </mark>,
    );
    drawn = end;
  }
  return [...parts, <Exact key="rest" text={text.slice(drawn)} />];
}

export function RiskBadge({ risk }: { risk: Risk }) {
  return <Badge tone={risk === "critical" ? "bad" : "quiet"}>Risk: {risk}</Badge>;
}
