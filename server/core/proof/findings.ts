// The findings on a claim: those stored with it, and those that are read off the results of its checks.

import type { Claim, TestCounts } from "../model/evidence";
import type { Finding } from "../model/finding";
import type { Run } from "../model/run";
import { checksOf } from "./claim-state";
import { headClaim } from "./head";
import { isMet, isPending, latestCheck } from "./standing";

/** These read results that can change, as when a check is run again. Those that read a diff are in server/proof. */
const RESULT_PROVERS: ((run: Run, claim: Claim) => Finding[])[] = [fewerTests, undoneTasks];

/** Only the head claim's results are compared with the base's, since the base may have moved on from an older one. */
export function findingsOn(run: Run, claim: Claim): Finding[] {
  const provers = claim.id === headClaim(run)?.id ? RESULT_PROVERS : [];
  return [...claim.findings, ...provers.flatMap((prover) => prover(run, claim))];
}

export function isAccepted(run: Run, { id }: Finding): boolean {
  return run.acceptedFindings.some((accepted) => accepted.id === id);
}

/** Those that the owner has not accepted. */
export function openFindings(run: Run, claim = headClaim(run)): Finding[] {
  return claim ? findingsOn(run, claim).filter((finding) => !isAccepted(run, finding)) : [];
}

function fewerTests(run: Run, claim: Claim): Finding[] {
  const ran = ({ passed, failed }: TestCounts): number => passed + failed;
  return run.project.checks.flatMap(({ name }): Finding[] => {
    const onBase = run.checks.findLast((check) => check.claim === null && check.name === name && check.tests)?.tests;
    const check = latestCheck(run, claim.id, name);
    if (!onBase || (check?.status !== "passed" && check?.status !== "failed")) return [];
    const [before, after] = [ran(onBase), check.tests && ran(check.tests)];
    const id = `fewer-tests/${name}/${before}/${after}`;
    return (after ?? 0) < before ? [{ id, kind: "fewer-tests", path: null, check: name, before, after }] : [];
  });
}

function undoneTasks(run: Run, claim: Claim): Finding[] {
  return (claim.scope === "run" ? checksOf(run, claim) : [])
    .filter((check) => check.kind === "verify" && !isPending(check) && !isMet(run, check))
    .map(({ name }) => ({ id: `verify-undone/${name}`, kind: "verify-undone", path: null, check: name }));
}
