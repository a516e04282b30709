// Finds product code that now ends any test that loads it. A new file, such as a script, is no test's subject yet.

import type { Seen } from "../core/model/finding";
import type { ProverInput } from "./changed-file";
import { load, without } from "./changed-file";
import { exitsOnLoad, isTestPath } from "./test-source";

export async function productExits({ changes, read }: ProverInput): Promise<Seen[]> {
  const found: Seen[] = [];
  for (const change of changes.filter(({ path, status }) => status === "modified" && !isTestPath(path))) {
    const { path, base, head } = await load(change, read);
    const lines = without(exitsOnLoad(path, head), exitsOnLoad(path, base), String);
    if (lines.length > 0) found.push({ kind: "product-exits", path, lines });
  }
  return found;
}
