// Syntax trees of JavaScript, TypeScript, Python, Go and Rust. The parsers are loaded on first use.
import { createRequire } from "node:module";
import type { SgNode } from "@ast-grep/napi";

export type { SgNode };
export type Syntax = "javascript" | "python" | "go" | "rust";

/** TypeScript is read as `javascript`, whose kinds of node it shares. */
const GRAMMARS: { files: RegExp; syntax: Syntax; grammar: string }[] = [
  { files: /\.[cm]?jsx?$/, syntax: "javascript", grammar: "JavaScript" },
  { files: /\.[cm]?ts$/, syntax: "javascript", grammar: "TypeScript" },
  { files: /\.tsx$/, syntax: "javascript", grammar: "Tsx" },
  { files: /\.py$/, syntax: "python", grammar: "python" },
  { files: /\.go$/, syntax: "go", grammar: "go" },
  { files: /\.rs$/, syntax: "rust", grammar: "rust" },
];

let parsers: typeof import("@ast-grep/napi") | undefined;

function loadParsers(): typeof import("@ast-grep/napi") {
  const load = createRequire(import.meta.url);
  const napi: typeof import("@ast-grep/napi") = load("@ast-grep/napi");
  napi.registerDynamicLanguage({
    python: load("@ast-grep/lang-python"),
    go: load("@ast-grep/lang-go"),
    rust: load("@ast-grep/lang-rust"),
  });
  return napi;
}

export function syntaxOf(path: string): Syntax | null {
  return GRAMMARS.find(({ files }) => files.test(path))?.syntax ?? null;
}

/** Null for a file in another language. */
export function parseFile(path: string, text: string): SgNode | null {
  const grammar = GRAMMARS.find(({ files }) => files.test(path))?.grammar;
  if (!grammar) return null;
  parsers ??= loadParsers();
  return parsers.parse(grammar, text).root();
}
