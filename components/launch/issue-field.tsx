// The issue that a run takes its goal from.
import { Field, Input } from "../ui/field";

/** Undefined for an empty field, and null for text that names no issue. */
export function readIssue(typed: string): number | null | undefined {
  const number = /^#?([1-9]\d{0,8})$/.exec(typed.trim())?.[1];
  return number ? Number(number) : typed.trim() ? null : undefined;
}

export function IssueField({ value, onChange }: { value: string; onChange: (typed: string) => void }) {
  const hint =
    readIssue(value) === null ? (
      <span className="text-bad">Give the issue's number, such as 12.</span>
    ) : (
      "Optional: the number of an issue on the repository's forge. Its text becomes the goal, and what you write above adds to it."
    );
  return (
    <Field label="Issue" hint={hint}>
      {(control) => (
        <Input
          {...control}
          code
          inputMode="numeric"
          className="w-28"
          placeholder="#"
          value={value}
          onChange={({ target }) => onChange(target.value)}
        />
      )}
    </Field>
  );
}
