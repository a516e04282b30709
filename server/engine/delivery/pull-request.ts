// Pushing a run's branch and opening a pull request for it, with `gh`. Nothing lands locally.

import type { PullRequestInput } from "../../core/api/inputs";
import type { PullRequestPreview } from "../../core/api/views";
import { Problem } from "../../core/errors";
import { assertHeadIs, now } from "../../core/model/items";
import type { Run } from "../../core/model/run";
import { headCommit } from "../../core/proof/head";
import { headline, plain } from "../../core/text";
import { assertGh, buildsOnDropped, publish, remoteOf } from "../../forges/github";
import { commitMessage } from "../../report/commit-message";
import { pullRequestBody } from "../../report/pull-request";
import { squashed } from "../../workspace/merging";
import { isAncestor } from "../../workspace/repository";
import { commit, type Engine, exclusively, isDone, runOf, type Target } from "../engine";
import { writeReport } from "./report";
import { assertDeliverable, holdsDroppedBase, standingTo } from "./target";

export async function previewPullRequest(engine: Engine, runId: string): Promise<PullRequestPreview> {
  const run = runOf(engine, runId);
  const title = run.pullRequest?.title ?? headline(commitMessage(run));
  const preview = { commit: headCommit(run), title, body: pullRequestBody(run) };
  try {
    return { ...preview, remote: (await destinationOf(run)).remote, obstacle: null };
  } catch (error) {
    if (!(error instanceof Problem)) throw error;
    return { ...preview, remote: null, obstacle: { error: error.message, fix: error.fix } };
  }
}

export function openPullRequest(engine: Engine, target: Target, input: PullRequestInput): Promise<void> {
  return exclusively(engine, target.runId, async () => {
    if (isDone(engine, target)) return;
    const run = runOf(engine, target.runId);
    assertHeadIs(run, input.commit);
    const title = headline(plain(input.title ?? run.pullRequest?.title ?? commitMessage(run)), 200);
    const text = { title, keepsTitle: input.title === undefined, body: pullRequestBody(run) };
    const destination = await destinationOf(run);
    const { commit: pushed, replaces } = await pushOf(run);
    const url = await publish({
      repo: run.repo,
      branch: run.branch,
      commit: pushed,
      replaces,
      ...text,
      ...destination,
    });
    const after = await commit(engine, target, () => ({
      event: { type: "run.published", text: `The owner pushed ${run.branch}, which is in ${url}` },
      facts: { pullRequest: { url, title, commit: input.commit, pushed, at: now() } },
    }));
    if (after.closed) await writeReport(engine, run.id);
  });
}

/** History that the owner took off the target may hold a secret, so work that once built on it goes as one commit. */
async function pushOf(run: Run): Promise<{ commit: string; replaces: string | undefined }> {
  const head = headCommit(run);
  if (!(await holdsDroppedBase(run))) return { commit: head, replaces: undefined };
  const made = await squashed(run.repo, run.base, head, commitMessage(run));
  const last = run.pullRequest?.pushed ?? run.pullRequest?.commit;
  return { commit: made, replaces: last && !(await isAncestor(run.repo, last, made)) ? last : undefined };
}

async function destinationOf(run: Run): Promise<{ remote: string; base: string }> {
  const refuse = (cause: string, fix: string): Problem => new Problem(cause, fix, "conflict");
  assertDeliverable(run, "Push that branch yourself.");
  if (headCommit(run) === run.base) throw refuse("The run changes nothing.", "Archive it.");
  if (!run.target)
    throw refuse("The run started on no branch, so a pull request has none to go into.", "Land it instead.");
  if ((await standingTo(run, run.target)).dropped)
    throw refuse(
      `${run.target} was rewritten after the run began, and a pull request would bring back what was taken off it.`,
      "Update the run first.",
    );
  await assertGh();
  const { remote, base } = await remoteOf(run.repo, run.target);
  if (await buildsOnDropped(run.repo, `${remote}/${base}`, run.base))
    throw refuse(
      `${remote}/${base} was rewritten, and a pull request would bring back what was taken off it.`,
      `Bring ${run.target} in line with it (git pull --rebase), then update the run.`,
    );
  return { remote, base };
}
