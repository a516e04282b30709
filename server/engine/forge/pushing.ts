// Pushing a run's proved work, and opening or updating its pull request. Each step can be done again after a crash.

import { Problem } from "../../core/errors";
import type { PullRequestRoute, Twins } from "../../core/model/forge";
import { assertHeadIs, now } from "../../core/model/items";
import type { Run } from "../../core/model/run";
import { workOf } from "../../core/proof/exam";
import { headClaim, headCommit } from "../../core/proof/head";
import { headline, plain, short } from "../../core/text";
import { ForgeRefusal } from "../../forges/api";
import type { Pull } from "../../forges/forge";
import { maskKnown } from "../../policy/secrets";
import { commitMessage, laterCommitMessage } from "../../report/commit-message";
import { commitStatus } from "../../report/forge-answers";
import { pullRequestParts, runLine } from "../../report/pull-request";
import { fillTemplate, refillBody } from "../../report/pull-request-template";
import { publishedCommit } from "../../workspace/published-commit";
import { buildsOnDropped, pushBranch, trackingRef } from "../../workspace/remotes";
import { changedFiles, filesAt, isAncestor } from "../../workspace/repository";
import { secretsOf } from "../../workspace/sandbox/confine";
import { updateSource } from "../delivery/remote-target";
import { writeReport } from "../delivery/report";
import { assertDeliverable } from "../delivery/target";
import { commit, type Engine, exclusively, runOf, type Target } from "../engine";
import type { Destination } from "./destination";
import { recordEnd } from "./ending";
import { noted, publishingOf, recordOnForge, withPublishing } from "./records";
import { catchUpWithBranch } from "./taking-in";

const MAX_TITLE = 200;

export async function assertPublishable(run: Run, { remote, base }: PullRequestRoute): Promise<void> {
  const refuse = (cause: string, fix: string): Problem => new Problem(cause, fix, "conflict");
  assertDeliverable(run, "Push that branch yourself.");
  if (headCommit(run) === run.base && run.pullRequest?.state !== "open")
    throw refuse("The run changes nothing.", "Archive it.");
  const update = `Update the run first: muster update ${run.id}`;
  const back = "and a pull request would bring back what was taken off it.";
  if (await buildsOnDropped(run.repo, trackingRef(remote, base), run.base))
    throw refuse(
      `${remote}/${base} was rewritten, ${back}`,
      `Bring ${run.target} in line with it (git pull --rebase). ${update}`,
    );
  if ((await updateSource(run)).dropped)
    throw refuse(`${run.target} was rewritten after the run began, ${back}`, update);
}

export function titleOf(run: Run): string {
  return headline(plain(run.publishing?.title ?? run.pullRequest?.title ?? commitMessage(run)), MAX_TITLE);
}

/** The template is the base's, so no agent chooses it. `current` is the text that the pull request has now. */
export async function bodyOf(run: Run, templates: RegExp[], current = ""): Promise<string> {
  const files = await filesAt(run.repo, run.base);
  const [path] = templates.flatMap((pattern) => files.paths.filter((each) => pattern.test(each)));
  const template = (path && (await files.read(path))) || "";
  const parts = maskKnown(pullRequestParts(run, template ? "###" : "##"), secretsOf(run));
  return refillBody(current, parts) ?? fillTemplate(template, parts);
}

/** Call it with `onForge`. If others have pushed to the branch, it takes their commits in and leaves the push due. */
export async function publish(engine: Engine, target: Target, to: Destination, by: "owner" | "muster"): Promise<void> {
  const { runId } = target;
  const at = headCommit(runOf(engine, runId));
  await assertPublishable(runOf(engine, runId), to.route);
  const known = await findPull(engine, runId, to);
  if (known && known.state !== "open") return adoptEnded(engine, runId, to, known);
  const held = await catchUpWithBranch(engine, runId, to, by);
  if (held === "behind") return;
  await exclusively(engine, runId, async () => {
    const run = runOf(engine, runId);
    assertHeadIs(run, at);
    assertDeliverable(run, "Push that branch yourself.");
    const pushed = await pushWork(engine, run, to, held);
    const unposted = await postStatus(run, to, pushed.remote);
    const [title, body] = [
      maskKnown(titleOf(run), secretsOf(run)),
      await bodyOf(run, to.place.kind.templates, known?.body),
    ];
    const { choices, title: ownersTitle } = publishingOf(run);
    if (known) await to.forge.edit(known, { title: ownersTitle ? title : undefined, body });
    const { url, number } =
      known ??
      (await to.forge.open({ head: to.head, base: to.route.base, title, body, isDraft: choices.draft === true }));
    const isNew = run.pullRequest?.url !== url;
    const did = `${isNew || held?.remote !== pushed.remote ? "Pushed" : "Posted the proof of"} ${short(pushed.remote)}${isNew ? " and opened the pull request" : ""}${unposted}`;
    const pullRequest = {
      url,
      ...(to.place.project && { number }),
      state: "open",
      title,
      commit: at,
      pushed: pushed.remote,
    } as const;
    await commit(engine, target, (latest) => ({
      event: { type: "run.published", text: `Muster pushed ${to.route.branch}, which is in ${url}` },
      facts: {
        pullRequest: { ...pullRequest, at: now() },
        ...withPublishing(latest, {
          due: false,
          title: null,
          route: to.route,
          held: pushed,
          pushing: null,
          fault: null,
          did: noted(did),
          ...(isNew && { saw: null }),
        }),
      },
    }));
    if (runOf(engine, runId).closed) await writeReport(engine, runId);
  });
}

