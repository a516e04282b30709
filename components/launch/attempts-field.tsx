// How many seats try the goal.
import { LIMITS } from "@/server/core/limits";
import { Field, Select } from "../ui/field";

const COUNTS = Array.from({ length: LIMITS.attempts }, (_, index) => index + 1);

export function AttemptsField({ count, onChange }: { count: number; onChange: (count: number) => void }) {
  return (
    <Field
      label="Attempts"
      hint={
        count > 1
          ? `${count} agents try the goal apart, and share the run's limits. Muster ranks them by proof, and the oracle reviews from the top.`
          : "Several agents can try the goal apart, each on its own program or model."
      }
    >
      {(control) => (
        <Select {...control} className="w-40" value={count} onChange={({ target }) => onChange(Number(target.value))}>
          {COUNTS.map((each) => (
            <option key={each}>{each}</option>
          ))}
        </Select>
      )}
    </Field>
  );
}
