// Landing a commit on the owner's branch, as one squashed commit. The new commit is made aside and the branch is
// fast-forwarded to it, so a refusal at any point leaves the owner's checkout exactly as it was.

import { existsSync } from "node:fs";
import { messageOf, Problem } from "../core/errors";
import { falseEdits, withoutFiles } from "./false-edits";
import { fields, git, orNull, ownerGit } from "./git";
import { bridgeTo, mergeInto } from "./merging";
import { operationOn } from "./operations";
import { commitAsOwner, hooksCommitted } from "./owner-commit";
import { changedFiles, isAncestor, resolveCommit } from "./repository";
import { addWorktree, removeWorktree } from "./worktrees";

/** `target` is a branch, or `HEAD` for a checkout that is on none. `scratch` is a path that Muster may use and remove. */
export type Landing = { repo: string; target: string; base: string; commit: string; scratch: string };

export class MergeConflict extends Problem {}

/** `untouched` are the files to be written that only look modified in `checkout`. */
type Checkout = { checkout: string | undefined; untouched: string[] };

export function refOf(target: string): string {
  return target === "HEAD" ? target : `refs/heads/${target}`;
}

/** How many commits `to` holds and `from` does not. */
export async function commitsBetween(repo: string, from: string, to: string): Promise<number> {
  return Number(await git(repo, ["rev-list", "--count", `${from}..${to}`, "--"]).catch(orNull));
}

/** Throws the Problem that would stop this landing. */
export async function planLanding(landing: Landing): Promise<{ tip: string; tree: string; touched: string[] }> {
  const { repo, target, base, scratch } = landing;
  // A crash among the hooks leaves it on the target, where it would pass for the owner's checkout.
  await removeWorktree(repo, scratch);
  const tip = await resolveCommit(repo, refOf(target));
  if (!tip)
    throw landingRefusal(`The branch ${target} no longer exists.`, `Create it again: git branch ${target} ${base}`);
  const tree = await treeOn(landing, tip);
  const touched = (await changedFiles(repo, tip, tree)).flatMap(({ path, oldPath }) => [path, oldPath]);
  if (touched.length === 0) throw landingRefusal(`The run would change nothing on ${target}.`, "Archive the run.");
  await readyCheckout(landing, touched);
  return { tip, tree, touched };
}

/** `intend` is given the new commit before the branch moves to it, and may still refuse. With `proved`, no other tree lands. */
export async function land(
  landing: Landing,
  message: string,
  intend: (commit: string) => Promise<unknown>,
  proved?: string,
): Promise<void> {
  const { repo, target, scratch } = landing;
  const { tip, tree, touched } = await planLanding(landing);
  if (proved && tree !== proved) throw landingRefusal(`${target} moved while the checks ran.`, "Land again.");
  const ref = refOf(target);
  const landed = await commitAsOwner({ repo, scratch, ref, tip, tree, message }).catch(refusedByGit);
  await assertAsProved(repo, landed, tip, tree);
  // Hooks may run for minutes, in which the owner goes on working.
  if ((await resolveCommit(repo, ref)) !== tip)
    throw landingRefusal(`${target} moved while your hooks ran.`, "Nothing has landed. Land again.");
  const { checkout, untouched } = await readyCheckout(landing, touched);
  await intend(landed);
  const forward = ["merge", "--ff-only", "--no-squash", "--no-autostash", "--no-overwrite-ignore", "--quiet", landed];
  await (checkout
    ? withoutFiles(checkout, untouched, () => ownerGit(checkout, forward))
    : ownerGit(repo, ["update-ref", ref, landed, tip])
  ).catch(refusedByGit);
}

function landingRefusal(cause: string, fix: string): Problem {
  return new Problem(cause, fix, "conflict");
}

function refusedByGit(error: unknown): never {
  if (error instanceof Problem) throw error;
  throw landingRefusal(
    `git refused to land the run:\n${messageOf(error)}`,
    "Nothing was changed. Put that right, then land again.",
  );
}

async function assertAsProved(repo: string, landed: string, tip: string, tree: string): Promise<void> {
  const rewritten = (await changedFiles(repo, tree, landed)).map(({ path }) => path);
  if (rewritten.length > 0)
    throw landingRefusal(
      `Your commit hooks change ${rewritten.join(", ")}, so the commit would not be the one that was proved.`,
      "Nothing has landed. Ask for the hooks' changes in a follow-up, which is proved again, then land.",
    );
  if ((await git(repo, ["rev-parse", `${landed}^@`])) !== tip) throw hooksCommitted();
}

/** Where the target is checked out, if anywhere. Throws if moving it would spoil what the owner is doing. */
async function readyCheckout({ repo, target }: Landing, touched: string[]): Promise<Checkout> {
  const checkout = target === "HEAD" ? repo : await checkoutOf(repo, target);
  if (checkout && !existsSync(checkout))
    throw landingRefusal(
      `${target} is checked out in ${checkout}, which is gone.`,
      "Bring that folder back, or have git forget it (git worktree prune), then land again.",
    );
  const operation = await operationOn(repo, target, checkout);
  if (operation)
    throw landingRefusal(
      `A git ${operation.name} is under way on ${target}, in ${operation.where}.`,
      `Finish it first (${operation.end}), then land again.`,
    );
  if (!checkout) return { checkout, untouched: [] };
  const written = new Set(touched);
  const edits = fields(await ownerGit(checkout, ["status", "--porcelain", "-z", "--no-renames", "-uall"]))
    .map((entry) => ({ state: entry.slice(0, 2), path: entry.slice(3) }))
    .filter(({ path }) => written.has(path));
  const untouched = await falseEdits(
    checkout,
    edits.flatMap(({ state, path }) => (state === " M" ? [path] : [])),
  );
  const inTheWay = edits.map(({ path }) => path).filter((path) => !untouched.includes(path));
  if (inTheWay.length === 0) return { checkout, untouched };
  throw landingRefusal(
    `Landing would overwrite your uncommitted changes to ${inTheWay.join(", ")}.`,
    "Commit or stash them, then land again.",
  );
}

/** The files that a commit would have which lands the run on `tip`. */
export async function treeOn({ repo, target, base, commit, scratch }: Landing, tip: string): Promise<string> {
  if (tip === base) return git(repo, ["rev-parse", `${commit}^{tree}`]);
  const ours = (await isAncestor(repo, base, tip)) ? tip : await bridgeTo(repo, base, tip);
  const worktree = await addWorktree(repo, scratch, ours);
  const unmergeable = (cause: string): Problem =>
    new MergeConflict(
      `The run cannot be merged. ${cause}`,
      "Update the run, so that its team resolves that, then land again.",
      "conflict",
    );
  try {
    const conflicts = await mergeInto(worktree, commit, target).catch((error: unknown) => {
      throw unmergeable(messageOf(error));
    });
    if (conflicts.length > 0) throw unmergeable(`It conflicts with ${target} in ${conflicts.join(", ")}.`);
    return await git(worktree, ["rev-parse", "HEAD^{tree}"]);
  } finally {
    await removeWorktree(repo, scratch);
  }
}

export async function checkoutOf(repo: string, branch: string): Promise<string | undefined> {
  const entries = (await git(repo, ["worktree", "list", "--porcelain"]))
    .split("\n\n")
    .map((entry) => entry.split("\n"));
  return entries.find((lines) => lines.includes(`branch refs/heads/${branch}`))?.[0]?.slice("worktree ".length);
}
