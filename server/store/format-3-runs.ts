// How a run that was stored in format 1 or 2 takes the shape of format 3.

type Fields = Record<string, unknown>;

/** A run's rows as parsed JSON, which no schema has read. `lists` has the lists that hold an item; each item keeps an `id`. */
export type RawRun = { facts: Fields; lists: Record<string, Fields[]> };

/** `reportStatus` is the parsed `status.json` of the run's report, if it has one. */
export function upgradeRun(run: RawRun, _reportStatus: unknown): RawRun {
  return run;
}
