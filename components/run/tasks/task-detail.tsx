// One task: where it stands, its contract, its claims, its result and its diff.

import { X } from "lucide-react";
import { type ReactNode, useEffect, useRef } from "react";
import { useRunUrl } from "@/components/client/use-run-url";
import { AppLink } from "@/components/ui/app-link";
import { ButtonLink } from "@/components/ui/button";
import { Fold } from "@/components/ui/fold";
import { Bullets, CodeBlock, Exact, Prose } from "@/components/ui/text";
import { Badge } from "@/components/ui/tone";
import type { Run } from "@/server/core/model/run";
import type { Task } from "@/server/core/model/task";
import { plural } from "@/server/core/text";
import { isGoal } from "@/server/core/workflow/graph";
import { describeTask } from "@/server/core/workflow/task-state";
import { ClaimEntries } from "../evidence/claim-entry";
import { standingOf } from "./phases";
import { TaskDiff } from "./task-diff";

export function TaskDetail({ run, task }: { run: Run; task: Task }) {
  const runUrl = useRunUrl(run.id);
  const top = useRef<HTMLDivElement>(null);
  useEffect(() => {
    top.current?.scrollIntoView({ block: "nearest" });
  }, []);
  const { tone, label } = standingOf(run, task);
  const claims = run.claims.filter((claim) => claim.task === task.id);
  const latest = claims.at(-1);
  const seats = run.seats.filter((seat) => seat.task === task.id || seat.id === task.seat);
  const dependents = run.tasks.filter(({ dependsOn }) => dependsOn.includes(task.id)).map(({ id }) => id);
  const list = (items: string[]) => items.length > 0 && <Bullets items={items} />;
  const taskLinks = (ids: string[]) => links(ids, (id) => runUrl({ tab: "tasks", task: id }));
  const seatLinks = links(
    seats.map(({ id }) => id),
    (seat) => runUrl({ tab: "conversation", seat }),
  );
  return (
    <section aria-label={`Task ${task.id}`} className="flex flex-col gap-3 border-t px-4 py-3">
      <div ref={top} className="flex scroll-mb-48 items-center gap-2">
        <h3 className="font-semibold">{task.id}</h3>
        <Badge tone={tone}>{label}</Badge>
        <span className="wrap-anywhere min-w-0 flex-1 text-muted text-xs">
          {!task.done && `It ${describeTask(run, task)}`}
        </span>
        <ButtonLink small look="quiet" aria-label="Close the task" href={runUrl({ tab: "tasks" })}>
          <X aria-hidden />
        </ButtonLink>
      </div>
      <dl className="grid items-baseline gap-x-3 gap-y-1.5 sm:grid-cols-[5rem_minmax(0,1fr)]">
        <Part label="Task">
          <Prose text={task.title} className="font-medium" />
        </Part>
        <Part label="Expected">{list([...task.expected, task.output].filter(Boolean))}</Part>
        <Part label="Tools">{list(task.tools)}</Part>
        <Part label="Must">{list(task.must)}</Part>
        <Part label="Must not">{list(task.mustNot)}</Part>
        <Part label="Context">{task.context && <Prose text={task.context} />}</Part>
        {task.files.length > 0 && <Part label="Files">{list(task.files)}</Part>}
        {task.verify && (
          <Part label="Verify">
            <CodeBlock>
              <Exact text={task.verify} />
            </CodeBlock>
          </Part>
        )}
        {task.dependsOn.length > 0 && <Part label="Depends on">{taskLinks(task.dependsOn)}</Part>}
        {dependents.length > 0 && <Part label="Needed by">{taskLinks(dependents)}</Part>}
        {seats.length > 0 ? <Part label="Terminals">{seatLinks}</Part> : <Part label="Agent">{task.agent}</Part>}
        {task.done && (
          <Part label="Result">
            <Prose text={task.done.text} />
            {task.done.output !== undefined && <CodeBlock>{JSON.stringify(task.done.output, null, 2)}</CodeBlock>}
          </Part>
        )}
      </dl>
      {claims.length > 0 && (
        <Fold title="Claims" aside={plural(claims.filter(({ scope }) => scope !== "merge").length, "claim")}>
          <div className="rounded-md border">
            <ClaimEntries run={run} claims={claims} shown={undefined} />
          </div>
        </Fold>
      )}
      {task.type === "write" && latest && !isGoal(task) && <TaskDiff run={run} task={task.id} claim={latest.id} />}
    </section>
  );
}

function links(names: string[], urlOf: (name: string) => string): ReactNode {
  return names.map((name) => (
    <AppLink key={name} href={urlOf(name)} className="link mr-3 inline-block">
      {name}
    </AppLink>
  ));
}

function Part({ label, children }: { label: string; children: ReactNode }) {
  return (
    <>
      <dt className="text-muted text-xs">{label}</dt>
      <dd>{children || <span className="text-muted">—</span>}</dd>
    </>
  );
}
