// Viewing the forge for an agent. It runs in the owner's checkout, so that no file of the agent's says where it connects.
import { basename } from "node:path";
import type { CallPart } from "../../core/model/call";
import type { Run, Seat } from "../../core/model/run";
import { realPlace } from "../../policy/place";
import { ANY, othersViewed, readsOwnRemote } from "../../policy/programs/forge";
import type { Env } from "../../system/environment";
import type { Home } from "../../system/home";
import { placeOf } from "../run-place";
import { openWorktree } from "../worktrees";
import { forgeEnv } from "./credentials";
import { gitCall, repositoryAt } from "./git-call";
import type { PartRequest } from "./wire";

/** Null if its words turn out to do more than the gate allowed. */
export async function viewOf(
  { home, run, seat }: { home: Home; run: Run; seat: Seat },
  part: CallPart,
  request: PartRequest,
): Promise<{ argv: string[]; cwd: string; env: Env } | null> {
  const place = realPlace(placeOf(home, run, seat));
  const { gitDir, owner } = await openWorktree(run.repo, seat.worktree);
  const env = await forgeEnv(run);
  const [path = "", ...args] = request.argv;
  const name = basename(path);
  if (name === "git") {
    const { folder, subcommand, args: own } = gitCall(request);
    const isOwn = subcommand === "ls-remote" && readsOwnRemote(subcommand, { args: own, place });
    return isOwn && (await repositoryAt(folder, gitDir, place)) !== "other"
      ? { argv: [name, subcommand, ...own], cwd: run.repo, env }
      : null;
  }
  const allowed = othersViewed({ name, args: part.argv.slice(1), place }) ?? [];
  if (!othersViewed({ name, args, place })?.every((other) => allowed.includes(other) || allowed.includes(ANY)))
    return null;
  const isNamed = args.some((arg) => /^(-R|--repo\b|https?:|\/?repos\/\w)/.test(arg));
  const isSet = request.env.GH_REPO !== undefined && request.env.GH_REPO !== env.GH_REPO;
  if (!isNamed && (isSet || (await repositoryAt(request.cwd, gitDir, place)) === "other"))
    throw new Error(`Muster runs ${name} for the project's repository, so name the one that you mean with -R.`);
  // With no number, `gh pr view` means the agent's branch, and not the one that the owner is on.
  return { argv: [name, ...args], cwd: run.repo, env: owner ? env : { ...env, GIT_DIR: gitDir } };
}
