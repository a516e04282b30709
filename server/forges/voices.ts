// Whose words on a forge may reach an agent. Muster writes from the owner's account, so a mark tells its comments from theirs.

import { nullOn } from "./api";
import type { Author, Forge, Remark } from "./forge";

/** On a last line of its own. A reply that quotes it has `>` before it. */
const MARK = /(?:^|\n)<!-- muster:answer (\S+) -->\s*$/;

export function marked(text: string, key: string): string {
  return `${text}\n\n<!-- muster:answer ${key} -->`;
}

export function keyOf({ text }: Pick<Remark, "text">): string | undefined {
  return MARK.exec(text)?.[1];
}

export function isMusters({ text }: Pick<Remark, "text">): boolean {
  return MARK.test(text);
}

/** The names of those authors who may write to the repository. The owner counts too, who may only have a fork. */
export async function writersOf(forge: Forge, written: { author: Author }[]): Promise<Set<string>> {
  const authors = new Map(written.map(({ author }) => [author.name, author]));
  const writers = new Set<string>();
  let account: string | undefined;
  for (const [name, author] of authors) {
    if (!name) continue;
    if (await forge.mayWrite(author)) writers.add(name);
    else {
      account ??= (await forge.account().catch(nullOn(403))) ?? "";
      if (name === account) writers.add(name);
    }
  }
  return writers;
}
