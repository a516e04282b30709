// What a run is: its goal, repository and branch, and the ways to end it.
import { Clock, FolderGit2, GitBranch } from "lucide-react";
import type { RunView } from "@/server/core/api";
import { headline } from "@/server/core/text";
import { ArchiveButton } from "../decisions/archive";
import { StopButton } from "../decisions/stop";
import { CopyButton } from "../ui/copy";
import { folderName } from "../ui/format";
import { Elapsed } from "../ui/time";
import { Badge } from "../ui/tone";
import { RehearsalMark, SandboxMark } from "./marks";

const FACT = "flex min-w-0 items-center gap-1 pr-2 [&>svg]:size-3 [&>svg]:shrink-0";

export function RunHeader({ run, report }: RunView) {
  const title = headline(run.goal, 140);
  return (
    <div className="flex flex-wrap items-start gap-x-4 gap-y-2">
      <div className="min-w-0 flex-1">
        <h1 className="wrap-anywhere font-semibold text-base tracking-tight">{title}</h1>
        <div className="mt-0.5 flex flex-wrap items-center gap-x-1.5 text-muted text-xs">
          {run.rehearsal && <RehearsalMark />}
          {run.unattended && <Badge title="Whatever would ask you is refused.">Unattended</Badge>}
          <span title={run.repo} className={FACT}>
            <FolderGit2 aria-hidden /> {folderName(run.repo)}
          </span>
          <span className={FACT}>
            <GitBranch aria-hidden /> <span className="truncate">{run.branch}</span>
          </span>
          <span className={FACT}>
            <Clock aria-hidden /> <Elapsed from={run.startedAt} to={run.endedAt} />
          </span>
          <SandboxMark />
          <CopyButton text={report} label="Copy the report folder's path">
            Report folder
          </CopyButton>
        </div>
        {title !== run.goal.trim() && (
          <details className="mt-1">
            <summary className="w-fit text-muted text-xs">The whole goal</summary>
            <p className="written mt-1 max-h-64 max-w-3xl overflow-y-auto">{run.goal}</p>
          </details>
        )}
      </div>
      {!run.endedAt && <StopButton runId={run.id} />}
      {run.endedAt && (run.archived ? <Badge>Archived</Badge> : <ArchiveButton runId={run.id} />)}
    </div>
  );
}
