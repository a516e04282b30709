// A review that has not been sent. The browser keeps it, so it outlives a reload, and its tabs share it.
import { z } from "zod";
import { changeStored, useStored } from "@/components/ui/use-stored";

const Comment = z.object({
  path: z.string(),
  line: z.int(),
  side: z.enum(["old", "new"]),
  code: z.string(),
  text: z.string(),
});
export type Comment = z.infer<typeof Comment>;
export type Place = Omit<Comment, "text">;

const Draft = z.object({ note: z.string().default(""), comments: z.array(Comment).default([]) });
type Draft = z.infer<typeof Draft>;

export function draftKey(runId: string, task: string | undefined): string {
  return `muster.review/${runId}/${task ?? ""}`;
}

export function useReview(key: string): Draft {
  return useStored(key, Draft)[0];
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
  changeStored(key, Draft, change);
}
