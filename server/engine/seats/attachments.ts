// Handing an agent the files that a text for it names.
import { mkdtemp, writeFile } from "node:fs/promises";
import { join } from "node:path";
import { attachedFiles } from "../../context/attachments";
import { LIMITS } from "../../core/limits";
import { attachmentsIn } from "../../core/model/attachment";
import { readAttachment } from "../../system/attachments";
import type { Engine, SeatTarget } from "../engine";

/** The text, and where its files now are: in the seat's temp folder, which it may read and no claim commits. */
export async function withFilesHanded({ home }: Engine, { runId, seat }: SeatTarget, text: string): Promise<string> {
  const files: { name: string; path: string | null }[] = [];
  for (const { id, name } of attachmentsIn(text).slice(0, LIMITS.list)) {
    const bytes = await readAttachment(home, id);
    // The agent can write there, so a folder with a known name could be a link by now.
    const path = bytes && join(await mkdtemp(join(home.temp(runId, seat), "attached-")), name);
    if (bytes && path) await writeFile(path, bytes, { flag: "wx" });
    files.push({ name, path });
  }
  return files.length > 0 ? `${text}\n${attachedFiles(files)}` : text;
}
