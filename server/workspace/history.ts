// A pull request publishes a claim's history too. What the agent committed and then took out again must not go with it.
import { mask } from "../policy/secrets";
import { toRaw } from "../system/file-names";
import { encryptedAmong } from "./encrypted";
import { fields, git, orNull, type Worktree } from "./git";
import { isAncestor, readBlob, readFileAt } from "./repository";
import { identityOf } from "./snapshot";

/** `settled` are the commits that must stay in its history, and `secrets` are the values known to be secret. */
export type BranchHistory = {
  repo: string;
  settled: string[];
  secrets: string[];
  setupTree: string | null;
  message: string;
  author: string;
};

/** Gives the same tree as one commit on top of the settled ones, if its history holds `withdrawn` files or secrets. */
export async function withoutWithdrawn(
  worktree: Worktree,
  head: string,
  history: BranchHistory,
): Promise<{ commit: string; withdrawn: string[] }> {
  const { repo, message, author } = history;
  const parents: string[] = [];
  for (const commit of new Set(history.settled)) if (await isAncestor(repo, commit, head)) parents.push(commit);
  const withdrawn = await withdrawnIn(worktree, head, parents, history);
  if (withdrawn.length === 0) return { commit: head, withdrawn };
  const tips = (await git(repo, ["merge-base", "--independent", ...parents])).split("\n");
  const args = ["commit-tree", `${head}^{tree}`, ...tips.flatMap((parent) => ["-p", parent])];
  return { commit: await git(repo, args, { input: message.replaceAll("\0", ""), env: identityOf(author) }), withdrawn };
}

async function withdrawnIn(
  worktree: Worktree,
  head: string,
  settled: string[],
  { repo, secrets, setupTree }: BranchHistory,
): Promise<string[]> {
  const range = [head, ...settled.map((commit) => `^${commit}`)];
  const log = ["log", "--format=", "--raw", "-c", "-z", "--no-abbrev", "--no-renames", "--no-color", "--no-relative"];
  if (Number(await git(repo, ["rev-list", "--count", ...range])) < 2) return [];
  const words = fields(await git(repo, [...log, ...range, "--"])).values();
  // What the set-up made is no secret of the agent's, though a claim leaves it out.
  const trees = await Promise.all(
    [head, ...(setupTree ? [setupTree] : [])].map((tree) => git(repo, ["ls-tree", "-r", "-z", tree]).catch(orNull)),
  );
  const held = new Set(trees.join("").match(/[0-9a-f]{40,64}(?=\t)/g));
  const earlier: { path: string; id: string }[] = [];
  for (const line of words) {
    const [path, id] = [words.next().value ?? "", line.split(" ").at(-2) ?? ""];
    if (/[^0]/.test(id) && !held.has(id)) earlier.push({ path, id });
  }
  const encrypted = await encryptedAmong(repo, worktree, [...new Set(earlier.map(({ path }) => toRaw(path)))]);
  const withdrawn = new Set<string>();
  for (const { path, id } of earlier) {
    if (withdrawn.has(path)) continue;
    const now = encrypted.has(toRaw(path)) ? null : await readFileAt(repo, head, path);
    const then = now === null ? null : await readBlob(repo, id);
    const lines = new Set(now?.split("\n"));
    const gone = then
      ?.split("\n")
      .filter((line) => !lines.has(line))
      .join("\n");
    // What is gone may also be a whole file, or the body of a key whose first line has stayed.
    if (gone === undefined || mask(gone, secrets) !== gone || then?.includes("PRIVATE KEY-----")) withdrawn.add(path);
  }
  return [...withdrawn];
}
