// Claims, newest first, each beside what Muster and the oracle found.

import { Findings } from "@/components/shared/evidence/findings";
import { References, stampOf } from "@/components/shared/evidence/references";
import { VerdictReport } from "@/components/shared/evidence/verdict-report";
import { Fold } from "@/components/ui/fold";
import { Notice } from "@/components/ui/notice";
import { Bullets, Commit, Prose } from "@/components/ui/text";
import { Ago } from "@/components/ui/time";
import { Badge } from "@/components/ui/tone";
import type { Claim } from "@/server/core/model/evidence";
import { describeLarge, describeLeftOut } from "@/server/core/model/left-out";
import { MUSTER } from "@/server/core/model/team";
import { tasksIn } from "@/server/core/proof/claim-state";
import { awaitsExam } from "@/server/core/proof/exam";
import { examLinesOn } from "@/server/core/proof/exam-text";
import { wordedFindings } from "@/server/core/proof/finding-text";
import { plural } from "@/server/core/text";
import { isReturnedForForge } from "@/server/core/workflow/rework";
import { authorAt } from "@/server/core/workflow/shifts";
import { Checks, checksOn, Entry, type EvidenceProps, Voice } from "./entry";
import { TestCounts } from "./test-counts";

const RETURNS = { checks: "by the checks", oracle: "by the oracle", conflict: "with a conflict", owner: "by you" };

export function ClaimEntries({ claims, ...rest }: EvidenceProps & { claims: Claim[] }) {
  const titleOf = (claim: Claim) => {
    const number =
      claims.filter(({ scope, attempt }) => scope === claim.scope && attempt === claim.attempt).indexOf(claim) + 1;
    if (rest.run.attempts) return `Attempt ${claim.attempt}, claim ${number}`;
    return `${claim.scope === "merge" ? "Merge" : claim.task ? "Claim" : "Acceptance"} ${number}`;
  };
  const leads = (claim: Claim) => Number(claim.attempt === rest.run.attempts?.lead);
  return claims
    .toSorted((a, b) => leads(a) - leads(b))
    .map((claim) => <ClaimEntry key={claim.id} {...rest} claim={claim} title={titleOf(claim)} />)
    .reverse();
}

function ClaimEntry({ run, shown, claim, title }: EvidenceProps & { claim: Claim; title: string }) {
  const findings = claim.scope === "merge" ? [] : wordedFindings(run, claim);
  const [notes, held] = [
    findings.filter(({ needs }) => needs === "nobody"),
    findings.filter(({ needs }) => needs !== "nobody"),
  ];
  const task = claim.scope === "task" ? claim.task : undefined;
  const [subject = ""] = claim.summary.split("\n", 1);
  const body = claim.summary.slice(subject.length).trim();
  const checks = checksOn(run, claim.id);
  const isWaiting = checks.length === 0 && awaitsExam(run, claim);
  const inExam = examLinesOn(run, claim);
  const aside = (
    <>
      <Commit id={claim.commit} />
      <span className="ml-auto flex">
        {claim.returnedBy ? (
          <Badge tone={claim.returnedBy === "conflict" ? "warn" : "bad"}>
            Sent back {isReturnedForForge(run, claim) ? "by the pull request" : RETURNS[claim.returnedBy]}
          </Badge>
        ) : claim.merged ? (
          <Badge tone="good">Merged</Badge>
        ) : (
          <Ago at={claim.at} />
        )}
      </span>
    </>
  );
  return (
    <Entry title={title} aside={aside}>
      {claim.scope === "merge" && <p className="text-muted text-xs">{tasksIn(claim)}, on top of the tasks before.</p>}
      {claim.scope !== "merge" && claim.seat !== MUSTER && (
        <Voice name={`${authorAt(run, claim.seat, claim.at)} says`}>
          <div className="flex flex-col gap-0.5 border-edge border-l-2 pl-2.5">
            <Prose text={subject} className="font-medium" />
            {body && <Prose text={body} />}
            <References runId={run.id} stamp={stampOf(run)} item={claim} />
          </div>
        </Voice>
      )}
      {isWaiting && <p className="text-muted">It is checked once the acceptance tests are ready.</p>}
      {!isWaiting && (checks.length > 0 || claim.scope === "run") && (
        <Voice name="Muster found">
          <Checks run={run} shown={shown} checks={checks} />
          <TestCounts run={run} claim={claim} />
        </Voice>
      )}
      {inExam.length > 0 && (
        <Voice name="Exam">
          <Bullets items={inExam} />
        </Voice>
      )}
      {claim.strays.length > 0 && claim.scope !== "merge" && (
        <Voice name="Changed, though the task does not list it">
          <Bullets items={claim.strays} className="font-mono text-xs" />
        </Voice>
      )}
      {claim.leftOut.length > 0 && claim.scope !== "merge" && (
        <Voice name="Written, but not in the commit">
          <Bullets items={claim.leftOut.map(describeLeftOut)} className="text-xs" />
        </Voice>
      )}
      {claim.withdrawn.length > 0 && claim.scope !== "merge" && (
        <Voice name="Its history is squashed, since these once held what may be a secret">
          <Bullets items={claim.withdrawn} className="font-mono text-xs" />
        </Voice>
      )}
      {claim.large.length > 0 && claim.scope !== "merge" && (
        <Notice tone="warn">
          <p className="font-medium">This commit has large files</p>
          <Bullets items={claim.large.map(describeLarge)} />
        </Notice>
      )}
      {claim.breaches.length > 0 && claim.scope !== "merge" && (
        <Notice tone="warn">
          <p className="font-medium">Golden rules warn</p>
          <Bullets items={claim.breaches.map(({ rule, detail }) => `${rule}: ${detail}`)} />
        </Notice>
      )}
      {held.length > 0 && (
        <Voice name="Findings">
          <Findings runId={run.id} task={task} findings={held} />
        </Voice>
      )}
      {notes.length > 0 && (
        <Fold
          title={
            <span className="font-normal text-muted text-xs">
              {plural(notes.length, "finding")} for your information
            </span>
          }
        >
          <Findings runId={run.id} task={task} findings={notes} />
        </Fold>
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
