// The grants that would have saved the most approvals, by repository, each to accept in one click.

import { Check } from "lucide-react";
import { FullRights } from "@/components/client/access";
import { describeSaved } from "@/server/core/api/audit";
import type { SuggestedGrant } from "@/server/core/api/views";
import { headline } from "@/server/core/text";
import { useGrantCommand, type useSuggestedGrants } from "../client/queries";
import { auditUrl } from "../client/urls";
import { GrantLabel } from "../shared/grants/grant-label";
import { AppLink } from "../ui/app-link";
import { Button } from "../ui/button";
import { folderName } from "../ui/format";
import { Failure } from "../ui/notice";
import { Exact, Ticked } from "../ui/text";
import { Badge } from "../ui/tone";
import { type Row, useSteady } from "../ui/use-steady";

type Props = { query: ReturnType<typeof useSuggestedGrants>; isHeld: boolean };

export function SuggestedGrants({ query, isHeld }: Props) {
  // An accepted row keeps its place under the pointer, or a second click would accept or revoke another.
  const rows = useSteady(query.data ?? [], isHeld ? "freeze" : "none");
  const repos = [...new Set(rows.map(({ item }) => item.repo))];
  if (repos.length === 0 && !query.error) return null;
  return (
    <>
      <section aria-label="Suggested grants" className="flex flex-col gap-3">
        <div>
          <h2 className="font-semibold">Suggested</h2>
          <p className="text-muted">
            These would have saved you the most approvals. One that you accept holds for every run of its repository,
            until you revoke it.
          </p>
        </div>
        <Failure error={query.error} retry={query.refetch} />
        {repos.map((repo) => (
          <div key={repo} className="card">
            <h3 className="flex h-8 items-center gap-2 border-b px-4 text-xs">
              <span className="shrink-0 font-medium">{folderName(repo)}</span>
              <span className="truncate text-muted">{repo}</span>
            </h3>
            <ul aria-label={`Suggested for ${folderName(repo)}`} className="divide-y">
              {rows
                .filter(({ item }) => item.repo === repo)
                .map((row) => (
                  <SuggestedRow key={row.item.id} {...row} />
                ))}
            </ul>
          </div>
        ))}
      </section>
      <h2 className="mt-8 mb-3 font-semibold">In force</h2>
    </>
  );
}

function SuggestedRow({ item, gone }: Row<SuggestedGrant>) {
  const accept = useGrantCommand(`/api/grants/suggested/${item.id}/accept`);
  const { text, reason, fingerprint } = item.example;
  return (
    <li className="flex flex-wrap items-center gap-x-4 gap-y-2 px-4 py-3 text-muted text-xs md:grid md:grid-cols-[minmax(0,1fr)_19rem_5rem]">
      <div className="min-w-0 basis-full">
        <div className="text-ink text-sm">
          <GrantLabel grant={item} />
        </div>
        {item.kind === "exact" ? (
          <p className="mt-1 flex items-start gap-2">
            <Badge>Exact call</Badge>
            {item.critical && <Badge tone="bad">Critical</Badge>}
            <span className="written min-w-0 leading-5">
              <Ticked text={reason} />
            </span>
          </p>
        ) : (
          <p className="mt-1 truncate leading-5">
            Such as{" "}
            <AppLink href={auditUrl({ q: fingerprint })} title="Find this call in the audit" className="link font-mono">
              <Exact text={headline(text)} />
            </AppLink>
          </p>
        )}
      </div>
      <p>{describeSaved(item)}</p>
      {gone ? (
        <span role="status" className="ml-auto flex h-6 items-center gap-1">
          {accept.isError || accept.isIdle ? (
            "Withdrawn"
          ) : (
            <>
              <Check aria-hidden className="size-3 text-good" /> Accepted
            </>
          )}
        </span>
      ) : (
        <FullRights>
          <Button small className="ml-auto text-ink" disabled={accept.isPending} onClick={() => accept.mutate({})}>
            Accept
          </Button>
        </FullRights>
      )}
      {accept.error && (
        <div className="col-span-full w-full text-sm">
          <Failure error={accept.error} />
        </div>
      )}
    </li>
  );
}
