// The evidence: each claim, newest first, beside what Muster and the oracle found; then the base.
import type { ReactNode } from "react";
import type { Check, Claim, Run } from "@/server/core/run";
import { headClaim, weakenings } from "@/server/core/ship-gate";
import { latestCheck } from "@/server/core/standing";
import { Pane } from "../run/pane";
import { Notice } from "../ui/notice";
import { Bullets, Commit, Prose } from "../ui/text";
import { Ago } from "../ui/time";
import { Badge } from "../ui/tone";
import { CheckRow } from "./check-row";
import { VerdictReport } from "./verdict-report";

const RETURNERS = { checks: "the checks", oracle: "the oracle", conflict: "Sent back with a conflict", owner: "you" };

/** `shown` is the check whose output is open. */
type Props = { run: Run; shown: string | undefined };

export function EvidencePane({ run, shown }: Props) {
  const setups = run.seats.flatMap(({ id }) => run.checks.findLast(({ seat }) => seat === id) ?? []);
  return (
    <Pane title="Evidence" className="md:max-xl:col-span-2">
      {run.claims.length === 0 && (
        <p className="border-b px-4 py-3 text-muted">
          {run.endedAt
            ? "No agent claimed the work."
            : "No claim yet. When an agent claims the work, Muster checks that commit and shows the proof here."}
        </p>
      )}
      {run.claims
        .map((claim, index) => <ClaimEntry key={claim.id} run={run} shown={shown} claim={claim} number={index + 1} />)
        .reverse()}
      <Entry title="Base" aside={<Commit id={run.base} />}>
        <Checks run={run} shown={shown} checks={checksOn(run, null)} />
      </Entry>
      {setups.length > 0 && (
        <Entry title="Worktrees">
          <Checks run={run} shown={shown} checks={setups} />
        </Entry>
      )}
    </Pane>
  );
}

function ClaimEntry({ run, shown, claim, number }: Props & { claim: Claim; number: number }) {
  const unaccepted = claim === headClaim(run) ? weakenings(run) : claim.weakenings;
  const findings = [...claim.weakenings, ...unaccepted].map(({ detail }) =>
    run.accepted.includes(detail) ? `${detail} (Accepted by you.)` : detail,
  );
  const [subject = ""] = claim.summary.split("\n", 1);
  const body = claim.summary.slice(subject.length).trim();
  const aside = (
    <>
      <Commit id={claim.commit} />
      <span className="ml-auto flex">
        {claim.returnedBy ? (
          <Badge tone="bad">Sent back by {RETURNERS[claim.returnedBy]}</Badge>
        ) : (
          <Ago at={claim.at} />
        )}
      </span>
    </>
  );
  return (
    <Entry title={`Claim ${number}`} aside={aside}>
      <Voice name={`${claim.seat} says`}>
        <div className="flex flex-col gap-0.5 border-edge border-l-2 pl-2.5">
          <Prose text={subject} className="font-medium" />
          {body && <Prose text={body} />}
          <Bullets items={claim.evidence} className="text-muted text-xs" />
        </div>
      </Voice>
      <Voice name="Muster found">
        <Checks run={run} shown={shown} checks={checksOn(run, claim.id)} />
      </Voice>
      {findings.length > 0 && (
        <Notice tone="warn">
          <p className="font-medium">This commit weakens the checks</p>
          <Bullets items={findings} />
        </Notice>
      )}
      {run.verdicts
        .filter((verdict) => verdict.claim === claim.id)
        .map((verdict) => (
          <Voice key={verdict.id} name={`${verdict.seat} judged`}>
            <VerdictReport verdict={verdict} />
          </Voice>
        ))}
    </Entry>
  );
}

/** The latest set-up of the clean checkout, and the latest run of each check. */
function checksOn(run: Run, claim: string | null): Check[] {
  const setup = run.checks.findLast((check) => check.kind === "setup" && check.seat === null && check.claim === claim);
  return [setup, ...run.project.checks.map(({ name }) => latestCheck(run, claim, name))].flatMap(
    (check) => check ?? [],
  );
}

function Checks({ run, shown, checks }: Props & { checks: Check[] }) {
  if (checks.length === 0) {
    return (
      <p className="text-muted">{run.project.checks.length ? "No check has run." : "The project has no check."}</p>
    );
  }
  return (
    <ul className="divide-y overflow-hidden rounded-md border">
      {checks.map((check) => (
        <CheckRow key={check.id} run={run} check={check} shown={shown} />
      ))}
    </ul>
  );
}

function Entry({ title, aside, children }: { title: string; aside?: ReactNode; children: ReactNode }) {
  return (
    <article aria-label={title} className="flex flex-col gap-2 border-b px-4 py-3 last:border-b-0">
      <div className="flex flex-wrap items-baseline gap-x-2 text-muted">
        <h3 className="font-semibold text-ink">{title}</h3> {aside}
      </div>
      {children}
    </article>
  );
}

function Voice({ name, children }: { name: string; children: ReactNode }) {
  return (
    <div>
      <h4 className="mb-1 text-muted text-xs">{name}</h4>
      {children}
    </div>
  );
}
