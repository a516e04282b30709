// Where in a file's diff each of its findings is shown.
import type { Row } from "../diff";
import type { WordedFinding } from "../model/finding";

/** On its own line. If the diff does not show that, on the next line that it does show, or else on the last. */
export function findingsByRow(rows: Row[], findings: WordedFinding[]): Map<Row, WordedFinding[]> {
  const placed = new Map<Row, WordedFinding[]>();
  for (const finding of findings) {
    const side = finding.kind === "test-gone" && !finding.after ? "before" : "after";
    const row = rows.find((each) => (each[side] ?? 0) >= (finding.line ?? 1)) ?? rows.at(-1);
    if (row) placed.set(row, [...(placed.get(row) ?? []), finding]);
  }
  return placed;
}
