// The middle pane, and its tabs.

import clsx from "clsx";
import { Maximize2, Minimize2 } from "lucide-react";
import type { KeyboardEvent } from "react";
import type { Run, Seat } from "@/server/core/model/run";
import { isOpen } from "@/server/core/workflow/asks";
import { hasAttemptsToCompare } from "@/server/core/workflow/contenders";
import { makesCommit } from "@/server/core/workflow/graph";
import { usePageQuery } from "../client/page-query";
import { ALL_SEATS, runUrl, TABS, type Tab, type View } from "../client/urls";
import { AppLink } from "../ui/app-link";
import { ButtonLink } from "../ui/button";
import { Badge } from "../ui/tone";
import { ArtifactsTab } from "./artifacts/artifacts-tab";
import { AttemptsTab } from "./attempts/attempts-tab";
import { CallsTab } from "./calls/calls-tab";
import { ChangesTab } from "./changes/changes-tab";
import { ContextTab } from "./context/context-tab";
import { ConversationTab } from "./conversation/conversation-tab";
import { OutputTab } from "./evidence/output-tab";
import { FollowUp } from "./follow-up";
import { MapTab } from "./map/map-tab";
import { MessagesTab } from "./messages/messages-tab";
import { hasTasksTab, TasksTab } from "./tasks/tasks-tab";
import { TerminalGrid } from "./terminal/terminal-grid";
import { TerminalTab } from "./terminal/terminal-tab";
import { TimelineTab } from "./timeline/timeline-tab";

const NAMES: Record<Tab, string> = {
  tasks: "Tasks",
  attempts: "Attempts",
  map: "Map",
  conversation: "Conversation",
  terminal: "Terminal",
  messages: "Messages",
  changes: "Changes",
  artifacts: "Artifacts",
  timeline: "Timeline",
  context: "Context",
  calls: "Calls",
  output: "Output",
};

export function WorkPane({ run, view, seat }: { run: Run; view: View; seat: Seat | undefined }) {
  const params = usePageQuery();
  const { tab = "terminal" } = view;
  const open = run.endedAt ? 0 : run.messages.filter(isOpen).length;
  const offered: Partial<Record<Tab, boolean>> = {
    tasks: hasTasksTab(run),
    attempts: hasAttemptsToCompare(run),
    changes: makesCommit(run),
    output: Boolean(view.check),
  };
  return (
    <section aria-label="Work" className="card relative flex flex-col overflow-hidden contain-size">
      <div
        role="tablist"
        aria-label="Work"
        onKeyDown={moveFocus}
        className="@container relative flex shrink-0 overflow-x-auto pl-2 [scrollbar-width:none] lg:mr-8 lg:flex-wrap"
      >
        {TABS.filter((name) => tab === name || (offered[name] ?? true)).map((name) => (
          <AppLink
            key={name}
            role="tab"
            href={runUrl(run.id, { ...view, tab: name })}
            ref={name === tab ? reveal : undefined}
            aria-selected={name === tab}
            className={clsx(
              "-outline-offset-4 flex h-10 items-center gap-1.5 border-y-2 border-t-transparent px-2 font-medium",
              "lg:@max-3xl:grow lg:@max-3xl:justify-center lg:@max-3xl:px-1 lg:@max-3xl:text-xs",
              name === tab ? "border-b-accent" : "border-b-transparent text-muted hover:text-ink",
            )}
          >
            {NAMES[name]} {name === "messages" && open > 0 && <Badge>{open} open</Badge>}
          </AppLink>
        ))}
      </div>
      <ButtonLink
        small
        look="quiet"
        href={runUrl(run.id, { ...Object.fromEntries(params), ...view, wide: view.wide ? undefined : "1" })}
        aria-label={view.wide ? "Show the side panes" : "Enlarge"}
        title={view.wide ? "Show the side panes" : "Enlarge"}
        className="absolute top-2 right-1 max-lg:hidden"
      >
        {view.wide ? <Minimize2 aria-hidden /> : <Maximize2 aria-hidden />}
      </ButtonLink>
      <div role="tabpanel" aria-label={NAMES[tab]} className="-mt-px flex min-h-0 flex-1 flex-col border-t">
        {tab === "tasks" && <TasksTab run={run} selected={view.task} />}
        {tab === "attempts" && <AttemptsTab run={run} />}
        {tab === "map" && <MapTab run={run} />}
        {tab === "conversation" && seat && <ConversationTab run={run} seat={seat} />}
        {tab === "terminal" && view.seat === ALL_SEATS && <TerminalGrid run={run} />}
        {tab === "terminal" && view.seat !== ALL_SEATS && seat && <TerminalTab run={run} seat={seat} />}
        {tab === "messages" && <MessagesTab run={run} />}
        {tab === "changes" && <ChangesTab run={run} worktree={view.worktree} task={view.task} />}
        {tab === "artifacts" && <ArtifactsTab run={run} />}
        {tab === "timeline" && <TimelineTab run={run} />}
        {tab === "context" && seat && <ContextTab run={run} seat={seat} />}
        {tab === "calls" && <CallsTab runId={run.id} />}
        {tab === "output" && <OutputTab run={run} checkId={view.check} />}
      </div>
      {tab !== "conversation" && <FollowUp run={run} />}
    </section>
  );
}

/** Centres a tab in a strip that is too narrow for all. `scrollIntoView` would move the page too. */
function reveal(tab: HTMLElement | null): void {
  const strip = tab?.parentElement;
  if (tab && strip) strip.scrollLeft = tab.offsetLeft - (strip.clientWidth - tab.offsetWidth) / 2;
}

function moveFocus({ key }: KeyboardEvent): void {
  const tab = document.activeElement;
  const next = key === "ArrowRight" ? tab?.nextElementSibling : key === "ArrowLeft" && tab?.previousElementSibling;
  if (next instanceof HTMLElement) next.focus();
}
