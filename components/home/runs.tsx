// The table of runs, with its search, filters and pages. The address holds them all.
import { Search, SearchX, Users } from "lucide-react";
import type { RefObject } from "react";
import type { HomeView } from "@/server/core/api/views";
import { replaceView, usePageQuery } from "../client/page-query";
import { RUNS_PER_PAGE, type RunFilters, useHome } from "../client/queries";
import { address, launchUrl } from "../client/urls";
import { DemoButton } from "../shared/launch/demo-button";
import { RunTable } from "../shared/runs/run-table";
import { ButtonLink } from "../ui/button";
import { Empty } from "../ui/empty";
import { Input, Select } from "../ui/field";
import { folderName } from "../ui/format";
import { Awaited } from "../ui/page";
import { Pager, usePageNumber } from "../ui/pager";
import { useSettled } from "../ui/use-settled";
import { useSteady } from "../ui/use-steady";
import { QueueLine } from "./queue-line";
import { SuggestedLine } from "./suggested-line";

const STATUSES = {
  running: "Running",
  waiting: "Ended, and needs you",
  ship: "Ships",
  landed: "Landed",
  answered: "Answered",
  "no-ship": "Does not ship",
  stopped: "Stopped",
};

type Props = { home: HomeView; table: RefObject<HTMLDivElement | null>; isHeld: boolean };

export function Runs({ home: { total, repos = [] }, table, isHeld }: Props) {
  const params = usePageQuery();
  const [q, repo, status] = ["q", "repo", "status"].map((name) => params.get(name) ?? "");
  const filters = { q: useSettled(q ?? "").trim(), repo, status };
  const page = usePageNumber();
  const query = useHome(page, filters);
  const filter = (change: RunFilters) => replaceView(address("/", { q, repo, status, ...change }));
  return (
    <section aria-label="Runs">
      <div className="mb-3 flex flex-wrap items-center gap-x-4 gap-y-2">
        <h2 className="mr-auto font-semibold text-[15px]">Runs</h2>
        <QueueLine />
        <SuggestedLine />
      </div>
      {total !== 0 && (
        <search className="mb-2 flex flex-wrap items-center gap-2">
          <div className="relative flex flex-1 basis-48 sm:max-w-72">
            <Search aria-hidden className="absolute top-2.25 left-2.5 size-3.5 text-muted" />
            <Input
              type="search"
              aria-label="Search runs"
              placeholder="Search goals"
              className="flex-1 pl-8"
              value={q}
              onChange={({ target }) => filter({ q: target.value })}
            />
          </div>
          <Select aria-label="Status" value={status} onChange={({ target }) => filter({ status: target.value })}>
            <option value="">Any status</option>
            {Object.entries(STATUSES).map(([value, label]) => (
              <option key={value} value={value}>
                {label}
              </option>
            ))}
          </Select>
          {(repos.length > 1 || repo) && (
            <Select
              aria-label="Of the repository"
              className="max-w-48"
              value={repo}
              onChange={({ target }) => filter({ repo: target.value })}
            >
              <option value="">All repositories</option>
              {repos.map((path) => (
                <option key={path} value={path}>
                  {repos.filter((other) => folderName(other) === folderName(path)).length > 1 ? path : folderName(path)}
                </option>
              ))}
            </Select>
          )}
          <Pager what="runs" className="ml-auto" size={RUNS_PER_PAGE} total={query.data?.total ?? 0} />
        </search>
      )}
      <div ref={table}>
        {total === 0 ? (
          <NoRuns />
        ) : query.data ? (
          <SteadyRuns
            home={query.data}
            isHeld={isHeld && !query.isPlaceholderData}
            key={query.isPlaceholderData ? "" : JSON.stringify([page, filters])}
          />
        ) : (
          <Awaited what="your runs" query={query} />
        )}
      </div>
    </section>
  );
}

function SteadyRuns({ home, isHeld }: { home: HomeView; isHeld: boolean }) {
  const runs = useSteady(home.runs, isHeld ? "freeze" : "none").map(({ item }) => item);
  return (
    <div className="card overflow-hidden">
      {runs.length > 0 ? (
        <RunTable runs={runs} needs={home.needs} />
      ) : (
        <Empty icon={SearchX} title="No run matches" actions={<ButtonLink href="/">Show all runs</ButtonLink>}>
          Try fewer words, or another filter.
        </Empty>
      )}
    </div>
  );
}

function NoRuns() {
  const actions = (
    <>
      <ButtonLink look="primary" href={launchUrl()}>
        New run
      </ButtonLink>
      <DemoButton />
    </>
  );
  return (
    <div className="card py-6">
      <Empty icon={Users} title="No runs yet" actions={actions}>
        Give a team a goal in one of your repositories. Or watch the demo fix a bug in a sample one: it needs no model
        and no key.
      </Empty>
    </div>
  );
}
