// The kinds of forge, by the name that `forge.kind` gives them.
import type { ForgeKind } from "./forge";
import { gitea } from "./gitea/gitea";
import { github } from "./github/github";
import { gitlab } from "./gitlab/gitlab";

export const FORGES = {
  github,
  gitlab,
  gitea,
  forgejo: gitea,
} satisfies Record<string, ForgeKind>;

/** For a remote that no kind recognises. `gh` may know it all the same, as it does GitHub Enterprise hosts. */
export const USUAL_FORGE: ForgeKind = github;
