// Accepting a proposal: the one step of intake that writes into a repository, which the owner names.
import { relative } from "node:path";
import type { AcceptInput } from "../../core/api/intake";
import { Problem } from "../../core/errors";
import { FactoryFile, writeFactory } from "../factory/factory-file";
import { checkTeamText, saveTeam } from "../team/team-editing";
import { loadYaml } from "../yaml-file";
import { yamlOf } from "./report";

/** It never overwrites, and gives the path of what it saved, from the repository. */
export async function saveIntakeProposal({ repo, team, factory }: AcceptInput): Promise<string> {
  const source = yamlOf(team);
  if (!factory) return `.muster/teams/${await saveTeam(repo, { source, file: null, was: null })}`;
  const { fault } = await checkTeamText(repo, source);
  if (fault) throw new Problem(`The factory's team: ${fault.error}`, `${fault.fix}`);
  const { name } = (await loadYaml("factory.yaml", yamlOf(factory), FactoryFile)).value;
  return relative(repo, await writeFactory(repo, name, { "factory.yaml": yamlOf(factory), "team.yaml": source }));
}
