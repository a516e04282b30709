// The compute profile, what it resolves to, and the run's limits.

import { AGENT_PROGRAMS } from "@/server/core/model/agent-programs";
import type { ResolvedTeam } from "@/server/core/model/profiles";
import { type Agent, Profile, type Team } from "@/server/core/model/team";
import { plural } from "@/server/core/text";
import { realModel } from "@/server/core/workflow/second-vendor";
import { describeProgram } from "@/server/core/workflow/shifts";
import { type Programs, programOf } from "../shared/launch/programs";
import { type BudgetDraft, BudgetFields } from "../shared/limits/budget-fields";
import { Field, Select } from "../ui/field";

type Props = {
  written: Team;
  resolved: ResolvedTeam;
  programs: Programs;
  limits: BudgetDraft;
  onProfile: (profile: Profile | undefined) => void;
  onLimits: (limits: BudgetDraft) => void;
};

export function ComputeFields({ written, resolved, programs, limits, onProfile, onLimits }: Props) {
  const { team, budget, meteredOnly } = resolved;
  const agents = Object.entries(team.agents);
  const used = programs.all.filter(
    (program) => !programs.rehearsing && agents.some(([, { runtime }]) => runtime === program.runtime),
  );
  const covered = used.filter((program) => program.ready && program.subscription).map(({ title }) => title);
  const unpriced = used.filter(({ reportsCost }) => !reportsCost);
  return (
    <div className="-mx-5 mt-1 flex flex-col gap-3 border-t px-5 pt-5">
      <Field label="Compute profile" hint="Sets models, effort and limits together. A profile never loosens the gate.">
        {(control) => (
          <Select
            {...control}
            className="w-40"
            value={team.profile ?? ""}
            onChange={({ target }) => onProfile(Profile.safeParse(target.value).data)}
          >
            <option value="" disabled={written.profile !== undefined}>
              none
            </option>
            {Profile.options.map((profile) => (
              <option key={profile}>{profile}</option>
            ))}
          </Select>
        )}
      </Field>
      <section aria-label="Resolves to" className="rounded-md bg-sunken px-3 py-2 text-xs">
        <dl className="wrap-anywhere grid grid-cols-[fit-content(10rem)_1fr] gap-x-4 gap-y-0.5 [&_dd]:text-muted [&_dt]:font-medium">
          {agents.map(([name, agent]) => (
            <div key={name} className="contents">
              <dt>{name}</dt>
              <dd>{describe(agent, programs)}</dd>
            </div>
          ))}
          <dt>At once</dt>
          <dd>Up to {plural(team.limits.parallel ?? agents.length, "agent")}</dd>
        </dl>
      </section>
      <fieldset className="flex min-w-0 flex-col gap-2">
        <legend className="font-medium">Limits</legend>
        <p className="text-muted text-xs">
          The run warns near a limit and pauses at it. You can change one at any time.
        </p>
        <BudgetFields draft={limits} defaults={budget} onChange={onLimits} />
        <p className="text-muted text-xs empty:hidden">
          {covered.length > 0 &&
            `On your subscription to ${new Intl.ListFormat("en").format(covered)}, cost is an estimate, and ${
              meteredOnly ? "the default cost limit does not apply to it" : "it counts against this cost limit"
            }. `}
          {unpriced
            .map(({ title }) => `${title} reports only tokens, so its cost is an estimate from list prices.`)
            .join(" ")}
        </p>
      </fieldset>
    </div>
  );
}

function describe(agent: Agent, programs: Programs): string {
  const program = programOf(agent, programs);
  const model = program?.ready
    ? (realModel(agent.model, program) ?? "its default model")
    : (agent.model ?? "no model yet");
  const effort = agent.effort ? `${agent.effort} effort` : "its default effort";
  const then = (agent.fallback ?? []).map(
    (other) => `then ${describeProgram({ ...other, model: realModel(other.model, programOf(other, programs)) })}`,
  );
  return [AGENT_PROGRAMS[agent.runtime].title, programs.rehearsing ? "scripted model" : model, effort, ...then].join(
    " · ",
  );
}
