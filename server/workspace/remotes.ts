// The owner's remotes: which one a branch belongs to, fetching from it, and pushing to it with the owner's credentials.

import { Mutex } from "async-mutex";
import { messageOf, Problem } from "../core/errors";
import { mask } from "../policy/secrets";
import { GitError, git, orNull, ownerGit, settingsEnv } from "./git";
import { isAncestor, resolveCommit } from "./repository";

/** `settings` are what git needs to reach the remote, beside the owner's own. */
export type RemoteBranch = { repo: string; remote: string; branch: string; settings: Record<string, string> };

/** A push may wait for the owner's pre-push hook. */
const LIMIT_MS = { fetch: 5 * 60_000, push: 30 * 60_000 };

const PASSES =
  /could not resolve host|(failed|couldn't|unable) to connect|connection (refused|reset|closed|timed out)|timed out|network is unreachable|returned error: (5\d\d|429)|HTTP (5\d\d|429)|empty reply|early EOF|cannot lock ref|ended before it had finished/i;

/** Two fetches of one branch would meet at its lock. */
const fetching = new Map<string, Mutex>();

function setting(repo: string, key: string): Promise<string | null> {
  return git(repo, ["config", key]).catch(orNull);
}

/** The remote that is `wanted`, or else the one that `branch` follows, and the branch's name there. */
export async function remoteOf(
  repo: string,
  branch: string,
  wanted?: string,
): Promise<{ remote: string; base: string }> {
  const remotes = (await git(repo, ["remote"])).split("\n").filter(Boolean);
  const followed = await setting(repo, `branch.${branch}.remote`);
  const remote = (wanted ? [wanted] : [followed, "origin", ...remotes]).find((name) => name && remotes.includes(name));
  if (!remote)
    throw new Problem(
      `The repository has no remote${wanted ? ` named "${wanted}"` : ""}.`,
      `Add one: git remote add ${wanted ?? "origin"} URL`,
      "conflict",
    );
  const merged = remote === followed && (await setting(repo, `branch.${branch}.merge`));
  return { remote, base: merged ? merged.replace("refs/heads/", "") : branch };
}

/** The remote to which `git push` would send the branch, if the owner has set one apart for pushing. */
export async function pushRemoteOf(repo: string, branch: string): Promise<string | null> {
  return (await setting(repo, `branch.${branch}.pushRemote`)) ?? setting(repo, "remote.pushDefault");
}

export function trackingRef(remote: string, branch: string): string {
  return `refs/remotes/${remote}/${branch}`;
}

/** Brings the branch's tracking ref up to date, and gives its commit; null if the remote has no such branch. */
export function fetchBranch({ repo, remote, branch, settings }: RemoteBranch): Promise<string | null> {
  const ref = trackingRef(remote, branch);
  const lock = fetching.get(repo) ?? new Mutex();
  fetching.set(repo, lock);
  const given = Object.entries(settings).length > 0 ? settingsEnv({ ...settings, "core.hooksPath": "/dev/null" }) : {};
  const args = ["fetch", "--quiet", "--no-tags", "--no-write-fetch-head", "--no-recurse-submodules", "--no-auto-gc"];
  return lock.runExclusive(async () => {
    try {
      await git(repo, [...args, "--", remote, `+refs/heads/${branch}:${ref}`], {
        env: given,
        signal: AbortSignal.timeout(LIMIT_MS.fetch),
      });
      return await resolveCommit(repo, ref);
    } catch (error) {
      if (/couldn't find remote ref/.test(messageOf(error))) return null;
      throw failureOf(`fetch from ${remote}`, error);
    }
  });
}

/** It is refused unless the branch is still at `from`, or with null, is not there. So nobody's new commit is lost. */
export async function pushBranch(
  { repo, remote, branch, settings }: RemoteBranch,
  commit: string,
  from: string | null,
): Promise<void> {
  const ref = `refs/heads/${branch}`;
  const args = [
    "push",
    "--quiet",
    "--no-follow-tags",
    `--force-with-lease=${ref}:${from ?? ""}`,
    "--",
    remote,
    `${commit}:${ref}`,
  ];
  const options = { env: { ...settingsEnv(settings), LANGUAGE: "en" }, signal: AbortSignal.timeout(LIMIT_MS.push) };
  await ownerGit(repo, args, options).catch((error: unknown) => {
    throw failureOf(`push to ${remote}`, error);
  });
}

function failureOf(deed: string, error: unknown): unknown {
  if (!(error instanceof GitError)) return error;
  const cause = `git could not ${deed}:\n${mask(error.message).slice(-4000)}`;
  if (/\(stale info\)/.test(error.message))
    return new Problem(
      "Someone pushed to the branch just before Muster did.",
      "The next try takes their commits in.",
      "unavailable",
    );
  // git says this only once it has reached the remote. The rest may then be a hook's words, with time-outs of its own.
  const wasReached = error.message.includes("failed to push some refs");
  return !wasReached && PASSES.test(error.message)
    ? new Problem(cause, "If the remote is up, check your network. If not, wait until it is back.", "unavailable")
    : new Problem(cause, "Put that right, and try again.", "conflict");
}

/** Whether `commit` builds on something that the tracking ref once held, and has lost by the last fetch. */
export async function buildsOnDropped(repo: string, ref: string, commit: string): Promise<boolean> {
  const fork = await git(repo, ["merge-base", "--fork-point", ref, commit]).catch(orNull);
  return fork !== null && !(await isAncestor(repo, fork, ref));
}

export async function assertBranchName(repo: string, name: string): Promise<void> {
  const isValid = (await git(repo, ["check-ref-format", `refs/heads/${name}`]).catch(orNull)) !== null;
  if (isValid && !name.startsWith("-") && name !== "HEAD") return;
  throw new Problem(`"${name}" cannot be a branch's name.`, "Use letters, digits, `-`, `_` and `/`.");
}
