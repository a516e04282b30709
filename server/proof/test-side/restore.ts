// What puts the base's test side back on a commit's product code.

import { isDeepStrictEqual } from "node:util";
import { stringify } from "smol-toml";
import type { Seen } from "../../core/model/finding";
import { tomlValue } from "../../system/toml";
import { type ChangedFile, digest, load, splitRename, without } from "../changed-file";
import { RUNNER_KEYS } from "../changed-manifest";
import type { ProverInput } from "../prover";
import { jsonObject, objectOf, type Reach } from "../reach";
import { INSTALLED, isSetAside } from "../test-paths";
import { PYTHON_TOOLS } from "../weakened-checks";
import { withRustTestsOf } from "./rust";

/** `paths` go back to the base as they are. `texts` are the files that hold both product and test side, put together anew. */
export type Restoration = { paths: string[]; texts: Map<string, string> };

const MIXED: [file: RegExp, restore: (file: ChangedFile, reach: Reach) => string | null][] = [
  [/\.rs$/, ({ base, head }) => withRustTestsOf(base, head)],
  [/(^|\/)package\.json$/, restoredManifest],
  [/(^|\/)pyproject\.toml$/, restoredPyproject],
  [/(^|\/)(setup\.cfg|tox\.ini)$/, restoredSections],
];

export async function restorationOf({ changes, testSide, read, reach }: ProverInput): Promise<Restoration> {
  const texts = new Map<string, string>();
  for (const change of changes) {
    const { path, status } = change;
    const restore = MIXED.find(([file]) => file.test(path))?.[1];
    if (!restore || status === "deleted" || testSide.has(path) || INSTALLED.test(path) || isSetAside(path)) continue;
    const text = restore(await load(change, read), reach);
    if (text !== null) texts.set(path, `${text}\n`);
  }
  return { paths: changes.flatMap(splitRename).flatMap(({ path }) => (testSide.has(path) ? path : [])), texts };
}

/** `own` with these keys as `old` has them; null if that is no change. */
function withKeys(
  own: Record<string, unknown>,
  old: Record<string, unknown>,
  keys: string[],
): Record<string, unknown> | null {
  if (keys.every((key) => isDeepStrictEqual(own[key], old[key]))) return null;
  const entries = [
    ...Object.entries(own).filter(([key]) => !keys.includes(key)),
    ...Object.entries(old).filter(([key]) => keys.includes(key)),
  ];
  return Object.fromEntries(entries);
}

function restoredManifest({ path, status, base, head }: ChangedFile, reach: Reach): string | null {
  if (status === "added" && path !== "package.json") return null;
  const [old, own] = [jsonObject(base), jsonObject(head)];
  const scripts = withKeys(objectOf(own.scripts), objectOf(old.scripts), [...(reach.scripts.get(path) ?? [])]);
  const rest = withKeys(own, old, RUNNER_KEYS);
  return scripts || rest ? JSON.stringify({ ...(rest ?? own), ...(scripts && { scripts }) }, null, 2) : null;
}

function restoredPyproject({ base, head }: ChangedFile): string | null {
  const [old, own] = [objectOf(tomlValue(base, "tool")), objectOf(tomlValue(head, "tool"))];
  const tool = withKeys(
    own,
    old,
    Object.keys({ ...old, ...own }).filter((name) => PYTHON_TOOLS.test(name)),
  );
  return tool && stringify({ ...objectOf(tomlValue(head)), tool });
}

function restoredSections({ base, head }: ChangedFile): string | null {
  const sections = (text: string, isForChecks: boolean): string =>
    `${text}\n`
      .split(/^(?=\[)/m)
      .filter((part) => PYTHON_TOOLS.test(part) === isForChecks)
      .join("");
  return sections(base, true).trim() === sections(head, true).trim()
    ? null
    : sections(head, false) + sections(base, true);
}

const EXAMPLES: [file: RegExp, examples: RegExp, runner: RegExp][] = [
  [/\.rs$/, /^[ \t]*\/\/[/!] *```(?:rust|should_panic)?[ \t]*\n(?:[ \t]*\/\/[/!](?! *```).*\n)*/gm, /^cargo$/],
  [/\.(py|md|rst|txt)$/, /^[ \t]*>>> .*\n(?:[ \t]*(?!"""|'''|```)\S.*\n)*/gm, /doctest/],
  [/\.[cm]?[jt]sx?$/, /\bimport\.meta\.vitest\b[\s\S]*/g, /^vitest$/],
];

/** Tests in the product's files that Muster does not take apart from them: examples in documentation, and Vitest's in-source tests. */
export async function inseparableTests({ changes, testSide, read, reach }: ProverInput): Promise<Seen[]> {
  const found: Seen[] = [];
  for (const change of changes.filter(({ path, status }) => status !== "added" && !testSide.has(path))) {
    const [, examples, runner] = EXAMPLES.find(([file]) => file.test(change.oldPath)) ?? [];
    if (!examples || !runner) continue;
    const { path, base, head } = await load(change, read);
    const linesIn = (text: string): string[] =>
      (`${text}\n`.match(examples) ?? [])
        .flatMap((block) => block.split("\n").map((line) => line.trim()))
        .filter(Boolean);
    const lost = without(linesIn(base), linesIn(head), String);
    if (lost.length === 0) continue;
    const settings = await Promise.all(
      ["pyproject.toml", "setup.cfg", "pytest.ini", "tox.ini"].map((file) => read("base", file)),
    );
    if (![...reach.programs, ...settings].some((word) => runner.test(word ?? ""))) continue;
    const line = base.slice(0, base.indexOf(lost[0] ?? "")).split("\n").length;
    found.push({
      kind: "not-proved",
      needs: "oracle",
      path,
      line,
      why: "not-separated",
      name: lost[0] ?? "",
      version: digest(linesIn(head).join()),
    });
  }
  return found;
}
