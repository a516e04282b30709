// Finds an oracle from another vendor than the builder, since a model tends to miss its own kind of mistake.
import type { Readiness } from "../api/views";
import { isAlias } from "../model/profiles";
import { oraclesOf, type Program, type Team, writerOf } from "../model/team";
import { describeProgram } from "./shifts";

const FAMILIES = { anthropic: /claude|opus|sonnet|haiku/i, openai: /gpt|codex|\bo\d/i, google: /gemini/i };

/** `notice` says where the code then goes. */
export type SecondVendor = { builder: string; oracle: string; program: Program; notice: string };

/** The model behind an alias. Null leaves the choice to the program. */
export function realModel(model: string | undefined, program: Readiness | undefined): string | null {
  if (!model || !isAlias(model)) return model || null;
  return program?.ready ? program.aliases[model] : null;
}

/** `team` is resolved. Null if an oracle differs already, or none that does is ready. */
export function secondVendor(team: Team, all: Readiness[]): SecondVendor | null {
  const [builder = "", oracles] = [writerOf(team), oraclesOf(team)];
  const [own, oracle] = [team.agents[builder], oracles[0]];
  const readinessOf = ({ runtime }: Program): Readiness | undefined => all.find((each) => each.runtime === runtime);
  if (!own || !oracle || !readinessOf(own)?.ready) return null;

  const taken = vendorsOf(own, readinessOf(own));
  const differs = (other: Program | undefined): boolean => {
    const vendors = other ? vendorsOf(other, readinessOf(other)) : [];
    return vendors.length > 0 && vendors.every((vendor) => !taken.includes(vendor));
  };
  if (oracles.some((name) => differs(team.agents[name]))) return null;
  const program = all
    .filter(({ ready }) => ready)
    .map(({ runtime, maker }): Program => ({ runtime, model: maker ? undefined : "deep" }))
    .find(differs);
  if (!program) return null;
  const [writes, reviews] = [own, program].map((each) =>
    describeProgram({ ...each, model: realModel(each.model, readinessOf(each)) }),
  );
  const notice = `${builder} runs on ${writes} and ${oracle} on ${reviews}, so your code goes to both of their vendors.`;
  return { builder, oracle, program, notice };
}

/** A program that serves many vendors, left to its own default, may use any model that it lists. */
function vendorsOf({ model: named }: Program, program: Readiness | undefined): string[] {
  if (program?.maker) return [program.maker];
  const model = realModel(named, program);
  return (model ? [model] : program?.ready ? program.models : []).map(
    (name) => Object.entries(FAMILIES).find(([, family]) => family.test(name))?.[0] ?? name.replace(/\/.*/, ""),
  );
}

/**
 * The oracles for which nobody has named a program or a model. `other` is the same team, read with another program
 * for the agents that name none.
 */
export function openOracles(team: Team, other: Team | undefined): string[] {
  return oraclesOf(team).filter((name) => {
    const { runtime, model } = team.agents[name] ?? {};
    return other !== undefined && other.agents[name]?.runtime !== runtime && (!model || isAlias(model));
  });
}
