// The marks in a file of tests that may keep some from running or from failing: skips, early exits and swallowed failures.

import type { Language } from "./languages";
import { blockEnd, indentOf, type Source } from "./source-lines";

/** `isSure` is false for a skip that hangs on a condition. `context` is its line with that condition. */
export type Mark = { kind: "skip" | "exit"; spelling: string; line: string; context: string; isSure: boolean };

type Lines = { first: number; last: number };

/** A `catch` that hides a failed assertion. So that a long file stays quick, only the last one may be far from it. */
const SWALLOWED =
  /\b(?:assert|expect)\b(?:[^{}]{0,4000}|(?:(?!\b(?:assert|expect)\b)[^{}])*)\}\s*catch\s*(?:\(\w*\)\s*)?\{\s*\}|\bassert\b.*\n\s*except\b.*:\s*pass\b/g;
const CONDITIONAL =
  /\b((el)?if|else|except|catch|case)\b|skip_?if|skipUnless|runIf|importorskip|cfg_attr|build |\?|(?:skip|todo)["']?\s*:(?!\s*(?:true|["'`]))|xfail\((?!\s*(?:reason|strict|raises|["')]))/i;
const OPENS_BRANCH = /^\s*(\} *)?((el)?if|else|except|catch|case)\b/;
const FOR_THE_FILE =
  /^(pytestmark\b|__test__|def load_tests|\/\/(go:build| \+build)|#!\[|pytest\.(importor)?skip\(|func TestMain)/;
const SINGLES_OUT = /\bonly\b|\bf(it|describe)\b/;
/** How far above a skip its condition is looked for. */
const LINES_ABOVE = 20;

/** Each with the lines of the cases that it bears on. */
export function marksOf(language: Language, source: Source, cases: Lines[]): (Lines & { mark: Mark })[] {
  return [...language.skips, SWALLOWED, ...language.exits].flatMap((pattern) =>
    [...source.whole.matchAll(pattern)].flatMap((match) => {
      const at = source.lineOf(match.index + match[0].search(/\S/));
      const kind = language.skips.includes(pattern) ? "skip" : "exit";
      const context = contextOf(source, at);
      const isSure = kind === "exit" || !CONDITIONAL.test(context.replace(/(["'`]).*?\1/g, "$1$1") + match[0]);
      const mark: Mark = {
        kind,
        spelling: match[0].replace(/\s+/g, ""),
        line: source.text[at]?.trim() ?? "",
        context,
        isSure,
      };
      return reachOf(mark, source, at, cases).map((lines) => ({ ...lines, mark }));
    }),
  );
}

function contextOf({ text }: Source, at: number): string {
  const line = text[at]?.trim() ?? "";
  const above = text
    .slice(Math.max(0, at - LINES_ABOVE), at)
    .findLast((each) => each.trim() && indentOf(each) < indentOf(text[at]));
  return [OPENS_BRANCH.test(above ?? "") ? above : "", line, line.endsWith("(") ? text[at + 1] : ""]
    .map((part) => part?.trim())
    .join(" ")
    .trim();
}

function reachOf({ kind, spelling }: Mark, source: Source, at: number, cases: Lines[]): Lines[] {
  const inner = cases.findLast(({ first, last }) => first <= at && at <= last);
  const own = inner ?? { first: at, last: blockEnd(source, at) };
  if (kind === "skip" && SINGLES_OUT.test(spelling))
    return [
      { first: 0, last: own.first - 1 },
      { first: own.last + 1, last: Infinity },
    ];
  if (inner) return [{ first: inner.first, last: inner.last }];
  if (FOR_THE_FILE.test(source.text[at] ?? "")) return [{ first: 0, last: Infinity }];
  return [kind === "exit" && indentOf(source.text[at]) === 0 ? { first: at, last: Infinity } : own];
}
