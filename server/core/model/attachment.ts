// Files that the owner attaches to their words. A text names one by a mark, so it travels wherever the text does.

export type Attachment = { id: string; name: string };

/** It has one group, which is the whole mark. */
const MARK = /(\[[\p{L}\p{N}_][\p{L}\p{N}._-]{0,59}\]\(attachment:[\da-f]{24}\))/u;

/** Safe in a mark, a path and a shell. */
export function attachmentName(given: string): string {
  return (
    given
      .normalize()
      .replace(/[^\p{L}\p{N}._-]+/gu, "-")
      .replace(/^.*(?=.{60}$)/u, "")
      .replace(/^[.-]+/, "") || "file"
  );
}

export function markOf({ id, name }: Attachment): string {
  return `[${name}](attachment:${id})`;
}

export function attachmentsIn(text: string): Attachment[] {
  const marks = new Set(text.split(MARK).filter((_, index) => index % 2 === 1));
  return [...marks].map((mark) => ({ id: mark.slice(-25, -1), name: mark.slice(1, mark.indexOf("]")) }));
}

export function withAttachments(text: string, attachments: Attachment[]): string {
  return [text, ...attachments.map(markOf)].filter(Boolean).join("\n");
}

/** The words alone, of a text that `withAttachments` made. */
export function withoutAttachments(text: string): string {
  return text.replace(new RegExp(`\\n?${MARK.source}`, "gu"), "");
}

/** For a reader who cannot fetch the files. */
export function withAttachmentsNamed(text: string): string {
  return text.replace(new RegExp(MARK.source, "gu"), (mark) => `Attached: ${mark.slice(1, mark.indexOf("]"))}`);
}
