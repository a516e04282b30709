// Why a call was decided as it was, and what came of it.
import type { ReactNode } from "react";
import { useGrants } from "@/components/client/queries";
import { auditUrl, runUrl } from "@/components/client/urls";
import { AppLink } from "@/components/ui/app-link";
import { CopyableCommand } from "@/components/ui/copy";
import { Prose, Ticked } from "@/components/ui/text";
import { describeAccess } from "@/server/core/model/access-text";
import type { Call } from "@/server/core/model/call";
import { GrantLabel } from "../grants/grant-label";
import { CallDetail, RiskBadge } from "./call-detail";

const DECIDERS: Record<NonNullable<Call["decider"]>, string> = {
  policy: "The policy",
  grant: "A grant",
  owner: "You",
  unattended: "Muster, since nobody attends the run",
};

export function Explanation({ runId, call, source }: { runId: string; call: Call; source?: string }) {
  const { reason, risk, findings, grants, access, fingerprint } = call.judgement;
  return (
    <div className="flex flex-col gap-3 px-4 pt-1 pb-4">
      <CallDetail call={call} />
      <dl className="grid grid-cols-[5.5rem_minmax(0,1fr)] items-baseline gap-x-3 gap-y-1.5">
        <Fact name="Reason">
          <Ticked exact text={reason} /> <RiskBadge risk={risk} />
        </Fact>
        {findings.length > 0 && (
          <Fact name="Rules met">
            {findings.map((finding, index) => (
              <p key={index}>
                <code className="text-xs">{finding.rule}</code> {finding.decision === "ask" ? "asks" : "denies"}
                {finding.reason !== reason && (
                  <span className="text-muted">
                    : <Ticked exact text={finding.reason} />
                  </span>
                )}
              </p>
            ))}
          </Fact>
        )}
        {call.decider && (
          <Fact name="Decided by">
            {DECIDERS[call.decider]}
            {call.device && `, from ${call.device}`}
            {call.decidedAt && <span className="text-muted"> · {new Date(call.decidedAt).toLocaleString()}</span>}
          </Fact>
        )}
        {grants.length > 0 && (
          <Fact name="Grant">
            {grants.map((id) => (
              <UsedGrant key={id} id={id} />
            ))}
          </Fact>
        )}
        {call.note && (
          <Fact name="Your note">
            <Prose text={call.note} />
          </Fact>
        )}
        {call.state === "allowed" &&
          call.action.kind === "shell" &&
          (access.unconfined || access.offline || access.parts) && (
            <Fact name="Access">
              <Ticked exact text={describeAccess(access)} />
            </Fact>
          )}
        <Fact name="Result">{describeResult(call)}</Fact>
        {call.saved && (
          <Fact name="Saved work">
            <p className="mb-1">
              Uncommitted work was saved before it ran. To restore it, run this in the agent's worktree:
            </p>
            <CopyableCommand command={`git restore --overlay --source=${call.saved} .`} />
          </Fact>
        )}
        {source && (
          <Fact name="Run">
            <AppLink href={runUrl(runId, { tab: "calls" })} className="link">
              {source}
            </AppLink>
          </Fact>
        )}
        <Fact name="Fingerprint">
          <AppLink href={auditUrl({ q: fingerprint })} title="Find every such call" className="link font-mono text-xs">
            {fingerprint}
          </AppLink>
        </Fact>
      </dl>
    </div>
  );
}

function Fact({ name, children }: { name: string; children: ReactNode }) {
  return (
    <>
      <dt className="text-muted text-xs">{name}</dt>
      <dd className="written">{children}</dd>
    </>
  );
}

function UsedGrant({ id }: { id: string }) {
  const grant = useGrants().data?.find((known) => known.id === id);
  return (
    <div>
      {grant && <GrantLabel grant={grant} />}
      <AppLink href={auditUrl({ q: id })} className="link text-xs">
        All its uses
      </AppLink>
    </div>
  );
}

function describeResult({ state, result }: Call): string {
  if (state === "waiting") return "It has not run yet.";
  if (state !== "allowed") return "It did not run.";
  if (!result) return "None has been reported.";
  return result === "ok" ? "It succeeded." : "It failed.";
}
