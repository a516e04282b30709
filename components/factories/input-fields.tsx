// A form made from a factory's inputs.
import { type InputSpec, type Inputs, readValues } from "@/server/core/model/factory";
import { Field, Input, Select, TextArea } from "../ui/field";

export type Typed = Record<string, string>;

type Props = { inputs: Inputs; typed: Typed; onChange: (typed: Typed) => void };

export function InputFields({ inputs, typed, onChange }: Props) {
  const { faults } = readValues(inputs, typed);
  return Object.entries(inputs).map(([name, spec]) => {
    const value = typed[name] ?? "";
    const fault = value.trim() && faults[name];
    const change = ({ target }: { target: { value: string } }) => onChange({ ...typed, [name]: target.value });
    const options = spec.type === "boolean" ? [true, false] : spec.options;
    return (
      <Field key={name} label={name} hint={fault ? <span className="text-bad">{fault}</span> : spec.description}>
        {(control) => {
          const common = { ...control, value, onChange: change, "aria-invalid": Boolean(fault) };
          if (spec.type === "text") return <TextArea {...common} rows={3} placeholder={placeholderOf(spec)} />;
          if (!options) return <Input {...common} placeholder={placeholderOf(spec)} />;
          return (
            <Select {...common}>
              <option value="">{spec.default === undefined ? "Choose…" : `${spec.default} (default)`}</option>
              {options.map((option) => (
                <option key={String(option)}>{String(option)}</option>
              ))}
            </Select>
          );
        }}
      </Field>
    );
  });
}

function placeholderOf({ type, default: usual }: InputSpec): string {
  if (usual !== undefined) return String(usual);
  return type === "number" ? "A number" : type === "integer" ? "A whole number" : "";
}
