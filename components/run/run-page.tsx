"use client";

// One run: the ship line, and three panes: the team, the work, and the evidence under what needs the owner.

import { SearchX } from "lucide-react";
import { useMemo, useRef } from "react";
import type { RunView } from "@/server/core/api/views";
import { isOfPlanning } from "@/server/core/model/need";
import { headline, plain } from "@/server/core/text";
import { hasAttemptsToCompare } from "@/server/core/workflow/contenders";
import { goalTask, makesCommit } from "@/server/core/workflow/graph";
import { needs } from "@/server/core/workflow/needs";
import { shownSeats } from "@/server/core/workflow/seats";
import { usePageQuery } from "../client/page-query";
import { useRun } from "../client/queries";
import { ALL_SEATS, TABS, type View } from "../client/urls";
import { NeedList } from "../shared/inbox/need-list";
import { ButtonLink } from "../ui/button";
import { Empty, Loading } from "../ui/empty";
import { Failure } from "../ui/notice";
import { PageTitle } from "../ui/page-title";
import { usePointerOver, useSteady } from "../ui/use-steady";
import { EvidencePane } from "./evidence/evidence-pane";
import { LateProposal } from "./late-proposal";
import { Panes } from "./panes";
import { PreviewBar } from "./preview-bar";
import { RunHeader } from "./run-header";
import { RunNotices } from "./run-notices";
import { SavedWork } from "./saved-work";
import { ShipLine } from "./ship-line";
import { TeamPane } from "./team-pane";
import { WorkPane } from "./work-pane";

export function RunPage() {
  const params = usePageQuery();
  const id = params.get("id") ?? "";
  const { data, error, isLoading } = useRun(id);
  const param = (name: string) => params.get(name) ?? undefined;
  const overview =
    data && !param("seat") && (hasAttemptsToCompare(data.run) ? "attempts" : !goalTask(data.run).seat && "tasks");
  const view: View = {
    tab:
      TABS.find((tab) => tab === param("tab")) ??
      (param("check") ? "output" : overview || (param("seat") === ALL_SEATS ? "terminal" : "conversation")),
    wide: param("wide"),
    task: param("task"),
    seat: param("seat"),
    check: param("check"),
    worktree: param("worktree"),
  };
  return (
    <>
      <PageTitle page={data ? headline(plain(data.run.goal), 60) : "Run"} />
      {data && <Run key={id} {...data} view={view} />}
      {isLoading && <Loading what="the run" />}
      {!data && !isLoading && (
        <Empty icon={SearchX} title="This run cannot be shown" actions={<ButtonLink href="/">See all runs</ButtonLink>}>
          {error ? <Failure error={error} /> : "The address names no run."}
        </Empty>
      )}
    </>
  );
}

function Run({ run, report, preview, view }: RunView & { view: View }) {
  // The ship line already says how a run finished, and offers to land it.
  const waiting = useMemo(() => needs(run).filter(({ kind }) => kind !== "finished"), [run]);
  const inbox = useRef<HTMLElement>(null);
  const rows = useSteady(waiting, usePointerOver(inbox) ? "append" : "none");
  const seat = run.seats.find(({ id }) => id === view.seat) ?? shownSeats(run)[0];
  // The comparison holds the evidence of every attempt, and needs the room.
  const showsEvidence = !view.wide && makesCommit(run) && view.tab !== "attempts";
  const status = (
    <>
      <ShipLine run={run} needs={waiting} />
      <SavedWork run={run} />
      <LateProposal run={run} />
      <PreviewBar run={run} preview={preview} />
      <RunNotices run={run} needs={waiting} />
    </>
  );
  const decisions = rows.length > 0 && (
    <section ref={inbox} aria-label="Needs you">
      <NeedList rows={rows} />
    </section>
  );
  const showsSeat = ["conversation", "terminal"].includes(view.tab ?? "") && view.seat !== ALL_SEATS;
  return (
    <Panes
      header={<RunHeader run={run} report={report} />}
      status={status}
      decisions={decisions}
      isPlanning={rows.some(({ item }) => isOfPlanning(item))}
      team={!view.wide && <TeamPane run={run} shown={showsSeat ? seat?.id : undefined} />}
      work={<WorkPane run={run} view={view} seat={seat} />}
      evidence={showsEvidence && <EvidencePane run={run} shown={view.tab === "output" ? view.check : undefined} />}
    />
  );
}
