// A grant's expiry, its uses, and the button that revokes it.

import { FullRights } from "@/components/client/access";
import { useGrantCommand } from "@/components/client/queries";
import { auditUrl } from "@/components/client/urls";
import { AppLink } from "@/components/ui/app-link";
import { Button } from "@/components/ui/button";
import { formatAge, formatTimeLeft } from "@/components/ui/format";
import { Failure } from "@/components/ui/notice";
import type { GrantView } from "@/server/core/api/views";
import { plural } from "@/server/core/text";

export function Expiry({ grant: { revokedAt, expiresAt }, now }: { grant: GrantView; now: number }) {
  const end = revokedAt ?? expiresAt;
  if (!end) return <span>Until revoked</span>;
  const left = Date.parse(end) - now;
  const expiry = left > 0 ? `Expires in ${formatTimeLeft(left)}` : `Expired ${formatAge(-left)}`;
  return (
    <time dateTime={end} title={new Date(end).toLocaleString()}>
      {revokedAt ? `Revoked ${formatAge(-left)}` : expiry}
    </time>
  );
}

/** Accepted rules become part of a run's policy, so no call names them. */
export function Uses({ grant: { id, kind, uses, usedAt } }: { grant: GrantView }) {
  if (kind === "rules") return <span>At each launch</span>;
  if (!usedAt) return <span>Not used</span>;
  return (
    <AppLink href={auditUrl({ q: id })} title={`Last on ${new Date(usedAt).toLocaleString()}`} className="link">
      {plural(uses, "use")}
    </AppLink>
  );
}

export function RevokeButton({ id }: { id: string }) {
  const revoke = useGrantCommand(`/api/grants/${encodeURIComponent(id)}/revoke`);
  return (
    <FullRights>
      <Button small look="danger" className="ml-auto" disabled={revoke.isPending} onClick={() => revoke.mutate({})}>
        Revoke
      </Button>
      {revoke.error && (
        <div className="col-span-full w-full text-sm">
          <Failure error={revoke.error} />
        </div>
      )}
    </FullRights>
  );
}
