// Putting a mutant into a checkout in which tests have run, and taking it out again.

import { lstat, readFile, realpath, utimes, writeFile } from "node:fs/promises";
import { dirname, join } from "node:path";
import { edited, type Mutant } from "../../proof/mutants/mutant";
import { removeTree } from "../../system/remove";

/** Null, with nothing done, if the file there is not the claim's: the set-up or a test has rewritten it, or made it a link. */
export async function withMutant<Result>(
  checkout: string,
  mutant: Mutant,
  work: () => Promise<Result>,
): Promise<Result | null> {
  const path = join(checkout, mutant.path);
  const stat = (await realpath(path).catch(() => null)) === path ? await lstat(path) : null;
  if (!stat?.isFile()) return null;
  const original = await readFile(path, "utf8");
  const plain = original.replace(/^\uFEFF/, "").replace(/\r\n/g, "\n");
  const source = mutant.source.replace(/^\uFEFF/, "");
  if (plain.trimEnd() !== source.trimEnd()) return null;
  const text = edited(mutant.source, mutant) + plain.slice(source.length);
  const { mode } = stat;
  let changedAt = stat.mtimeMs;

  async function write(content: string): Promise<void> {
    if ((await realpath(dirname(path))) !== dirname(path)) throw new Error(`${dirname(mutant.path)} became a link`);
    await removeTree(path);
    await writeFile(path, content, { flag: "wx", mode });
    // Python takes a file with the same size and the same second for unchanged, and make one that is older than its output.
    changedAt = Math.max(Date.now(), changedAt + 1000);
    await utimes(path, new Date(changedAt), new Date(changedAt));
  }

  await write(original.includes("\r\n") ? text.replaceAll("\n", "\r\n") : text);
  try {
    return await work();
  } finally {
    await write(original);
  }
}
