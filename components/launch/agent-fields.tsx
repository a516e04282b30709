// Each agent's program and model, and the offer of an oracle from another vendor.

import { Bot, Eye, Lightbulb } from "lucide-react";
import { useState } from "react";
import type { Readiness } from "@/server/core/api/views";
import { AGENT_PROGRAMS } from "@/server/core/model/agent-programs";
import { ALIASES, isAlias } from "@/server/core/model/profiles";
import { type Agent, RuntimeName, type Team } from "@/server/core/model/team";
import { Button } from "../ui/button";
import { Input, Select } from "../ui/field";
import { isUsable, type Lineup, type Programs, programOf, realModel } from "./lineup";
import { secondOpinion } from "./second-opinion";

/** No model's name holds a space. */
const BY_NAME = "by name";

type Choice = Lineup[string];
type Props = {
  /** As its file has it, as it would be launched, and as it would be if no model were chosen. */
  teams: { written: Team; resolved: Team; unchosen: Team };
  lineup: Lineup;
  programs: Programs;
  onChange: (agent: string, choice: Choice) => void;
};

export function AgentFields({ teams: { written, resolved, unchosen }, lineup, programs, onChange }: Props) {
  const offer = secondOpinion(resolved, programs);
  return (
    <fieldset aria-label="Agents" className="flex min-w-0 flex-col gap-2">
      {Object.entries(unchosen.agents).map(([name, agent]) => {
        const Icon = agent.mode === "oracle" ? Eye : Bot;
        const own = programOf(written.agents[name] ?? agent, programs);
        const replaced = own && own.runtime !== agent.runtime && !isUsable(own, programs.rehearsing);
        return (
          <div key={name} className="grid grid-cols-2 items-start gap-x-2 gap-y-1 sm:grid-cols-[9rem_10rem_1fr]">
            <span className="flex items-center gap-1.5 max-sm:col-span-full sm:h-8">
              <Icon aria-hidden className="size-3.5 shrink-0 text-muted" />
              <span className="truncate font-medium">{name}</span>
              {name !== agent.mode && <span className="text-muted text-xs">{agent.mode}</span>}
            </span>
            <Select
              aria-label={`Runtime of ${name}`}
              value={agent.runtime}
              onChange={({ target }) => onChange(name, { runtime: RuntimeName.parse(target.value) })}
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
              key={agent.runtime}
              name={name}
              agent={agent}
              value={lineup[name]?.model}
              program={programOf(agent, programs)}
              onChange={(model) => onChange(name, { runtime: agent.runtime, model })}
            />
            {replaced && (
              <p className="col-span-full text-muted text-xs sm:col-start-2">
                In place of {own.title}, which is not ready.
              </p>
            )}
          </div>
        );
      })}
      {offer && (
        <div className="mt-1 flex flex-wrap items-center gap-2 rounded-md bg-sunken px-3 py-2">
          <p className="flex min-w-48 flex-1 gap-2 text-muted text-xs">
            <Lightbulb aria-hidden className="mt-0.5 size-3.5 shrink-0" />
            An oracle from another vendor is less likely to share the blind spots of {offer.builder}.
          </p>
          <Button small onClick={() => onChange(offer.oracle, offer.choice)}>
            Use {AGENT_PROGRAMS[offer.choice.runtime].title} for {offer.oracle}
          </Button>
        </div>
      )}
    </fieldset>
  );
}

function obstacleOf(program: Readiness | undefined, rehearsing: boolean): string | null {
  if (!program || isUsable(program, rehearsing)) return null;
  return program.installed ? "not ready" : "unavailable";
}

type ModelProps = {
  name: string;
  /** Its `model` is what applies while none is chosen. */
  agent: Agent;
  value: string | undefined;
  program: Readiness | undefined;
  onChange: (model: string | undefined) => void;
};

function ModelField({ name, agent, value, program, onChange }: ModelProps) {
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
        <option value="">{agent.model ? `Default: ${describe(agent.model)}` : "Its own default"}</option>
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
