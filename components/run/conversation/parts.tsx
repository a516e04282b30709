// What an entry holds folded, which is fetched when it is unfolded.
import clsx from "clsx";
import { Failure } from "@/components/ui/notice";
import { Exact } from "@/components/ui/text";
import { StatusLine } from "@/components/ui/tone";
import type { ConversationEntry } from "@/server/core/api/conversation";
import { useParts } from "./queries";

export function Parts({ runId, seat, entry }: { runId: string; seat: string; entry: ConversationEntry }) {
  const { data, error, refetch } = useParts(runId, seat, entry);
  if (entry.parts.length === 0) return <p className="text-muted text-xs">No result is recorded.</p>;
  if (error) return <Failure error={error} retry={refetch} />;
  if (!data) return <StatusLine tone="busy" text="Loading…" />;
  return data.map(({ label, text = "", isDiff }) =>
    isDiff ? (
      <DiffLines key={label} text={text} />
    ) : (
      <div key={label}>
        {entry.kind !== "told" && entry.kind !== "thought" && <p className="mb-0.5 text-muted text-xs">{label}</p>}
        <pre className="written rounded-md bg-sunken px-3 py-2 text-xs">
          <Exact text={text} />
        </pre>
      </div>
    ),
  );
}

const TINTS: Record<string, string> = { "+": "bg-good/10", "-": "bg-bad/10", " ": "" };

export function DiffLines({ text }: { text: string }) {
  return (
    <div className="overflow-hidden rounded-md border font-mono text-xs">
      {text.split(/\r?\n/).map((line, index) => {
        const tint = TINTS[line[0] ?? " "];
        return (
          <div key={index} className={clsx("flex min-h-4.5 pr-2", tint ?? "bg-sunken text-muted")}>
            <span className="w-5 shrink-0 select-none text-center text-muted">{tint && line[0]}</span>
            <span className="written min-w-0">
              <Exact text={tint === undefined ? line : line.slice(1)} />
            </span>
          </div>
        );
      })}
    </div>
  );
}
