// The preview: the project's `dev` command, serving the run's head commit.

import { ExternalLink, MonitorPlay } from "lucide-react";
import { useAccess } from "@/components/client/access";
import type { Preview, RunView } from "@/server/core/api/views";
import { headCommit } from "@/server/core/proof/head";
import { short } from "@/server/core/text";
import { useCommand } from "../client/queries";
import { Button } from "../ui/button";
import { Failure } from "../ui/notice";
import { CodeBlock, Commit } from "../ui/text";
import { ToneIcon } from "../ui/tone";

const TONES = { starting: "busy", ready: "good", failed: "bad" } as const;

export function PreviewBar({ run, preview }: Pick<RunView, "run" | "preview">) {
  const start = useCommand(run.id, "preview");
  const stop = useCommand(run.id, "preview", "stop");
  const { isDevice } = useAccess();
  // It is served on the computer's loopback, so a device has no use for starting one.
  if (!run.project.dev || ((run.archived || isDevice) && !preview)) return null;
  const head = headCommit(run);
  const stale = preview !== null && preview.commit !== head;
  const failed = preview?.state === "failed";
  const pending = start.isPending || stop.isPending;
  const again = stale ? `Restart on ${short(head)}` : "Try again";
  return (
    <section aria-label="Preview" className="card flex flex-col gap-2 px-4 py-2">
      <div className="flex flex-wrap items-center gap-x-2.5 gap-y-1">
        {preview ? (
          <ToneIcon tone={stale && preview.state === "ready" ? "warn" : TONES[preview.state]} className="size-4" />
        ) : (
          <MonitorPlay aria-hidden className="size-4 shrink-0 text-muted" />
        )}
        <p className="wrap-anywhere min-w-56 flex-1 text-muted">
          <strong className="mr-1.5 font-semibold text-ink">Preview</strong>{" "}
          {preview ? (
            <State {...preview} />
          ) : (
            <>
              Serves a clean checkout of <Commit id={head} /> with the project's dev command.
            </>
          )}
          {stale && " The run has moved on since."}
        </p>
        {(!preview || stale || failed) && !isDevice && (
          <Button small disabled={pending} onClick={() => start.mutate({})}>
            {preview ? again : "Start preview"}
          </Button>
        )}
        {preview && (
          <Button small look="quiet" disabled={pending} onClick={() => stop.mutate({})}>
            {failed ? "Dismiss" : "Stop preview"}
          </Button>
        )}
      </div>
      {failed && <CodeBlock>{preview.output}</CodeBlock>}
      <Failure error={start.error ?? stop.error} />
    </section>
  );
}

function State({ state, commit, url }: Preview) {
  const { isDevice } = useAccess();
  return (
    <>
      <Commit id={commit} /> {state === "starting" && "is starting…"}
      {state === "failed" && "is not being served: the command has ended."}
      {state === "ready" &&
        isDevice &&
        "is served only on the computer that runs Muster, so this device cannot open it."}
      {state === "ready" && !isDevice && (
        <>
          is served at{" "}
          <a href={url} target="_blank" rel="noopener noreferrer" className="link inline-flex items-center gap-1">
            {url} <ExternalLink aria-hidden className="size-3" />
          </a>
        </>
      )}
    </>
  );
}
