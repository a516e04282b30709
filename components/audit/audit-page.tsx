"use client";
// The audit: every call of every run, searched by the address and exported as it is filtered.
import { useMutation } from "@tanstack/react-query";
import { Download, ScrollText, SearchX } from "lucide-react";
import { Call } from "@/server/core/model/call";
import { download } from "../client/http";
import { usePageQuery } from "../client/page-query";
import { useAudit } from "../client/queries";
import { type AuditView, address, auditUrl, launchUrl } from "../client/urls";
import { Button, ButtonLink } from "../ui/button";
import { Empty } from "../ui/empty";
import { Failure } from "../ui/notice";
import { Awaited, Page } from "../ui/page";
import { PageTitle } from "../ui/page-title";
import { AuditFilters } from "./audit-filters";
import { AuditList } from "./audit-list";

export function AuditPage() {
  const params = usePageQuery();
  const param = (name: string) => params.get(name) ?? undefined;
  const state = Call.shape.state.safeParse(param("state")).data;
  const filters = { q: param("q"), run: param("run"), state };
  const view = { ...filters, before: param("before") };
  const audit = useAudit(view);
  const { data } = audit;
  const save = useMutation({
    mutationFn: () => download(address("/api/audit/export", { ...filters, grants: "true" }), "muster-audit.jsonl"),
  });
  const found = data !== undefined && data.entries.length + data.grants.length > 0;
  return (
    <Page
      title="Audit"
      about="Every call that an agent made, who decided it and why, and each grant that you made or revoked. Secrets are masked."
      aside={
        <Button
          title="All that matches, on all pages"
          disabled={!found || save.isPending}
          onClick={() => save.mutate()}
        >
          <Download aria-hidden /> Export JSONL
        </Button>
      }
    >
      <PageTitle page="Audit" />
      <AuditFilters view={view} />
      <div className="flex flex-col gap-3">
        <Failure error={save.error} />
        {!data && <Awaited what="the calls" query={audit} />}
        {data &&
          (found ? (
            <AuditList key={auditUrl(view)} view={view} page={data} />
          ) : (
            <div className="card">
              <NoCalls view={view} />
            </div>
          ))}
      </div>
    </Page>
  );
}

function NoCalls({ view }: { view: AuditView }) {
  if (view.before) {
    const newest = <ButtonLink href={auditUrl({ ...view, before: undefined })}>Newest</ButtonLink>;
    return (
      <Empty icon={ScrollText} title="No older calls" actions={newest}>
        You have reached the start of the audit.
      </Empty>
    );
  }
  return Object.values(view).some(Boolean) ? (
    <Empty icon={SearchX} title="No call matches" actions={<ButtonLink href={auditUrl()}>Show all calls</ButtonLink>}>
      A call must hold every word of the search. Try fewer words, or another run or decision.
    </Empty>
  ) : (
    <Empty icon={ScrollText} title="No calls yet" actions={<ButtonLink href={launchUrl()}>New run</ButtonLink>}>
      Launch a run, and each of its tool calls is recorded here with its decision and its result.
    </Empty>
  );
}
