// A review that has not been sent. The browser keeps it, so it outlives a reload, and its tabs share it.
import { useMemo, useSyncExternalStore } from "react";
import { z } from "zod";

const Comment = z.object({
  path: z.string(),
  line: z.int(),
  side: z.enum(["old", "new"]),
  code: z.string(),
  text: z.string(),
});
export type Comment = z.infer<typeof Comment>;
export type Place = Omit<Comment, "text">;

const Draft = z.object({ note: z.string(), comments: z.array(Comment) });
export type Draft = z.infer<typeof Draft>;

const EMPTY: Draft = { note: "", comments: [] };
const CHANGED = "muster:draft";
/** Holds what a full or forbidden storage refuses, until the page closes. */
const unstored = new Map<string, string | null>();

export function draftKey(runId: string, task: string | undefined): string {
  return `muster.review/${runId}/${task ?? ""}`;
}

export function useDraft(key: string): Draft {
  const stored = useSyncExternalStore(
    subscribe,
    () => read(key),
    () => null,
  );
  return useMemo(() => parse(stored), [stored]);
}

/** A line that now reads differently is another place. */
export function placeId({ path, line, side, code }: Place): string {
  return JSON.stringify([path, line, side, code]);
}

/** An empty text removes the comment. */
export function setComment(key: string, comment: Comment): void {
  changeDraft(key, ({ note, comments }) => {
    const others = comments.filter((other) => placeId(other) !== placeId(comment));
    const all = comment.text ? [...others, comment] : others;
    return { note, comments: all.sort((a, b) => a.path.localeCompare(b.path) || a.line - b.line) };
  });
}

export function changeDraft(key: string, change: (draft: Draft) => Draft): void {
  const draft = change(parse(read(key)));
  const text = draft.note || draft.comments.length > 0 ? JSON.stringify(draft) : null;
  try {
    if (text) localStorage.setItem(key, text);
    else localStorage.removeItem(key);
    unstored.delete(key);
  } catch {
    unstored.set(key, text);
  }
  dispatchEvent(new Event(CHANGED));
}

function read(key: string): string | null {
  try {
    return unstored.has(key) ? (unstored.get(key) ?? null) : localStorage.getItem(key);
  } catch {
    return null;
  }
}

function parse(stored: string | null): Draft {
  try {
    return stored ? Draft.parse(JSON.parse(stored)) : EMPTY;
  } catch {
    return EMPTY;
  }
}

function subscribe(notify: () => void): () => void {
  const listening = new AbortController();
  for (const event of ["storage", CHANGED]) addEventListener(event, notify, { signal: listening.signal });
  return () => listening.abort();
}
