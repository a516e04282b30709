// What the walker knows of the shell at one point in a command, and of the walk as a whole.
import { join } from "node:path";
import type { SyntaxNode } from "unbash";
import {
  type Access,
  type Deed,
  type DeedDetail,
  type Effect,
  readableWord,
  type Span,
  type Started,
  UNKNOWN,
} from "../effect";
import { effectOnPath, type Place, pathAgainst } from "../place";

export type Shell = {
  /** Every folder that it might be in: a `cd` can fail, or stand in a branch that is not taken. */
  cwds: string[];
  variables: ReadonlyMap<string, string>;
  functions: ReadonlyMap<string, SyntaxNode>;
};

/** The shell after a command succeeds and after it fails (null when it cannot), and what the command prints. */
export type ShellResult = { ok: Shell | null; failed: Shell | null; prints: string };

export type Walk = {
  place: Place;
  effects: Effect[];
  /** Shared by the whole walk, which ends when it is spent. */
  budget: { steps: number };
  /** What the command's own redirections have put into files so far, by absolute path. */
  written: Map<string, string>;
  depth: number;
  /** The part being walked. It is pinned inside text that has offsets of its own, such as that of `sh -c`. */
  span: Span;
  isPinned: boolean;
  commands: string[][];
  started: Started | undefined;
  /** Null when nothing is piped or redirected in. */
  stdin: string | null;
  /** That input is what a loop around it reads its lines from. */
  isLoopInput?: boolean;
  visit(node: SyntaxNode, shell: Shell, walk: Walk): ShellResult;
};

const MAX_FOLDERS = 8;

export function spend(walk: Walk, steps = 1): void {
  walk.budget.steps -= steps;
  if (walk.budget.steps < 0) throw new Error("too much to follow");
}

export function unchanged(shell: Shell, prints = UNKNOWN): ShellResult {
  return { ok: shell, failed: shell, prints };
}

export function assign(shell: Shell, name: string, value: string): Shell {
  return { ...shell, variables: new Map(shell.variables).set(name, value) };
}

/** What holds whichever of the two it is. */
export function either(a: Shell | null, b: Shell | null): Shell | null {
  if (!a || !b || a === b) return a ?? b;
  const cwds = [...new Set([...a.cwds, ...b.cwds])];
  const variables = new Map([...a.variables, ...b.variables]);
  for (const name of variables.keys()) {
    if (a.variables.get(name) !== b.variables.get(name)) variables.set(name, UNKNOWN);
  }
  return {
    cwds: cwds.length > MAX_FOLDERS ? [UNKNOWN] : cwds,
    variables,
    functions: new Map([...a.functions, ...b.functions]),
  };
}

/** Code that can never be reached is judged all the same, from `before`. */
export function after({ ok, failed }: ShellResult, before: Shell): Shell {
  return either(ok, failed) ?? before;
}

export function access(walk: Walk, shell: Shell, kind: Access, path: string): void {
  for (const absolute of new Set(shell.cwds.map((cwd) => pathAgainst(cwd, path)))) {
    spend(walk, 1 + (absolute.length >> 6));
    walk.effects.push({
      ...effectOnPath(kind, absolute, walk.place, walk.span),
      commands: walk.commands,
      started: walk.started,
    });
  }
}

/** All that a file is given counts, since any of the writes may be the one that holds. */
export function recordWrite({ written }: Walk, shell: Shell, path: string, text: string): void {
  for (const file of shell.cwds.map((cwd) => join(pathAgainst(cwd, path))))
    written.set(file, written.has(file) ? `${written.get(file)}\n${text}` : text);
}

export function recordStart(walk: Walk, deed: Deed, subject: string, detail: DeedDetail = {}): void {
  walk.effects.push({
    kind: "start",
    deed,
    ...detail,
    subject: readableWord(subject),
    span: walk.span,
    commands: walk.commands,
    started: walk.started,
  });
}
