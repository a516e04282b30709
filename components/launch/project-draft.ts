// A project's set-up and checks while the form edits them.
import type { LaunchInput } from "@/server/core/api/inputs";
import { describeIssue } from "@/server/core/issues";
import { CheckSpec, type Project } from "@/server/core/model/project";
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
    checks: checks.map(specOf),
  };
}

function specOf({ name, command, timeout, spec }: DraftCheck) {
  return { ...spec, name, command, timeoutSeconds: Number(timeout) };
}

export function faultOfCheck(check: DraftCheck, { checks }: Draft): string | null {
  const [issue] = CheckSpec.safeParse(specOf(check)).error?.issues ?? [];
  if (issue) return describeIssue(issue);
  const isTaken = checks.some((other) => other.key < check.key && other.name.trim() === check.name.trim());
  return isTaken ? "Another check has this name." : null;
}

/** Adds `spec`, or an empty check to fill in. */
export function withNewCheck(draft: Draft, spec?: CheckSpec): Draft {
  const key = (draft.checks.at(-1)?.key ?? -1) + 1;
  if (spec) return { ...draft, checks: [...draft.checks, toDraftCheck(spec, key)] };
  const name = draft.checks.length === 0 ? "test" : "";
  return { ...draft, checks: [...draft.checks, { key, name, command: "", timeout: `${DEFAULT_TIMEOUT_SECONDS}` }] };
}
