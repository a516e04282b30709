// Finds an oracle from another vendor than the builder, since a model tends to miss its own kind of mistake.
import type { Agent, Team } from "@/server/core/model/team";
import { writerOf } from "@/server/core/model/team";
import { type Programs, programOf, realModel } from "./lineup";

const FAMILIES = { anthropic: /claude|opus|sonnet|haiku/i, openai: /gpt|codex|\bo\d/i, google: /gemini/i };

type Choice = Pick<Agent, "runtime" | "model">;
export type SecondOpinion = { builder: string; oracle: string; choice: Choice };

/** `team` is resolved. Null if an oracle differs already, or none that does is ready. */
export function secondOpinion(team: Team, programs: Programs): SecondOpinion | null {
  const agents = Object.entries(team.agents);
  const builder = agents.find(([name]) => name === writerOf(team));
  const oracles = agents.filter(([, { mode }]) => mode === "oracle");
  if (!builder || !oracles[0] || programs.rehearsing || !programOf(builder[1], programs)?.ready) return null;

  const taken = vendorsOf(builder[1], programs);
  const differs = (choice: Choice) => vendorsOf(choice, programs).every((vendor) => !taken.includes(vendor));
  if (oracles.some(([, oracle]) => differs(oracle))) return null;
  const choice = programs.all
    .filter(({ ready }) => ready)
    .map(({ runtime, maker }): Choice => ({ runtime, model: maker ? undefined : "deep" }))
    .find(differs);
  return choice ? { builder: builder[0], oracle: oracles[0][0], choice } : null;
}

/** A program that serves many vendors, left to its own default, may use any model that it lists. */
function vendorsOf(choice: Choice, programs: Programs): string[] {
  const program = programOf(choice, programs);
  if (program?.maker) return [program.maker];
  const model = realModel(choice.model, program);
  return (model ? [model] : program?.ready ? program.models : []).map(
    (name) => Object.entries(FAMILIES).find(([, family]) => family.test(name))?.[0] ?? name.replace(/\/.*/, ""),
  );
}
