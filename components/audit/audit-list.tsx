// One page of the audit, with the links to the others.
import { useMemo, useRef } from "react";
import { headline, plain, plural } from "@/server/core/text";
import type { AuditPage } from "@/server/core/views";
import { CallRow } from "../calls/call-row";
import { useHome } from "../client/queries";
import { type AuditView, auditUrl } from "../client/urls";
import { ButtonLink } from "../ui/button";
import { Badge } from "../ui/tone";
import { usePointerOver, useSteady } from "../ui/use-steady";

export function AuditList({ view, page: { entries, before } }: { view: AuditView; page: AuditPage }) {
  const runs = useHome().data?.runs;
  const list = useRef<HTMLUListElement>(null);
  // A call's own id is unique only within its run.
  const items = useMemo(() => entries.map((call) => ({ id: `${call.seq}`, call })), [entries]);
  const rows = useSteady(items, usePointerOver(list) ? "freeze" : "none");
  const held = items.length - rows.filter(({ gone }) => !gone).length;
  const source = (runId: string) => headline(plain(runs?.find(({ id }) => id === runId)?.goal ?? runId));
  return (
    <div className="card overflow-hidden">
      <div className="flex h-9 items-center gap-2 border-b px-4 text-muted text-xs">
        <p className="mr-auto truncate">
          {plural(rows.length, view.before ? "older call" : "call")}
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
        {rows.map(({ item: { id, call } }) => (
          <CallRow key={id} runId={call.runId} call={call} source={source(call.runId)} />
        ))}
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
