// Pushing a run's branch and opening a pull request, after a look at what it will say.
import { GitPullRequest } from "lucide-react";
import { useState } from "react";
import { useCommand } from "@/components/client/queries";
import { usePullRequest } from "@/components/client/review-queries";
import { Button } from "@/components/ui/button";
import { Dialog } from "@/components/ui/dialog";
import { Field, Input } from "@/components/ui/field";
import { CauseAndFix, Notice } from "@/components/ui/notice";
import { Commit } from "@/components/ui/text";
import type { PullRequestInput } from "@/server/core/api/inputs";
import type { Run } from "@/server/core/model/run";
import { plain } from "@/server/core/text";
import { Markdown } from "../artifacts/markdown";
import { Unloaded } from "../unloaded";

export function PullRequestButton({ run }: { run: Run }) {
  const [open, setOpen] = useState(false);
  return (
    <>
      <Button onClick={() => setOpen(true)}>
        <GitPullRequest aria-hidden /> {run.pullRequest ? "Update pull request" : "Pull request"}
      </Button>
      {open && <PullRequestDialog run={run} onClose={() => setOpen(false)} />}
    </>
  );
}

function PullRequestDialog({ run, onClose }: { run: Run; onClose: () => void }) {
  const query = usePullRequest(run.id);
  const publish = useCommand<PullRequestInput>(run.id, "pull-request");
  const [edited, setEdited] = useState<string | null>(null);
  const preview = query.data;
  const title = edited ?? plain(preview?.title ?? "");
  const disabled = !preview || preview.obstacle !== null || !title.trim() || publish.isPending;
  return (
    <Dialog
      title={run.pullRequest ? "Update the pull request" : "Open a pull request"}
      confirm={{ label: publish.isPending ? "Pushing…" : `Push and ${run.pullRequest ? "update" : "open"}`, disabled }}
      error={publish.error?.message === preview?.obstacle?.error ? null : publish.error}
      onConfirm={() =>
        preview && publish.mutate({ commit: preview.commit, title: edited ?? undefined }, { onSuccess: onClose })
      }
      onClose={onClose}
    >
      <Unloaded query={query} what="the pull request's text" />
      {preview?.obstacle && (
        <Notice tone="bad">
          <CauseAndFix cause={preview.obstacle.error} fix={preview.obstacle.fix} />
          <Button small className="mt-2" disabled={query.isFetching} onClick={() => query.refetch()}>
            Check again
          </Button>
        </Notice>
      )}
      {preview && (
        <>
          <p className="wrap-anywhere text-muted">
            Muster pushes <Commit id={preview.commit} /> to <span className="font-medium text-ink">{run.branch}</span>{" "}
            on {preview.remote ?? "your remote"}, and asks for it to be merged. Nothing lands in your checkout.
          </p>
          <Field label="Title">
            {(control) => <Input {...control} value={title} onChange={(event) => setEdited(event.target.value)} />}
          </Field>
          <section aria-label="Text of the pull request" className="rounded-md border bg-page px-4 py-3">
            <Markdown text={preview.body} />
          </section>
        </>
      )}
    </Dialog>
  );
}

/** `url` is whatever `gh` printed. `head` is the commit that the pull request should have, if any. */
export function PullRequestLink({ url, commit, head }: { url: string; commit: string; head: string | null }) {
  return (
    <p className="wrap-anywhere flex flex-wrap items-center gap-x-1.5 text-muted text-xs">
      <GitPullRequest aria-hidden className="size-3 shrink-0" /> Pull request:
      {/^https?:\/\//i.test(url) ? (
        <a href={url} target="_blank" rel="noreferrer" className="link">
          {plain(url)}
        </a>
      ) : (
        <span>{plain(url)}</span>
      )}
      {head && head !== commit && (
        <span className="text-warn">
          It is still at <Commit id={commit} />.
        </span>
      )}
    </p>
  );
}
