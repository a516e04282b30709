// One grant in a list: what it covers, where and until when it holds, and how often it was used.

import type { GrantView } from "@/server/core/api/views";
import { type Grant, isInForce } from "@/server/core/model/grant";
import { headline, plain } from "@/server/core/text";
import { useAllRuns } from "../client/queries";
import { runUrl } from "../client/urls";
import { GrantLabel } from "../shared/grants/grant-label";
import { Expiry, RevokeButton, Uses } from "../shared/grants/grant-parts";
import { AppLink } from "../ui/app-link";
import { folderName } from "../ui/format";
import { Badge } from "../ui/tone";

const KINDS: Record<Grant["kind"], string> = {
  exact: "Exact call",
  pattern: "Pattern",
  window: "Pre-approval",
  rules: "Project rules",
};

export function GrantRow({ grant, now }: { grant: GrantView; now: number }) {
  const goal = useAllRuns().find(({ id }) => id === grant.runId)?.goal;
  return (
    <li className="flex flex-wrap items-center gap-x-4 gap-y-2 px-4 py-3 text-muted text-xs md:grid md:grid-cols-[minmax(0,1fr)_9rem_6rem_4rem]">
      <div className="min-w-0 basis-full">
        <div className="text-ink text-sm">
          <GrantLabel grant={grant} />
        </div>
        <p className="mt-1 flex items-center gap-2">
          <Badge>{KINDS[grant.kind]}</Badge>
          <span className="truncate">
            <span title={grant.repo}>{folderName(grant.repo)}</span> ·{" "}
            {grant.runId ? (
              <>
                only in{" "}
                <AppLink href={runUrl(grant.runId)} className="link">
                  {goal ? headline(plain(goal)) : "one run"}
                </AppLink>
              </>
            ) : (
              "every run"
            )}
          </span>
        </p>
      </div>
      <Expiry grant={grant} now={now} />
      <Uses grant={grant} />
      {isInForce(grant, new Date(now).toISOString()) && <RevokeButton id={grant.id} />}
    </li>
  );
}
