// A check's output as plain text, following its end.
import clsx from "clsx";
import { useMemo } from "react";
import { Failure } from "@/components/ui/notice";
import { useTail } from "@/components/ui/use-tail";
import type { Check } from "@/server/core/model/evidence";
import { plain } from "@/server/core/text";
import { useOutput } from "./use-output";

const GLIMPSE_LINES = 6;

export function CheckOutput({ runId, check }: { runId: string; check: Check }) {
  const { data, error, refetch } = useOutput(runId, check);
  const tail = useTail<HTMLPreElement>();
  const text = useMemo(() => readable(data?.text ?? ""), [data?.text]);
  return (
    <>
      <div className="p-3 empty:hidden">
        <Failure error={error} retry={refetch} />
      </div>
      <pre
        {...tail}
        role="log"
        aria-live="off"
        aria-label={`Output of ${check.name}`}
        className={clsx("written min-h-0 flex-1 overflow-y-auto bg-page px-4 py-3 text-xs", !text && "text-muted")}
      >
        {data?.cut && <span className="block pb-2 text-muted">… Earlier output is in the report folder.</span>}
        {text || (data?.complete ? "It printed nothing." : "Waiting for output…")}
      </pre>
    </>
  );
}

/** The last few lines, for a check that is running. */
export function OutputGlimpse({ runId, check }: { runId: string; check: Check }) {
  const text = useOutput(runId, check).data?.text ?? "";
  const lines = readable(text.slice(-4000)).trimEnd().split("\n").slice(-GLIMPSE_LINES);
  return (
    <pre className="mt-1.5 box-content h-[6lh] overflow-hidden rounded bg-sunken px-2 py-1.5 text-[11px] text-muted leading-4">
      {lines.join("\n") || "Waiting for output…"}
    </pre>
  );
}

/** A progress bar redraws its line after a carriage return; only the last drawing is kept. */
function readable(output: string): string {
  const lastDrawing = (line: string) => line.split("\r").findLast(Boolean) ?? "";
  return plain(output.split("\n").map(lastDrawing).join("\n"));
}
