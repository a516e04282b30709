// One simple command: its assignments, its redirections, and the builtin, function or program that it starts.

import { existsSync } from "node:fs";
import { join } from "node:path";
import { type Assignment, type Command, parse, type Redirection } from "unbash";
import { isWithin } from "../../system/paths";
import { type Effect, isKnown, SOME, UNKNOWN } from "../effect";
import { pathAgainst, realPath } from "../place";
import { usesOf } from "../programs/table";
import { isThrowaway, THROWAWAY } from "../programs/throwaway";
import type { Use } from "../programs/use";
import { hereDocSegments, segmentsOf } from "./segments";
import { startedBy, withRequests } from "./started";
import {
  access,
  after,
  assign,
  recordStart,
  recordWrite,
  type Shell,
  type ShellResult,
  spend,
  unchanged,
  type Walk,
} from "./state";
import { inVenv, withVenv } from "./venv";
import { argumentsOf, arrayOf, expandsToSecret, walkInside, wordText } from "./words";

/** Variables that make a later, ordinary command run other code or work somewhere else. */
const REDIRECTING =
  /^(LD_(PRELOAD|AUDIT)|DYLD_\w+|BASH_ENV|IFS|CDPATH|GIT_(?!AUTHOR_|COMMITTER_|TRACE|TERMINAL_PROMPT|OPTIONAL_LOCKS)\w+|(EDITOR|PAGER|VISUAL)|npm_config_(global|prefix|registry|script_shell)|NPM_CONFIG_(GLOBAL|PREFIX|REGISTRY|SCRIPT_SHELL)|(PIP|UV)_\w*(INDEX|TARGET|PREFIX|USER|SYSTEM)\w*|YARN_\w*REGISTRY\w*)$/;
const DECLARATION = /^(export|declare|typeset|local|readonly)$/;

export function simpleCommand(node: Command, shell: Shell, outer: Walk): ShellResult {
  const words = node.args.flatMap((arg) =>
    arg.type === "Word" ? argumentsOf(arg, shell, outer) : [`${arg.name}=${assignedValue(arg, shell, outer)}`],
  );
  const argv = [...(node.name ? argumentsOf(node.name, shell, outer) : []), ...words];
  const walk = redirect(node.redirects, shell, outer);
  let inner = shell;
  for (const part of node.prefix) {
    if (part.type === "Assignment") inner = setVariable(inner, part.name, assignedValue(part, inner, walk), walk);
  }
  if (argv.length === 0)
    return {
      ok: inner,
      failed: node.redirects.length > 0 ? inner : null,
      prints: node.redirects.length > 0 ? UNKNOWN : "",
    };

  const outcome = invoke(argv, inner, walk);
  remember(node.redirects, outcome.prints, shell, walk);
  if (inner === shell) return outcome;
  // Assignments before a command last only for that command.
  const restore = (end: Shell | null): Shell | null =>
    end && { ...end, variables: end === inner ? shell.variables : end.variables };
  return { ...outcome, ok: restore(outcome.ok), failed: restore(outcome.failed) };
}

/** Notes what is written to a file that a later part may run. */
function remember(redirections: readonly Redirection[], text: string, shell: Shell, walk: Walk): void {
  for (const node of redirections) {
    if (node.type !== "Redirect" || !node.target || node.descriptor || !/^>[>|]?$/.test(node.operator)) continue;
    for (const path of argumentsOf(node.target, shell, { ...walk, effects: [] })) recordWrite(walk, shell, path, text);
  }
}

function assignedValue(node: Assignment, shell: Shell, walk: Walk): string {
  if (node.value.type === "Word" && !node.index && !node.append) return wordText(segmentsOf(node.value), shell, walk);
  if (node.value.type === "ArrayValue" && !node.append)
    return arrayOf(node.value.elements.flatMap((word) => argumentsOf(word, shell, walk)));
  walkInside(node, shell, walk);
  return UNKNOWN;
}

function setVariable(shell: Shell, name: string, value: string, walk: Walk): Shell {
  const isInert = /^(|cat|true|:|\s+)$/.test(value) || (name === "IFS" && !/[\w/.]/.test(value));
  if (REDIRECTING.test(name) && !isInert) recordStart(walk, "unresolved", `what setting ${name} would do`);
  // This is how an agent asks the sandbox to let a script write somewhere.
  for (const path of name === "MUSTER_WRITE" ? value.split(":").filter(Boolean) : [])
    access(
      walk,
      shell,
      "write",
      withInside(
        path.replace(/^~(?=\/|$)/, () => walk.place.home),
        walk,
      ),
    );
  return assign(shell, name, value);
}

/** A path that is yet to be made, and has no extension, is taken for a folder. */
function withInside(path: string, { place }: Walk): string {
  return place.sandbox && !existsSync(path) && !/[^/]\.\w+$/.test(path) ? `${path}/${SOME}` : path;
}

