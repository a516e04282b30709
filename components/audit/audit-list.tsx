// One page of the audit, with the links to the others.
import { useMemo, useRef } from "react";
import { auditRows } from "@/server/core/api/audit";
import type { AuditPage } from "@/server/core/api/views";
import { headline, plain, plural } from "@/server/core/text";
import { useAllRuns } from "../client/queries";
import { type AuditView, auditUrl } from "../client/urls";
import { CallRow } from "../shared/calls/call-row";
import { ButtonLink } from "../ui/button";
import { folderName } from "../ui/format";
import { Badge } from "../ui/tone";
import { usePointerOver, useSteady } from "../ui/use-steady";
import { GrantEntryRow } from "./grant-entry";

export function AuditList({ view, page }: { view: AuditView; page: AuditPage }) {
  const { entries, grants, before } = page;
  const runs = useAllRuns();
  const list = useRef<HTMLUListElement>(null);
  // A call's own id is unique only within its run.
  const items = useMemo(
    () => auditRows(page).map((row) => ({ id: "grant" in row ? `${row.type}/${row.grant.id}` : `${row.seq}`, row })),
    [page],
  );
  const rows = useSteady(items, usePointerOver(list) ? "freeze" : "none");
  const held = items.length - rows.filter(({ gone }) => !gone).length;
  const source = (runId: string) => headline(plain(runs.find(({ id }) => id === runId)?.goal ?? runId));
  return (
    <div className="card overflow-hidden">
      <div className="flex h-9 items-center gap-2 border-b px-4 text-muted text-xs">
        <p className="mr-auto truncate">
          {plural(entries.length, view.before ? "older call" : "call")}
          {grants.length > 0 && ` and ${plural(grants.length, "change")} to grants`}
          {before !== null && " on this page"}, newest first
        </p>
        {held > 0 && <Badge tone="busy">{held} new, shown when the pointer leaves</Badge>}
        {view.before && (
          <ButtonLink small href={auditUrl({ ...view, before: undefined })}>
            Newest
          </ButtonLink>
        )}
        {before !== null && (
          <ButtonLink small href={auditUrl({ ...view, before: `${before}` })}>
            Older
          </ButtonLink>
        )}
      </div>
      <ul ref={list} aria-label="Calls" className="-mb-px">
        {rows.map(({ item: { id, row } }) =>
          "grant" in row ? (
            <GrantEntryRow
              key={id}
              entry={row}
              source={row.grant.runId ? source(row.grant.runId) : `All runs in ${folderName(row.grant.repo)}`}
            />
          ) : (
            <CallRow key={id} runId={row.runId} call={row} source={source(row.runId)} />
          ),
        )}
      </ul>
      {before !== null && (
        <p className="border-t p-2 text-center">
          <ButtonLink
            look="quiet"
            href={auditUrl({ ...view, before: `${before}` })}
            onClick={() => list.current?.closest("main")?.scrollTo(0, 0)}
          >
            Show older calls
          </ButtonLink>
        </p>
      )}
    </div>
  );
}
