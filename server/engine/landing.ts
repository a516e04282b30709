// Landing a run that ships.
import type { LandingPreview } from "../core/api";
import { commitMessage } from "../core/commit-message";
import { Problem } from "../core/errors";
import { assertHeadIs, now } from "../core/items";
import type { Run } from "../core/run";
import { headCommit, isOverridden, shipGate, ships } from "../core/ship-gate";
import { isPending } from "../core/standing";
import { short } from "../core/text";
import { commitsBehind, type Landing, land, planLanding } from "../workspace/landing";
import { currentBranch } from "../workspace/repository";
import { closed, freeDisk } from "./ending";
import { commit, type Engine, exclusively, isDone, runOf, type Target } from "./engine";
import { writeReport } from "./report";

export function previewLanding(engine: Engine, runId: string): Promise<LandingPreview> {
  const run = runOf(engine, runId);
  const preview: LandingPreview = {
    commit: headCommit(run),
    target: run.target,
    message: commitMessage(run),
    behind: 0,
    obstacle: null,
  };
  return exclusively(engine, runId, async () => {
    try {
      const landing = await landingOf(engine, run);
      Object.assign(preview, { target: landing.target, behind: await commitsBehind(landing) });
      await planLanding(landing);
      return preview;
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
): Promise<void> {
  const { runId } = target;
  await exclusively(engine, runId, async () => {
    if (await isDone(engine, target)) return;
    const run = runOf(engine, runId);
    assertHeadIs(run, input.commit);
    const landing = await landingOf(engine, run);
    const landed = {
      branch: landing.target,
      commit: await exclusively(engine, run.repo, () => land(landing, input.message)),
      at: now(),
    };
    const event = {
      type: "run.landed",
      text: `The owner landed the run on ${landed.branch} as ${short(landed.commit)}`,
    };
    await commit(engine, target, ({ endedAt }) => ({ event, facts: { landed, endedAt: endedAt ?? landed.at } }));
  });
  await closed(engine, runId);
  await writeReport(engine, runId);
  // The work has landed whatever happens here; archiving tries again.
  await freeDisk(engine, runOf(engine, runId)).catch(console.error);
}

async function landingOf(engine: Engine, run: Run): Promise<Landing> {
  const refuse = (cause: string, fix: string): Problem => new Problem(cause, fix, "conflict");
  if (run.landed) throw refuse(`This run has already landed on ${run.landed.branch}.`, "There is nothing more to do.");
  if (!ships(run))
    throw refuse(
      `This run does not ship. ${shipGate(run)[0]?.detail}`,
      "Wait for the proof, or override the gate with a reason.",
    );
  if (!isOverridden(run) && run.checks.some(isPending))
    throw refuse("A check is still running.", "Land when it has finished.");
  const target = run.target ?? (await currentBranch(run.repo)) ?? "HEAD";
  return {
    repo: run.repo,
    target,
    base: run.base,
    commit: headCommit(run),
    scratch: engine.home.checkout(run.id, "landing"),
  };
}
