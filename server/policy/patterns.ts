// Matching the commands and paths that people name in rules and pre-approvals.

import { type Dirent, readdirSync } from "node:fs";
import { basename, join, posix, relative } from "node:path";
import { expand } from "brace-expansion";
import ignore from "ignore";
import picomatch from "picomatch";
import { isWithin } from "../system/paths";
import { isKnown } from "./effect";
import { spellingOf } from "./flags";

/** `*` stands for any text. */
export function matchesWord(pattern: string, word: string): boolean {
  const [first = "", ...rest] = pattern.split("*");
  const last = rest.pop();
  if (last === undefined) return word === first;
  let at = first.length;
  for (const part of rest) {
    at = word.indexOf(part, at);
    if (at < 0) return false;
    at += part.length;
  }
  return word.startsWith(first) && word.endsWith(last) && at <= word.length - last.length;
}

function wordsOf(pattern: string): string[] {
  const words = (pattern.match(/(?:"[^"]*"|'[^']*'|\S)+/g) ?? []).map((word) =>
    word.replace(/"([^"]*)"|'([^']*)'/g, "$1$2"),
  );
  return words.length > 1 && words.at(-1) === "*" ? words.slice(0, -1) : words;
}

/** For allowing: the command starts with exactly these words. */
export function startsAs(pattern: string, argv: string[]): boolean {
  return wordsOf(pattern).every((word, index) => {
    const given = argv[index];
    return given !== undefined && isKnown(given) && matchesWord(word.replace(/^\.\//, ""), given.replace(/^\.\//, ""));
  });
}

const SAME_NPM_COMMAND = new Map([
  ["run-script", "run"],
  ["i", "install"],
  ["add", "install"],
]);

/** For asking and denying: flags may stand anywhere and in any grouping, and an unknown word may be the one named. */
export function resembles(pattern: string, [path = "", ...given]: string[]): boolean {
  const [wanted = "", ...named] = wordsOf(pattern);
  const program = basename(path);
  if (!matchesWord(basename(wanted), program)) return false;
  const { split, formsOf } = spellingOf(program, given);
  const [words, args] = [split(named), split(given)];
  const usual = (word: string): string => (/^p?npm$/.test(program) ? SAME_NPM_COMMAND.get(word) : undefined) ?? word;
  const isSame = (word: string, arg: string): boolean => matchesWord(word, arg) || matchesWord(usual(word), usual(arg));
  const isFlag = (word: string | undefined): boolean => word?.startsWith("-") ?? false;
  const flags = [...given, ...args].filter(isFlag).flatMap(formsOf);
  const hasFlags = words.filter(isFlag).every((word) => flags.some((flag) => matchesWord(word, flag)));
  const operands = words.filter((word) => !isFlag(word));
  for (const [index, arg] of args.entries()) {
    if (operands.length === 0 || isFlag(arg)) continue;
    if (!isKnown(arg) || isSame(operands[0] ?? "", arg)) operands.shift();
    // What follows a flag may be its value.
    else if (!isFlag(args[index - 1])) return false;
  }
  return hasFlags && operands.length === 0;
}

/**
 * Patterns read as in .gitignore, in any letter case and with `{a,b}` for either. One that starts with ~ or names a
 * folder at the root of the disk is absolute.
 */
export function pathMatcher(
  patterns: string[],
  { worktree, home }: { worktree: string; home: string },
): (path: string) => boolean {
  const inFolder = (folder: string, own: string[]) => {
    const lines = own.flatMap(gitignoreLines);
    const rules = ignore({ allowRelativePaths: true }).add(lines);
    // To .gitignore a group such as `@(a|b)` is plain text, and a rule that was written with one must go on protecting.
    const grouped = lines.filter((line) => /^[^!].*\(.*\)/.test(line)).map((line) => line.replace(/^\//, ""));
    const isInGroup = picomatch(
      grouped.flatMap((glob) => [glob, `${glob}/**`]),
      { dot: true, nocase: true },
    );
    return (path: string): boolean => {
      // To both libraries, `**` stops at a line break in a file's name.
      const inside = relative(folder, path).replace(/[\n\r\u2028\u2029]/g, "?");
      return isWithin(path, folder) && path !== folder && (rules.ignores(inside) || isInGroup(inside));
    };
  };
  const startingWith = (mark: string): string[] => patterns.filter((pattern) => pattern.startsWith(mark));
  const inWorktree = inFolder(
    worktree,
    patterns.filter((pattern) => !pattern.startsWith("~")),
  );
  const inHome = inFolder(
    home,
    startingWith("~").map((pattern) => `/${pattern.slice(2)}`),
  );
  const onDisk = inFolder("/", startingWith("/"));
  return (path) => (isWithin(path, worktree) ? inWorktree(path) : inHome(path) || onDisk(path));
}

/** A pattern that was written for `folder`, as the repository's root must read it. */
export function patternFromRoot(folder: string, pattern: string): string {
  if (!folder) return pattern;
  if (pattern.startsWith("!")) return `!${patternFromRoot(folder, pattern.slice(1))}`;
  return posix.join(folder, pattern.replace(/\/$/, "").includes("/") ? pattern : `**/${pattern}`);
}

/** Wider than git in two ways: `a/` and `a/**` match `a` itself, and `[id]` also matches a folder of that very name. */
function gitignoreLines(pattern: string): string[] {
  const not = pattern.startsWith("!") ? "!" : "";
  const glob = pattern.slice(not.length).replace(/\/+$/, "") || "/**";
  const anchored = glob.includes("/") ? `/${glob.replace(/^\.?\//, "")}` : `**/${glob}`;
  return expand(anchored)
    .map((each) => not + each.replace(/(?<=[^*])\/\*\*$/, ""))
    .flatMap((line) => [line, line.replace(/(?<!\\)[[\]]/g, "\\$&")]);
}

const MAX_ENTRIES = 50_000;

/** The topmost files and folders inside `folder` that match. */
export function matchesInside(folder: string, matches: (path: string) => boolean): string[] {
  const found: string[] = [];
  const folders = [folder];
  let seen = 0;
  for (const current of folders) {
    for (const entry of seen > MAX_ENTRIES ? [] : entriesOf(current)) {
      const path = join(current, entry.name);
      seen++;
      if (matches(path)) found.push(path);
      else if (entry.isDirectory() && entry.name !== "node_modules" && entry.name !== ".git") folders.push(path);
    }
  }
  return found;
}

function entriesOf(folder: string): Dirent[] {
  try {
    return readdirSync(folder, { withFileTypes: true });
  } catch {
    return [];
  }
}
