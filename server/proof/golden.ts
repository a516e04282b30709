// Holding changed files to a project's golden rules. What was there before the work is never a breach.
import type { GoldenBreach, GoldenRule } from "../core/model/context";
import { type ChangedFile, cachedReader, type FileChange, load, type Read, without } from "./changed-file";

/** More of one rule's breaches would tell an agent nothing new. */
const SHOWN = 10;

export type GoldenTools = {
  read: Read;
  covers(rule: GoldenRule, path: string): boolean;
  /** Throws if the work takes too long, as a pattern may. */
  inTime<Result>(work: () => Result): Result;
};

export async function breachesIn(
  rules: GoldenRule[],
  changes: FileChange[],
  { read, covers, inTime }: GoldenTools,
): Promise<GoldenBreach[]> {
  const reader = cachedReader(read);
  const breaches: GoldenBreach[] = [];
  for (const rule of rules.filter(({ run }) => run === undefined)) {
    const found: GoldenBreach[] = [];
    const add = (path: string, detail: string): number =>
      found.push({ id: `${rule.name}/${path}`, rule: rule.name, severity: rule.severity, detail });
    for (const change of changes.filter(({ status, path }) => status !== "deleted" && covers(rule, path))) {
      if (found.length >= SHOWN) break;
      const loaded = await load(change, reader);
      // A file that moves under a rule is new to it.
      const file = covers(rule, change.oldPath) ? loaded : { ...loaded, base: "" };
      if (file.head.includes("\0")) continue;
      try {
        for (const detail of inTime(() => faultsOf(rule, file))) add(file.path, detail);
      } catch {
        add(file.path, `${file.path} could not be held to the rule's pattern in time.`);
        break;
      }
    }
    breaches.push(...found.slice(0, SHOWN));
  }
  return breaches;
}

function faultsOf({ forbid, require, maxLines = Infinity }: GoldenRule, { path, base, head }: ChangedFile): string[] {
  const linesOf = (text: string) =>
    text
      .replace(/\n$/, "")
      .split("\n")
      .map((line, index) => ({ line, number: index + 1 }));
  if (forbid !== undefined) {
    const pattern = new RegExp(forbid);
    const matching = (text: string) => linesOf(text).filter(({ line }) => pattern.test(line));
    return without(matching(head), base ? matching(base) : [], ({ line }) => line.trim())
      .slice(0, SHOWN)
      .map(({ number }) => `${path}:${number} matches /${forbid}/.`);
  }
  if (require !== undefined) return new RegExp(require, "m").test(head) ? [] : [`${path} does not match /${require}/.`];
  const count = linesOf(head).length;
  return count > Math.max(maxLines, linesOf(base).length)
    ? [`${path} has ${count} lines, and may have ${maxLines}.`]
    : [];
}
