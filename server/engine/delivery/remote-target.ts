// The remote's copy of a run's target branch, and when that is the one to keep up with.

import { readForgeSettings } from "../../config/project/project-file";
import type { TargetView } from "../../core/api/landing";
import { Problem } from "../../core/errors";
import type { Run } from "../../core/model/run";
import { locateForge } from "../../forges/locate";
import { git, orNull } from "../../workspace/git";
import { commitsBetween, refOf } from "../../workspace/landing";
import { buildsOnDropped, fetchBranch, remoteOf, trackingRef } from "../../workspace/remotes";
import { isAncestor, resolveCommit } from "../../workspace/repository";
import { standingTo } from "./target";

type Targeted = Pick<Run, "repo" | "target" | "publishing" | "pullRequest">;

/** Null if the run started on no branch, or the repository has no remote. */
async function remoteTargetOf(run: Targeted): Promise<{ remote: string; base: string } | null> {
  const { repo, target, publishing, pullRequest } = run;
  if (publishing?.route && pullRequest) return publishing.route;
  const { remote: wanted, base: chosen } = publishing?.choices ?? {};
  const branch = chosen ?? target;
  if (!branch || !(await git(repo, ["remote"]))) return null;
  const { remote, base } = await remoteOf(repo, branch, wanted ?? (await readForgeSettings(repo)).remote);
  return { remote, base: chosen ?? base };
}

/**
 * Fetches the remote's copy of the branch that the run goes into, and gives its ref, such as `refs/remotes/origin/main`.
 * Null if there is no such copy. No branch of the owner's moves.
 */
export async function fetchTarget(run: Targeted): Promise<string | null> {
  const found = await remoteTargetOf(run);
  if (!found) return null;
  const [{ repo }, { remote, base }] = [run, found];
  const { kind, url } = await locateForge(repo, remote, await readForgeSettings(repo));
  const tip = await fetchBranch({ repo, remote, branch: base, settings: kind.gitSettings?.(url) ?? {} });
  return tip && trackingRef(remote, base);
}

/**
 * The ref that an update merges, as last fetched, and how the run stands to it. It is the remote's copy for a run that goes
 * there in a pull request, and for one whose local branch is merely behind that copy.
 */
export async function updateSource(run: Run): Promise<TargetView & { ref: string }> {
  const { repo, base, target, apartBase } = run;
  const own = { ref: refOf(`${target}`), ...(await standingTo(run, target)) };
  const found = run.landed ? null : await remoteTargetOf(run).catch(orNoRemote);
  const ref = found && trackingRef(found.remote, found.base);
  const tip = ref && (await resolveCommit(repo, ref));
  if (!found || !ref || !tip) return own;
  const local = await resolveCommit(repo, own.ref);
  const isForPullRequest = run.pullRequest?.state === "open" || run.publishing?.due === true;
  const isAhead = local !== null && local !== tip && (await isAncestor(repo, local, tip));
  if (!isForPullRequest && !isAhead) return { ...own, remote: found.remote };
  // The owner's branch may hold commits that were never pushed. It may also still hold those that the remote has lost.
  const holders = local && !(await buildsOnDropped(repo, ref, base)) ? [tip, local] : [tip];
  const dropped =
    base === apartBase ? 0 : Number(await git(repo, ["rev-list", "--count", base, "--not", ...holders]).catch(orNull));
  const behind = await commitsBetween(repo, base, tip);
  return {
    ref,
    target: `${found.remote}/${found.base}`,
    behind,
    ...(dropped > 0 && { dropped }),
    remote: found.remote,
  };
}

/** A remote that is gone, or a broken project file, must not hide how the run stands to the local branch. */
function orNoRemote(error: unknown): null {
  if (error instanceof Problem) return null;
  throw error;
}
