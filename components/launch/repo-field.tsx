// The repository's path, and the commit from which a run would start.
import type { LaunchPreview } from "@/server/core/api";
import { headline } from "@/server/core/text";
import { Field, Input } from "../ui/field";
import { Failure, Notice } from "../ui/notice";
import { Commit } from "../ui/text";

type Props = {
  value: string;
  onChange: (value: string) => void;
  found: LaunchPreview["repo"] | undefined;
  error: unknown;
};

export function RepoField({ value, onChange, found, error }: Props) {
  const hint = found ? (
    <>
      Starts from {found.branch ?? "a detached head"} at <Commit id={found.commit} /> · {headline(found.subject, 70)}
    </>
  ) : value.trim() ? (
    "Looking at this folder…"
  ) : (
    "The path of a git repository on this machine."
  );
  return (
    <div className="flex flex-col gap-2">
      <Field label="Repository" hint={error ? null : hint}>
        {(control) => (
          <Input
            {...control}
            code
            aria-invalid={Boolean(error)}
            placeholder="/path/to/repository"
            value={value}
            onChange={(event) => onChange(event.target.value)}
          />
        )}
      </Field>
      <Failure error={error} />
      {found?.dirty && (
        <Notice tone="warn">
          This checkout has uncommitted changes. The run starts from the last commit, and they are left alone.
        </Notice>
      )}
    </div>
  );
}
