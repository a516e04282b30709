// Reading the owner's repository: what it is, and what its commits hold.

import { existsSync } from "node:fs";
import { stat } from "node:fs/promises";
import { homedir } from "node:os";
import { basename, join, resolve } from "node:path";
import type { Size } from "../core/api/morning";
import type { Diff, LaunchPreview } from "../core/api/views";
import { decodeText } from "../core/decoding";
import { messageOf, Problem } from "../core/errors";
import { LIMITS } from "../core/limits";
import type { LargeFile } from "../core/model/left-out";
import type { FileChange } from "../proof/changed-file";
import { fields, GitError, git, orNull } from "./git";

export type Repository = Omit<LaunchPreview["repo"], "dirty">;

export function folderAt(path: string): string {
  return resolve(path.replace(/^~(?=\/|$)/, homedir()));
}

/** As it is at `base`, or else at its last commit. */
export async function openRepository(path: string, base?: string): Promise<Repository> {
  const dir = folderAt(path);
  if (!(await stat(dir).catch(() => null))?.isDirectory()) {
    throw new Problem(`There is no folder at ${dir}.`, "Give the path of a git repository.");
  }
  const root = await git(dir, ["rev-parse", "--show-toplevel"]).catch((error: unknown) => {
    if (!(error instanceof GitError)) throw error;
    if (!/not a git repository/.test(error.message)) {
      throw new Problem(
        `git cannot open ${dir}: ${messageOf(error)}`,
        "Choose a checkout in which `git status` works.",
      );
    }
    throw new Problem(
      `${dir} is not a git repository.`,
      "Run `git init` there and make a first commit, or choose another folder.",
    );
  });
  const commit = base ? await baseCommit(root, base) : await resolveCommit(root, "HEAD");
  if (!commit) {
    throw new Problem(
      `${root} has no commits, and a run starts from the last one.`,
      'Make a first commit: git add -A && git commit -m "chore: start"',
    );
  }
  const [branch, subject] = await Promise.all([
    targetFor(root, base),
    git(root, ["log", "-1", "--format=%s", commit, "--"]),
  ]);
  // A folder that the last commit does not have, such as an ignored one, is no place to start.
  const prefix = (await git(dir, ["rev-parse", "--show-prefix"])).replace(/\/$/, "");
  const isTracked =
    prefix !== "" && (await git(root, ["cat-file", "-t", `${commit}:${prefix}`]).catch(orNull)) === "tree";
  return { root, folder: isTracked ? prefix : "", name: basename(root), branch, commit, subject };
}

async function baseCommit(root: string, base: string): Promise<string> {
  const commit = base.startsWith("-") ? null : await resolveCommit(root, base);
  // For a range or a ^name, git prints more than one commit's id.
  if (commit && /^\w+$/.test(commit)) return commit;
  throw new Problem(
    `The base "${base}" is no branch, tag or commit of ${root}.`,
    "Check its spelling. If it is only on a remote, run `git fetch` and name it as origin/NAME.",
  );
}

/** Work lands on the branch that it started from, or on the local one of that name; failing that, on the current one. */
async function targetFor(root: string, base: string | undefined): Promise<string | null> {
  const ref = base && (await git(root, ["rev-parse", "--symbolic-full-name", base]).catch(orNull));
  const name = /^refs\/(?:heads|remotes\/[^/]+)\/(.+)$/.exec(ref ?? "")?.[1];
  return name && (await resolveCommit(root, `refs/heads/${name}`)) ? name : currentBranch(root);
}

export async function rootOf(path: string): Promise<string> {
  return (await openRepository(path)).root;
}

export async function currentBranch(repo: string): Promise<string | null> {
  return (await git(repo, ["symbolic-ref", "-q", "HEAD"]).catch(orNull))?.replace("refs/heads/", "") ?? null;
}

export function resolveCommit(repo: string, name: string): Promise<string | null> {
  return git(repo, ["rev-parse", "--verify", "-q", `${name}^{commit}`]).catch(orNull);
}

export async function isAncestor(repo: string, older: string, newer: string): Promise<boolean> {
  return (await git(repo, ["merge-base", "--is-ancestor", older, newer]).catch(orNull)) !== null;
}

export async function setBranch(repo: string, branch: string, commit: string): Promise<void> {
  await git(repo, ["update-ref", `refs/heads/${branch}`, commit]);
}

