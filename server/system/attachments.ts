// Keeping the files that the owner attaches.
import { createHash } from "node:crypto";
import { mkdir, readFile } from "node:fs/promises";
import { join } from "node:path";
import writeFileAtomic from "write-file-atomic";
import { Problem } from "../core/errors";
import { LIMITS } from "../core/limits";
import { type Attachment, attachmentName } from "../core/model/attachment";
import { formatBytes } from "../core/text";
import type { Home } from "./home";

export function assertAttachable(name: string, bytes: number): void {
  if (bytes <= LIMITS.attachment) return;
  throw new Problem(
    `${name} is larger than ${formatBytes(LIMITS.attachment)}.`,
    "Attach a smaller file, or commit it and name its path.",
  );
}

/** Its id comes from its bytes, so a file that is attached twice is kept once. */
export async function keepAttachment(home: Home, name: string, bytes: Buffer): Promise<Attachment> {
  assertAttachable(name, bytes.length);
  const id = createHash("sha256").update(bytes).digest("hex").slice(0, 24);
  await mkdir(home.attachments, { recursive: true });
  await writeFileAtomic(join(home.attachments, id), bytes);
  return { id, name: attachmentName(name) };
}

/** Null if there is none. */
export function readAttachment(home: Home, id: string): Promise<Buffer | null> {
  return /^[\da-f]{24}$/.test(id) ? readFile(join(home.attachments, id)).catch(() => null) : Promise.resolve(null);
}
