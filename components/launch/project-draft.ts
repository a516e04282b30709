// A project's set-up and checks while the form edits them.
import type { Project } from "@/server/core/project";
import { DEFAULT_TIMEOUT_SECONDS } from "@/server/core/timeout";

export type DraftCheck = { key: number; name: string; command: string; timeout: string };
export type Draft = { setup: string; checks: DraftCheck[] };

export function toDraft({ setup, checks }: Project): Draft {
  return {
    setup: setup ?? "",
    checks: checks.map(({ name, command, timeoutSeconds }, key) => ({
      key,
      name,
      command,
      timeout: `${timeoutSeconds}`,
    })),
  };
}

export function fromDraft({ setup, checks }: Draft): Pick<Project, "setup" | "checks"> {
  return {
    setup: setup.trim() || null,
    checks: checks.map(({ name, command, timeout }) => ({ name, command, timeoutSeconds: Number(timeout) })),
  };
}

export function withNewCheck(draft: Draft): Draft {
  const key = (draft.checks.at(-1)?.key ?? -1) + 1;
  const name = draft.checks.length === 0 ? "test" : "";
  return { ...draft, checks: [...draft.checks, { key, name, command: "", timeout: `${DEFAULT_TIMEOUT_SECONDS}` }] };
}
