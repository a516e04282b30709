// Walks a shell command without running it, through every branch, and collects what it would do.
import { type AndOr, type For, type If, type Pipeline, parse, type Select, type SyntaxNode } from "unbash";
import { type Effect, UNKNOWN } from "../effect";
import { type Place, realPlace, startFolderOf } from "../place";
import { redirect, simpleCommand } from "./command";
import { inTime, timeFor } from "./deadline";
import { after, assign, either, recordStart, type Shell, type ShellResult, spend, unchanged, type Walk } from "./state";
import { projectVariables } from "./variables";
import { venvVariables } from "./venv";
import { argumentsOf, walkInside } from "./words";

/** Each is far above real use, and together they keep any one judgement short. */
export const MAX_LENGTH = 500_000;
const MAX_STEPS = 20_000;
const MAX_DEPTH = 200;

export function shellEffects(command: string, place: Place): Effect[] {
  const { home, temp, musterHome } = place;
  const variables = new Map([
    ...Object.entries({ HOME: home, TMPDIR: temp, MUSTER_HOME: musterHome }),
    ...venvVariables(place.venv),
    ...projectVariables(place),
  ]);
  if (place.factory) variables.set("MUSTER_FACTORY", place.factory);
  const span = { start: 0, end: command.length };
  const budget = { steps: MAX_STEPS };
  const walk: Walk = {
    place: realPlace(place),
    effects: [],
    budget,
    written: new Map(),
    depth: 0,
    span,
    isPinned: false,
    commands: [],
    started: undefined,
    stdin: null,
    visit,
  };
  try {
    if (command.length > MAX_LENGTH) throw new Error("too long");
    inTime(
      () => visit(parse(command), { cwds: [startFolderOf(place)], variables, functions: new Map() }, walk),
      timeFor(command),
    );
  } catch {
    recordStart(walk, "unresolved", "a command this large or this deeply nested");
  }
  return walk.effects;
}

function visit(node: SyntaxNode, shell: Shell, outer: Walk): ShellResult {
  spend(outer, 1 + (shell.variables.size >> 5));
  if (outer.depth > MAX_DEPTH) {
    // What comes after it is still walked, so that it cannot hide a part that would be denied.
    recordStart(outer, "unresolved", "a command this deeply nested");
    return unchanged(shell);
  }
  const isPinned = outer.isPinned || (node.type === "Script" && node.source !== undefined);
  const span = isPinned ? outer.span : { start: node.pos, end: node.end };
  const walk = { ...outer, depth: outer.depth + 1, isPinned, span };
  switch (node.type) {
    case "Script":
      if (node.errors?.length) recordStart(walk, "unresolved", "a command that does not parse");
      return sequence(node.commands, shell, walk);
    case "CompoundList":
      return sequence(node.commands, shell, walk);
    case "Statement": {
      const outcome = visit(node.command, shell, walk);
      return node.background ? unchanged(shell) : outcome;
    }
    case "Command":
      return simpleCommand(node, shell, walk);
    case "AndOr":
      return chain(node, shell, walk);
    case "Pipeline":
      return pipeline(node, shell, walk);
    case "Redirected":
      return visit(node.command, shell, redirect(node.redirects, shell, walk));
    case "BraceGroup":
      return visit(node.body, shell, walk);
    case "Subshell":
    case "Coproc":
      return unchanged(shell, visit(node.body, shell, walk).prints);
    case "If":
      return conditional(node, shell, walk);
    case "Case": {
      for (const word of [node.word, ...node.items.flatMap(({ pattern }) => pattern)]) walkInside(word, shell, walk);
      return unchanged(
        node.items.reduce((now, { body }) => either(now, after(visit(body, now, walk), now)) ?? now, shell),
      );
    }
    case "For":
    case "Select":
      return forEach(node, shell, walk);
    case "While":
      return loop([node.clause, node.body], shell, readsLines(node.clause) ? { ...walk, isLoopInput: true } : walk);
    case "ArithmeticFor":
      for (const part of [node.initialize, node.test, node.update]) if (part) walkInside(part, shell, walk);
      return loop([node.body], shell, walk);
    case "Function":
      // Its body is judged where it is called, with the arguments that it is given there.
      return unchanged({ ...shell, functions: new Map(shell.functions).set(node.name.value, node.body) }, "");
    default:
      walkInside(node, shell, walk);
      return unchanged(shell, "");
  }
}

