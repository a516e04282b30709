// What a run is: its goal, repository and branch, and the ways to end it.

import { CircleDot, Clock, Factory, FileCheck, FolderGit2, GitBranch, HardDrive, Lock } from "lucide-react";
import { FullRights } from "@/components/client/access";
import { hasShipped } from "@/server/core/api/summary";
import type { RunView } from "@/server/core/api/views";
import { withoutAttachments } from "@/server/core/model/attachment";
import { explanationOf } from "@/server/core/proof/account";
import { ships } from "@/server/core/proof/ship-gate";
import { formatBytes, headline, plain } from "@/server/core/text";
import { makesCommit } from "@/server/core/workflow/graph";
import { useDisk } from "../client/queries";
import { batchUrl, factoriesUrl, runUrl } from "../client/urls";
import { ArchiveButton } from "../shared/decisions/archive";
import { StopButton } from "../shared/decisions/stop";
import { ForgeLink } from "../shared/forge/forge-link";
import { DiskFigure } from "../shared/runs/disk-use";
import { RehearsalMark, WarningsMark } from "../shared/runs/marks";
import { ButtonLink } from "../ui/button";
import { CopyButton } from "../ui/copy";
import { folderName } from "../ui/format";
import { Prose } from "../ui/text";
import { Elapsed } from "../ui/time";
import { Badge } from "../ui/tone";
import { REPORT_PAGE } from "./artifacts/report";
import { PauseButton } from "./decisions/pause";
import { SaveFactoryButton } from "./factories/save-factory";
import { SandboxMark, UnacceptedMark, WindowMark } from "./policy-marks";

const FACT = "flex min-w-0 items-center gap-1 pr-2 [&>svg]:size-3 [&>svg]:shrink-0";

export function RunHeader({ run, report }: Pick<RunView, "run" | "report">) {
  const goal = plain(run.goal).trim();
  const title = headline(withoutAttachments(goal), 140);
  const disk = useDisk([run.id], JSON.stringify([run.closed, run.archived, run.landed])).data?.[run.id];
  const followUp = plain(run.followUps.at(-1)?.text ?? "");
  return (
    <div className="flex flex-wrap items-start gap-2">
      <div className="min-w-0 flex-1 basis-72">
        <h1 className="wrap-anywhere font-semibold text-base tracking-tight">{title}</h1>
        <RestOfGoal goal={goal} title={title} />
        {followUp && (
          <p title={followUp} className="max-w-3xl truncate">
            <span className="mr-1 text-muted">Follow-up:</span> {headline(followUp, 200)}
          </p>
        )}
        <div className="mt-1 flex flex-wrap items-center gap-x-2 text-muted text-xs">
          {run.rehearsal && <RehearsalMark />}
          {run.issue && (
            <span className={FACT}>
              <CircleDot aria-hidden /> <ForgeLink url={run.issue.url}>Issue #{run.issue.number}</ForgeLink>
            </span>
          )}
          {run.private && (
            <Badge title="Only hashes of delivered messages are kept.">
              <Lock aria-hidden /> Private
            </Badge>
          )}
          {run.unattended && <Badge title="Whatever would ask you is refused.">Unattended</Badge>}
          <span title={run.repo} className={FACT}>
            <FolderGit2 aria-hidden /> {[folderName(run.repo), run.folder].filter(Boolean).join("/")}
          </span>
          <span className={FACT}>
            <GitBranch aria-hidden /> <span className="truncate">{run.branch}</span>
          </span>
          <span className={FACT}>
            <Clock aria-hidden />{" "}
            <Elapsed from={run.startedAt} to={run.stillAt ?? run.pausedAt ?? run.endedAt} rested={run.restedMs} />
            {run.pausedAt && !run.endedAt && " · paused"}
          </span>
          {disk && (
            <span className={FACT}>
              <HardDrive aria-hidden /> <DiskFigure use={disk} />
              {run.endedAt &&
                disk.work > 0 &&
                ` · ${run.landed || !makesCommit(run) || !ships(run) || explanationOf(run) ? "archiving" : "landing or archiving"} frees ${formatBytes(disk.work)}`}
            </span>
          )}
          {run.factory && (
            <ButtonLink
              small
              look="quiet"
              href={
                run.factory.batch
                  ? batchUrl(run.factory.batch.id)
                  : factoriesUrl({ repo: run.repo, name: run.factory.name })
              }
            >
              <Factory aria-hidden /> {run.factory.name}
              {run.factory.batch && " · batch"}
            </ButtonLink>
          )}
          <SandboxMark run={run} />
          {run.authorization && <WindowMark id={run.authorization.id} />}
          {run.unaccepted.length > 0 && <UnacceptedMark run={run} />}
          {run.warnings.length > 0 && <WarningsMark warnings={run.warnings} />}
          {run.closed && (
            <ButtonLink small look="quiet" href={runUrl(run.id, { tab: "artifacts", ...REPORT_PAGE })}>
              <FileCheck aria-hidden /> Report
            </ButtonLink>
          )}
          <CopyButton text={report} label="Copy the report folder's path">
            Report folder
          </CopyButton>
        </div>
      </div>
      {hasShipped(run) && !run.factory && (
        <FullRights>
          <SaveFactoryButton run={run} />
        </FullRights>
      )}
      {!run.endedAt && <PauseButton run={run} />}
      {!run.endedAt && <StopButton runId={run.id} />}
      {run.endedAt && (run.archived && !disk?.work ? <Badge>Archived</Badge> : <ArchiveButton runId={run.id} />)}
    </div>
  );
}

/** What the title leaves out, on one line until it is opened. */
function RestOfGoal({ goal, title }: { goal: string; title: string }) {
  const rest = goal.startsWith(title) ? goal.slice(title.length).trim() : goal;
  if (!rest) return null;
  return (
    <details className="group max-w-3xl text-muted">
      <summary className="truncate">
        <span className="group-open:hidden">{headline(withoutAttachments(rest), 200) || "Attached files"}</span>
        <span className="not-group-open:hidden">The goal goes on:</span>
      </summary>
      <Prose text={rest} className="max-h-[25dvh] overflow-y-auto text-ink" />
    </details>
  );
}
