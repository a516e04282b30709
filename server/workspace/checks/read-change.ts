// Giving a change to the provers. They parse every file that they read, so a large change is read in another process.
import type { Project } from "../../core/model/project";
import type { FileChange, Sides } from "../../proof/changed-file";
import type { Mutant } from "../../proof/mutants/mutant";
import { mutantsOf } from "../../proof/mutants/mutants";
import { proverInput, type Reading, readChange } from "../../proof/provers";
import { asideIf, type JobName } from "../../system/aside";
import { fields, git, orNull } from "../git";
import { filesAt, readFileAt } from "../repository";

type Change = { repo: string; project: Project; base: string; head: string; changes: FileChange[] };

/** The provers take well under a tenth of a second for this much. */
const SMALL = { files: 20, characters: 40_000 };

/** A file that is cut after so many bytes has more characters than that, in any encoding. */
const CUT_BYTES = 8 * SMALL.characters;

function sidesOf({ repo, changes, ...commits }: Change): Sides {
  const lists: { base?: Promise<string[]>; head?: Promise<string[]> } = {};
  return {
    changes,
    read: (side, path) => readFileAt(repo, commits[side], path),
    list: (side) => (lists[side] ??= filesAt(repo, commits[side]).then(({ paths }) => paths)),
    async search(side, text) {
      const names = await git(repo, ["grep", "-lzIF", "-e", text, commits[side], "--"]).catch(orNull);
      return fields(names ?? "").map((name) => name.slice(commits[side].length + 1));
    },
  };
}

export function changeBetween(change: Change, sides = sidesOf(change)): Promise<Reading> {
  return readChange(sides, change.project);
}

/** Between processes a string is copied wherever it stands, so each file's text is given only once. */
type PackedMutants = { mutants: Omit<Mutant, "source">[]; sources: Map<string, string> };

export async function mutantsBetween(change: Change, sides = sidesOf(change)): Promise<PackedMutants> {
  const all = await mutantsOf(await proverInput(sides, change.project));
  return {
    mutants: all.map(({ source: _, ...mutant }) => mutant),
    sources: new Map(all.map(({ path, source }) => [path, source])),
  };
}

export function proveChange(change: Change): Promise<Reading> {
  return whereItFits("change", changeBetween, change);
}

export async function mutateChange(change: Change): Promise<Mutant[]> {
  const { mutants, sources } = await whereItFits("mutants", mutantsBetween, change);
  return mutants.map((mutant) => ({ ...mutant, source: sources.get(mutant.path) ?? "" }));
}

/** Only the provers know which files they need. So the work starts here, and starts again aside once it has read too much. */
function whereItFits<Result>(
  name: JobName,
  work: (change: Change, sides?: Sides) => Promise<Result>,
  change: Change,
): Promise<Result> {
  const aside = (): Promise<Result> => asideIf<[Change], Result>(true, name, work, change);
  if (change.changes.length > SMALL.files) return aside();
  return new Promise((resolve, reject) => {
    const sides = sidesOf(change);
    let room = SMALL.characters;
    async function read(side: "base" | "head", path: string): Promise<string | null> {
      const text = await readFileAt(change.repo, change[side], path, CUT_BYTES);
      const hadRoom = room >= 0;
      room -= text?.length ?? 0;
      if (room >= 0) return text;
      if (hadRoom) aside().then(resolve, reject);
      // The first reading goes no further. An error would not do, since a prover might take it for a missing file.
      return new Promise(() => {});
    }
    work(change, { ...sides, read }).then(resolve, reject);
  });
}
