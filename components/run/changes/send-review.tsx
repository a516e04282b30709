// Sending the draft comments, with a note, as one review.
import { MessageSquare, X } from "lucide-react";
import { useState } from "react";
import { useCommand } from "@/components/client/queries";
import { Button } from "@/components/ui/button";
import { Dialog } from "@/components/ui/dialog";
import { Field, TextArea } from "@/components/ui/field";
import { Commit, Exact } from "@/components/ui/text";
import { Badge } from "@/components/ui/tone";
import type { ReviewInput } from "@/server/core/api/inputs";
import type { PatchFile } from "@/server/core/diff";
import type { Run } from "@/server/core/model/run";
import { plural } from "@/server/core/text";
import { placeOf } from "./diff-rows";
import { type Comment, changeDraft, draftKey, placeId, setComment, useReview } from "./drafts";

/** `at` is the commit or tree that `files` show. */
type Props = { run: Run; task: string | undefined; at: string; files: PatchFile[] };

export function SendReview({ run, task, at, files }: Props) {
  const key = draftKey(run.id, task);
  const draft = useReview(key);
  const send = useCommand<ReviewInput>(run.id, "review");
  const [open, setOpen] = useState(false);
  const comments = draft.comments.filter(({ text }) => text.trim());
  const note = draft.note.trim() || undefined;
  const drafted = comments.length > 0 || note !== undefined;

  // Not a callback of the mutation, which would be skipped if the review's own effects took this view away.
  const confirm = () =>
    send.mutateAsync({ at, task, note, comments }).then(
      () => {
        changeDraft(key, () => ({ note: "", comments: [] }));
        setOpen(false);
      },
      () => undefined,
    );
  const isCurrent = (comment: Comment) =>
    files.some(
      ({ path, rows }) => path === comment.path && rows.some((row) => placeId(placeOf(path, row)) === placeId(comment)),
    );

  return (
    <>
      <Button small look={drafted ? "primary" : "plain"} onClick={() => setOpen(true)}>
        <MessageSquare aria-hidden /> Review{comments.length > 0 && ` · ${plural(comments.length, "comment")}`}
      </Button>
      {open && (
        <Dialog
          title={task ? `Your review of ${task}` : "Your review"}
          confirm={{ label: "Send review", disabled: !drafted || send.isPending }}
          error={send.error}
          onConfirm={confirm}
          onClose={() => setOpen(false)}
        >
          <p className="text-muted text-sm">
            It goes to the author of <Commit id={at} /> as one message, and the work is proved again afterwards.
            {run.endedAt && " The run has ended, so this wakes its team."}
            {comments.length === 0 && " To comment on a line, click its number."}
          </p>
          {comments.length > 0 && (
            <ul aria-label="Comments" className="divide-y rounded-md border text-sm">
              {comments.map((comment) => (
                <Listed
                  key={placeId(comment)}
                  comment={comment}
                  outdated={!isCurrent(comment)}
                  onDiscard={() => setComment(key, { ...comment, text: "" })}
                />
              ))}
            </ul>
          )}
          <Field label="Note">
            {(control) => (
              <TextArea
                {...control}
                rows={3}
                placeholder="Anything that belongs to no one line"
                value={draft.note}
                onChange={({ target }) => changeDraft(key, (now) => ({ ...now, note: target.value }))}
              />
            )}
          </Field>
        </Dialog>
      )}
    </>
  );
}

function Listed({ comment, outdated, onDiscard }: { comment: Comment; outdated: boolean; onDiscard: () => void }) {
  const where = `${comment.path}:${comment.line}`;
  return (
    <li className="flex items-start gap-2 py-2 pr-1.5 pl-3">
      <div className="flex min-w-0 flex-1 flex-col gap-1">
        <p className="wrap-anywhere text-xs">
          <code className="mr-1 font-medium">
            <Exact text={where} />
          </code>{" "}
          {comment.side === "old" && <Badge>Removed line</Badge>}{" "}
          {outdated && <Badge tone="warn">The line has changed since</Badge>}
        </p>
        <code className="truncate border-l-2 pl-2 text-muted text-xs">
          <Exact text={comment.code} />
        </code>
        <p className="written">{comment.text}</p>
      </div>
      <Button small look="quiet" aria-label={`Discard the comment on ${where}`} onClick={onDiscard}>
        <X aria-hidden />
      </Button>
    </li>
  );
}
