// Which tests a commit adds and removes, by their names in the source.

import { LIMITS } from "../core/limits";
import type { Claim } from "../core/model/evidence";
import { cachedReader, type FileChange, load, type Read, without } from "./changed-file";
import { mayHoldTests, readTests } from "./test-source";

/** A test that has moved to another file is neither. */
export async function testChanges(changes: FileChange[], read: Read): Promise<Claim["testChanges"]> {
  const [before, after]: [string[], string[]] = [[], []];
  const reader = cachedReader(read);
  for (const change of changes.filter(({ path, oldPath }) => mayHoldTests(path) || mayHoldTests(oldPath))) {
    const { path, oldPath, base, head } = await load(change, reader);
    before.push(...readTests(oldPath, base).cases.map(({ name }) => name));
    after.push(...readTests(path, head).cases.map(({ name }) => name));
  }
  const only = (names: string[], others: string[]): string[] =>
    without(names, others, String).slice(0, 100 * LIMITS.list);
  return { added: only(after, before), removed: only(before, after) };
}
