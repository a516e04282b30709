"use client";
// Teams: a repository's own and the built-in ones, and the editor of the one that the address names.
import { FolderSearch, Plus } from "lucide-react";
import { replaceView, usePageQuery } from "../client/page-query";
import { useHome } from "../client/queries";
import { intakeUrl, teamsUrl } from "../client/urls";
import { useGo } from "../ui/app-link";
import { Button, ButtonLink } from "../ui/button";
import { Awaited, Page } from "../ui/page";
import { PageTitle } from "../ui/page-title";
import { AwaitedRepo, RepoForm } from "../ui/repo-form";
import { TeamEditor } from "./team-editor";
import { STARTER, useTeamEntries } from "./team-entries";
import { TeamList } from "./team-list";

export function TeamsPage() {
  const params = usePageQuery();
  const home = useHome();
  const repo = params.get("repo") ?? home.data?.dir;
  return (
    <Page
      title="Teams"
      about="Who works on a goal, and who may talk to whom. Each team is a plain YAML file."
      width="wide"
      aside={repo && <RepoForm key={repo} repo={repo} urlOf={teamsUrl} />}
    >
      <PageTitle page="Teams" />
      {repo ? <Teams key={repo} repo={repo} wanted={params.get("team")} /> : <Awaited what="the teams" query={home} />}
    </Page>
  );
}

function Teams({ repo, wanted }: { repo: string; wanted: string | null }) {
  const go = useGo();
  const { query, entries, setDraft } = useTeamEntries(repo);
  const entry = entries.find(({ id }) => id === wanted) ?? entries[0];
  if (!query.data || !entry) return <AwaitedRepo what="the teams" query={query} />;
  const start = (source: string) => {
    const id = `new:${Date.now()}`;
    setDraft(id, { source, was: null });
    go(teamsUrl({ repo, team: id }));
  };
  const finish = (file: string) => {
    // The owner may have moved on while it was being saved.
    const now = new URLSearchParams(location.search);
    const isShown =
      location.pathname === teamsUrl() &&
      [wanted, entry.id].includes(now.get("team")) &&
      (now.get("repo") ?? repo) === repo;
    if (isShown) replaceView(teamsUrl({ repo, team: file }));
    setDraft(entry.id, null);
  };
  return (
    <div className="grid grid-cols-1 items-start gap-4 md:grid-cols-[13rem_minmax(0,1fr)]">
      <div className="flex flex-col gap-4">
        <Button onClick={() => start(STARTER)}>
          <Plus aria-hidden /> New team
        </Button>
        <ButtonLink href={intakeUrl(repo)} className="-mt-2">
          <FolderSearch aria-hidden /> From another tool
        </ButtonLink>
        <TeamList repo={repo} entries={entries} current={entry.id} />
      </div>
      <TeamEditor
        key={entry.id}
        repo={repo}
        entry={entry}
        onDraft={(draft) => setDraft(entry.id, draft)}
        onCopy={start}
        onSaved={finish}
      />
    </div>
  );
}
