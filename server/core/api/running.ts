// Words for a command or check that is running.
import { formatDuration } from "../text";
import type { RunningCommand } from "./views";

/** A shorter pause is ordinary, and not worth a word. */
const SILENT_MS = 15_000;

export function runnerOf({ kind, seat }: RunningCommand): string {
  if (kind === "background") return `${seat}, in the background`;
  if (kind === "setup") return seat ? `Set-up for ${seat}` : "Set-up for the checks";
  if (kind === "mutation") return "Mutants";
  return seat ?? "Check";
}

/** How long it has run, and how long it has printed nothing, if that is long. */
export function timesOf({ startedAt, outputAt }: RunningCommand, now: number): { ran: string; silent: string | null } {
  const since = (at: string): number => Math.max(0, Math.floor((now - Date.parse(at)) / 1000) * 1000);
  const silentMs = outputAt ? since(outputAt) : 0;
  return {
    ran: formatDuration(since(startedAt)),
    silent: silentMs < SILENT_MS ? null : `silent for ${formatDuration(silentMs)}`,
  };
}
