import { existsSync, readFileSync } from "node:fs";
import { cp, lstat, mkdir, readdir, realpath } from "node:fs/promises";
import { dirname, join, relative, resolve } from "node:path";
import { Mutex } from "async-mutex";
import { Problem } from "../core/errors";
import { isWithin } from "../system/paths";
import { removeTree } from "../system/remove";
import { fields, GitError, git, orNull, type Worktree } from "./git";
import { EXACT_STATS, forgetFiles, rememberFiles } from "./known-files";
import { commonDirOf, copyIn, copyOut, makeOwnRepository, ownRepositoryOf } from "./own-repository";
import { resolveCommit } from "./repository";

/** git fails when one `worktree` command meets another's half-made entry. */
const oneAtATime = new Mutex();

/**
 * On `branch`, or detached without one. Whatever an interrupted attempt left at `path` is replaced. With `only`, it gets
 * a repository of its own, which holds no more than the commit and those refspecs.
 */
export async function addWorktree(
  repo: string,
  path: string,
  commit: string,
  branch?: string,
  only?: string[],
): Promise<Worktree> {
  const worktree = await addEmptyWorktree(repo, path, commit, branch, only);
  await fillWorktree(worktree);
  return worktree;
}

/** Makes its files those of its HEAD. Only what its index does not show to be so already is written. */
export async function fillWorktree(worktree: Worktree): Promise<void> {
  // Writing is what takes the time, and with 0 every core does it.
  const settings = { ...EXACT_STATS, "checkout.workers": "0", "checkout.thresholdForParallelism": "1000" };
  await git(worktree, ["reset", "--quiet", "--hard", "--no-recurse-submodules"], { settings });
  await rememberFiles(worktree.path, join(worktree.gitDir, "index"));
}

export async function addEmptyWorktree(
  repo: string,
  path: string,
  commit: string,
  branch?: string,
  only?: string[],
): Promise<Worktree> {
  await removeWorktree(repo, path);
  await mkdir(dirname(path), { recursive: true });
  const head = branch ? ["-B", branch] : ["--detach"];
  const holder = only ? await makeOwnRepository(repo, path, [commit, ...only]) : repo;
  await oneAtATime.runExclusive(() =>
    git(holder, ["worktree", "add", "--quiet", "--no-checkout", ...head, path, commit]),
  );
  return openWorktree(repo, path);
}

export async function removeWorktree(repo: string, path: string): Promise<void> {
  const gitDir = await findGitDir(repo, path).catch(orNull);
  gitDirs.delete(path);
  await removeTree(path);
  await removeTree(ownRepositoryOf(path));
  await forgetFiles(path);
  if (gitDir) await oneAtATime.runExclusive(() => removeTree(gitDir));
}

/** For those that a crash has left. git may still list one whose folder is gone. */
export async function removeWorktreesIn(repo: string, folder: string): Promise<void> {
  for (const path of (await entriesOf(repo)).map(pathOf))
    if (path && isWithin(path, folder)) await removeWorktree(repo, path);
}

export async function openWorktree(repo: string, path: string): Promise<Worktree> {
  const own = ownRepositoryOf(path);
  const hasOwn = existsSync(own);
  const gitDir = await findGitDir(hasOwn ? own : repo, path);
  if (!gitDir || !existsSync(path)) throw new GitError(`The worktree ${path} is gone.`);
  return { path, gitDir, ...(hasOwn && { owner: repo }) };
}

/** The last commit on the branch of a worktree, which may be gone itself. */
export async function branchTip(repo: string, path: string, branch: string): Promise<string | null> {
  const own = ownRepositoryOf(path);
  if (!existsSync(own)) return resolveCommit(repo, `refs/heads/${branch}`);
  const tip = await resolveCommit(own, `refs/heads/${branch}`);
  return tip && copyOut({ path, owner: repo }, tip);
}

/** Found from the repository's side, which an agent cannot edit from within its worktree. */
async function findGitDir(repo: string, path: string): Promise<string | null> {
  const known = gitDirs.get(path);
  if (known && pathOf(known) === resolve(path)) return known;
  gitDirs.delete(path);
  const found = (await entriesOf(repo)).find((entry) => pathOf(entry) === resolve(path));
  if (found) gitDirs.set(path, found);
  return found ?? null;
}

/** By worktree. Each command asks, and a repository may have hundreds to look through. */
const gitDirs = new Map<string, string>();

/** The git folder of each of the repository's worktrees. */
async function entriesOf(repo: string): Promise<string[]> {
  const plain = join(repo, ".git");
  // Asking git costs a process.
  const isPlain = (await lstat(plain).catch(() => null))?.isDirectory();
  const entries = join(isPlain ? plain : await commonDirOf(repo), "worktrees");
  return (await readdir(entries).catch(() => [])).map((name) => join(entries, name));
}

function pathOf(gitDir: string): string | null {
  try {
    return dirname(resolve(gitDir, readFileSync(join(gitDir, "gitdir"), "utf8").trimEnd()));
  } catch {
    return null;
  }
}

export async function moveWorktree(worktree: Worktree, commit: string): Promise<void> {
  await copyIn(worktree, commit);
  await git(worktree, ["checkout", "--quiet", "--force", "--detach", commit]);
  await git(worktree, ["clean", "--quiet", "-fd"]);
}

/** Tells git not to look at these files, which the sandbox hides and git would take for deleted. */
export async function hideFromGit(worktree: Worktree, isHidden: (path: string) => boolean): Promise<void> {
  const hidden = fields(await git(worktree, ["ls-files", "-z"])).filter((path) => isHidden(join(worktree.path, path)));
  if (hidden.length === 0) return;
  await git(worktree, ["update-index", "--skip-worktree", "-z", "--stdin"], { input: `${hidden.join("\0")}\0` });
}

/** Puts the worktree on `branch` at `commit`, whichever branch the agent had switched to. Its files stay as they are. */
export async function adoptCommit(worktree: Worktree, branch: string, commit: string): Promise<void> {
  await copyIn(worktree, commit);
  await git(worktree, ["update-ref", `refs/heads/${branch}`, commit]);
  await git(worktree, ["symbolic-ref", "HEAD", `refs/heads/${branch}`]);
  await git(worktree, ["reset", "--quiet"]);
}

export async function assertCopyable(repo: string, paths: string[]): Promise<void> {
  for (const path of paths) {
    const fix = "Correct or remove that entry under `copy` in .muster/muster.yaml.";
    const inside = relative(repo, resolve(repo, path));
    if (inside === "" || inside.split("/")[0] === ".." || inside !== join(path).replace(/\/$/, "")) {
      throw new Problem(`The copy entry "${path}" is not a relative path inside the repository.`, fix);
    }
    if (!existsSync(join(repo, path))) throw new Problem(`The copy entry "${path}" does not exist in ${repo}.`, fix);
    if (await git(repo, ["ls-files", "--", `:(literal)${path}`])) {
      throw new Problem(`The copy entry "${path}" is tracked by git, so every checkout has it already.`, fix);
    }
  }
}

/** Copies the project's ignored files in. A link that a commit put in their way is never followed. */
export async function copyIgnored(repo: string, worktree: string, paths: string[]): Promise<void> {
  for (const path of paths) {
    const to = join(worktree, path);
    let parent = dirname(to);
    while (!(await lstat(parent).catch(() => null))) parent = dirname(parent);
    if ((await realpath(parent)) !== parent) throw new Error(`Cannot copy "${path}": its folder is a symbolic link.`);
    await removeTree(to);
    await cp(await realpath(join(repo, path)), to, { recursive: true, verbatimSymlinks: true });
  }
}
