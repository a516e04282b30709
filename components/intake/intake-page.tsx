"use client";
// Intake: read another tool's set-up, and look through what it proposes.
import { useMutation } from "@tanstack/react-query";
import { FolderSearch, SearchX } from "lucide-react";
import { useState } from "react";
import type { Intake, IntakeInput } from "@/server/core/api/intake";
import { plural } from "@/server/core/text";
import { post } from "../client/http";
import { usePageQuery } from "../client/page-query";
import { useHome } from "../client/queries";
import { Button } from "../ui/button";
import { CopyButton } from "../ui/copy";
import { Empty } from "../ui/empty";
import { Field, Form, Input } from "../ui/field";
import { Fold } from "../ui/fold";
import { Failure, Notice } from "../ui/notice";
import { Awaited, Page, Skeleton } from "../ui/page";
import { PageTitle } from "../ui/page-title";
import { Bullets } from "../ui/text";
import { TickBox } from "../ui/tick-box";
import { useDraft } from "../ui/use-draft";
import { Proposals } from "./proposals";

export function IntakePage() {
  const home = useHome();
  const repo = usePageQuery().get("repo") ?? home.data?.dir;
  return (
    <Page title="Intake" about="Teams and factories from the agents that you have set up in another tool." width="wide">
      <PageTitle page="Intake" />
      {repo ? <Reader key={repo} repo={repo} /> : <Awaited what="the page" query={home} />}
    </Page>
  );
}

function Reader({ repo }: { repo: string }) {
  const [dir, setDir] = useDraft(`intake/${repo}`, repo);
  const [allowed, setAllowed] = useState<string[]>([]);
  const read = useMutation({ mutationFn: (input: IntakeInput) => post<Intake>("/api/intake", input) });
  const submit = () => read.mutate({ dir: dir.trim(), allowSessions: allowed.length > 0 });
  return (
    <div className="flex flex-col gap-4">
      <Form className="card flex flex-col gap-3 p-4" onSubmit={submit}>
        <Field label="Folder to read" hint="A project, or the folder that holds its agents. Nothing is written there.">
          {(control) => (
            <div className="flex gap-2">
              <Input {...control} code className="flex-1" value={dir} onChange={({ target }) => setDir(target.value)} />
              <Button type="submit" look={read.data ? "plain" : "primary"} disabled={read.isPending || !dir.trim()}>
                Read
              </Button>
            </div>
          )}
        </Field>
        <TickBox value="sessions" picked={allowed} onChange={setAllowed}>
          Look in its conversation logs for workflows that recur.{" "}
          <span className="text-muted">None of their text is kept.</span>
        </TickBox>
      </Form>
      <Failure error={read.error} />
      {read.isPending && <Skeleton what="the set-up" />}
      {read.data && <Findings intake={read.data} repo={repo} />}
      {read.isIdle && (
        <div className="card">
          <Empty icon={FolderSearch} title="Bring what you already have">
            Muster reads the agents, commands, skills and rules of Claude Code, Codex, Cursor, Aider and Pi, or a folder
            of prompts. A proposal does nothing until you accept it.
          </Empty>
        </div>
      )}
    </div>
  );
}

function Findings({ intake: { proposals, unread, sessions, report }, repo }: { intake: Intake; repo: string }) {
  return (
    <>
      {unread.length > 0 && (
        <Notice tone="warn">
          <Fold title={`${plural(unread.length, "file")} could not be read`} open={unread.length <= 3}>
            <Bullets items={unread.map(({ path, why }) => `\`${path}\`: ${why}`)} />
          </Fold>
        </Notice>
      )}
      {proposals.length > 0 ? (
        <Proposals proposals={proposals} repo={repo} />
      ) : (
        <div className="card">
          <Empty icon={SearchX} title="Nothing to propose">
            No agent, command, skill or rule was found. Try the folder that holds .claude, .codex, .cursor, .pi or your
            prompts.
          </Empty>
        </div>
      )}
      <p className="flex flex-wrap items-center gap-x-2 text-muted text-xs">
        {sessions &&
          `Found ${plural(sessions.workflows.length, "recurring workflow")} in ${plural(sessions.logs, "log")}. `}
        Report: <span className="wrap-anywhere font-mono">{report}</span>
        <CopyButton text={report} label="Copy the report's path" />
      </p>
    </>
  );
}
