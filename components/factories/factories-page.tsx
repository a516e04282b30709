"use client";
// Factories: a repository's own and the built-in ones, and the form and history of the one that the address names.
import clsx from "clsx";
import type { FactoryView } from "@/server/core/api/views";
import { formatDuration, plain, plural } from "@/server/core/text";
import { usePageQuery } from "../client/page-query";
import { useHome } from "../client/queries";
import { batchUrl, factoriesUrl } from "../client/urls";
import { TeamMap } from "../shared/map/team-map";
import { RunTable } from "../shared/runs/run-table";
import { AppLink } from "../ui/app-link";
import { Fold } from "../ui/fold";
import { formatCost } from "../ui/format";
import { CauseAndFix, Notice } from "../ui/notice";
import { Page } from "../ui/page";
import { PageTitle } from "../ui/page-title";
import { Pager, usePageNumber } from "../ui/pager";
import { AwaitedRepo, RepoForm } from "../ui/repo-form";
import { Ago } from "../ui/time";
import { Badge } from "../ui/tone";
import { BatchState } from "./batch-page";
import { FactoryForm } from "./factory-form";
import { PER_PAGE, useBatches, useFactories } from "./queries";

export function FactoriesPage() {
  const params = usePageQuery();
  const home = useHome();
  const repo = params.get("repo") ?? home.data?.dir;
  const query = useFactories(repo, usePageNumber());
  const factories = query.data ?? [];
  const shown = factories.find(({ name }) => name === params.get("name")) ?? factories[0];
  return (
    <Page
      title="Factories"
      about="Work that shipped once, ready to run again with other inputs."
      width="wide"
      aside={repo && <RepoForm key={repo} repo={repo} urlOf={factoriesUrl} />}
    >
      <PageTitle page="Factories" />
      {repo && query.data ? (
        <div className="grid grid-cols-1 items-start gap-4 md:grid-cols-[13rem_minmax(0,1fr)]">
          <nav aria-label="Factories" className="flex flex-col gap-0.5">
            {factories.map(({ name, builtIn, fault }) => (
              <AppLink
                key={name}
                href={factoriesUrl({ repo, name })}
                aria-current={name === shown?.name}
                className={clsx(
                  "flex h-8 items-center justify-between gap-2 rounded-md px-2",
                  name === shown?.name ? "bg-ink/6 font-medium" : "hover:bg-ink/4",
                )}
              >
                <span className="truncate">{name}</span>{" "}
                {fault ? (
                  <Badge tone="bad">Error</Badge>
                ) : (
                  builtIn && <span className="shrink-0 font-normal text-muted text-xs">built in</span>
                )}
              </AppLink>
            ))}
            <p className="mt-2 px-2 text-muted text-xs">
              To make one, open a run that ships and choose Save as factory.
            </p>
          </nav>
          {shown && <Factory key={`${repo}/${shown.name}`} repo={repo} factory={shown} />}
        </div>
      ) : (
        <AwaitedRepo what="the factories" query={repo ? query : home} />
      )}
    </Page>
  );
}

function Factory({ repo, factory }: { repo: string; factory: FactoryView }) {
  const { name, description, folder, fault, team } = factory;
  return (
    <div className="flex flex-col gap-4">
      <div>
        <h2 className="font-semibold text-base">{name}</h2>
        <p className="written text-muted">{plain(description) || folder}</p>
      </div>
      {fault ? (
        <Notice tone="bad">
          <CauseAndFix cause={fault.error} fix={fault.fix} />
        </Notice>
      ) : (
        <FactoryForm repo={repo} factory={factory} />
      )}
      {team && (
        <Fold title="Team" aside={plural(Object.keys(team.agents).length, "agent")} className="card px-5 py-3">
          <TeamMap team={team} />
        </Fold>
      )}
      <History repo={repo} factory={factory} />
    </div>
  );
}

function History({ repo, factory: { name, history } }: { repo: string; factory: FactoryView }) {
  const { runs, total, ended, shipped, medianMs, meanCost } = history;
  const needs = useHome().data?.needs ?? [];
  const batches = useBatches(repo, name, usePageNumber("batches")).data ?? [];
  if (total === 0)
    return <p className="text-muted">It has not run here yet. Its ship rate, time and cost appear once it has.</p>;
  const figures = [
    ["Runs", total],
    ["Ship rate", ended > 0 ? `${Math.round((100 * shipped) / ended)}%` : "none ended"],
    ["Median time", medianMs === null ? "none ended" : formatDuration(medianMs)],
    ["Mean cost", formatCost(meanCost, history)],
  ];
  return (
    <section aria-label="History" className="card divide-y overflow-hidden">
      <dl className="grid grid-cols-2 gap-4 p-4 sm:grid-cols-4">
        {figures.map(([label, figure]) => (
          <div key={label}>
            <dt className="text-muted text-xs">{label}</dt>
            <dd className="font-semibold text-base tabular-nums">{figure}</dd>
          </div>
        ))}
      </dl>
      <Pager what="batches" name="batches" size={PER_PAGE.batches} total={history.batches} className="h-9 px-4" />
      {batches.map(({ id, file, rows, state, at }) => (
        <AppLink key={id} href={batchUrl(id)} className="flex h-10 items-center gap-3 px-4 hover:bg-sunken/60">
          <span className="truncate font-medium">Batch of {plain(file)}</span>
          <span className="mr-auto shrink-0 text-muted">
            {rows.filter((row) => row.state === "shipped").length} of {rows.length} shipped
          </span>
          <BatchState state={state} /> <Ago at={at} />
        </AppLink>
      ))}
      <Pager what="runs" size={PER_PAGE.runs} total={total} className="h-9 px-4" />
      <RunTable runs={runs} needs={needs} />
    </section>
  );
}
