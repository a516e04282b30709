// Where a check's output is kept: in its run's report folder.
import { join } from "node:path";
import type { Check } from "../../core/model/evidence";
import { short } from "../../core/text";
import type { Home } from "../../system/home";
import { readLog } from "../command";
import type { WorkspaceRun } from "../run-place";

export function logName(check: Check): string {
  const where = check.seat ?? (check.claim ? short(check.commit) : "base");
  return `checks/${where}-${check.name.replace(/[^\w-]+/g, "_")}-${check.id}.log`;
}

export function logOf(home: Home, run: WorkspaceRun, check: Check): string {
  return join(home.report(run.id), logName(check));
}

/** The last `limit` bytes of a check's output. */
export async function readCheckOutput(home: Home, run: WorkspaceRun, check: Check, limit: number): Promise<string> {
  return (await readLog(logOf(home, run, check), 0, limit)).text;
}
