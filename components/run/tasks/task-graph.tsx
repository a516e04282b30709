// The live task graph, from top to bottom. A wide layer wraps, so lines are drawn between the boxes as they fall.

import clsx from "clsx";
import { useLayoutEffect, useRef, useState } from "react";
import { useRunUrl } from "@/components/client/use-run-url";
import { AppLink } from "@/components/ui/app-link";
import { TONE_TEXT, ToneIcon } from "@/components/ui/tone";
import type { Run } from "@/server/core/model/run";
import type { Task } from "@/server/core/model/task";
import { waitsFor } from "@/server/core/workflow/graph";
import { describeTask } from "@/server/core/workflow/task-state";
import { layersOf } from "./layers";
import { standingOf } from "./phases";

/** Beyond this many, lines hide more than they show, and only those of the task in focus are drawn. */
const MAX_LINES = 24;

type Line = { from: string; to: string; open: boolean; path: string };

export function TaskGraph({ run, selected }: { run: Run; selected: string | undefined }) {
  const { area, lines } = useLines(run);
  const [pointed, setPointed] = useState<string>();
  const focus = pointed ?? selected;
  const inFocus = ({ from, to }: Line) => from === focus || to === focus;
  return (
    <div ref={area} className="relative">
      <svg aria-hidden="true" className="pointer-events-none absolute inset-0 size-full fill-none" strokeWidth={1.5}>
        {(lines.length > MAX_LINES ? lines.filter(inFocus) : lines).map((line) => (
          <path
            key={`${line.from}/${line.to}`}
            d={line.path}
            strokeDasharray={line.open ? "3 4" : undefined}
            className={inFocus(line) ? "stroke-accent" : "stroke-edge"}
          />
        ))}
      </svg>
      <ol aria-label="Task graph" className="flex flex-col gap-8">
        {layersOf(run.tasks).map((layer) => (
          <li key={layer[0]?.id} className="flex flex-wrap justify-center gap-2">
            {layer.map((task) => (
              <TaskNode key={task.id} run={run} task={task} selected={task.id === selected} onPoint={setPointed} />
            ))}
          </li>
        ))}
      </ol>
    </div>
  );
}

type NodeProps = { run: Run; task: Task; selected: boolean; onPoint: (id: string | undefined) => void };

function TaskNode({ run, task, selected, onPoint }: NodeProps) {
  const runUrl = useRunUrl(run.id);
  const { tone, label } = standingOf(run, task);
  return (
    <AppLink
      data-task={task.id}
      href={runUrl({ tab: "tasks", task: selected ? undefined : task.id })}
      aria-current={selected}
      title={`${task.title}\n${task.id} ${describeTask(run, task)}`}
      onPointerEnter={() => onPoint(task.id)}
      onPointerLeave={() => onPoint(undefined)}
      className={clsx(
        "relative flex min-w-0 max-w-56 flex-1 basis-40 flex-col gap-0.5 rounded-md border bg-surface px-2.5 py-1.5 text-xs hover:bg-sunken",
        selected ? "border-accent ring-1 ring-accent" : "border-edge",
      )}
    >
      <span className="flex justify-between gap-2 text-muted">
        <code>{task.id}</code> <span className="truncate">{task.type === "write" ? task.agent : task.type}</span>
      </span>
      <span className={clsx("truncate font-medium text-sm", task.dropped && "text-muted line-through")}>
        {task.title}
      </span>
      <span className={clsx("flex items-center gap-1.5 font-medium", TONE_TEXT[tone])}>
        <ToneIcon tone={tone} /> <span className="truncate">{label}</span>
      </span>
    </AppLink>
  );
}

function useLines(run: Run) {
  const area = useRef<HTMLDivElement>(null);
  const [lines, setLines] = useState<Line[]>([]);
  useLayoutEffect(() => {
    const element = area.current;
    if (!element) return;
    // An observer reports once as it starts.
    const observer = new ResizeObserver(() => setLines(measure(run, element)));
    observer.observe(element);
    return () => observer.disconnect();
  }, [run]);
  return { area, lines };
}

function measure(run: Run, area: HTMLElement): Line[] {
  const boxes = new Map([...area.querySelectorAll<HTMLElement>("[data-task]")].map((box) => [box.dataset.task, box]));
  const middle = (box: HTMLElement) => box.offsetLeft + box.offsetWidth / 2;
  return run.tasks.flatMap((task) =>
    task.dependsOn.flatMap((from) => {
      const [above, below] = [boxes.get(from), boxes.get(task.id)];
      if (!above || !below) return [];
      const [top, bottom] = [above.offsetTop + above.offsetHeight, below.offsetTop];
      const bend = (top + bottom) / 2;
      const path = `M${middle(above)} ${top}C${middle(above)} ${bend} ${middle(below)} ${bend} ${middle(below)} ${bottom}`;
      return [{ from, to: task.id, open: waitsFor(run, task).includes(from), path }];
    }),
  );
}
