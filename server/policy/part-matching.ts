// Whether a program that is about to start is a part that was allowed. The gate saw the command before the shell expanded it.
import type { CallPart } from "../core/model/call";
import { SOME, UNKNOWN } from "./effect";
import { matchesWord } from "./patterns";
import { type Place, realPath } from "./place";

const WILD = new RegExp(`[${UNKNOWN}${SOME}*?]|\\[[^\\]]*\\]`, "gu");
const OPTION = /^--?\w\S*$/;

function fits(expected: string, word: string): boolean {
  // What the gate took for a name must not turn out to be `--force`.
  const isSurprise = OPTION.test(word) && !expected.startsWith("-");
  return word === expected || (!isSurprise && matchesWord(expected.replace(WILD, "*"), word));
}

/** A word that the gate could not know may become any number of words. It lists a glob with some of its matches. */
function fitsAll(expected: string[], argv: string[]): boolean {
  let reached = new Set([0]);
  for (const [index, word] of expected.entries()) {
    const isWild = word.search(WILD) >= 0;
    const isSample = expected.slice(0, index).some((glob) => glob.includes("*") && fits(glob, word));
    const next = new Set(isWild || isSample ? reached : []);
    // A set's iterator also visits what is added on the way.
    for (const at of isWild ? next : reached) if (at < argv.length && fits(word, argv[at] ?? "")) next.add(at + 1);
    reached = next;
  }
  return reached.has(argv.length);
}

export function isStartOf(part: CallPart, { argv, cwd }: { argv: string[]; cwd: string }, place: Place): boolean {
  const folder = realPath(cwd, place);
  const isThere = part.folders.some((each) => fits(each.startsWith("/") ? realPath(each, place) : each, folder));
  return isThere && fitsAll(part.argv, argv);
}

/** Of a program's variables, those that the gate saw the command set. */
export function allowedVariables({ variables }: CallPart, env: Record<string, string>): Record<string, string> {
  const isSeen = ([name, value]: [string, string]): boolean =>
    variables.some((variable) => variable.startsWith(`${name}=`) && fits(variable, `${name}=${value}`));
  return Object.fromEntries(Object.entries(env).filter(isSeen));
}

/** The words that any start of it has, by which a shell can tell most other starts of the same program from it. */
export function plainWords({ argv: [, ...args] }: CallPart): string[] {
  const end = args.findIndex((word) => word.search(WILD) >= 0);
  return args.slice(0, end < 0 ? 4 : Math.min(end, 4));
}
