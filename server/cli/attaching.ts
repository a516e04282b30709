// `--attach`: files that go to the agents with a goal or a message.
import { readFile, stat } from "node:fs/promises";
import { basename } from "node:path";
import { Problem } from "../core/errors";
import { type Attachment, withAttachments } from "../core/model/attachment";
import { assertAttachable, keepAttachment } from "../system/attachments";
import { openHome } from "../system/home";

export async function withFiles(text: string, paths: string[] = []): Promise<string> {
  const kept: Attachment[] = [];
  for (const path of paths) {
    const found = await stat(path).catch(() => null);
    if (!found?.isFile()) throw new Problem(`There is no file at ${path}.`, "Give --attach the path of a file.");
    assertAttachable(path, found.size);
    kept.push(await keepAttachment(openHome(), basename(path), await readFile(path)));
  }
  return withAttachments(text, kept);
}
