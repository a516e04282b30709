// Muster's refs outside the branches: those that save work, and those that keep a run's objects from `git gc`.
import { git, orNull, type Worktree } from "./git";

/** Keeps what no branch holds under `refs/muster/saved/<name>/<commit>`. Gives that ref, or null if nothing needed saving. */
export async function saveCommit(where: string | Worktree, name: string, commit: string): Promise<string | null> {
  const holders = ["refs/heads/muster", `refs/muster/saved/${name}`];
  const holder = await git(where, [
    "for-each-ref",
    "--count=1",
    "--format=%(refname)",
    "--contains",
    commit,
    ...holders,
  ]);
  if (holder) return holder.startsWith("refs/heads/") ? null : holder;
  return saveAs(where, name, commit);
}

/** The ref is exactly this commit, whatever else holds it. */
export async function saveAs(where: string | Worktree, name: string, commit: string): Promise<string> {
  const ref = `refs/muster/saved/${name}/${commit.slice(0, 12)}`;
  await git(where, ["update-ref", ref, commit]);
  return ref;
}

/** `id` is a commit or a tree. One that is gone already is missed by whatever needs it. */
export async function keepFromGc(repo: string, runId: string, id: string): Promise<void> {
  await git(repo, ["update-ref", `refs/muster/held/${runId}/${id.slice(0, 12)}`, id]).catch(orNull);
}

export async function releaseToGc(repo: string, runId: string): Promise<void> {
  const commands = await git(repo, ["for-each-ref", "--format=delete %(refname)", `refs/muster/held/${runId}/`]);
  if (commands) await git(repo, ["update-ref", "--stdin"], { input: `${commands}\n` });
}
