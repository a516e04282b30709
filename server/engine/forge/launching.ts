// A launch that asks for a pull request. What would keep it from being opened is refused now, and not hours later.

import { Problem } from "../../core/errors";
import { Publishing, type PullRequestChoices } from "../../core/model/forge";
import type { RunFacts } from "../../core/model/run";
import { isForgeToken } from "../../system/environment";
import { rootOf } from "../../workspace/repository";
import { fetchTarget } from "../delivery/remote-target";
import { destinationOf, routeFor, routeWarnings } from "./destination";

/** A run for a pull request into a branch of the owner's choice starts from the remote's copy of that branch. */
export async function startFor(path: string, choices: PullRequestChoices | undefined): Promise<string | undefined> {
  if (!choices?.base) return undefined;
  const ref = await fetchTarget({
    repo: await rootOf(path),
    target: null,
    pullRequest: null,
    publishing: Publishing.parse({ choices }),
  });
  if (ref) return ref;
  throw new Problem(
    `The remote has no branch "${choices.base}" for the pull request to go into.`,
    "Push it, or choose another base.",
  );
}

export async function withForge(facts: RunFacts, wanted: PullRequestChoices | undefined): Promise<RunFacts> {
  const withheld = facts.project.policy.sandbox.env
    .filter(isForgeToken)
    .map(
      (name) =>
        `Agents and checks do not get ${name}, since it is a forge's token. Give them a token of their own, under another name.`,
    );
  const warnings = [...facts.warnings, ...withheld];
  if (!wanted) return { ...facts, warnings };
  if (facts.question)
    throw new Problem("A question changes nothing, so it gets no pull request.", "Leave one of them out.");
  const choices = { ...wanted, follow: wanted.follow ?? true };
  const route = await routeFor(facts, choices);
  try {
    const { forge, head } = await destinationOf(facts.repo, route);
    if (head.project) await forge.pullsFrom(head);
  } catch (error) {
    // The work can begin during an outage.
    if (!(error instanceof Problem && error.kind === "unavailable")) throw error;
  }
  return {
    ...facts,
    warnings: [...warnings, ...(await routeWarnings(facts, route))],
    publishing: Publishing.parse({ choices, due: true }),
  };
}
