// Getting an order's commits to a worker, by way of a git remote.
import { messageOf, Problem } from "../core/errors";
import { short } from "../core/text";
import { git } from "../workspace/git";
import { type Order, refsOf } from "./protocol";

const TRANSFER_MS = 10 * 60_000;
/** A stop waits for this. */
const REMOVAL_MS = 15_000;

const PUSH = ["push", "--quiet", "--no-follow-tags", "--recurse-submodules=no", "--signed=false", "--"];

/** An address may have a password in it. */
export function withoutCredentials(text: string): string {
  return text.replace(/(\w:\/\/)[^/\s]*@/g, "$1");
}

function gist(error: unknown): string {
  return messageOf(error).split("\n\n")[0]?.replaceAll("\n", " ").slice(0, 500) ?? "";
}

/** Not with `AbortSignal.timeout`, which Node 20 collects as garbage when only `AbortSignal.any` holds it. */
function transfer(repo: string, args: string[], signal: AbortSignal): Promise<string> {
  const late = new AbortController();
  const timer = setTimeout(() => late.abort(), TRANSFER_MS);
  return git(repo, args, { signal: AbortSignal.any([signal, late.signal]) }).finally(() => clearTimeout(timer));
}

export async function pushCommits(repo: string, remote: string, order: Order, signal: AbortSignal): Promise<void> {
  const updates = refsOf(order).map(({ at, ref }) => `${at}:${ref}`);
  await transfer(repo, [...PUSH, remote, ...updates], signal).catch((error: unknown) => {
    throw new Problem(
      withoutCredentials(`The commit ${short(order.commit)} cannot be pushed to ${remote}: ${gist(error)}`),
      "Let this checkout push to refs/muster/ there without a prompt, or correct MUSTER_TEMPORAL_REMOTE.",
    );
  });
}

export async function removeCommits(repo: string, remote: string, order: Order): Promise<void> {
  const deletions = refsOf(order).map(({ ref }) => `:${ref}`);
  await git(repo, [...PUSH, remote, ...deletions], { signal: AbortSignal.timeout(REMOVAL_MS) });
}

/** The refs that it leaves in `repo` keep the next fetch small. */
export async function fetchCommits(repo: string, remote: string, order: Order, signal: AbortSignal): Promise<void> {
  const wanted = refsOf(order).map(({ name, ref }) => `+${ref}:refs/muster/fetched/${name}`);
  try {
    await transfer(repo, ["fetch", "--quiet", "--no-tags", "--update-shallow", "--", remote, ...wanted], signal);
  } catch (error) {
    throw new Problem(
      withoutCredentials(`cannot fetch the commit ${short(order.commit)} from ${remote}: ${gist(error)}`),
      "Give that worker, as --remote, the repository that MUSTER_TEMPORAL_REMOTE names, and access to it.",
    );
  }
}
