// How a project is set up and checked. A run freezes this at launch.
import { z } from "zod";
import { Rules } from "./rules";
import { DEFAULT_TIMEOUT_SECONDS, TimeoutSeconds } from "./timeout";

export const CheckName = z.string().trim().min(1, "a check needs a name").max(80);

export const CheckSpec = z.object({
  name: CheckName,
  command: z.string().trim().min(1, "a check needs a command"),
  timeoutSeconds: TimeoutSeconds.default(DEFAULT_TIMEOUT_SECONDS),
});
export type CheckSpec = z.infer<typeof CheckSpec>;

export const Project = z.object({
  setup: z.string().nullable(),
  checks: z.array(CheckSpec),
  /** Ignored files that worktrees and checks need, relative to the repository. */
  copy: z.array(z.string()),
  policy: Rules,
});
export type Project = z.infer<typeof Project>;
