// Replacing a file of a report. write-file-atomic would put its draft in the report's folder, all of which is hashed.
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
