// The repository's path, and the commit from which a run would start.

import type { KeyboardEvent } from "react";
import type { LaunchPreview } from "@/server/core/api/views";
import { headline, plain } from "@/server/core/text";
import { useIsBlank } from "../client/queries";
import { NewProject } from "../shared/launch/new-project";
import { Field, Input } from "../ui/field";
import { Failure, Notice } from "../ui/notice";
import { Commit, Ticked } from "../ui/text";

type Props = {
  value: string;
  onChange: (value: string) => void;
  base: string;
  onBase: (base: string) => void;
  found: LaunchPreview["repo"] | undefined;
  error: unknown;
};

export function RepoField({ value, onChange, base, onBase, found, error }: Props) {
  const path = value.trim();
  const blank = useIsBlank(error ? path : "");
  const fault = blank.isLoading || blank.data ? null : error;
  const hint = found ? (
    <>
      Starts from {base.trim() || (found.branch ?? "a detached head")} at <Commit id={found.commit} /> ·{" "}
      {headline(plain(found.subject), 70)}
      {base.trim() && found.branch && ` · lands on ${found.branch}`}
      {found.folder && (
        <span className="mt-0.5 block">
          <Ticked text={`The agents start in the folder \`${found.folder}\` of ${found.name}.`} />
        </span>
      )}
    </>
  ) : path ? (
    "Looking at this folder…"
  ) : (
    "The path of a git repository on this machine."
  );
  return (
    // biome-ignore lint/a11y/noStaticElementInteractions: it only hears the keys of its fields
    <div className="flex flex-col gap-2" onKeyDown={keepEnter}>
      <div className="grid grid-cols-1 items-start gap-x-3 gap-y-2 sm:grid-cols-[minmax(0,1fr)_12rem]">
        <Field label="Repository" hint={error ? null : hint}>
          {(control) => (
            <Input
              {...control}
              code
              aria-invalid={Boolean(fault)}
              placeholder="/path/to/repository"
              value={value}
              onChange={(event) => onChange(event.target.value)}
            />
          )}
        </Field>
        <Field label="Base" hint="A branch, tag or commit.">
          {(control) => (
            <Input {...control} code placeholder="HEAD" value={base} onChange={(event) => onBase(event.target.value)} />
          )}
        </Field>
      </div>
      <Failure error={fault} />
      {blank.data && <NewProject key={path} path={path} />}
      {found?.dirty && !base.trim() && (
        <Notice tone="warn">
          This checkout has uncommitted changes. The run starts from the last commit, and they are left alone.
        </Notice>
      )}
    </div>
  );
}

/** Enter after a path means "look at this one", and must not spend money. */
function keepEnter(event: KeyboardEvent): void {
  if (event.key === "Enter" && event.target instanceof HTMLInputElement) event.preventDefault();
}
