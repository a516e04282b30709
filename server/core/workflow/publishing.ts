// What Muster owes a run on its forge.

import { DEFAULT_ROUNDS, type Publishing } from "../model/forge";
import type { Need } from "../model/need";
import type { Run } from "../model/run";
import { headCommit } from "../proof/head";
import { ships } from "../proof/ship-gate";
import { makesCommit } from "./graph";

/** Its pull request is open, so Muster looks for a merge or a close while a server runs. */
export function isWatched({ pullRequest, publishing, archived, landed }: Run): boolean {
  return Boolean(publishing && pullRequest?.number && pullRequest.state === "open" && !archived && !landed);
}

export function isFollowed(run: Run): boolean {
  return isWatched(run) && run.publishing?.choices.follow === true;
}

/** The run has proved work that the owner wants on the forge, and that is not there yet. */
export function isPushDue(run: Run): boolean {
  const { publishing, pullRequest, landed, archived, base } = run;
  if (!publishing || landed || archived || !makesCommit(run)) return false;
  const isWanted = publishing.due || (isFollowed(run) && pullRequest?.commit !== headCommit(run));
  return isWanted && (pullRequest !== null || headCommit(run) !== base) && ships(run);
}

function needsOwner({ publishing }: Run): boolean {
  return publishing?.fault?.passes === false;
}

/** A push is due, and Muster will get it done without the owner, if need be after an outage. */
export function awaitsPush(run: Run): boolean {
  return isPushDue(run) && !needsOwner(run);
}

/** Whether Muster may still open the run's first pull request by itself. False once it is open, has failed, or has nothing to hold. */
export function awaitsPullRequest(run: Run): boolean {
  return run.pullRequest === null && run.publishing?.due === true && (!run.endedAt || awaitsPush(run));
}

/** A fault that needs the owner lets the server go, so that the next one starts with their new token. */
export function needsServerForForge(run: Run): boolean {
  return (isPushDue(run) || isFollowed(run)) && !needsOwner(run);
}

/** The owner has asked for more than the pull request holds. */
export function hasUnpushedFollowUp({ followUps, pullRequest }: Run): boolean {
  return followUps.some(({ from, at }) => !from && at > (pullRequest?.at ?? ""));
}

export function isMerged(run: Run): boolean {
  return run.pullRequest?.state === "merged" && !hasUnpushedFollowUp(run);
}

export function roundsAllowed({ choices }: Publishing): number {
  return choices.rounds ?? DEFAULT_ROUNDS;
}

/** For a run that has ended. */
export function forgeNeeds(run: Run): Need[] {
  const { id: runId, publishing, pullRequest } = run;
  if (!publishing || !(isPushDue(run) || isFollowed(run))) return [];
  const { fault, waiting, rounds } = publishing;
  const url = pullRequest?.state === "open" ? pullRequest.url : null;
  if (fault && !fault.passes) return [{ id: `${runId}/forge`, runId, at: fault.at, kind: "forge", url, fault }];
  if (!waiting || !url) return [];
  return [{ id: `${runId}/forge-rounds/${rounds}`, runId, kind: "forge-rounds", url, rounds, ...waiting }];
}

/** How the pull request stands, in a few words; null if there is nothing to tell. */
export function pullRequestLine(run: Run): string | null {
  const { pullRequest, publishing } = run;
  const name = `Pull request${pullRequest?.number ? ` #${pullRequest.number}` : ""}`;
  if (isMerged(run)) return `${name} is merged`;
  if (isPushDue(run)) return publishing?.fault?.error.split("\n")[0] ?? "Pushing to the forge";
  if (pullRequest?.state === "closed" && !hasUnpushedFollowUp(run)) return `${name} was closed without a merge`;
  return pullRequest?.commit === headCommit(run) && ships(run) ? `${name} is open` : null;
}
