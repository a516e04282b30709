// How a run's pull request stands, and what Muster last saw and did there.
import { GitMerge, GitPullRequest, GitPullRequestClosed } from "lucide-react";
import { useEffect } from "react";
import type { FollowInput } from "@/server/core/api/forge";
import type { Run } from "@/server/core/model/run";
import { headCommit } from "@/server/core/proof/head";
import { ships } from "@/server/core/proof/ship-gate";
import { plain, plural } from "@/server/core/text";
import { forgeNeeds, isFollowed, isPushDue, isWatched, roundsAllowed } from "@/server/core/workflow/publishing";
import { useCommand } from "../client/queries";
import { ForgeLink } from "../shared/forge/forge-link";
import { Button } from "../ui/button";
import { CauseAndFix, Failure, Notice } from "../ui/notice";
import { Commit } from "../ui/text";
import { Ago } from "../ui/time";
import { Badge } from "../ui/tone";

const LOOKS = {
  open: { Icon: GitPullRequest, tone: "busy", label: "Open" },
  merged: { Icon: GitMerge, tone: "good", label: "Merged" },
  closed: { Icon: GitPullRequestClosed, tone: "quiet", label: "Closed" },
} as const;

export function PullRequestStatus({ run }: { run: Run }) {
  const follow = useCommand<FollowInput>(run.id, "pull-request", "follow");
  const look = useCommand(run.id, "pull-request", "look");
  const { pullRequest, publishing } = run;
  // A look's error is the run's fault too, and must not outlast it.
  const isFaulty = Boolean(publishing?.fault);
  useEffect(() => (isFaulty ? look.reset : undefined), [isFaulty, look.reset]);
  const isPlanned = publishing?.due === true && !run.landed && !run.archived;
  if (!pullRequest && !isPlanned) return null;
  const { Icon, tone, label } = LOOKS[pullRequest?.state ?? "open"];
  const isActive = isFollowed(run) || isPlanned;
  // A card of "Needs you" shows the others.
  const fault = forgeNeeds(run).some(({ kind }) => kind === "forge") ? null : publishing?.fault;
  const notes = [
    ["Saw", publishing?.saw],
    ["Did", publishing?.did],
  ] as const;
  return (
    <section aria-label="Pull request" className="flex flex-col gap-1 text-muted text-xs">
      <p className="wrap-anywhere flex flex-wrap items-center gap-x-2 gap-y-1">
        <span className="flex items-center gap-1.5">
          <Icon aria-hidden className="size-3 shrink-0" />
          {pullRequest ? (
            <ForgeLink url={pullRequest.url}>
              {pullRequest.number ? `Pull request #${pullRequest.number}` : plain(pullRequest.url)}
            </ForgeLink>
          ) : isPushDue(run) ? (
            "The pull request is not open yet."
          ) : (
            "Muster opens a pull request when the work ships."
          )}
        </span>
        {pullRequest && <Badge tone={tone}>{label}</Badge>}
        {isWatched(run) && <span>{following(run)}</span>}
        {pullRequest?.state === "open" && !run.landed && pullRequest.commit !== headCommit(run) && (
          <span className="text-warn">
            It is still at <Commit id={pullRequest.pushed ?? pullRequest.commit} />.
          </span>
        )}
        {(isWatched(run) || fault) && (
          <Button small disabled={look.isPending} onClick={() => look.mutate({})}>
            {look.isPending ? "Looking…" : "Look now"}
          </Button>
        )}
        {(isWatched(run) || isPlanned) && (
          <Button small look="quiet" disabled={follow.isPending} onClick={() => follow.mutate({ follow: !isActive })}>
            {!isActive ? "Follow it through" : pullRequest ? "Stop following" : "Open none"}
          </Button>
        )}
      </p>
      {notes.map(
        ([name, note]) =>
          note && (
            <p key={name} className="wrap-anywhere ml-4.5">
              <span className="inline-block w-8 font-medium text-ink">{name}</span> {plain(note.text)} ·{" "}
              <Ago at={note.at} />
            </p>
          ),
      )}
      {fault && (
        <Notice tone="warn">
          <CauseAndFix cause={fault.error} fix={fault.fix} />
        </Notice>
      )}
      <Failure error={follow.error ?? (isFaulty ? null : look.error)} />
    </section>
  );
}

function following(run: Run): string {
  if (!run.publishing || !isFollowed(run)) return "Muster only looks for a merge or a close.";
  const used = `${run.publishing.rounds} of ${plural(roundsAllowed(run.publishing), "round")} used.`;
  return run.endedAt && !ships(run) ? `Muster goes on once the run ships again. ${used}` : `Muster follows it. ${used}`;
}
