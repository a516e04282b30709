// Ranked search on `git grep`: it counts each term in each file, and the best files are then read for their best lines.
import { GENERATED_FOLDERS } from "../../policy/source-paths";
import { GitError, git, type Worktree } from "../git";
import { termsOf } from "./terms";

/** `line` counts from 1. */
export type Hit = { path: string; line: number; text: string };

export type Scope = {
  worktree: Worktree;
  /** A folder or file to keep to; empty for all. */
  within: string;
  allows(path: string): boolean;
  /** The lines of each file that may be quoted. */
  read(paths: string[]): Promise<Map<string, string[]>>;
};

/** `files` has the number of matching lines in each. */
type Term = { text: string; weight: number; files: Map<string, number> };

const FILES_READ = 40;
const HITS_PER_FILE = 3;
/** A term this many lines away still counts for a line, and two hits this close count as one. */
const NEAR = 3;

const DEFINITION =
  /\b(?:function\*?|def|fn|func(?: \([^)]*\))?|class|interface|type|struct|enum|trait|const|let|var|val|fun|module) +([\w$]+)/;
const ASIDE =
  /(^|\/)(tests?|specs?|e2e|__tests__|fixtures?|docs?|examples?)\/|[._](test|spec)\.|(^|\/)test_|\.(md|rst|txt)$/i;

/** The best first. A query without spaces that occurs as it stands is not taken apart. */
export async function grep(scope: Scope, query: string): Promise<Hit[]> {
  const whole = await count(scope, query);
  const exact = /\s/.test(query) ? [] : await rank(scope, [whole]);
  if (exact.length > 0) return exact;
  const words = termsOf(query).filter((word) => word !== whole.text);
  const terms = await Promise.all(words.map((word) => count(scope, word)));
  const weight = terms.reduce((sum, term) => sum + term.weight, 1);
  return rank(scope, [{ ...whole, weight }, ...terms]);
}

async function count({ worktree, within, allows }: Scope, text: string): Promise<Term> {
  const lower = text.toLowerCase();
  // Here git folds the case of ASCII alone.
  const spellings = new Set([text, lower, lower.replace(/^[^ -~]/u, (first) => first.toUpperCase())]);
  const printed = await git(worktree, [
    ...["grep", "--untracked", "--no-recurse-submodules", "--no-color", "--count", "-z", "-I", "-i", "-F"],
    ...[...spellings].flatMap((spelling) => ["-e", spelling]),
    ...["--", `:(literal)${within || "."}`, ...GENERATED_FOLDERS.map((name) => `:(exclude,glob)**/${name}/**`)],
  ]).catch((error: unknown) => {
    if (error instanceof GitError && error.message.endsWith("ended with exit code 1.")) return "";
    throw error;
  });
  const counts = [...printed.matchAll(/([^\0]+)\0(\d+)\n?/g)].map(
    ([, path = "", lines]) => [path, Number(lines)] as const,
  );
  const files = new Map(counts.filter(([path]) => allows(path)));
  return { text: lower, files, weight: files.size === 0 ? 0 : 1 / Math.log2(3 + files.size) };
}

function weightIn(text: string, terms: Term[]): number {
  return terms.reduce((sum, term) => sum + (text.includes(term.text) ? term.weight : 0), 0);
}

async function rank(scope: Scope, terms: Term[]): Promise<Hit[]> {
  const scores = new Map<string, number>();
  for (const { files, weight } of terms) {
    for (const [path, lines] of files) {
      const before = scores.get(path) ?? weightIn(path.toLowerCase(), terms);
      scores.set(path, before + weight * (1 + Math.min(lines, 10) / 30));
    }
  }
  const worth = (path: string): number => (ASIDE.test(path) ? 0.6 : 1);
  const best = [...scores].sort(([a, inA], [b, inB]) => inB * worth(b) - inA * worth(a)).slice(0, FILES_READ);
  const files = await scope.read(best.map(([path]) => path));
  return [...files]
    .flatMap(([path, lines]) =>
      bestLines(lines, terms).map(({ index, score }, place) => ({
        hit: { path, line: index + 1, text: lines[index] ?? "" },
        score: (score + (scores.get(path) ?? 0) / 2) * worth(path) * 0.75 ** place,
      })),
    )
    .sort((a, b) => b.score - a.score)
    .map(({ hit }) => hit);
}

function bestLines(lines: string[], terms: Term[]): { index: number; score: number }[] {
  const lower = lines.map((line) => line.toLowerCase());
  const scored = lower.flatMap((line, index) => {
    const own = weightIn(line, terms);
    if (own === 0) return [];
    const around = weightIn(lower.slice(Math.max(0, index - NEAR), index + NEAR + 1).join("\n"), terms);
    const name = DEFINITION.exec(line)?.[1] ?? "";
    const defines = weightIn(name, terms) * (terms.some(({ text }) => text === name) ? 1.5 : 0.75);
    return { index, score: (own + around / 2 + defines) * (/^\s*(import|from|use) /.test(line) ? 0.4 : 1) };
  });
  const kept: typeof scored = [];
  for (const line of scored.sort((a, b) => b.score - a.score)) {
    if (kept.length < HITS_PER_FILE && kept.every(({ index }) => Math.abs(index - line.index) > NEAR)) kept.push(line);
  }
  return kept;
}
