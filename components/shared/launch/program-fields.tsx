// The two fields that choose a program and its model.
import { useState } from "react";
import { Input, Select } from "@/components/ui/field";
import type { Readiness } from "@/server/core/api/views";
import { AGENT_PROGRAMS } from "@/server/core/model/agent-programs";
import { ALIASES, isAlias } from "@/server/core/model/profiles";
import { type Program, RuntimeName } from "@/server/core/model/team";
import { realModel } from "@/server/core/workflow/second-vendor";
import { isUsable, type Programs, programOf } from "./programs";

/** No model's name holds a space. */
const BY_NAME = "by name";

type Props = {
  /** Whose fields they are, for their labels. */
  name: string;
  value: Program;
  /** The model that applies while none is chosen. */
  usual?: string | undefined;
  programs: Programs;
  onChange: (program: Program) => void;
};

export function ProgramFields({ name, value, usual, programs, onChange }: Props) {
  return (
    <>
      <Select
        aria-label={`Runtime of ${name}`}
        value={value.runtime}
        onChange={({ target }) => onChange({ runtime: RuntimeName.parse(target.value) })}
      >
        {RuntimeName.options.map((runtime) => {
          const obstacle = obstacleOf(programOf({ runtime }, programs), programs.rehearsing);
          return (
            <option key={runtime} value={runtime} disabled={obstacle !== null}>
              {AGENT_PROGRAMS[runtime].title + (obstacle ? ` (${obstacle})` : "")}
            </option>
          );
        })}
      </Select>
      <ModelField
        key={value.runtime}
        name={name}
        usual={usual}
        value={value.model}
        program={programOf(value, programs)}
        onChange={(model) => onChange({ runtime: value.runtime, model })}
      />
    </>
  );
}

function obstacleOf(program: Readiness | undefined, rehearsing: boolean): string | null {
  if (!program || isUsable(program, rehearsing)) return null;
  return program.installed ? "not ready" : "unavailable";
}

type ModelProps = Pick<Props, "name" | "usual"> & {
  value: string | undefined;
  program: Readiness | undefined;
  onChange: (model: string | undefined) => void;
};

function ModelField({ name, usual, value, program, onChange }: ModelProps) {
  const listed = program?.ready ? program.models : [];
  // A name may pass through an alias as it is typed, as "deepseek" does.
  const [byName, setByName] = useState(false);
  const typed = value !== undefined && (byName || !(isAlias(value) || listed.includes(value)));
  const describe = (model: string) => {
    const real = realModel(model, program);
    return real && real !== model ? `${model} (${real})` : model;
  };
  return (
    <div className="flex min-w-0 flex-col gap-1">
      <Select
        aria-label={`Model of ${name}`}
        className="truncate"
        value={typed ? BY_NAME : (value ?? "")}
        onChange={({ target }) => {
          setByName(target.value === BY_NAME);
          onChange(target.value === BY_NAME ? "" : target.value || undefined);
        }}
      >
        <option value="">{usual ? `Default: ${describe(usual)}` : "Its own default"}</option>
        {[...ALIASES, ...listed].map((model) => (
          <option key={model} value={model}>
            {describe(model)}
          </option>
        ))}
        {(typed || listed.length === 0) && <option value={BY_NAME}>Another, by name…</option>}
      </Select>
      {typed && (
        <Input
          code
          required
          aria-label={`Name of the model of ${name}`}
          placeholder="model name"
          value={value}
          onChange={({ target }) => onChange(target.value.trim())}
        />
      )}
    </div>
  );
}
