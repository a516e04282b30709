// Commits that others have pushed to a pull request's branch. They are merged into the run and proved, never overwritten.

import { Problem } from "../../core/errors";
import type { Twins } from "../../core/model/forge";
import type { Run } from "../../core/model/run";
import { MUSTER } from "../../core/model/team";
import { acceptedExam } from "../../core/proof/exam";
import { headCommit } from "../../core/proof/head";
import { short } from "../../core/text";
import { git, orNull } from "../../workspace/git";
import { commitWithFiles } from "../../workspace/merging";
import { fetchBranch } from "../../workspace/remotes";
import { changedFiles, isAncestor } from "../../workspace/repository";
import { identityOf } from "../../workspace/snapshot";
import { fetchTarget } from "../delivery/remote-target";
import { type Incoming, mergeIn } from "../delivery/updating";
import { type Engine, runOf } from "../engine";
import type { Destination } from "./destination";
import { noted, publishingOf, withPublishing } from "./records";
import { hasRoom } from "./room";

/**
 * Gives the branch's commit on the forge, which the run holds, or null if there is no such branch. If it has commits that
 * the run lacks, they are taken in, and the push is due once the result is proved. Unless the owner has asked for the
 * push just now, that waits for room under the caps.
 */
export async function catchUpWithBranch(
  engine: Engine,
  runId: string,
  to: Destination,
  by: "owner" | "muster",
): Promise<Twins | null | "behind"> {
  const run = runOf(engine, runId);
  const tip = await fetchBranch(to.branch);
  if (!tip) return null;
  const held = await heldOf(run, to, tip);
  // The owner can take the run back to work that never held what was taken in.
  const isHeld = !publishingOf(run).isShared || (await isAncestor(run.repo, held.local, headCommit(run)));
  if (tip === held.remote && isHeld) return held;
  if (by === "owner" || (await hasRoom(engine, runId)))
    await mergeIn(engine, { runId }, headCommit(run), (latest) => incomingCommits(latest, to, held, tip));
  return "behind";
}

async function heldOf(run: Run, { route }: Destination, tip: string): Promise<Twins> {
  const { repo, pullRequest } = run;
  const { held, pushing, route: used } = publishingOf(run);
  const isSame = used?.fork === route.fork && used.branch === route.branch;
  if (isSame && pushing && (await isAncestor(repo, pushing.remote, tip))) return pushing;
  if (isSame && held) return held;
  if (route.branch === run.branch && pullRequest && !used) {
    const base = run.claims.findLast(({ commit }) => commit === pullRequest.commit)?.base ?? run.base;
    return { remote: pullRequest.pushed ?? pullRequest.commit, local: pullRequest.commit, base };
  }
  // The owner, or an agent with their approval, has pushed the run's own branch.
  if (route.branch === run.branch && (await isAncestor(repo, tip, headCommit(run))))
    return { remote: tip, local: tip, base: run.base };
  throw new Problem(
    `${route.fork} already has a branch ${route.branch}, which is not this run's.`,
    `Delete it there, or choose another name: muster pr ${run.id} --branch NAME`,
    "conflict",
  );
}

/** The pushed history is not the run's, so their files are put on the run's twin of the commit that they built on. */
async function incomingCommits(run: Run, { route }: Destination, held: Twins, tip: string): Promise<Incoming> {
  const { repo } = run;
  // They may have merged the target into the branch, or rebased the branch onto it.
  const target = await fetchTarget(run);
  const theirBase = target && (await git(repo, ["merge-base", tip, target]).catch(orNull));
  const isNewer = theirBase !== null && !(await isAncestor(repo, theirBase, held.local));
  const base = isNewer && (await isAncestor(repo, run.base, theirBase)) ? theirBase : run.base;
  const parents = [held.local, ...(isNewer ? [theirBase] : [])].flatMap((parent) => ["-p", parent]);
  const name = `${route.fork}/${route.branch}`;
  const files = await withoutExam(run, held, tip);
  const theirs = await git(
    repo,
    ["commit-tree", `${files}^{tree}`, ...parents, "-m", `What others pushed to ${name}`],
    { env: identityOf(MUSTER) },
  );
  const text = `Muster took in ${short(tip)}, which someone pushed to ${name}`;
  const changes = { held: { remote: tip, local: theirs, base }, pushing: null, route, isShared: true, due: true };
  return {
    ...{ tip: base, theirs, name, text, unattended: run.unattended },
    facts: (latest) =>
      withPublishing(latest, { ...changes, did: noted(`Took in ${short(tip)}, which someone else pushed`) }),
  };
}

/** The builder's history must not get the acceptance tests, which the pushed commits have. */
async function withoutExam(run: Run, held: Twins, tip: string): Promise<string> {
  const paths = acceptedExam(run)?.files.map(({ path }) => path) ?? [];
  if (paths.length === 0) return tip;
  const changed = (await changedFiles(run.repo, held.remote, tip)).find(({ oldPath }) => paths.includes(oldPath));
  if (!changed)
    return commitWithFiles(run.repo, { onto: tip, from: held.local, paths }, "Without the acceptance tests");
  throw new Problem(
    `Someone has changed ${changed.oldPath} in the pull request. It holds acceptance tests, so Muster cannot take that in.`,
    "Undo that change on the branch, or stop following the pull request and finish it yourself.",
    "conflict",
  );
}
