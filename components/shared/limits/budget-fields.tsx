// The four limits, as fields.

import { Input } from "@/components/ui/field";
import { describeIssue } from "@/server/core/issues";
import { Budget, Measure } from "@/server/core/model/team";
import { MEASURES } from "./measures";

export type BudgetDraft = Partial<Record<Measure, string>>;

/** An empty field is left out. */
export function readBudget(draft: BudgetDraft): Budget {
  return Object.fromEntries(
    Measure.options.flatMap((measure) => (draft[measure] ? [[measure, Number(draft[measure])]] : [])),
  );
}

export function budgetFaults(draft: BudgetDraft): { measure: PropertyKey | undefined; text: string }[] {
  const issues = Budget.safeParse(readBudget(draft)).error?.issues ?? [];
  return issues.map((issue) => ({ measure: issue.path[0], text: describeIssue(issue) }));
}

/** `defaults` are what applies where a field is empty. */
type Props = { draft: BudgetDraft; defaults?: Budget; onChange: (draft: BudgetDraft) => void };

export function BudgetFields({ draft, defaults, onChange }: Props) {
  const faults = budgetFaults(draft);
  return (
    <div className="grid grid-cols-2 gap-2 sm:grid-cols-4">
      {Measure.options.map((measure) => (
        // biome-ignore lint/a11y/noLabelWithoutControl: Input draws the control
        <label key={measure} className="flex flex-col gap-1">
          <span className="text-muted text-xs">{MEASURES[measure].field}</span>
          <Input
            type="number"
            {...MEASURES[measure].range}
            placeholder={`${defaults?.[measure] ?? "no limit"}`}
            value={draft[measure] ?? ""}
            onChange={({ target }) => onChange({ ...draft, [measure]: target.value })}
          />
          <span className="text-bad text-xs empty:hidden">
            {faults.find((fault) => fault.measure === measure)?.text}
          </span>
        </label>
      ))}
    </div>
  );
}
