// The window of pre-approval: what a run may do without asking, for a time from its launch.
import { ChevronRight } from "lucide-react";
import { Field, Select, TextArea } from "@/components/ui/field";
import { formatTimeLeft } from "@/components/ui/format";
import { Notice } from "@/components/ui/notice";
import { Ticked } from "@/components/ui/text";
import { AuthorizeInput } from "@/server/core/api/inputs";
import type { Grant, GrantCoverage } from "@/server/core/model/grant";

const LISTS = [
  { name: "packages", label: "Packages", example: "zod\n@types/*", hint: "Names, with no version." },
  { name: "paths", label: "Paths", example: "~/datasets", hint: "Folders that may be written to." },
  { name: "commands", label: "Commands", example: "docker compose up", hint: "A program and its first words." },
] as const;
const MINUTES = [15, 60, 4 * 60, 12 * 60, 24 * 60, 7 * 24 * 60];

type List = (typeof LISTS)[number]["name"];
export type PreApproval = Record<List, string> & { minutes: number };

export const NO_PRE_APPROVAL: PreApproval = { packages: "", paths: "", commands: "", minutes: 60 };

/** A window that was given, as a draft to give again. */
export function preApprovalOf(grant: Grant | null): PreApproval {
  if (!grant?.expiresAt) return NO_PRE_APPROVAL;
  const lines = (pick: (cover: GrantCoverage) => string | false) =>
    [...new Set(grant.covers.map(pick))].filter(Boolean).join("\n");
  return {
    packages: lines((cover) => cover.kind === "package" && cover.name),
    paths: lines((cover) => cover.kind === "path" && cover.folder),
    commands: lines((cover) => cover.kind === "command" && cover.text),
    minutes: Math.max(1, Math.round((Date.parse(grant.expiresAt) - Date.parse(grant.at)) / 60_000)),
  };
}

/** `authorize` is missing when nothing is named, or when there are faults. */
export function readPreApproval(draft: PreApproval): { authorize?: AuthorizeInput; faults: string[] } {
  const lines = (list: List) =>
    draft[list]
      .split("\n")
      .map((line) => line.trim())
      .filter(Boolean);
  if (LISTS.every(({ name }) => lines(name).length === 0)) return { faults: [] };
  const lists = Object.fromEntries(LISTS.map(({ name }) => [name, lines(name)]));
  const { data, error } = AuthorizeInput.safeParse({ ...lists, minutes: draft.minutes });
  const faults = error?.issues.map(
    ({ path: [list, index], message }) => `\`${lists[String(list)]?.[Number(index)] ?? String(list)}\`: ${message}.`,
  );
  return { authorize: data, faults: [...new Set(faults)] };
}

type Props = { draft: PreApproval; faults: string[]; className: string; onChange: (draft: PreApproval) => void };

export function PreApproveFields({ draft, faults, className, onChange }: Props) {
  const named = LISTS.filter(({ name }) => draft[name].trim()).map(({ name }) => name);
  return (
    <details className={`group ${className}`}>
      <summary className="flex items-baseline gap-2">
        <ChevronRight aria-hidden className="size-3.5 shrink-0 translate-y-0.5 text-muted group-open:rotate-90" />
        <span className="shrink-0 font-medium">Pre-approve</span>
        <span className="text-muted text-xs">
          {named.length > 0
            ? `Some ${new Intl.ListFormat("en").format(named)}, for ${formatTimeLeft(draft.minutes * 60_000)}`
            : "Optional: allow named things for a time, and walk away."}
        </span>
      </summary>
      <div className="mt-3 flex flex-col gap-3">
        <div className="grid gap-3 sm:grid-cols-3">
          {LISTS.map(({ name, label, example, hint }) => (
            <Field key={name} label={label} hint={hint}>
              {(control) => (
                <TextArea
                  {...control}
                  spellCheck={false}
                  autoCapitalize="off"
                  placeholder={example}
                  className="field-sizing-content min-h-16 resize-none font-mono text-xs"
                  value={draft[name]}
                  onChange={({ target }) => onChange({ ...draft, [name]: target.value })}
                />
              )}
            </Field>
          ))}
        </div>
        <p className="flex flex-wrap items-center gap-2 text-muted">
          One on each line. They pass without asking, in this run only, for
          <Select
            aria-label="For how long"
            className="text-ink"
            value={draft.minutes}
            onChange={({ target }) => onChange({ ...draft, minutes: Number(target.value) })}
          >
            {[...new Set([...MINUTES, draft.minutes])].map((minutes) => (
              <option key={minutes} value={minutes}>
                {formatTimeLeft(minutes * 60_000)}
              </option>
            ))}
          </Select>
        </p>
        {faults.length > 0 && (
          <Notice tone="warn">
            {faults.map((fault) => (
              <p key={fault}>
                <Ticked text={fault} />
              </p>
            ))}
          </Notice>
        )}
      </div>
    </details>
  );
}
