// A run's status in a word or two, with its colour.
import type { Tone } from "@/components/ui/tone";
import type { RunSummary } from "@/server/core/api/views";

const STATUSES: Record<RunSummary["status"], [Tone, string]> = {
  paused: ["quiet", "Paused"],
  running: ["busy", "Running"],
  ship: ["good", "Ships"],
  landed: ["good", "Landed"],
  answered: ["good", "Answered"],
  "no-ship": ["bad", "Does not ship"],
  stopped: ["quiet", "Stopped"],
};

export function statusOf({ status, unchanged }: RunSummary, needsOwner: boolean): [Tone, string] {
  if (needsOwner) return ["warn", "Needs you"];
  return status === "ship" && unchanged ? ["quiet", "No change"] : STATUSES[status];
}
