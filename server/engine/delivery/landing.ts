// Landing a run that ships.

import type { LandingPreview } from "../../core/api/landing";
import { messageOf, Problem } from "../../core/errors";
import type { NewEvent } from "../../core/model/event";
import { assertHeadIs, now } from "../../core/model/items";
import type { Run } from "../../core/model/run";
import { headClaim, headCommit } from "../../core/proof/head";
import { short } from "../../core/text";
import { commitMessage } from "../../report/commit-message";
import { type Landing, land, planLanding, refOf } from "../../workspace/landing";
import { currentBranch, isAncestor, missingRepository } from "../../workspace/repository";
import { commit, type Engine, exclusively, isDone, runOf, type Target } from "../engine";
import { freeDisk } from "../runs/disk";
import { recordRunClosed } from "../runs/ending";
import { listRuns } from "../runs/lists";
import { unclaimedIn } from "../seats/unclaimed";
import { writeReport } from "./report";
import { assertDeliverable, standingTo } from "./target";
import { clearTogether } from "./together";

export function previewLanding(engine: Engine, runId: string): Promise<LandingPreview> {
  const run = runOf(engine, runId);
  const preview: LandingPreview = {
    commit: headCommit(run),
    target: run.target,
    message: commitMessage(run),
    behind: 0,
    obstacle: null,
    unclaimed: [],
    large: headClaim(run)?.large ?? [],
  };
  return exclusively(engine, runId, async () => {
    try {
      const landing = await landingOf(engine, run);
      Object.assign(preview, await standingTo(run, landing.target));
      await planLanding(landing);
      return { ...preview, unclaimed: await unclaimedIn(engine, run) };
    } catch (error) {
      if (!(error instanceof Problem)) throw error;
      return { ...preview, obstacle: { error: error.message, fix: error.fix } };
    }
  });
}

export async function landRun(
  engine: Engine,
  target: Target,
  input: { commit: string; message: string },
  proved?: string,
): Promise<void> {
  const { runId } = target;
  await exclusively(engine, runId, async () => {
    if (isDone(engine, target)) return;
    const run = runOf(engine, runId);
    assertHeadIs(run, input.commit);
    const landing = await landingOf(engine, run);
    const intend = (made: string): Promise<Run> =>
      commit(engine, { runId }, (latest) => {
        // A BLOCKER or a review may have come in while the hooks ran.
        assertLandable(latest);
        return {
          event: { type: "run.landing", text: `Landing ${short(made)} on ${landing.target}` },
          facts: { landing: { branch: landing.target, commit: made } },
        };
      });
    await exclusively(engine, run.repo, () => land(landing, input.message, intend, proved)).finally(() =>
      recordLanding(engine, target),
    );
  });
  await afterLanding(engine, runId);
}

/** Finishes a landing that a crash cut short. */
export async function settleLanding(engine: Engine, runId: string): Promise<void> {
  if (await exclusively(engine, runId, () => recordLanding(engine, { runId })))
    afterLanding(engine, runId).catch(console.error);
}

/** For landings whose clean-up a crash cut short, or something refused. */
export async function resumeCleanUps(engine: Engine): Promise<void> {
  await exclusively(engine, "land all", () => clearTogether(engine));
  for (const { summary } of listRuns(engine, { ids: engine.home.runsWithWork(), archived: false, status: "landed" }))
    if (runOf(engine, summary.id).landed) await afterLanding(engine, summary.id);
}

/** git says whether the branch has moved. */
async function recordLanding(engine: Engine, target: Target): Promise<boolean> {
  const { repo, landing } = runOf(engine, target.runId);
  if (!landing) return false;
  if (!(await isAncestor(repo, landing.commit, refOf(landing.branch)))) {
    const event: NewEvent = { type: "run.not-landed", text: "The landing did not take place" };
    await commit(engine, { runId: target.runId }, () => ({ event, facts: { landing: null } }));
    return false;
  }
  const landed = { ...landing, at: now() };
  const event: NewEvent = {
    type: "run.landed",
    text: `The owner landed the run on ${landed.branch} as ${short(landed.commit)}`,
  };
  await commit(engine, target, ({ endedAt }) => ({
    event,
    facts: { landed, landing: null, endedAt: endedAt ?? landed.at },
  }));
  return true;
}

async function afterLanding(engine: Engine, runId: string): Promise<void> {
  await recordRunClosed(engine, runId);
  await writeReport(engine, runId);
  // The work has landed whatever happens here; archiving tries again.
  await freeDisk(engine, runId).catch((error: unknown) => {
    const event: NewEvent = {
      type: "run.kept",
      text: `The worktrees are kept until the run is archived. ${messageOf(error)}`,
    };
    return commit(engine, { runId }, () => ({ event }));
  });
}

function assertLandable(run: Run): void {
  const moved = missingRepository(run.repo);
  if (moved) throw moved;
  assertDeliverable(run, "There is nothing more to do.");
}

export async function landingOf(engine: Engine, run: Run): Promise<Landing> {
  const moved = missingRepository(run.repo);
  if (moved) throw moved;
  assertLandable(run);
  const target = run.target ?? (await currentBranch(run.repo)) ?? "HEAD";
  return {
    repo: run.repo,
    target,
    base: run.base,
    commit: headCommit(run),
    scratch: engine.home.checkout(run.id, "landing"),
  };
}
