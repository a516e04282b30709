// A page of runs, newest first.

import { useDisk } from "@/components/client/queries";
import { runUrl } from "@/components/client/urls";
import { AppLink } from "@/components/ui/app-link";
import { folderName, formatCost } from "@/components/ui/format";
import { Ago } from "@/components/ui/time";
import { Badge, ToneIcon } from "@/components/ui/tone";
import type { DiskUse, RunSummary } from "@/server/core/api/views";
import type { Need } from "@/server/core/model/need";
import { formatBytes, headline, plain } from "@/server/core/text";
import { DiskFigure } from "./disk-use";
import { RehearsalMark } from "./marks";
import { statusOf } from "./status";

export function RunTable({ runs, needs }: { runs: RunSummary[]; needs: Need[] }) {
  const disk = useDisk(
    runs.map(({ id }) => id),
    runs.map(({ status, archived }) => `${status}${archived}`).join(),
  ).data;
  const waiting = new Set(needs.map(({ runId }) => runId));
  return (
    <table aria-label="Runs" className="w-full table-fixed text-left [&_:is(th,td)]:px-4">
      <thead className="h-8 text-muted text-xs [&_th]:font-medium">
        <tr>
          <th>Goal</th>
          <th className="w-32 sm:w-36">Status</th>
          <th className="w-36 max-md:hidden">Repository</th>
          <th className="w-24 max-lg:hidden">Team</th>
          <th className="w-28 text-right max-md:hidden">Cost</th>
          <th className="w-32 text-right max-md:hidden">Disk</th>
          <th className="w-24 text-right max-sm:hidden">Started</th>
        </tr>
      </thead>
      <tbody>
        {runs.map((run) => (
          <RunRow
            key={run.id}
            run={run}
            disk={disk?.[run.id]}
            waiting={run.status === "running" && waiting.has(run.id)}
          />
        ))}
      </tbody>
    </table>
  );
}

function RunRow({ run, disk, waiting }: { run: RunSummary; disk: DiskUse[string] | undefined; waiting: boolean }) {
  const [tone, status] = statusOf(run, waiting);
  return (
    <tr className="h-14 border-t hover:bg-sunken/60">
      <td>
        <AppLink href={runUrl(run.id)} className="block truncate font-medium hover:underline">
          {headline(plain(run.goal), 200)}
        </AppLink>
        <div className="flex items-center gap-2 overflow-hidden text-muted text-xs">
          {run.rehearsal && <RehearsalMark />}
          {run.archived && <Badge>Archived</Badge>}
          <span className="truncate">{plain(run.line)}</span>
        </div>
      </td>
      <td>
        <span className="flex items-center gap-1.5 whitespace-nowrap">
          <ToneIcon tone={tone} paused={run.status === "paused"} /> {status}
        </span>
      </td>
      <td title={run.repo} className="truncate text-muted max-md:hidden">
        {folderName(run.repo)}
      </td>
      <td className="truncate text-muted max-lg:hidden">{run.team}</td>
      <td
        title={
          run.estimated
            ? "An estimate from list prices: a subscription covers it, or the program reports only tokens."
            : undefined
        }
        className="whitespace-nowrap text-right text-muted text-xs tabular-nums max-md:hidden"
      >
        {formatCost(run.cost, run)}
      </td>
      <td className="whitespace-nowrap text-right text-muted text-xs tabular-nums max-md:hidden">
        <DiskFigure use={disk} />
        {run.endedAt && disk && disk.work > 0 && <span className="block">{formatBytes(disk.work)} to free</span>}
      </td>
      <td className="text-right max-sm:hidden">
        <Ago at={run.startedAt} />
      </td>
    </tr>
  );
}
