// Times and durations that keep themselves current.
import { useEffect, useState } from "react";
import { formatDuration } from "@/server/core/text";
import { formatAge } from "./format";

export function useNow(everyMs: number | null): number {
  const [now, setNow] = useState(Date.now);
  useEffect(() => {
    if (everyMs === null) return;
    const timer = setInterval(() => setNow(Date.now()), everyMs);
    return () => clearInterval(timer);
  }, [everyMs]);
  return now;
}

export function Ago({ at }: { at: string }) {
  const now = useNow(15_000);
  return (
    <time dateTime={at} title={new Date(at).toLocaleString()} className="shrink-0 whitespace-nowrap text-muted text-xs">
      {formatAge(now - Date.parse(at))}
    </time>
  );
}

/** Counts up until `to` is known. */
export function Elapsed({ from, to, rested = 0 }: { from: string; to: string | null; rested?: number }) {
  const now = useNow(to ? null : 1000);
  const ms = (to ? Date.parse(to) : now) - Date.parse(from) - rested;
  return <span className="whitespace-nowrap tabular-nums">{formatDuration(to ? ms : ms - (ms % 1000))}</span>;
}
