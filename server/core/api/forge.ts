// What the HTTP API takes and gives about pull requests.

import { z } from "zod";
import { LIMITS } from "../limits";
import { PullRequestChoices, PullRequestRoute } from "../model/forge";
import { CommitInput } from "./inputs";
import { ApiError } from "./views";

/** A choice that is left out stays as it was. */
export const PullRequestInput = CommitInput.extend({
  title: z.string().trim().min(1).max(LIMITS.text).optional(),
  ...PullRequestChoices.shape,
});
export type PullRequestInput = z.infer<typeof PullRequestInput>;

export const PullRequestQuery = PullRequestChoices.pick({ branch: true, base: true, remote: true, fork: true });
export type PullRequestQuery = z.infer<typeof PullRequestQuery>;

/** `remote` is the one that gets the push. */
export const PullRequestPreview = z.object({
  commit: z.string(),
  remote: z.string().nullable(),
  route: PullRequestRoute.nullable(),
  title: z.string(),
  body: z.string(),
  warnings: z.array(z.string()),
  obstacle: ApiError.nullable(),
});
export type PullRequestPreview = z.infer<typeof PullRequestPreview>;

/** With `follow: false`, Muster also gives up a push or a pull request that it has yet to make. */
export const FollowInput = PullRequestChoices.pick({ follow: true, rounds: true });
export type FollowInput = z.infer<typeof FollowInput>;

/** `token` replaces the one that the forge refuses, until the server exits. */
export const LookInput = z.object({
  token: z
    .string()
    .trim()
    .regex(/^[!-~]{1,1000}$/, "a token has no spaces")
    .optional(),
});
export type LookInput = z.infer<typeof LookInput>;
