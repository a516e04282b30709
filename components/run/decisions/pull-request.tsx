// Pushing a run's branch and opening a pull request, after a look at what it will say.

import { GitPullRequest } from "lucide-react";
import { useState } from "react";
import { useCommand } from "@/components/client/queries";
import { usePullRequest } from "@/components/client/review-queries";
import { PullRequestFields } from "@/components/shared/launch/pull-request-fields";
import { Button } from "@/components/ui/button";
import { Dialog } from "@/components/ui/dialog";
import { Field, Input } from "@/components/ui/field";
import { CauseAndFix, Notice } from "@/components/ui/notice";
import { Commit } from "@/components/ui/text";
import { clearDrafts, useDraft, whenSent } from "@/components/ui/use-draft";
import { useSettled } from "@/components/ui/use-settled";
import type { PullRequestInput } from "@/server/core/api/forge";
import type { PullRequestChoices } from "@/server/core/model/forge";
import type { Run } from "@/server/core/model/run";
import { plain } from "@/server/core/text";
import { Markdown } from "../artifacts/markdown";
import { Unloaded } from "../unloaded";

/** A forge shows none of these. */
const HTML_COMMENT = /^<!--(?!\u200b).*?-->$/gms;

export function PullRequestButton({ run }: { run: Run }) {
  const [open, setOpen] = useState(false);
  return (
    <>
      <Button onClick={() => setOpen(true)}>
        <GitPullRequest aria-hidden /> {run.pullRequest?.state === "open" ? "Update pull request" : "Pull request"}
      </Button>
      {open && <PullRequestDialog run={run} onClose={() => setOpen(false)} />}
    </>
  );
}

function PullRequestDialog({ run, onClose }: { run: Run; onClose: () => void }) {
  const isOpen = run.pullRequest?.state === "open";
  const [choices, setChoices] = useDraft<PullRequestChoices>(
    `${run.id}/pull-request/${isOpen}`,
    run.publishing?.choices ?? { follow: !isOpen },
  );
  const places = (["branch", "base", "remote", "fork"] as const).flatMap((key) =>
    choices[key] ? [[key, choices[key]]] : [],
  );
  const query = usePullRequest(run.id, useSettled(`${new URLSearchParams(places)}`));
  const publish = useCommand<PullRequestInput>(run.id, "pull-request");
  const [edited, setEdited] = useDraft<string | null>(`${run.id}/pull-request/title`, null);
  const preview = query.data;
  const title = edited ?? plain(preview?.title ?? "");
  const disabled = !preview || preview.obstacle !== null || !title.trim() || publish.isPending;
  return (
    <Dialog
      title={isOpen ? "Update the pull request" : "Open a pull request"}
      confirm={{ label: publish.isPending ? "Pushing…" : `Push and ${isOpen ? "update" : "open"}`, disabled }}
      error={publish.error?.message === preview?.obstacle?.error ? null : publish.error}
      onConfirm={() =>
        preview &&
        whenSent(publish.mutateAsync({ ...choices, commit: preview.commit, title: edited ?? undefined }), onClose, () =>
          clearDrafts(`${run.id}/pull-request`),
        )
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
          {preview.route && (
            <p className="wrap-anywhere text-muted">
              Muster pushes the files of <Commit id={preview.commit} />, as a commit under your name, to{" "}
              <span className="font-medium text-ink">
                {preview.route.fork}/{preview.route.branch}
              </span>
              , and asks for it to be merged into{" "}
              <span className="font-medium text-ink">
                {preview.route.remote}/{preview.route.base}
              </span>
              . Nothing lands in your checkout.
            </p>
          )}
          {preview.warnings.map((warning) => (
            <Notice key={warning} tone="warn">
              {warning}
            </Notice>
          ))}
          <Field label="Title">
            {(control) => <Input {...control} value={title} onChange={(event) => setEdited(event.target.value)} />}
          </Field>
          <PullRequestFields choices={choices} onChange={setChoices} route={preview.route} isOpen={isOpen} />
          <section aria-label="Text of the pull request" className="rounded-md border bg-page px-4 py-3">
            <Markdown text={preview.body.replace(HTML_COMMENT, "")} />
          </section>
        </>
      )}
    </Dialog>
  );
}
