"use client";
import { ListOrdered, Pause, Play, Plus } from "lucide-react";
import { useRef, useState } from "react";
// The queue: what runs, what waits and what has ended, under the machine's caps.
import { useAccess } from "@/components/client/access";
import type { EntryView, QueueView } from "@/server/core/api/queue";
import { usePageQuery } from "../client/page-query";
import { morningUrl, queueUrl } from "../client/urls";
import { useQueue, useQueueCommand } from "../shared/queue/queries";
import { AppLink } from "../ui/app-link";
import { Button, ButtonLink } from "../ui/button";
import { Empty } from "../ui/empty";
import { Failure, Notice } from "../ui/notice";
import { Awaited, Page, Section } from "../ui/page";
import { PageTitle } from "../ui/page-title";
import { usePointerOver, useSteady } from "../ui/use-steady";
import { AddForm } from "./add-form";
import { CapsBar } from "./caps-bar";
import { RemovedRow, StartedRow, WaitingRow } from "./entry-rows";
import { Schedules } from "./schedules";

const SHOWN = { ended: 20, waiting: 100 };

export function QueuePage() {
  const queue = useQueue(SHOWN.ended);
  const pause = useQueueCommand<{ paused: boolean }>("queue/pause");
  const { isLimited } = useAccess();
  const isAdding = usePageQuery().has("add") && !isLimited;
  const paused = queue.data?.paused ?? false;
  const actions = isLimited ? (
    <p className="text-muted text-xs">This device can read the queue, but not change it.</p>
  ) : (
    <div className="flex gap-2">
      <Button disabled={!queue.data || pause.isPending} onClick={() => pause.mutate({ paused: !paused })}>
        {paused ? <Play aria-hidden /> : <Pause aria-hidden />} {paused ? "Resume queue" : "Pause queue"}
      </Button>
      {!isAdding && <AddLink />}
    </div>
  );
  return (
    <Page title="Queue" about="Goals wait here, and become runs as places free up." aside={actions}>
      <PageTitle page="Queue" />
      {queue.data ? (
        <div className="flex flex-col gap-6">
          <Failure error={pause.error} />
          {paused && (
            <Notice tone="warn">The queue is paused, so nothing new starts. Runs that have started go on.</Notice>
          )}
          <CapsBar {...queue.data} />
          {isAdding && <AddForm entries={queue.data.entries} />}
          <Entries queue={queue.data} isAdding={isAdding} />
        </div>
      ) : (
        <Awaited what="the queue" query={queue} />
      )}
    </Page>
  );
}

function AddLink() {
  return (
    <ButtonLink look="primary" href={queueUrl({ add: "1" })}>
      <Plus aria-hidden /> Add goals
    </ButtonLink>
  );
}

function Entries({ queue, isAdding }: { queue: QueueView; isAdding: boolean }) {
  const area = useRef<HTMLUListElement>(null);
  const of = (state: EntryView["state"]) => queue.entries.filter((entry) => entry.state === state);
  const [waiting, ended] = [of("waiting"), of("ended").toReversed()];
  const open = [...of("running"), ...waiting.slice(0, SHOWN.waiting)];
  // Under the pointer, only the owner's own moves reorder the list. One that ends meanwhile keeps its row.
  const [isMoving, setMoving] = useState(false);
  const isHeld = usePointerOver(area) && !isMoving;
  const rows = useSteady(open, isHeld ? "append" : "none");
  return (
    <>
      {rows.length > 0 ? (
        <Section title="In the queue" aside={`${of("running").length} started, ${waiting.length} waiting`}>
          <ul ref={area} className="card divide-y">
            {rows.map(({ item, gone }) => {
              const latest = gone ? ended.find(({ id }) => id === item.id) : item;
              if (!latest) return <RemovedRow key={item.id} entry={item} />;
              if (latest.state !== "waiting") return <StartedRow key={item.id} entry={latest} />;
              return (
                <WaitingRow
                  key={item.id}
                  entry={latest}
                  waiting={waiting}
                  others={queue.entries}
                  onMoving={setMoving}
                />
              );
            })}
            {waiting.length > SHOWN.waiting && (
              <li className="px-4 py-2.5 text-muted">And {waiting.length - SHOWN.waiting} more.</li>
            )}
          </ul>
        </Section>
      ) : (
        !isAdding && (
          <div className="card py-4">
            <Empty icon={ListOrdered} title="Nothing is queued" actions={<AddLink />}>
              Paste a list of goals, or take every issue with a label. Muster works through them while you are away, and{" "}
              <AppLink className="link underline" href={morningUrl()}>
                Morning
              </AppLink>{" "}
              tells you how it went.
            </Empty>
          </div>
        )
      )}
      <Schedules schedules={queue.schedules} />
      {ended.length > 0 && (
        <Section title="Ended" aside={queue.ended > ended.length ? `The latest ${ended.length} of ${queue.ended}` : ""}>
          <ul className="card divide-y">
            {ended.map((entry) => (
              <StartedRow key={entry.id} entry={entry} />
            ))}
          </ul>
        </Section>
      )}
    </>
  );
}
