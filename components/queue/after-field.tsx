// The choice of an entry whose work must land first.
import type { EntryView } from "@/server/core/api/queue";
import { headline, plain } from "@/server/core/text";
import { Field, Select } from "../ui/field";

/** An empty `value` is none. */
export function AfterField({
  entries,
  value,
  onChange,
}: {
  entries: EntryView[];
  value: string;
  onChange: (id: string) => void;
}) {
  return (
    <Field label="Wait for" hint="It starts once that one has landed, or its pull request is merged.">
      {(control) => (
        <Select {...control} value={value} onChange={({ target }) => onChange(target.value)}>
          <option value="">Nothing</option>
          {entries
            .filter(({ id, outcome }) => id === value || outcome === null || outcome === "ship")
            .map(({ id, goal, issue }) => (
              <option key={id} value={id}>
                {issue && `#${issue.number} `}
                {headline(plain(goal), 70)}
              </option>
            ))}
        </Select>
      )}
    </Field>
  );
}