function readsLines(node: SyntaxNode): boolean {
  if (node.type === "Statement") return readsLines(node.command);
  if (node.type === "CompoundList" || node.type === "AndOr") return node.commands.some(readsLines);
  return node.type === "Command" && node.name?.value === "read";
}

function sequence(nodes: readonly SyntaxNode[], shell: Shell, walk: Walk): ShellResult {
  let outcome = unchanged(shell, "");
  let now = shell;
  for (const node of nodes) {
    now = after(outcome, now);
    const next = visit(node, now, walk);
    outcome = { ...next, prints: outcome.prints + next.prints };
  }
  return outcome;
}

function chain({ commands, operators }: AndOr, shell: Shell, walk: Walk): ShellResult {
  let outcome: ShellResult = { ok: shell, failed: null, prints: "" };
  for (const [index, node] of commands.entries()) {
    const onFailure = operators[index - 1] === "||";
    const entry = onFailure ? outcome.failed : outcome.ok;
    const next = visit(node, entry ?? after(outcome, shell), walk);
    if (!entry) continue;
    outcome = onFailure
      ? { ok: either(outcome.ok, next.ok), failed: next.failed, prints: next.prints ? UNKNOWN : outcome.prints }
      : { ok: next.ok, failed: either(outcome.failed, next.failed), prints: outcome.prints + next.prints };
  }
  return outcome;
}

function pipeline({ commands }: Pipeline, shell: Shell, walk: Walk): ShellResult {
  let stdin = walk.stdin;
  let last = shell;
  for (const node of commands) {
    const outcome = visit(node, shell, { ...walk, stdin, ...(node !== commands[0] && { isLoopInput: false }) });
    stdin = outcome.prints;
    last = after(outcome, shell);
  }
  // Each of several commands has a shell of its own.
  return unchanged(commands.length === 1 ? last : shell, stdin ?? UNKNOWN);
}

function conditional(node: If, shell: Shell, walk: Walk): ShellResult {
  let rest = shell;
  let end: Shell | null = null;
  for (const branch of [node, ...node.elif]) {
    const test = visit(branch.clause, rest, walk);
    const { ok, failed } = visit(branch.then, test.ok ?? rest, walk);
    end = either(end, either(ok, failed));
    rest = test.failed ?? rest;
  }
  return unchanged(either(end, node.else ? after(visit(node.else, rest, walk), rest) : rest) ?? shell);
}

function forEach(node: For | Select, shell: Shell, walk: Walk): ShellResult {
  const values = node.wordlist?.flatMap((word) => argumentsOf(word, shell, walk)) ?? [];
  let now = shell;
  for (const value of values.length > 0 ? values : [UNKNOWN]) {
    now = after(loop([node.body], assign(now, node.name.value, value), walk), now);
  }
  return unchanged(either(shell, now) ?? now);
}

/** A round that changes the shell is followed by another, with whatever it changed taken as unknown. */
function loop(body: SyntaxNode[], shell: Shell, walk: Walk): ShellResult {
  const once = either(shell, after(sequence(body, shell, walk), shell)) ?? shell;
  if (once === shell) return unchanged(shell);
  const again = after(sequence(body, once, walk), once);
  const wanders = again.cwds.some((cwd) => !once.cwds.includes(cwd));
  const settled = wanders ? { ...once, cwds: [UNKNOWN] } : once;
  if (wanders) sequence(body, settled, walk);
  return unchanged(settled);
}
