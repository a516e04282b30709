// Taking quotations of the acceptance tests out of what the builder may come to read.

import type { Run } from "../model/run";
import { examsOf } from "./exam";

const WITHHELD = "[withheld]";

/** A call with two arguments has six tokens. Fewer than this are too common to be a quotation. */
const WINDOW = 5;
const TOKEN = /[\p{L}\p{N}_]+|\S/gu;
const LITERAL = /(["'`])(.*?)\1/g;
const IMPORT = /^\s*(import|from|use|package)\b|\brequire\(/;
/** Shorter strings, and plain words, also turn up in sentences that quote nothing. */
const TELLING = /^(?![a-z]+$).{6,}$/;

function windowsOf(text: string): { key: string; from: number; to: number }[] {
  const tokens = [...text.matchAll(TOKEN)];
  return tokens.slice(WINDOW - 1).map((last, at) => ({
    key: tokens
      .slice(at, at + WINDOW)
      .map(([token]) => token.replace(/['`]/, '"'))
      .join(" "),
    from: tokens[at]?.index ?? 0,
    to: last.index + last[0].length,
  }));
}

/** The names of the tests stay, and so does whatever the goal says too. */
export function withoutExamQuotes(run: Run, text: string): string {
  const exams = examsOf(run);
  const known = [run.goal, ...run.followUps.map((each) => each.text), ...exams.flatMap(({ tests }) => tests)];
  const source = exams
    .flatMap(({ files }) => files.flatMap(({ added }) => added.split("\n")))
    .filter((line) => !IMPORT.test(line))
    .join("\n");
  const secret = new Set(windowsOf(source).map(({ key }) => key));
  for (const { key } of known.flatMap((words) => windowsOf(`"${words}",`))) secret.delete(key);

  const isQuoted = new Array<boolean>(text.length).fill(false);
  for (const { key, from, to } of windowsOf(text)) if (secret.has(key)) isQuoted.fill(true, from, to);
  for (const [, , literal = ""] of source.matchAll(LITERAL)) {
    if (!TELLING.test(literal) || known.some((words) => words.includes(literal))) continue;
    for (let at = text.indexOf(literal); at >= 0; at = text.indexOf(literal, at + 1))
      isQuoted.fill(true, at, at + literal.length);
  }
  return isQuoted.map((quoted, at) => (quoted ? (isQuoted[at - 1] ? "" : WITHHELD) : text[at])).join("");
}
