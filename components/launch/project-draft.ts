// A project's set-up and checks while the form edits them.
import type { LaunchInput } from "@/server/core/api/inputs";
import type { CheckSpec, Project } from "@/server/core/model/project";
import { DEFAULT_TIMEOUT_SECONDS } from "@/server/core/model/timeout";

export type DraftCheck = { key: number; name: string; command: string; timeout: string; spec?: CheckSpec };
export type Draft = { setup: string; checks: DraftCheck[]; copy: string[] };

export function toDraft({ setup, checks, copy }: Project): Draft {
  return { setup: setup ?? "", checks: checks.map(toDraftCheck), copy };
}

function toDraftCheck(spec: CheckSpec, key: number): DraftCheck {
  return { key, name: spec.name, command: spec.command, timeout: `${spec.timeoutSeconds}`, spec };
}

export function fromDraft({ setup, checks, copy }: Draft): Pick<LaunchInput, "setup" | "checks" | "copy"> {
  return {
    copy,
    setup: setup.trim() || null,
    checks: checks.map(({ name, command, timeout, spec }) => ({
      ...spec,
      name,
      command,
      timeoutSeconds: Number(timeout),
    })),
  };
}

/** Adds `spec`, or an empty check to fill in. */
export function withNewCheck(draft: Draft, spec?: CheckSpec): Draft {
  const key = (draft.checks.at(-1)?.key ?? -1) + 1;
  if (spec) return { ...draft, checks: [...draft.checks, toDraftCheck(spec, key)] };
  const name = draft.checks.length === 0 ? "test" : "";
  return { ...draft, checks: [...draft.checks, { key, name, command: "", timeout: `${DEFAULT_TIMEOUT_SECONDS}` }] };
}
