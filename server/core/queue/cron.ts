// When a cron line is next due.
import { Cron } from "croner";
import { messageOf, Problem } from "../errors";

/** The first time after `from`; null if there is none. */
export function nextTime({ cron, timeZone }: { cron: string; timeZone: string }, from: Date): string | null {
  try {
    new Intl.DateTimeFormat("en", { timeZone });
  } catch {
    throw new Problem(`"${timeZone}" is not a time zone.`, "Name one such as Europe/Paris, America/New_York or UTC.");
  }
  try {
    return new Cron(cron, { timezone: timeZone }).nextRun(from)?.toISOString() ?? null;
  } catch (error) {
    throw new Problem(
      `"${cron}" is not a cron line: ${messageOf(error).replace(/^Cron\w*: /, "")}`,
      "Give the minute, hour, day, month and weekday. `0 22 * * 1-5` is 22:00 from Monday to Friday.",
    );
  }
}

/** As "Mon 7 Jan, 22:00". */
export function formatInZone(at: string, timeZone: string): string {
  const parts = { weekday: "short", day: "numeric", month: "short", hour: "2-digit", minute: "2-digit" } as const;
  return new Date(at).toLocaleString("en-GB", { ...parts, timeZone });
}
