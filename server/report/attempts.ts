// The comparison of several attempts, as the report and a pull request give it.
import type { Run } from "../core/model/run";
import { CRITERIA } from "../core/proof/ranking";
import { short } from "../core/text";
import { attemptRows, describeChoice } from "../core/workflow/attempt-text";
import { inline, list, table } from "./markdown";

/** `lines` say which was chosen, and why each is above the next. Null for a run that has no attempts to compare. */
export function attemptTable(run: Run): { head: string[]; rows: string[][]; lines: string[] } | null {
  const [choice, attempts] = [describeChoice(run), attemptRows(run)];
  if (!choice) return null;
  return {
    head: ["Rank", "Attempt", "Commit", ...CRITERIA.map(({ title }) => title), "State"],
    rows: attempts.map(({ rank, attempt, seat, runtime, model, commit, marks, state }) => [
      `${rank}`,
      `${attempt}: ${seat} (${[runtime, model].filter(Boolean).join(", ")})`,
      commit ? short(commit) : "",
      ...marks.map(({ text }) => text),
      state.text,
    ]),
    lines: [choice, ...attempts.flatMap(({ why }) => why?.text ?? [])],
  };
}

export function attemptBlocks(run: Run): string[] {
  const found = attemptTable(run);
  if (!found) return [];
  const rows = found.rows.map((cells) => cells.map(inline));
  return ["## Attempts", table(found.head, rows), list(found.lines.map(inline))];
}
