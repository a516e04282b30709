// One look at a run's pull request, and the one next thing that follows from it.

import { messageOf, Problem } from "../../core/errors";
import type { ForgeFault } from "../../core/model/forge";
import { now } from "../../core/model/items";
import type { Run } from "../../core/model/run";
import { headCommit } from "../../core/proof/head";
import { ships } from "../../core/proof/ship-gate";
import { isPending } from "../../core/proof/standing";
import { headline } from "../../core/text";
import { isFollowed, isPushDue, isWatched } from "../../core/workflow/publishing";
import { TokenRefused } from "../../forges/api";
import type { Pull } from "../../forges/forge";
import { mergeAside } from "../../workspace/merging";
import { fetchTarget } from "../delivery/remote-target";
import { type Incoming, incomingTarget } from "../delivery/updating";
import { type Engine, exclusively, runOf } from "../engine";
import { type Destination, destinationOf, routeFor } from "./destination";
import { recordEnd } from "./ending";
import { readNews } from "./news";
import { publish } from "./pushing";
import { noted, onForge, publishingOf, recordOnForge } from "./records";
import { answerRound, startRound } from "./rounds";
import { catchUpWithBranch } from "./taking-in";

/** Gives what went wrong, which is also recorded in the run. */
export function lookAt(engine: Engine, runId: string): Promise<Problem | null> {
  return onForge(engine, runId, async () => {
    const before = runOf(engine, runId);
    if (!isWatched(before) && !(isPushDue(before) && isAtRest(before))) return null;
    const problem = await look(engine, runId).then(() => null, problemOf);
    const after = runOf(engine, runId);
    // The owner, or a merge, has moved the run on meanwhile, and that is why the step no longer fits.
    const isOvertaken = after.endedAt !== before.endedAt || !(isWatched(after) || isPushDue(after));
    if (problem && isOvertaken) return null;
    await recordFault(engine, after, problem);
    return problem;
  });
}

function isAtRest(run: Run): boolean {
  return run.closed && !run.landing && !run.checks.some(isPending);
}

async function look(engine: Engine, runId: string): Promise<void> {
  const run = (): Run => runOf(engine, runId);
  const { route, choices } = publishingOf(run());
  const isOpen = isWatched(run());
  const to = await destinationOf(run().repo, (isOpen && route) || (await routeFor(run(), choices)));
  if (!isOpen) return publish(engine, { runId }, to, "muster");
  const pull = await to.forge.pull(run().pullRequest?.number ?? 0);
  if (pull.state !== "open") return recordEnd(engine, runId, pull.state);
  if (!isAtRest(run())) return;
  const pushes = isPushDue(run());
  if (pushes) await publish(engine, { runId }, to, "muster");
  if (!isFollowed(run()) || !isAtRest(run()) || isPushDue(run())) return;
  await answerRound(engine, runId, to.forge, pull.number);
  if (pushes || !ships(run())) return;
  // A forge can take a moment to show a push, so git has the last word on whose commit this is.
  if (pull.commit !== publishingOf(run()).held?.remote)
    return void (await catchUpWithBranch(engine, runId, to, "muster"));
  await takeUpNews(engine, runId, to, pull);
}

async function takeUpNews(engine: Engine, runId: string, { forge, head }: Destination, pull: Pull): Promise<void> {
  const { seen, saw, waiting } = publishingOf(runOf(engine, runId));
  const { news, ignored, summary } = await readNews(forge, head, pull, seen);
  const incoming = pull.mayConflict ? await conflictOf(engine, runId) : null;
  const text = incoming ? `${summary}. It conflicts with ${incoming.name}` : summary;
  const isSettled = waiting !== null && !incoming && news.length === 0;
  if (text !== saw?.text || ignored.length > 0 || isSettled) {
    const changes = { saw: noted(text), seen: [...seen, ...ignored], ...(isSettled && { waiting: null }) };
    await recordOnForge(engine, runId, { type: "forge.seen", text: `On the pull request, ${text}` }, changes);
  }
  if (incoming || news.length > 0) await startRound(engine, runId, incoming ? { incoming } : { news });
}

/** By run: the last pair of commits that merged cleanly. A forge may go on doubting that, as Gitea does for every draft. */
const clean = new Map<string, string>();
const KEPT_PAIRS = 500;

async function conflictOf(engine: Engine, runId: string): Promise<Incoming | null> {
  await fetchTarget(runOf(engine, runId));
  return exclusively(engine, runId, async () => {
    const run = runOf(engine, runId);
    const incoming = await incomingTarget(run, "Muster");
    const pair = `${headCommit(run)} ${incoming?.tip}`;
    if (!incoming || clean.get(runId) === pair) return null;
    const { conflicts } = await mergeAside(
      run.repo,
      engine.home.checkout(runId, "merge"),
      headCommit(run),
      incoming.theirs,
      "Trial",
    );
    if (conflicts.length > 0) return incoming;
    clean.set(runId, pair);
    if (clean.size > KEPT_PAIRS) clean.delete(clean.keys().next().value ?? "");
    return null;
  });
}

function problemOf(error: unknown): Problem {
  if (error instanceof Problem) return error;
  console.error(error);
  return new Problem(messageOf(error), "Try again. If it goes on failing, the server's output says more.", "conflict");
}

/** A fault that lasts is recorded once. */
async function recordFault(engine: Engine, run: Run, problem: Problem | null): Promise<void> {
  const last = publishingOf(run).fault;
  if (!problem) {
    if (last)
      await recordOnForge(engine, run.id, { type: "forge.mended", text: "The forge's fault is over" }, { fault: null });
    return;
  }
  const passes = problem.kind === "unavailable";
  const fix = passes ? `Muster keeps trying. ${problem.fix}` : problem.fix;
  const gist = (text: string): string => text.replace(/\d+/g, "");
  if (last && gist(last.error) === gist(problem.message) && last.fix === fix) return;
  const variable = problem instanceof TokenRefused ? problem.variable : null;
  const fault: ForgeFault = {
    error: problem.message,
    fix,
    passes,
    variable,
    at: last?.passes === passes ? last.at : now(),
  };
  await recordOnForge(
    engine,
    run.id,
    { type: "forge.failed", text: `${headline(problem.message.replace(/\s+/g, " "), 300)} ${fix}` },
    { fault },
  );
}
