// Syntax colours for lines of code.
import { normalizeTokens, Prism } from "prism-react-renderer";

export type Piece = { text: string; colour: string | undefined };

/** A longer line is generated, and would keep a grammar's patterns busy for seconds. */
export const LONG_LINE = 500;

const LANGUAGES: Record<string, string> = {
  mjs: "js",
  cjs: "js",
  mts: "ts",
  cts: "ts",
  jsonl: "json",
  rs: "rust",
  h: "c",
  cc: "cpp",
  hpp: "cpp",
  java: "clike",
  cs: "clike",
  scss: "css",
  htm: "html",
  vue: "html",
  svelte: "html",
};

/** Each has a contrast of 4.5 on the tints of added and removed lines too. */
const PALETTE = {
  "text-muted italic": "comment prolog doctype",
  "text-[#7a35b8] dark:text-[#cfa6ff]": "keyword atrule important tag title",
  "text-[#0b6664] dark:text-[#7fd4c8]": "string char regex attr-value template-string",
  "text-[#934a00] dark:text-[#f0b775]": "number boolean constant null",
  "text-[#2450b5] dark:text-[#94b8ff]": "function class-name builtin property key attr-name selector",
};
const COLOURS = new Map(
  Object.entries(PALETTE).flatMap(([colour, types]) => types.split(" ").map((type) => [type, colour] as const)),
);

/** The pieces of each line; none for a line that is to be drawn plain. */
export function highlight(lines: string[], path: string): (Piece[] | undefined)[] {
  const extension = path.slice(path.lastIndexOf(".") + 1).toLowerCase();
  const grammar = Prism.languages[LANGUAGES[extension] ?? extension];
  if (typeof grammar !== "object") return [];
  // The tokeniser would take a lone carriage return for the end of a line.
  const source = lines.map((line) => (line.length > LONG_LINE || line.includes("\r") ? "" : line)).join("\n");
  return normalizeTokens(Prism.tokenize(source, grammar)).map((tokens, index) =>
    tokens.map(({ content }) => content).join("") === lines[index]
      ? tokens.map(({ content, types }) => ({
          text: content,
          colour: COLOURS.get(types.findLast((type) => COLOURS.has(type)) ?? ""),
        }))
      : undefined,
  );
}
