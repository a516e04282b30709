// The skills that a team file gives an agent: folders with a SKILL.md, whose front matter says when to use them.

import { readFile } from "node:fs/promises";
import { homedir } from "node:os";
import { basename, dirname, join, resolve } from "node:path";
import { parseDocument } from "yaml";
import type { Skill } from "../../context/roles";
import { decodeText } from "../../core/decoding";
import { Problem } from "../../core/errors";

/** Characters of the front matter that are read. Its name and description come first, and are far shorter. */
const HEAD_READ = 8000;

export function readSkills(repo: string, paths: string[]): Promise<Skill[]> {
  return Promise.all(
    paths.map(async (path) => {
      const given = resolve(repo, path.replace(/^~(?=\/)/, homedir));
      const file = /\.md$/i.test(given) ? given : join(given, "SKILL.md");
      const bytes = await readFile(file).catch(() => {
        throw new Problem(
          `The skill "${path}" has no ${file}.`,
          "Give the path of a folder with a SKILL.md, from the repository or from ~.",
        );
      });
      const [, matter = ""] = /^\s*---\r?\n(.*?)\r?\n---/s.exec(decodeText(bytes)) ?? [];
      const head = parseDocument(matter.slice(0, HEAD_READ));
      return {
        name: String(head.get("name") ?? basename(dirname(file))),
        description: String(head.get("description") ?? ""),
        file,
      };
    }),
  );
}
