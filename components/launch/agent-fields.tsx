// Each agent's program and model, and the programs that take over when that one runs dry.
import { Bot, Eye, Plus, X } from "lucide-react";
import { Fragment } from "react";
import { LIMITS } from "@/server/core/limits";
import type { Agent, Program, Team } from "@/server/core/model/team";
import { ProgramFields } from "../shared/launch/program-fields";
import { anotherProgram, isUsable, type Programs, programOf } from "../shared/launch/programs";
import { Button } from "../ui/button";
import type { Lineup } from "./lineup";

type Choice = Lineup[string];
type Props = {
  /** As its file has it, and as it would be launched if no model were chosen. */
  teams: { written: Team; unchosen: Team };
  lineup: Lineup;
  programs: Programs;
  /** It gets only what has changed. */
  onChange: (agent: string, choice: Choice) => void;
};

export function AgentFields({ teams: { written, unchosen }, lineup, programs, onChange }: Props) {
  return (
    <fieldset aria-label="Agents" className="flex min-w-0 flex-col gap-2">
      {Object.entries(unchosen.agents).map(([name, agent]) => (
        <AgentRows
          key={name}
          {...{ name, agent, programs }}
          written={written.agents[name] ?? agent}
          choice={lineup[name] ?? {}}
          onChange={(choice) => onChange(name, choice)}
        />
      ))}
    </fieldset>
  );
}

type RowsProps = { name: string; agent: Agent; written: Agent; choice: Choice; programs: Programs };

function AgentRows({
  name,
  agent,
  written,
  choice,
  programs,
  onChange,
}: RowsProps & { onChange(choice: Choice): void }) {
  const Icon = agent.mode === "oracle" ? Eye : Bot;
  const own = programOf(written, programs);
  const replaced = own && own.runtime !== agent.runtime && !isUsable(own, programs.rehearsing);
  const fallback = choice.fallback ?? written.fallback ?? [];
  const setFallback = (list: Program[]) => onChange({ fallback: list });
  return (
    <div className="grid grid-cols-[1fr_1fr_auto] items-start gap-x-2 gap-y-1 sm:grid-cols-[9rem_10rem_1fr_auto]">
      <span className="flex items-center gap-1.5 max-sm:col-span-full sm:h-8">
        <Icon aria-hidden className="size-3.5 shrink-0 text-muted" />
        <span className="truncate font-medium">{name}</span>
        {name !== agent.mode && <span className="text-muted text-xs">{agent.mode}</span>}
      </span>
      <ProgramFields
        {...{ name, programs }}
        value={{ runtime: agent.runtime, model: choice.model }}
        usual={agent.model}
        onChange={({ runtime, model }) => onChange({ runtime, model })}
      />
      <Button
        look="quiet"
        aria-label={`Add a fallback for ${name}`}
        title="It takes over when the quota is used up or the provider stays down"
        disabled={fallback.length >= LIMITS.fallback}
        onClick={() => setFallback([...fallback, anotherProgram([agent, ...fallback], programs)])}
      >
        <Plus aria-hidden /> <span className="max-sm:hidden">Fallback</span>
      </Button>
      {replaced && (
        <p className="col-span-full text-muted text-xs sm:col-start-2">In place of {own.title}, which is not ready.</p>
      )}
      {fallback.map((program, index) => (
        <Fragment key={index}>
          <span className="flex items-center pl-5 text-muted text-xs max-sm:col-span-full sm:h-8">
            if that runs dry
          </span>
          <ProgramFields
            name={`fallback ${index + 1} for ${name}`}
            value={program}
            programs={programs}
            onChange={(changed) => setFallback(fallback.with(index, changed))}
          />
          <Button
            look="quiet"
            className="justify-self-start"
            aria-label={`Remove fallback ${index + 1} for ${name}`}
            onClick={() => setFallback(fallback.toSpliced(index, 1))}
          >
            <X aria-hidden /> <span className="max-sm:hidden">Remove</span>
          </Button>
        </Fragment>
      ))}
    </div>
  );
}
