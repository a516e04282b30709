// A folder of named files, such as teams. One that is broken stops only what asks for it.
import { basename } from "node:path";
import { Problem } from "../core/errors";
import { readText, YAML } from "./yaml-file";

/** `name` is the one that it seems meant to have, in lower case. */
type Broken = { name: string; problem: Problem };

export type Catalogue<Entry> = { entries: Entry[]; broken: Broken[] };

/** A project's file replaces a built-in one of the same name. So does a broken one: the built-in is not what was meant. */
export async function readCatalogue<Entry extends { name: string }>(
  builtIn: string[],
  own: string[],
  read: (file: string) => Promise<Entry>,
): Promise<Catalogue<Entry>> {
  const [entries, owned] = [new Map<string, Entry>(), new Set<string>()];
  const broken: Broken[] = [];
  for (const file of [...builtIn, ...own]) {
    try {
      const entry = await read(file);
      entries.set(entry.name.toLowerCase(), entry);
      if (own.includes(file)) owned.add(entry.name.toLowerCase());
    } catch (error) {
      if (!(error instanceof Problem)) throw error;
      broken.push({ name: await nameMeant(file), problem: error });
    }
  }
  for (const { name } of broken) if (!owned.has(name)) entries.delete(name);
  return { entries: [...entries.values()], broken };
}

async function nameMeant(file: string): Promise<string> {
  const written = /^name:[ \t]*["']?([^"'#\n]+)/im.exec(await readText(file).catch(() => ""))?.[1]?.trim();
  return (written || basename(file).replace(YAML, "")).toLowerCase();
}

/** Throws what is wrong with the file of that name, if it is broken. */
export function entryNamed<Entry extends { name: string }>(
  { entries, broken }: Catalogue<Entry>,
  name: string,
): Entry | undefined {
  const entry = entries.find((each) => each.name.toLowerCase() === name.toLowerCase());
  const problem = !entry && broken.find((each) => each.name === name.toLowerCase())?.problem;
  if (problem) throw problem;
  return entry;
}
