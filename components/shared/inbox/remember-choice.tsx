// What "Approve and remember" would grant, as a sentence whose parts can be changed.

import { Select } from "@/components/ui/field";
import { Ticked } from "@/components/ui/text";
import type { DecisionInput } from "@/server/core/api/inputs";
import { describeCovers, type GrantCoverage } from "@/server/core/model/grant";

export type Remember = Required<Pick<DecisionInput, "pattern" | "scope" | "minutes">>;

const DAY = 24 * 60;
const EXPIRIES = [
  [60, "for 1 hour"],
  [DAY, "for 1 day"],
  [7 * DAY, "for 7 days"],
  [30 * DAY, "for 30 days"],
] as const;

export const DEFAULT_REMEMBER: Remember = { pattern: true, scope: "project", minutes: 30 * DAY };

/** `id` goes on the words that say what is covered. */
type Props = {
  id: string;
  offer: GrantCoverage[] | null;
  several: boolean;
  value: Remember;
  onChange: (value: Remember) => void;
};

export function RememberChoice({ id, offer, several, value, onChange }: Props) {
  const exact = several ? "these exact calls" : "this exact call";
  return (
    <fieldset
      aria-label="What is remembered"
      className="flex min-w-0 basis-full flex-wrap items-center gap-1.5 text-muted text-xs order-last"
    >
      Remember
      {offer ? (
        <Select
          small
          aria-label="What to remember"
          value={value.pattern ? "pattern" : "exact"}
          onChange={({ target }) => onChange({ ...value, pattern: target.value === "pattern" })}
        >
          <option value="pattern">the pattern</option>
          <option value="exact">{exact}</option>
        </Select>
      ) : (
        <span className="-ml-0.5">{exact}</span>
      )}
      <Select
        small
        aria-label="Where it holds"
        value={value.scope}
        onChange={({ target }) => onChange({ ...value, scope: target.value === "run" ? "run" : "project" })}
      >
        <option value="project">in this project</option>
        <option value="run">in this run</option>
      </Select>
      <Select
        small
        aria-label="How long it holds"
        value={value.minutes ?? ""}
        onChange={({ target }) => onChange({ ...value, minutes: Number(target.value) || null })}
      >
        {EXPIRIES.map(([minutes, label]) => (
          <option key={minutes} value={minutes}>
            {label}
          </option>
        ))}
        <option value="">until revoked</option>
      </Select>
      <p id={id} className="written @3xl:pl-1">
        {offer && value.pattern ? (
          <Ticked exact text={`Covers ${describeCovers(offer)}.`} />
        ) : (
          `Covers only ${several ? "these calls" : "this call"}; any other asks again.`
        )}
        {value.scope === "run" && " Ends with the run at the latest."}
      </p>
    </fieldset>
  );
}
