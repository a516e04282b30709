import { plural } from "@/server/core/text";

export function formatAge(ms: number): string {
  const minutes = Math.floor(ms / 60_000);
  if (minutes < 1) return "just now";
  if (minutes < 60) return `${minutes}m ago`;
  return minutes < 24 * 60 ? `${Math.floor(minutes / 60)}h ago` : `${Math.floor(minutes / (24 * 60))}d ago`;
}

/** Rounded to one unit, so that a grant just given for 30 days says so. */
export function formatTimeLeft(ms: number): string {
  const minutes = Math.round(ms / 60_000);
  if (minutes < 1) return "under a minute";
  if (minutes < 60) return plural(minutes, "minute");
  const hours = Math.round(minutes / 60);
  return hours < 48 ? plural(hours, "hour") : plural(Math.round(hours / 24), "day");
}

/** "at 3:00 PM", with the day unless that is today. */
export function formatClock(at: number, now: number): string {
  const date = new Date(at);
  const time = `at ${date.toLocaleTimeString([], { timeStyle: "short" })}`;
  if (date.toDateString() === new Date(now).toDateString()) return time;
  return `on ${date.toLocaleDateString([], { month: "short", day: "numeric" })} ${time}`;
}

export function formatCost(
  cost: number | null,
  { rehearsal, estimated }: { rehearsal?: boolean; estimated: boolean },
): string {
  if (rehearsal) return "no cost";
  if (cost === null) return "cost unknown";
  const dollars = cost > 0 && cost < 0.01 ? "<$0.01" : `$${cost.toFixed(2)}`;
  return estimated ? `est. ${dollars}` : dollars;
}

const COMPACT = new Intl.NumberFormat("en", { notation: "compact", maximumFractionDigits: 1 });

export function formatCount(count: number): string {
  return COMPACT.format(count);
}

export function formatTokens(tokens: number | null): string {
  return tokens === null ? "tokens unknown" : `${formatCount(tokens)} tokens`;
}

export function folderName(path: string): string {
  return path.split("/").findLast(Boolean) ?? path;
}

/** Where a run lands: a branch, or `HEAD` for a checkout that is on none. */
export function targetName(target: string): string {
  return target === "HEAD" ? "your detached checkout" : target;
}
