"use client";
import { CircleCheck } from "lucide-react";
import { useEffect, useRef } from "react";
import type { HomeView, RunSummary } from "@/server/core/api/views";
import { isReadyToLand } from "@/server/core/model/need";
import { headline, plain, plural } from "@/server/core/text";
import { useLive } from "../client/live";
import { usePageQuery } from "../client/page-query";
import { countNeeds, useHome } from "../client/queries";
import { runUrl } from "../client/urls";
import { LandAll } from "../shared/decisions/land-all";
import { focusNeed } from "../shared/inbox/card-keys";
import { NeedList } from "../shared/inbox/need-list";
import { RehearsalMark } from "../shared/runs/marks";
import { AppLink } from "../ui/app-link";
import { folderName } from "../ui/format";
import { Kbd, KeyHint } from "../ui/keys";
import { Awaited } from "../ui/page";
import { PageTitle } from "../ui/page-title";
import { Badge } from "../ui/tone";
import { usePointerOver, useSteady } from "../ui/use-steady";
// Home: "Needs you" across all runs, and under it the table of runs.
import { HeldBatches } from "./held-batches";
import { Runs } from "./runs";

export function HomePage() {
  const home = useHome();
  return (
    <div className="mx-auto flex w-full max-w-6xl flex-col gap-8 px-4 py-5 sm:py-8">
      <PageTitle />
      {home.data ? (
        <Lists home={home.data} />
      ) : (
        <div>
          <h1 className="mb-3 font-semibold text-[15px]">Needs you</h1>
          <Awaited what="your runs" query={home} />
        </div>
      )}
    </div>
  );
}

function Lists({ home }: { home: HomeView }) {
  const inbox = useRef<HTMLDivElement>(null);
  const table = useRef<HTMLDivElement>(null);
  const overInbox = usePointerOver(inbox);
  const overTable = usePointerOver(table);
  // What holds an agent up comes first. Under the pointer, a new need goes at the end, where it moves no other.
  const ordered = home.needs.toSorted((a, b) => Number(a.kind === "finished") - Number(b.kind === "finished"));
  const needs = useSteady(ordered, overTable ? "freeze" : overInbox ? "append" : "none");
  const count = countNeeds(home);
  const more = home.more ?? 0;
  const ready = home.needs.filter(isReadyToLand).map(({ runId, commit }) => {
    const { goal = runId, repo = "" } = home.needing?.find(({ id }) => id === runId) ?? {};
    return { run: runId, commit, goal, repo };
  });
  const { disconnected } = useLive();
  const wanted = usePageQuery().get("need");
  useEffect(() => {
    if (wanted) focusNeed(wanted);
  }, [wanted]);

  return (
    <>
      <section aria-label="Needs you">
        <div className="mb-3 flex min-h-6 items-center gap-4">
          <h1 className="mr-auto flex items-center gap-2 font-semibold text-[15px]">
            Needs you {count > 0 && <Badge tone="warn">{count}</Badge>}
          </h1>
          {count > 0 && (
            <p className="flex items-center gap-1 text-muted text-xs max-sm:hidden">
              <Kbd>j</Kbd>
              <Kbd>k</Kbd> <span className="mr-2">to move</span> <Kbd>?</Kbd> for all keys
            </p>
          )}
          <LandAll ready={ready.length > 1 ? ready : []} />
        </div>
        <div ref={inbox}>
          <NeedList
            rows={needs}
            source={({ runId }) => <Source run={home.needing?.find(({ id }) => id === runId)} />}
          />
        </div>
        {more > 0 && (
          <p className="mt-3 text-muted">
            {plural(more, "older run")} also {more === 1 ? "needs" : "need"} you.{" "}
            <AppLink href="/?status=waiting" className="link">
              List them under Runs
            </AppLink>
          </p>
        )}
        <HeldBatches />
        {needs.length === 0 && (
          <p className="card flex gap-2.5 px-4 py-3 text-muted">
            <CircleCheck aria-hidden className="mt-0.5 size-4 shrink-0" />
            {count > 0
              ? "Something new needs you. It appears when the pointer leaves the table."
              : disconnected
                ? "Nothing needed you when Muster last answered."
                : "Nothing needs you. Approvals, questions and finished runs appear here."}
          </p>
        )}
      </section>
      <Runs home={home} table={table} isHeld={overTable} />
    </>
  );
}

function Source({ run }: { run: RunSummary | undefined }) {
  if (!run) return null;
  return (
    <div className="flex h-8 items-center gap-2 border-b px-4 text-muted text-xs">
      <span className="max-w-40 shrink-0 truncate">{folderName(run.repo)}</span>
      <span aria-hidden>/</span>
      <AppLink
        href={runUrl(run.id)}
        title="Open the run"
        aria-keyshortcuts="o"
        className="truncate font-medium text-ink hover:underline"
      >
        {headline(plain(run.goal))}
      </AppLink>
      {run.rehearsal && <RehearsalMark />}
      <span aria-hidden className="ml-auto flex shrink-0 items-center gap-1.5 max-sm:hidden">
        <KeyHint hotkey="o" />
      </span>
    </div>
  );
}
