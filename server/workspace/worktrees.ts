// Worktrees: making, moving, committing and removing them. Nothing uncommitted is dropped without being saved.
import { randomUUID } from "node:crypto";
import { existsSync } from "node:fs";
import { cp, lstat, mkdir, readdir, readFile, realpath, rm } from "node:fs/promises";
import { tmpdir } from "node:os";
import { dirname, join, relative, resolve } from "node:path";
import { Mutex } from "async-mutex";
import { Problem } from "../core/errors";
import type { Env } from "../system/environment";
import { fields, GitError, git, orNull, type Worktree } from "./git";

/** git fails when one `worktree` command meets another's half-made entry. */
const oneAtATime = new Mutex();

/** On `branch`, or detached without one. Whatever an interrupted attempt left at `path` is replaced. */
export async function addWorktree(repo: string, path: string, commit: string, branch?: string): Promise<Worktree> {
  await removeWorktree(repo, path);
  await mkdir(dirname(path), { recursive: true });
  const head = branch ? ["-B", branch] : ["--detach"];
  await oneAtATime.runExclusive(() => git(repo, ["worktree", "add", "--quiet", ...head, path, commit]));
  return openWorktree(repo, path);
}

export async function removeWorktree(repo: string, path: string): Promise<void> {
  const gitDir = await findGitDir(repo, path).catch(orNull);
  await rm(path, { recursive: true, force: true, maxRetries: 3 });
  if (gitDir) await oneAtATime.runExclusive(() => rm(gitDir, { recursive: true, force: true }));
}

export async function openWorktree(repo: string, path: string): Promise<Worktree> {
  const gitDir = await findGitDir(repo, path);
  if (!gitDir || !existsSync(path)) throw new GitError(`The worktree ${path} is gone.`);
  return { path, gitDir };
}

/** Found from the repository's side, which an agent cannot edit from within its worktree. */
async function findGitDir(repo: string, path: string): Promise<string | null> {
  const entries = join(await git(repo, ["rev-parse", "--path-format=absolute", "--git-common-dir"]), "worktrees");
  for (const name of await readdir(entries).catch(() => [])) {
    const pointer = await readFile(join(entries, name, "gitdir"), "utf8").catch(() => "");
    if (resolve(entries, name, pointer.trimEnd()) === join(path, ".git")) return join(entries, name);
  }
  return null;
}

export async function moveWorktree(worktree: Worktree, commit: string): Promise<void> {
  await git(worktree, ["checkout", "--quiet", "--force", "--detach", commit]);
  await git(worktree, ["clean", "--quiet", "-fd"]);
}

/** Paths that git neither tracks nor ignores; a wholly untracked folder counts as one. */
export async function untracked(worktree: Worktree): Promise<string[]> {
  return fields(
    await git(worktree, ["ls-files", "-z", "--others", "--exclude-standard", "--directory", "--no-empty-directory"]),
  );
}

/** The worktree's files as a git tree, less `leftovers`. Its own index is not touched. */
export async function currentTree(worktree: Worktree, leftovers: string[]): Promise<string> {
  const env = { GIT_INDEX_FILE: join(tmpdir(), `muster-index-${randomUUID()}`) };
  try {
    await git(worktree, ["read-tree", "HEAD"], { env });
    const specs = [".", ...leftovers.map((path) => `:(exclude,literal)${path.replace(/\/$/, "")}`)];
    await git(worktree, ["add", "--all", "--pathspec-from-file=-", "--pathspec-file-nul"], {
      env,
      input: specs.join("\0"),
    });
    return await git(worktree, ["write-tree"], { env });
  } finally {
    await rm(env.GIT_INDEX_FILE, { force: true });
  }
}

export type Snapshot = { message: string; author: string; leftovers: string[] };

/** A commit of the worktree as it is, which no ref points to yet; its HEAD if nothing is uncommitted. */
export async function snapshot(worktree: Worktree, { message, author, leftovers }: Snapshot): Promise<string> {
  const tree = await currentTree(worktree, leftovers);
  const [head = "", headTree] = (await git(worktree, ["rev-parse", "HEAD", "HEAD^{tree}"])).split("\n");
  if (tree === headTree) return head;
  return git(worktree, ["commit-tree", tree, "-p", head], {
    input: message.replaceAll("\0", ""),
    env: identityOf(author),
  });
}

export function identityOf(agent: string): Env {
  const [name, email] = [`${agent} (Muster)`, `${agent}@muster.invalid`];
  return { GIT_AUTHOR_NAME: name, GIT_AUTHOR_EMAIL: email, GIT_COMMITTER_NAME: name, GIT_COMMITTER_EMAIL: email };
}

/** Puts the worktree on `branch` at `commit`, whichever branch the agent had switched to. Its files stay as they are. */
export async function adoptCommit(worktree: Worktree, branch: string, commit: string): Promise<void> {
  await git(worktree, ["update-ref", `refs/heads/${branch}`, commit]);
  await git(worktree, ["symbolic-ref", "HEAD", `refs/heads/${branch}`]);
  await git(worktree, ["reset", "--quiet"]);
}

/** Keeps what no branch holds under `refs/muster/saved/<name>/<commit>`. Gives that ref, or null if nothing needed saving. */
export async function saveWork(worktree: Worktree, name: string, work: Snapshot): Promise<string | null> {
  const commit = await snapshot(worktree, work);
  if (await git(worktree, ["for-each-ref", "--count=1", "--contains", commit, "refs/heads/muster"])) return null;
  const ref = `refs/muster/saved/${name}/${commit.slice(0, 12)}`;
  await git(worktree, ["update-ref", ref, commit]);
  return ref;
}

export async function assertCopyable(repo: string, paths: string[]): Promise<void> {
  for (const path of paths) {
    const fix = "Correct or remove that entry under `copy` in .muster/muster.yaml.";
    const inside = relative(repo, resolve(repo, path));
    if (inside === "" || inside.split("/")[0] === ".." || inside !== join(path).replace(/\/$/, "")) {
      throw new Problem(`The copy entry "${path}" is not a relative path inside the repository.`, fix);
    }
    if (!existsSync(join(repo, path))) throw new Problem(`The copy entry "${path}" does not exist in ${repo}.`, fix);
  }
}

/** Copies the project's ignored files in. A link that a commit put in their way is never followed. */
export async function copyIgnored(repo: string, worktree: string, paths: string[]): Promise<void> {
  for (const path of paths) {
    const to = join(worktree, path);
    let parent = dirname(to);
    while (!(await lstat(parent).catch(() => null))) parent = dirname(parent);
    if ((await realpath(parent)) !== parent) throw new Error(`Cannot copy "${path}": its folder is a symbolic link.`);
    await rm(to, { recursive: true, force: true });
    await cp(await realpath(join(repo, path)), to, { recursive: true, verbatimSymlinks: true });
  }
}