/** Throws if git could not make the branch, and makes nothing. */
export async function assertCanBranch(repo: string, branch: string, commit: string): Promise<void> {
  await git(repo, ["update-ref", "--stdin"], {
    input: `start\nupdate refs/heads/${branch} ${commit}\nprepare\nabort\n`,
  });
}

export async function deleteBranch(repo: string, branch: string): Promise<void> {
  await git(repo, ["update-ref", "-d", `refs/heads/${branch}`]);
}

export async function filesAt(
  repo: string,
  commit: string,
): Promise<{ paths: string[]; read(path: string): Promise<string | null> }> {
  return {
    paths: fields(await git(repo, ["ls-tree", "-r", "-z", "--name-only", commit])),
    read: (path) => readFileAt(repo, commit, path),
  };
}

/** Of a file with more bytes than `enough`, it gives only a start that is longer than that. */
export function readFileAt(repo: string, commit: string, path: string, enough?: number): Promise<string | null> {
  return readBlob(repo, `${commit}:${path}`, enough);
}

/** Its text, with plain line ends and without the last one; null if there is no such blob. */
export async function readBlob(repo: string, blob: string, enough?: number): Promise<string | null> {
  const raw = await git(repo, ["cat-file", "blob", blob], { encoding: "latin1", enough }).catch(orNull);
  return raw && decodeText(Buffer.from(raw, "latin1")).replace(/\r\n/g, "\n");
}

const STATUSES: Record<string, FileChange["status"]> = { A: "added", D: "deleted", R: "renamed" };

export async function changedFiles(repo: string, from: string, to: string): Promise<FileChange[]> {
  const words = fields(await git(repo, ["diff-tree", "-r", "-M", "-z", "--name-status", from, to])).values();
  const changes: FileChange[] = [];
  for (const letter of words) {
    const status = STATUSES[letter.charAt(0)] ?? "modified";
    const oldPath = words.next().value ?? "";
    changes.push({ status, oldPath, path: status === "renamed" ? (words.next().value ?? "") : oldPath });
  }
  return changes;
}

export async function sizeOfChange(repo: string, from: string, to: string): Promise<Size> {
  const rows = (await git(repo, ["diff-tree", "-r", "-M", "--numstat", from, to])).split("\n").filter(Boolean);
  // A binary file has dashes for its counts.
  const sum = (column: number): number =>
    rows.reduce((total, row) => total + (Number(row.split("\t")[column]) || 0), 0);
  return { files: rows.length, added: sum(0), removed: sum(1) };
}

/** Those of the changed files that are large enough to burden every later clone, largest first. */
export async function largeFiles(repo: string, head: string, changes: FileChange[]): Promise<LargeFile[]> {
  const changed = new Set(
    changes.flatMap(({ status, path }) => (status === "deleted" || status === "renamed" ? [] : path)),
  );
  if (changed.size === 0) return [];
  const paths = changed.size > LIMITS.list ? [] : [...changed];
  const entries = fields(await git(repo, ["--literal-pathspecs", "ls-tree", "-r", "-l", "-z", head, "--", ...paths]));
  return entries
    .map((entry) => ({ path: entry.slice(entry.indexOf("\t") + 1), bytes: Number(/(\S+)\t/.exec(entry)?.[1]) }))
    .filter(({ path, bytes }) => changed.has(path) && bytes > LIMITS.largeFile)
    .sort((a, b) => b.bytes - a.bytes)
    .slice(0, LIMITS.list);
}

/** The Problem if the repository is no longer where the run found it. */
export function missingRepository(repo: string): Problem | null {
  if (existsSync(join(repo, ".git"))) return null;
  const fix = "Move it back there. Runs that are going wait, and then go on by themselves.";
  return new Problem(`The repository is no longer at ${repo}.`, fix, "moved");
}

/** `to` is a commit or a tree. */
export async function diff(repo: string, from: string, to: string): Promise<Diff> {
  // A file that could not be shown whole is named as a binary one is, and leaves room for the others.
  const args = [
    "-c",
    `core.bigFileThreshold=${LIMITS.diff}`,
    "diff-tree",
    "-r",
    "-p",
    "-M",
    "--no-ext-diff",
    "--no-textconv",
  ];
  const patch = await git(repo, [...args, from, to], { enough: LIMITS.diff });
  if (patch.length <= LIMITS.diff) return { patch, truncated: false, at: to };
  return { patch: patch.slice(0, patch.lastIndexOf("\n", LIMITS.diff)), truncated: true, at: to };
}