/** The pull request to update. One that is not open was opened just before a crash, and has ended since. */
async function findPull(engine: Engine, runId: string, { forge, head, place }: Destination): Promise<Pull | undefined> {
  const run = runOf(engine, runId);
  const last = run.pullRequest;
  if (!place.project) return last ? { ...last, number: 0, body: "", isDraft: false, mayConflict: false } : undefined;
  if (last?.number && last.state === "open") {
    const pull = await forge.pull(last.number);
    if (pull.state === "open") return pull;
    await recordEnd(engine, runId, pull.state);
    const fix = pull.state === "merged" ? "Get the work with `git pull`." : "Ask again to open a new one.";
    throw new Problem(`${pull.url} has been ${pull.state}, so nothing was pushed.`, fix, "conflict");
  }
  const pulls = await forge.pullsFrom(head);
  const wasCutShort = (pull: Pull): boolean => !last && pull.body.includes(runLine(run));
  return pulls.find(({ state }) => state === "open") ?? pulls.find(wasCutShort);
}

async function adoptEnded(
  engine: Engine,
  runId: string,
  { route }: Destination,
  { url, number, state }: Pull,
): Promise<void> {
  await commit(engine, { runId }, (run) => ({
    event: { type: "run.published", text: `Muster pushed ${route.branch}, which is in ${url}` },
    facts: {
      pullRequest: { url, number, state, commit: headCommit(run), at: now() },
      ...withPublishing(run, { due: false }),
    },
  }));
  await recordEnd(engine, runId, state === "merged" ? state : "closed");
}

/** One commit on top of the branch, with the head commit's files. None of the agents' own commits is published. */
async function pushWork(engine: Engine, run: Run, to: Destination, held: Twins | null): Promise<Twins> {
  const { repo, base } = run;
  const [head, claim, { choices, isShared }] = [headCommit(run), headClaim(run), publishingOf(run)];
  const twin = { local: claim ? workOf(claim) : head, base };
  // History that the owner took off the target may hold a secret, so a branch that has only Muster's commits starts afresh.
  const onto = held && (isShared || (await isAncestor(repo, held.base, base))) ? held.remote : null;
  const isMerge = onto !== null && !(await isAncestor(repo, base, onto));
  if (onto && !isMerge && (await changedFiles(repo, onto, head)).length === 0) return { ...twin, remote: onto };
  const message =
    onto && run.pullRequest
      ? laterCommitMessage(run, run.pullRequest.at, isMerge ? to.route.base : null)
      : commitMessage(run);
  const parents = onto ? [onto, ...(isMerge ? [base] : [])] : [base];
  const draft = { files: head, parents, message: maskKnown(message, secretsOf(run)), signoff: choices.signoff };
  const pushing = { ...twin, remote: await publishedCommit(repo, draft) };
  const text = `Pushing ${short(pushing.remote)} to ${to.route.fork}/${to.route.branch}`;
  await recordOnForge(engine, run.id, { type: "forge.pushing", text }, { pushing, held, route: to.route });
  await pushBranch(to.branch, pushing.remote, held?.remote ?? null);
  return pushing;
}

/** A token that may not post statuses still opens the pull request. Gives what to say of that. */
async function postStatus(run: Run, { forge, head, place }: Destination, pushed: string): Promise<string> {
  try {
    if (place.project) await forge.setStatus(head, pushed, maskKnown(commitStatus(run), secretsOf(run)));
    return "";
  } catch (error) {
    if (error instanceof ForgeRefusal) return `, with no commit status: ${error.message}`;
    throw error;
  }
}
