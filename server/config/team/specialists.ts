// The catalogue of specialists: the built-in ones, and the project's own in .muster/specialists.
import { join } from "node:path";
import { Specialist, type Team } from "../../core/model/team";
import { faultInSchema } from "../../proof/json-schema";
import { installed } from "../../system/install";
import { type Catalogue, entryNamed, readCatalogue } from "../catalogue";
import { readYaml, type YamlFile, yamlFilesIn } from "../yaml-file";

type Entry = YamlFile<Specialist> & { name: string };

async function readSpecialists(repo: string): Promise<Catalogue<Entry>> {
  const own = await yamlFilesIn(join(repo, ".muster/specialists"));
  return readCatalogue(await yamlFilesIn(installed("specialists")), own, async (path) => {
    const file = await readYaml(path, Specialist);
    await assertSchemas(file);
    return { ...file, name: file.value.name };
  });
}

function namesIn({ entries, broken }: Catalogue<Entry>): string[] {
  return [...entries, ...broken].map(({ name }) => name);
}

/** Broken ones too: what is wrong with one is told when a team that reaches it is launched. */
export async function specialistNames(repo: string): Promise<string[]> {
  return namesIn(await readSpecialists(repo));
}

/** Those to which the team's agents can delegate, however indirectly. */
export async function specialistsOf(repo: string, team: Team): Promise<Specialist[]> {
  const names = new Set(Object.values(team.agents).flatMap(({ delegates }) => delegates));
  if (names.size === 0) return [];
  const catalogue = await readSpecialists(repo);
  const reached = new Map<string, Specialist>();
  for (const name of names) {
    const entry = entryNamed(catalogue, name);
    if (!entry) continue;
    const delegates = matchKnownNames(
      entry.value.delegates,
      namesIn(catalogue),
      "specialist",
      ["delegates"],
      entry.problem,
    );
    reached.set(entry.name, { ...entry.value, delegates });
    for (const next of delegates) names.add(next);
  }
  return catalogue.entries.flatMap(({ name }) => reached.get(name) ?? []);
}

export async function assertSchemas({ value, problem }: YamlFile<Pick<Team, "input" | "output">>): Promise<void> {
  for (const key of ["input", "output"] as const) {
    const fault = value[key] && (await faultInSchema(value[key]));
    if (fault) throw problem([key], `"${key}" is not a JSON Schema: ${fault}.`, "Correct that entry.");
  }
}

/** Every agent of a team is held to the same list. */
const spellingsOf = new WeakMap<string[], Map<string, string>>();

/** Each name as it is spelt among those `known`. One that is not among them is an error about the entry at `path`. */
export function matchKnownNames(
  names: string[],
  known: string[],
  noun: string,
  path: PropertyKey[],
  problem: YamlFile<unknown>["problem"],
): string[] {
  const spellings = spellingsOf.get(known) ?? new Map(known.toReversed().map((each) => [each.toLowerCase(), each]));
  spellingsOf.set(known, spellings);
  return names.map((name, index) => {
    const found = spellings.get(name.toLowerCase()) ?? spellings.get(`#${name.toLowerCase()}`);
    if (found) return found;
    throw problem([...path, index], `there is no ${noun} named "${name}".`, `Use one of: ${known.join(", ")}.`);
  });
}
