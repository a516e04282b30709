"use client";
// Every grant: those in force and, under them, those that have expired or were revoked.
import { KeyRound } from "lucide-react";
import { useRef } from "react";
import type { GrantView } from "@/server/core/api/views";
import { isInForce } from "@/server/core/model/grant";
import { useGrants, useSuggestedGrants } from "../client/queries";
import { launchUrl } from "../client/urls";
import { ButtonLink } from "../ui/button";
import { Empty } from "../ui/empty";
import { Awaited, Page } from "../ui/page";
import { PageTitle } from "../ui/page-title";
import { useNow } from "../ui/time";
import { usePointerOver, useSteady } from "../ui/use-steady";
import { GrantRow } from "./grant-row";
import { SuggestedGrants } from "./suggested-grants";

export function GrantsPage() {
  const grants = useGrants();
  const suggested = useSuggestedGrants();
  const lists = useRef<HTMLDivElement>(null);
  const isHeld = usePointerOver(lists);
  return (
    <Page
      title="Grants"
      about="What agents may do without asking you. Revoking takes effect at the next call; for project rules, at the next launch."
    >
      <PageTitle page="Grants" />
      {/* Suggestions that came late would push the Revoke buttons away, and put Accept in their place. */}
      {grants.data && suggested.isFetched ? (
        <div ref={lists}>
          <SuggestedGrants query={suggested} isHeld={isHeld} />
          <Lists grants={grants.data} />
        </div>
      ) : (
        <Awaited what="the grants" query={grants} />
      )}
    </Page>
  );
}

function Lists({ grants }: { grants: GrantView[] }) {
  // A run that has just ended gives its grants an expiry later than the last tick.
  const now = Math.max(useNow(5000), Date.now());
  const list = useRef<HTMLUListElement>(null);
  // A revoked row keeps its place under the pointer, or a second click would revoke the next one.
  const inForce = grants.filter((grant) => isInForce(grant, new Date(now).toISOString()));
  const held = useSteady(inForce, usePointerOver(list) ? "freeze" : "none").map(({ item }) => item.id);
  const upper = grants.filter(({ id }) => held.includes(id));
  const lapsed = grants.filter((grant) => !upper.includes(grant) && !inForce.includes(grant));
  const rows = (some: GrantView[]) => some.map((grant) => <GrantRow key={grant.id} grant={grant} now={now} />);
  return (
    <>
      {upper.length > 0 ? (
        <ul ref={list} aria-label="In force" className="card divide-y">
          {rows(upper)}
        </ul>
      ) : (
        <div className="card">
          <Empty
            icon={KeyRound}
            title="No grant is in force"
            actions={<ButtonLink href={launchUrl()}>New run</ButtonLink>}
          >
            Every risky call asks you. To be asked less, choose “Approve and remember” when one does, or pre-approve
            packages, paths and commands at launch.
          </Empty>
        </div>
      )}
      {lapsed.length > 0 && (
        <>
          <h2 className="mt-8 mb-3 font-semibold text-muted">Expired and revoked</h2>
          <ul aria-label="Expired and revoked" className="divide-y rounded-lg border border-dashed">
            {rows(lapsed)}
          </ul>
        </>
      )}
    </>
  );
}
