// Writing a file so that neither another program nor a full disk meets half of it.
import { rename, rm, writeFile } from "node:fs/promises";

/** `draft` is a path on the same disk, which nothing else uses meanwhile. */
export async function replaceFile(file: string, text: string, draft: string): Promise<void> {
  try {
    await writeFile(draft, text);
    await rename(draft, file);
  } catch (error) {
    await rm(draft, { force: true });
    throw error;
  }
}