/** Returns the walk with what these redirections give as standard input. */
export function redirect(redirections: readonly Redirection[], shell: Shell, walk: Walk): Walk {
  let stdin = walk.stdin;
  for (const node of redirections) {
    if (node.type === "HereDoc") stdin = wordText(hereDocSegments(node), shell, walk);
    else if (node.type === "HereString") stdin = node.target ? wordText(segmentsOf(node.target), shell, walk) : "";
    else {
      const part = walk.isPinned ? walk : { ...walk, span: { start: node.pos, end: node.end } };
      for (const path of node.target ? argumentsOf(node.target, shell, walk) : [UNKNOWN]) {
        if (node.operator.endsWith("&") && /^(\d+-?|-)$/.test(path)) continue;
        if (/^\/dev\/(tcp|udp)\//.test(path)) recordStart(part, "upload", path);
        if (node.operator.includes(">")) access(part, shell, "write", path);
        if (node.operator.includes("<")) access(part, shell, "read", path);
      }
      if (node.operator.startsWith("<")) stdin = UNKNOWN;
    }
  }
  const hasOwnInput = redirections.some((node) => node.type !== "Redirect" || node.operator.startsWith("<"));
  return { ...walk, stdin, ...(hasOwnInput && { isLoopInput: false }) };
}

function invoke(argv: string[], shell: Shell, outer: Walk): ShellResult {
  spend(outer, 1 + (argv.length >> 4));
  const [name = "", ...args] = argv;
  const walk = { ...outer, commands: [...outer.commands, argv] };
  recordStart(walk, "command", name);
  const body = shell.functions.get(name);
  if (!body) return builtin(name, args, shell, walk) ?? withVenv(argv, program(argv, shell, walk), shell, walk);
  const end = after(walk.visit(body, withArguments(shell, args), { ...walk, isPinned: true }), shell);
  const own = [...shell.variables].filter(([key]) => isPositional(key));
  return unchanged({ ...end, variables: new Map([...withArguments(end, []).variables, ...own]) });
}

function isPositional(name: string): boolean {
  return /^(\d+|@)$/.test(name);
}

function withArguments(shell: Shell, args: string[]): Shell {
  const kept = [...shell.variables].filter(([name]) => !isPositional(name));
  const given = args.map((arg, index): [string, string] => [String(index + 1), arg]);
  return {
    ...shell,
    variables: new Map([...kept, ...given, ...(args.length > 0 ? [["@", args.join(" ")] as const] : [])]),
  };
}

/** The builtins that change the shell itself; null for anything else. */
function builtin(name: string, args: string[], shell: Shell, walk: Walk): ShellResult | null {
  const operands = args.filter((arg) => !/^-./.test(arg));
  const forget = (names: string[], value = UNKNOWN) =>
    unchanged(
      names.reduce((now, each) => assign(now, each, value), shell),
      "",
    );
  if (DECLARATION.test(name)) {
    if (operands.length === 0) recordStart(walk, "environment", name);
    if (args.some((arg) => /^-\w*n/.test(arg))) recordStart(walk, "unresolved", "a reference to another variable");
    return unchanged(withAssignments(shell, operands, walk), "");
  }
  switch (name) {
    case "cd":
    case "pushd":
      return changeFolder(operands[0] ?? shell.variables.get("HOME") ?? UNKNOWN, shell, walk);
    case "popd":
      return unchanged(
        {
          ...shell,
          cwds: [shell.variables.get("OLDPWD") ?? UNKNOWN],
          variables: assign(shell, "OLDPWD", UNKNOWN).variables,
        },
        "",
      );
    case "pwd":
      return unchanged(shell, shell.cwds.length === 1 ? shell.cwds[0] : UNKNOWN);
    case "exit":
      return { ok: null, failed: null, prints: "" };
    case "read": {
      const line = walk.stdin?.trim() ?? UNKNOWN;
      return forget(operands, operands.length === 1 && !line.includes("\n") ? line : UNKNOWN);
    }
    case "unset":
    case "mapfile":
    case "readarray":
    case "getopts":
      return forget(operands);
    case "printf":
      return args[0] === "-v" ? forget(args.slice(1, 2)) : null;
    case "shift":
    case "set":
      if (name === "set" && args.length === 0) recordStart(walk, "environment", name);
      return unchanged(withArguments(shell, []), "");
    case "printenv":
      if (operands.length === 0) recordStart(walk, "environment", name);
      for (const secret of operands.filter(expandsToSecret)) recordStart(walk, "credentials", `$${secret}`);
      return unchanged(shell);
    case "alias":
      return args.some((arg) => arg.includes("=")) ? script(UNKNOWN, shell, walk) : unchanged(shell);
    case "eval":
      return script(args.join(" "), shell, walk);
    case "trap":
      script(operands.length > 1 && operands[0] !== "-" ? (operands[0] ?? "") : "", shell, walk);
      return unchanged(shell, "");
    case "builtin":
    case "command":
      return args.some((arg, index) => index < 2 && /^-\w*[vV]$/.test(arg)) || operands.length === 0
        ? unchanged(shell)
        : invoke(
            args.slice(args.indexOf(operands[0] ?? "")),
            { ...shell, functions: new Map([...shell.functions].filter(([key]) => key !== operands[0])) },
            walk,
          );
    default:
      return null;
  }
}

function withAssignments(shell: Shell, words: string[], walk: Walk): Shell {
  return words.reduce((now, word) => {
    const [, name, value] = /^(\w+)=(.*)$/s.exec(word) ?? [];
    return name && value !== undefined ? setVariable(now, name, value, walk) : now;
  }, shell);
}

function moved(shell: Shell, path: string): Shell {
  const cwds = shell.cwds
    .map((cwd) => pathAgainst(cwd, path))
    .map((cwd) => (cwd.includes(UNKNOWN) ? UNKNOWN : join(cwd, ".")));
  return { ...shell, cwds: [...new Set(cwds)] };
}

function changeFolder(target: string, shell: Shell, walk: Walk): ShellResult {
  const path = target === "-" ? (shell.variables.get("OLDPWD") ?? UNKNOWN) : target;
  access(walk, shell, "list", path);
  const ok = assign(moved(shell, path), "OLDPWD", shell.cwds.length === 1 ? (shell.cwds[0] ?? UNKNOWN) : UNKNOWN);
  // A glob or a found name stands for folders that are there.
  const isThere = (cwd: string): boolean => existsSync(realPath(cwd, walk.place)) || cwd.includes("*") || !isKnown(cwd);
  const isMade = (cwd: string): boolean =>
    (isThrowaway(cwd, walk.place.temp) && walk.effects.some(({ commands }) => commands.at(-1)?.[0] === THROWAWAY)) ||
    walk.effects.some((effect) => isOwnFolder(effect, walk) && isWithin(effect.path, realPath(cwd, walk.place)));
  const isSure = ok.cwds.every((cwd) => isThere(cwd) || isMade(cwd));
  return { ok, failed: isSure ? null : shell, prints: "" };
}

function script(source: string, shell: Shell, walk: Walk): ShellResult {
  spend(walk, source.length >> 6);
  if (source.includes(UNKNOWN)) recordStart(walk, "unresolved", "code that is only known once the command runs");
  return walk.visit(parse(source), shell, { ...walk, isPinned: true, stdin: walk.stdin === null ? null : UNKNOWN });
}

function program(argv: string[], shell: Shell, outer: Walk): ShellResult {
  const [name = "", ...args] = inVenv(argv, shell);
  const walk = { ...outer, started: startedBy(argv, shell, outer) };
  const exists = (path: string): boolean =>
    shell.cwds.every((cwd) => existsSync(realPath(pathAgainst(cwd, path), walk.place)));
  const written = (path: string) =>
    shell.cwds.map((cwd) => walk.written.get(join(pathAgainst(cwd, path)))).find(Boolean);
  const uses = usesOf({ name, args, stdin: walk.stdin, exists, written, place: walk.place });
  const before = walk.effects.length;
  const outcome = unchanged(shell, apply(uses, withRequests(name, shell, walk), walk));
  const isMade = (effect: Effect): boolean =>
    isOwnFolder(effect, walk) && (args.includes("-p") || !existsSync(effect.path));
  return name === "mkdir" && walk.place.sandbox && walk.effects.slice(before).every(isMade)
    ? { ...outcome, failed: null }
    : outcome;
}

/** Whether `mkdir` makes it where nothing keeps the agent from doing so. Only a sandbox makes up for a wrong guess. */
function isOwnFolder(effect: Effect, { place }: Walk): effect is Extract<Effect, { path: string }> {
  if (!place.sandbox) return false;
  return effect.kind === "write" && effect.commands.at(-1)?.[0] === "mkdir" && /^(worktree|temp)$/.test(effect.zone);
}

/** Returns what is printed. */
function apply(uses: Use[], shell: Shell, walk: Walk): string {
  let prints = UNKNOWN;
  for (const use of uses) {
    if (use.kind === "prints") prints = use.text;
    else if (use.kind === "fills") recordWrite(walk, shell, use.path, use.text);
    else if (use.kind === "start") {
      const isInProject = shell.cwds.every((cwd) => isWithin(realPath(cwd), walk.place.worktree));
      const { kind: _, deed, subject, packages, ...detail } = use;
      recordStart(walk, deed, subject, isInProject && packages ? { ...detail, packages } : detail);
    } else if (use.kind === "there")
      apply(
        shell.cwds.filter(isKnown).flatMap((cwd) => use.uses(cwd.startsWith("/tmp") ? realPath(cwd, walk.place) : cwd)),
        shell,
        walk,
      );
    else if (use.kind === "within") prints = apply(use.uses, moved(shell, use.folder), walk);
    else if (use.kind === "script") prints = script(use.source, withArguments(shell, use.args), walk).prints;
    else if (use.kind === "command") {
      const inner = { ...withAssignments(shell, use.variables, walk), functions: new Map() };
      prints = invoke(use.argv, inner, walk).prints;
    } else access(walk, shell, use.kind, use.path);
  }
  return prints;
}
