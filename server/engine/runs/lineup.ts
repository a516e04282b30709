// Choosing programs for the agents that name none: a stand-in if Pi is not ready, and an oracle from a second vendor.
import type { Definition } from "../../core/model/run";
import { otherThan, RuntimeName } from "../../core/model/team";
import { openOracles, secondVendor } from "../../core/workflow/second-vendor";
import type { Engine } from "../engine";
import { readSettings } from "../settings";
import { type LoadedDefinition, loadDefinition, type Origin } from "./definition";
import { type AskReadiness, standInFor, standInNotice } from "./preflight";

type Choices = Definition["choices"];
export type Lineup = { choices: Choices; loaded: LoadedDefinition; notices: string[] };

/** Without `ask`, as in a rehearsal, the team stays as it is written. */
export async function lineUp(
  engine: Engine,
  origin: Origin,
  asked: Choices,
  ask: AskReadiness | null,
): Promise<Lineup> {
  const load = (choices: Choices): Promise<LoadedDefinition> => loadDefinition(engine, origin, choices);
  const asWritten = await load(asked);
  const standIn = ask ? await standInFor(asWritten.team, ask) : undefined;
  const choices = { ...asked, standIn };
  const loaded = standIn ? await load(choices) : asWritten;
  const notices = standIn ? [standInNotice(standIn)] : [];
  if (!ask || !(asked.secondVendor ?? readSettings(engine).secondVendor === "always"))
    return { choices, loaded, notices };

  const open = openOracles(loaded.team, (await load({ ...choices, standIn: otherThan(standIn) })).team);
  const second =
    open.length > 0 && secondVendor(loaded.team, await Promise.all(RuntimeName.options.map((name) => ask(name))));
  if (!second || !open.includes(second.oracle)) return { choices, loaded, notices };
  const oracle = { ...asked.agents?.[second.oracle], ...second.program };
  const withOracle = { ...choices, agents: { ...asked.agents, [second.oracle]: oracle } };
  return {
    choices: withOracle,
    loaded: await load(withOracle),
    notices: [...notices, `A second vendor reviews: ${second.notice}`],
  };
}
