// The environment in which Muster speaks to a remote or a forge for an agent.
import { remotesOf } from "../../policy/repository";
import { isSecretVariable } from "../../policy/secrets";
import { type Env, userEnv } from "../../system/environment";
import { git, orNull } from "../git";
import type { WorkspaceRun } from "../run-place";
import { secretsOf } from "../sandbox/confine";

const FOR_A_FORGE = /^(GIT|GH|GLAB|GCM|SSH|FORGEJO|BITBUCKET|CI_JOB|OAUTH)/i;

/** Of the owner's secrets it has those for a forge, and those whose first word the owner's credential helpers name. */
export async function forgeEnv({ repo, project }: WorkspaceRun): Promise<Env> {
  const helpers = await git(repo, [
    "config",
    "--get-regexp",
    "^credential\\..*helper$|^core\\.(sshcommand|askpass)$",
  ]).catch(orNull);
  const words = new Set(helpers?.toUpperCase().split(/[^A-Z\d]+/));
  const isNeeded = (name: string): boolean =>
    !isSecretVariable(name) ||
    FOR_A_FORGE.test(name) ||
    words.has(name.toUpperCase().split("_")[0] ?? "") ||
    project.policy.sandbox.env.includes(name);
  const kept = Object.entries(userEnv()).filter(([name]) => isNeeded(name));
  return {
    ...Object.fromEntries(kept),
    GIT_TERMINAL_PROMPT: "0",
    GH_PROMPT_DISABLED: "1",
    GH_NO_UPDATE_NOTIFIER: "1",
    NO_PROMPT: "1",
  };
}

/** What to mask in a part's output. `git ls-remote`, for one, prints a remote's address with its token. */
export function credentialsOf(run: WorkspaceRun): string[] {
  const inAddresses = [...remotesOf(run.repo).values()].flatMap((url) => /^https?:\/\/([^/@]+@)/.exec(url)?.[1] ?? []);
  return [...inAddresses, ...secretsOf(run)];
}
