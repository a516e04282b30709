// One run on the morning page, with all that it takes to decide on it by keyboard.

import clsx from "clsx";
import { Check, ExternalLink, X } from "lucide-react";
import { useState } from "react";
import type { Digest } from "@/server/core/api/morning";
import { headline, plain } from "@/server/core/text";
import { runUrl } from "../client/urls";
import { ArchiveButton } from "../shared/decisions/archive";
import { LandButton } from "../shared/decisions/land";
import { NoteForm } from "../shared/decisions/note-form";
import { Actions, KeyScope } from "../shared/inbox/card";
import { NeedList } from "../shared/inbox/need-list";
import { SizeFigure } from "../shared/runs/change-summary";
import { RehearsalMark } from "../shared/runs/marks";
import { statusOf } from "../shared/runs/status";
import { AppLink } from "../ui/app-link";
import { Button } from "../ui/button";
import { folderName, formatCost } from "../ui/format";
import { Hotkey } from "../ui/keys";
import { Bullets, Ticked } from "../ui/text";
import { Badge, ToneIcon } from "../ui/tone";
import { InlineDiff } from "./inline-diff";

type Props = { run: Digest; skipped: string[]; onSkip: (skipped: string[]) => void };

export function DigestCard({ run, skipped, onSkip }: Props) {
  const { id, standing, size } = run;
  const [showsDiff, setShowsDiff] = useState(false);
  const isFinished = run.needs.some((need) => need.kind === "finished" && !need.leftBehind);
  const decisions = run.needs.filter((need) => need.kind !== "finished" || need.leftBehind);
  const isSkipped = standing === "ready" && skipped.includes(id);
  const [tone, status] = statusOf(run, decisions.length > 0 && run.status !== "no-ship");
  const title = headline(plain(run.goal), 200);
  return (
    <li className="card">
      <KeyScope needs={[id]}>
        <article aria-label={title} className="flex gap-2.5 px-4 py-3">
          <ToneIcon tone={tone} paused={run.status === "paused"} className="mt-[3px] max-sm:hidden" />
          <div className="flex min-w-0 flex-1 flex-col gap-2">
            <div className="flex flex-wrap items-start gap-x-3 gap-y-1">
              <div className="min-w-0 flex-1 basis-64">
                <h3 className="wrap-anywhere font-semibold">
                  {run.issue && <span className="mr-1.5 font-normal text-muted">#{run.issue.number}</span>}
                  <AppLink href={runUrl(id)} title="Open the run" aria-keyshortcuts="o" className="hover:underline">
                    {title}
                  </AppLink>
                </h3>
                <p className="wrap-anywhere">
                  <Ticked text={run.sentence ?? ""} />
                </p>
              </div>
              <p className="flex items-center gap-2 text-muted text-xs">
                {run.rehearsal && <RehearsalMark />}
                {folderName(run.repo)} · {formatCost(run.cost, run)}
                <Badge tone={isSkipped ? "quiet" : tone}>
                  {isSkipped ? "Skipped" : run.archived && standing === "settled" ? "Archived" : status}
                </Badge>
              </p>
            </div>
            <Figures run={run} />
            <dl className="grid gap-x-4 gap-y-1 empty:hidden sm:grid-cols-[6.5rem_minmax(0,1fr)]">
              <Lines label="Does not ship" className="text-bad" lines={run.reasons.map(({ detail }) => detail)} />
              <Lines label="Worth a look" className="text-warn" lines={run.notable} />
              <Lines label="Without you" className="text-muted" lines={run.meanwhile} />
            </dl>
            {showsDiff && <InlineDiff runId={id} commit={run.commit} />}
            {(size || isFinished) && (
              <Actions>
                {size && (
                  <Button hotkey="c" aria-expanded={showsDiff} onClick={() => setShowsDiff(!showsDiff)}>
                    {showsDiff ? "Hide" : "Show"} changes
                  </Button>
                )}
                {standing === "ready" && (
                  <>
                    <Button
                      hotkey="s"
                      title="Whether Land all takes this run"
                      onClick={() => onSkip(isSkipped ? skipped.filter((other) => other !== id) : [...skipped, id])}
                    >
                      {isSkipped ? "Include" : "Skip"}
                    </Button>
                    <Hotkey value="l">
                      <LandButton runId={id} look="plain" />
                    </Hotkey>
                  </>
                )}
                {isFinished && (
                  <>
                    <Hotkey value="x">
                      <ArchiveButton runId={id} />
                    </Hotkey>
                    <Hotkey value="r">
                      <NoteForm
                        runId={id}
                        path={["follow-up"]}
                        field="text"
                        label="Follow-up"
                        placeholder="Ask for a change"
                        action="Follow up"
                      />
                    </Hotkey>
                  </>
                )}
              </Actions>
            )}
          </div>
        </article>
      </KeyScope>
      {decisions.length > 0 && (
        <div className="rounded-b-lg border-t bg-page p-2">
          <NeedList rows={decisions.map((item) => ({ item, gone: false }))} />
        </div>
      )}
    </li>
  );
}

function Figures({ run: { size, proof, pullRequest, standing, status, line } }: { run: Digest }) {
  return (
    <ul
      aria-label="Size and proof"
      className="flex flex-wrap items-center gap-x-4 gap-y-1 text-muted text-xs empty:hidden"
    >
      {size && (
        <li>
          <SizeFigure {...size} />
        </li>
      )}
      {proof.map(({ text, holds }) => (
        <li key={text} className="flex items-center gap-1">
          {holds ? (
            <Check aria-hidden className="size-3 text-good" />
          ) : (
            standing !== "going" && <X aria-hidden className="size-3 text-bad" />
          )}
          {plain(text)}
        </li>
      ))}
      {(standing === "going" || status === "landed" || pullRequest) && <li className="text-ink">{plain(line)}</li>}
      {pullRequest && (
        <li>
          <a href={pullRequest} target="_blank" rel="noreferrer" className="link flex items-center gap-1">
            Pull request <ExternalLink aria-hidden className="size-3" />
          </a>
        </li>
      )}
    </ul>
  );
}

function Lines({ label, lines, className }: { label: string; lines: string[]; className: string }) {
  if (lines.length === 0) return null;
  return (
    <>
      <dt className={clsx("font-medium text-xs leading-5", className)}>{label}</dt>
      <dd>
        <Bullets items={lines} />
      </dd>
    </>
  );
}
