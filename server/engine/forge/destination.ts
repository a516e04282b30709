// Where a run's pull request goes: its remotes, its branches and its forge.

import { readForgeSettings } from "../../config/project/project-file";
import { Problem } from "../../core/errors";
import type { PullRequestChoices, PullRequestRoute } from "../../core/model/forge";
import type { Run } from "../../core/model/run";
import { headline, plural } from "../../core/text";
import type { Forge, Head } from "../../forges/forge";
import { type LocatedForge, locateForge } from "../../forges/locate";
import { commitsBetween } from "../../workspace/landing";
import { assertBranchName, pushRemoteOf, type RemoteBranch, remoteOf, trackingRef } from "../../workspace/remotes";

export type Destination = {
  route: PullRequestRoute;
  place: LocatedForge;
  forge: Forge;
  head: Head;
  branch: RemoteBranch;
};

type Routed = Pick<Run, "id" | "repo" | "goal" | "issue" | "branch" | "target">;

/** Some forges cut a longer name short in their lists. */
const MAX_SLUG = 40;

export async function routeFor(run: Routed, choices: PullRequestChoices): Promise<PullRequestRoute> {
  const { repo } = run;
  const target = choices.base ?? run.target;
  if (!target)
    throw new Problem(
      "The run started on no branch, so a pull request has none to go into.",
      "Name its base, or land the run instead.",
      "conflict",
    );
  const { remote, base: followed } = await remoteOf(
    repo,
    target,
    choices.remote ?? (await readForgeSettings(repo)).remote,
  );
  const { remote: fork } = await remoteOf(repo, target, choices.fork ?? (await pushRemoteOf(repo, target)) ?? remote);
  const [base, branch] = [choices.base ?? followed, branchFor(run, choices.branch)];
  for (const name of [base, branch]) await assertBranchName(repo, name);
  if (branch === base)
    throw new Problem(`The pull request's branch cannot be its base, ${base}.`, "Choose another name for the branch.");
  return { remote, base, fork, branch };
}

export function branchFor(
  { id, goal, issue, branch }: Omit<Routed, "repo" | "target">,
  pattern: string | undefined,
): string {
  if (!pattern) return branch;
  if (!issue && pattern.includes("{issue}"))
    throw new Problem(
      `The branch name ${pattern} has {issue}, and this run is not from an issue.`,
      "Use {run} or {title}.",
    );
  const words = headline(goal)
    .normalize("NFKD")
    .replace(/\p{M}/gu, "")
    .toLowerCase()
    .match(/[a-z\d]+/g);
  const title = words?.join("-").slice(0, MAX_SLUG).replace(/-$/, "") ?? id;
  return pattern.replaceAll("{run}", id).replaceAll("{issue}", `${issue?.number}`).replaceAll("{title}", title);
}

export async function destinationOf(repo: string, route: PullRequestRoute): Promise<Destination> {
  const settings = await readForgeSettings(repo);
  const locate = async (name: string) => locateForge(repo, (await remoteOf(repo, route.base, name)).remote, settings);
  const place = await locate(route.remote);
  const fork = route.fork === route.remote ? place : await locate(route.fork);
  if (place.url && fork.url && new URL(place.url).hostname !== new URL(fork.url).hostname)
    throw new Problem(
      `The remote ${route.fork} is not on ${place.url}, so it is no fork of ${place.project}.`,
      "Choose another remote as the fork.",
      "conflict",
    );
  return {
    route,
    place,
    forge: place.kind.connect(place),
    head: { project: fork.project, branch: route.branch },
    branch: { repo, remote: route.fork, branch: route.branch, settings: place.kind.gitSettings?.(place.url) ?? {} },
  };
}

/** As last fetched. */
export async function routeWarnings(
  { repo, base }: Pick<Run, "repo" | "base">,
  route: PullRequestRoute,
): Promise<string[]> {
  const count = await commitsBetween(repo, trackingRef(route.remote, route.base), base);
  return count > 0
    ? [
        `The run builds on ${plural(count, "commit")} that ${route.remote}/${route.base} lacks, which its pull request publishes too.`,
      ]
    : [];
}
