// The owner's commands about a run's pull request. Nothing lands locally.

import type {
  FollowInput,
  LookInput,
  PullRequestInput,
  PullRequestPreview,
  PullRequestQuery,
} from "../../core/api/forge";
import { Problem } from "../../core/errors";
import type { PullRequestChoices, PullRequestRoute } from "../../core/model/forge";
import { assertHeadIs } from "../../core/model/items";
import type { Run } from "../../core/model/run";
import { headCommit } from "../../core/proof/head";
import { plural } from "../../core/text";
import { isPushDue, isWatched, roundsAllowed } from "../../core/workflow/publishing";
import { runsOnForges } from "../../store/pull-requests";
import { commit, type Engine, findRun, isDone, runOf, type Target } from "../engine";
import { branchFor, destinationOf, routeFor, routeWarnings } from "../forge/destination";
import { lookAt } from "../forge/looking";
import { assertPublishable, bodyOf, publish, titleOf } from "../forge/pushing";
import { onForge, publishingOf, recordOnForge, withPublishing } from "../forge/records";

export async function previewPullRequest(
  engine: Engine,
  runId: string,
  query: PullRequestQuery,
): Promise<PullRequestPreview> {
  const run = runOf(engine, runId);
  const preview = { commit: headCommit(run), title: titleOf(run) };
  try {
    const route = await routeWith(run, query);
    await assertPublishable(run, route);
    const { place, forge, head } = await destinationOf(run.repo, route);
    const open = place.project ? (await forge.pullsFrom(head)).find(({ state }) => state === "open") : undefined;
    const [body, warnings] = [await bodyOf(run, place.kind.templates, open?.body), await routeWarnings(run, route)];
    return { ...preview, remote: route.fork, route, body, warnings, obstacle: null };
  } catch (error) {
    if (!(error instanceof Problem)) throw error;
    const obstacle = { error: error.message, fix: error.fix };
    return { ...preview, remote: null, route: null, body: await bodyOf(run, []), warnings: [], obstacle };
  }
}

export function openPullRequest(engine: Engine, target: Target, input: PullRequestInput): Promise<void> {
  const { commit: at, title, ...given } = input;
  return onForge(engine, target.runId, async () => {
    if (isDone(engine, target)) return;
    const run = runOf(engine, target.runId);
    assertHeadIs(run, at);
    const route = await routeWith(run, given);
    await assertPublishable(run, route);
    const to = await destinationOf(run.repo, route);
    const changes = { choices: choicesWith(run, given), ...(title && { title }) };
    await recordOnForge(engine, run.id, { type: "forge.chosen", text: "The owner asked for a push" }, changes);
    await publish(engine, target, to, "owner");
  });
}

export async function setFollowing(engine: Engine, target: Target, input: FollowInput): Promise<void> {
  await onForge(engine, target.runId, () =>
    commit(engine, target, (run) => {
      const stops = input.follow === false;
      if (!isWatched(run) && !(stops && run.publishing)) throw nothingToWatch(run);
      const facts = withPublishing(run, {
        choices: choicesWith(run, input),
        waiting: null,
        ...(stops && { due: false, round: null, fault: null }),
      });
      const rounds = plural(roundsAllowed(publishingOf({ ...run, ...facts })), "round");
      const text = stops ? "The owner has Muster push and post no more" : `The owner allows the pull request ${rounds}`;
      return { event: { type: "forge.chosen", text }, facts };
    }),
  );
  if (input.follow !== false) await lookAt(engine, target.runId);
}

/** Throws what goes wrong. A new token also gets the other runs going that the old one had stopped. */
export async function lookNow(engine: Engine, runId: string, { token }: LookInput): Promise<void> {
  const run = runOf(engine, runId);
  if (!isWatched(run) && !isPushDue(run)) throw nothingToWatch(run);
  const variable = run.publishing?.fault?.variable;
  const former = variable && process.env[variable];
  if (token && variable) process.env[variable] = token;
  const problem = await lookAt(engine, runId);
  if (problem && token && variable && runOf(engine, runId).publishing?.fault?.variable)
    process.env[variable] = former ?? "";
  if (problem) throw problem;
  const others = token && variable ? runsOnForges(engine.store) : [];
  for (const id of others) if (findRun(engine, id)?.publishing?.fault?.variable) await lookAt(engine, id);
}

function nothingToWatch({ id }: Run): Problem {
  return new Problem(
    "Muster knows of no open pull request of this run.",
    `Open one, or update it: muster pr ${id}`,
    "conflict",
  );
}

function choicesWith(run: Run, given: PullRequestChoices): PullRequestChoices {
  return {
    ...run.publishing?.choices,
    ...Object.fromEntries(Object.entries(given).filter(([, value]) => value !== undefined)),
  };
}

/** An open pull request stays where it is. */
async function routeWith(run: Run, given: PullRequestChoices): Promise<PullRequestRoute> {
  const isOpen = run.pullRequest?.state === "open";
  const route = (isOpen && run.publishing?.route) || (await routeFor(run, isOpen ? {} : choicesWith(run, given)));
  const wanted = { ...given, branch: given.branch && branchFor(run, given.branch) };
  const moved = (["remote", "base", "fork", "branch"] as const).find(
    (key) => wanted[key] && wanted[key] !== route[key],
  );
  const redrafts = given.draft !== undefined && given.draft !== (run.publishing?.choices.draft ?? false);
  if (!isOpen || !(moved || redrafts)) return route;
  throw new Problem(
    `The pull request is open already, so Muster cannot change ${moved ? `its ${moved}` : "whether it is a draft"}.`,
    moved ? "Close it on the forge, and then open another." : "Change that on the forge.",
    "conflict",
  );
}
