// One entry of the queue, with what the owner can do to it.

import { ArrowDown, ArrowUp, ArrowUpToLine, Link2, type LucideIcon, Pause, Play, X } from "lucide-react";
import { type ReactNode, useState } from "react";
import { FullRights } from "@/components/client/access";
import type { EntryChange, EntryView } from "@/server/core/api/queue";
import { headline, plain } from "@/server/core/text";
import { batchUrl, runUrl } from "../client/urls";
import { useQueueCommand } from "../shared/queue/queries";
import { AppLink } from "../ui/app-link";
import { Button, ButtonLink } from "../ui/button";
import { Dialog } from "../ui/dialog";
import { folderName } from "../ui/format";
import { Failure } from "../ui/notice";
import { Ticked } from "../ui/text";
import { Badge, type Tone, ToneIcon } from "../ui/tone";
import { AfterField } from "./after-field";

const OUTCOMES: Record<NonNullable<EntryView["outcome"]>, [Tone, string]> = {
  ship: ["good", "Ships"],
  answered: ["good", "Answered"],
  "no-ship": ["bad", "Does not ship"],
  stopped: ["quiet", "Stopped"],
  refused: ["bad", "Could not start"],
};

type RowProps = { entry: EntryView; mark: ReactNode; detail: string; error?: unknown; children?: ReactNode };

function Row({ entry: { goal, issue, run, repo, batch, outcome, hold }, mark, detail, error, children }: RowProps) {
  const title = headline(plain(goal), 200);
  return (
    <li aria-label={title} className="flex min-h-14 flex-wrap items-center gap-x-3 gap-y-1.5 px-4 py-2">
      <span className="flex w-5 shrink-0 justify-center text-muted text-xs tabular-nums">{mark}</span>
      <div className="min-w-0 flex-1 basis-48">
        <p className="flex items-center gap-2">
          {issue && <span className="text-muted tabular-nums">#{issue.number}</span>}
          {run ? (
            <AppLink href={runUrl(run)} className="truncate font-medium hover:underline">
              {title}
            </AppLink>
          ) : (
            <span className="truncate font-medium">{title}</span>
          )}
          {batch && (
            <AppLink href={batchUrl(batch)} className="link shrink-0 text-xs">
              Batch
            </AppLink>
          )}
        </p>
        <p
          title={plain(detail)}
          className={`text-muted text-xs ${outcome === "refused" || hold === "fault" ? "wrap-anywhere" : "truncate"}`}
        >
          {folderName(repo)} · <Ticked text={detail} />
        </p>
      </div>
      <div className="ml-auto flex shrink-0 items-center gap-1">{children}</div>
      <Failure error={error} />
    </li>
  );
}

function IconButton({
  icon: Icon,
  label,
  ...rest
}: {
  icon: LucideIcon;
  label: string;
  disabled: boolean;
  onClick: () => void;
}) {
  return (
    <FullRights>
      <Button look="quiet" aria-label={label} title={label} className="size-7! px-0!" {...rest}>
        <Icon aria-hidden />
      </Button>
    </FullRights>
  );
}

type WaitingProps = {
  entry: EntryView;
  waiting: EntryView[];
  others: EntryView[];
  onMoving: (isMoving: boolean) => void;
};

export function WaitingRow({ entry, waiting, others, onMoving }: WaitingProps) {
  const change = useQueueCommand<EntryChange>(`queue/${entry.id}/change`);
  const remove = useQueueCommand(`queue/${entry.id}/remove`);
  const [after, setAfter] = useState<string | null>(null);
  const place = waiting.findIndex(({ id }) => id === entry.id) + 1;
  const busy = change.isPending || remove.isPending;
  const move = (to: number) => {
    onMoving(true);
    change.mutate({ place: to }, { onSettled: () => requestAnimationFrame(() => onMoving(false)) });
  };
  const mark = entry.paused ? (
    <ToneIcon tone="quiet" paused />
  ) : entry.hold === "fault" ? (
    <ToneIcon tone="warn" />
  ) : (
    place
  );
  return (
    <Row entry={entry} mark={mark} detail={entry.detail} error={after === null && (change.error ?? remove.error)}>
      <IconButton icon={ArrowUpToLine} label="Move to the top" disabled={place === 1} onClick={() => move(1)} />
      <IconButton icon={ArrowUp} label="Move up" disabled={place === 1} onClick={() => move(place - 1)} />
      <IconButton
        icon={ArrowDown}
        label="Move down"
        disabled={place === waiting.length}
        onClick={() => move(place + 1)}
      />
      <IconButton
        icon={Link2}
        label="Wait for another"
        disabled={busy}
        onClick={() => setAfter(others.find(({ id }) => id === entry.after)?.id ?? "")}
      />
      <IconButton
        icon={entry.paused ? Play : Pause}
        label={entry.paused ? "Resume" : "Pause"}
        disabled={remove.isPending}
        onClick={() => change.mutate({ paused: !entry.paused })}
      />
      <IconButton icon={X} label="Remove" disabled={busy} onClick={() => remove.mutate({})} />
      {after !== null && (
        <Dialog
          title={headline(plain(entry.goal), 60)}
          confirm={{ label: "Save", disabled: busy }}
          error={change.error}
          onConfirm={() => change.mutate({ after: after || null }, { onSuccess: () => setAfter(null) })}
          onClose={() => setAfter(null)}
        >
          <AfterField entries={others.filter(({ id }) => id !== entry.id)} value={after} onChange={setAfter} />
        </Dialog>
      )}
    </Row>
  );
}

export function StartedRow({ entry }: { entry: EntryView }) {
  const retry = useQueueCommand(`queue/${entry.id}/retry`);
  const remove = useQueueCommand(`queue/${entry.id}/remove`);
  const [tone, status]: [Tone, string] = entry.outcome
    ? OUTCOMES[entry.outcome]
    : entry.needsOwner
      ? ["warn", "Needs you"]
      : ["busy", "Running"];
  const busy = retry.isPending || remove.isPending;
  return (
    <Row entry={entry} mark={<ToneIcon tone={tone} />} detail={entry.detail} error={retry.error ?? remove.error}>
      {entry.outcome && tone !== "good" && !entry.batch && (
        <FullRights>
          <Button small className="mr-1" disabled={busy} onClick={() => retry.mutate({})}>
            Queue again
          </Button>
        </FullRights>
      )}
      {entry.needsOwner && entry.run && (
        <ButtonLink small className="mr-1" href={runUrl(entry.run)}>
          Decide
        </ButtonLink>
      )}
      <Badge tone={tone}>{status}</Badge>
      {entry.outcome && (
        <IconButton icon={X} label="Remove from this list" disabled={busy} onClick={() => remove.mutate({})} />
      )}
    </Row>
  );
}

/** Keeps a row's place until the pointer leaves the list. */
export function RemovedRow({ entry }: { entry: EntryView }) {
  return <Row entry={entry} mark={<X aria-hidden className="size-3.5" />} detail="Removed." />;
}
