// Follows a project's set-up and checks, on the base commit, to the package scripts, files and programs that they run.

import { posix } from "node:path";
import picomatch from "picomatch";
import { forEachChild, parse, type SyntaxNode } from "unbash";
import type { Read } from "./changed-file";
import { isNamedAsTest } from "./test-paths";

export type Reach = {
  /** For each package.json, the scripts that run if they exist. */
  scripts: Map<string, Set<string>>;
  files: Set<string>;
  /** Of those, the ones that a file of tests runs, or whose output is compared: they are what is tested. */
  subjects: Set<string>;
  /** A glob for each word of a script that runs `diff` or `cmp`. Some of them name its inputs and golden files. */
  compared: Set<string>;
  /** Every word that might name a program. */
  programs: Set<string>;
};

type Search = Reach & { read: Read; inEveryPackage: Set<string> };

const MANAGERS = /^(npm|pnpm|yarn|bun|run-[sp]|npm-run-all2?|turbo|lerna|nx)$/;
const ACROSS_PACKAGES =
  /^(--workspaces?|-ws?|-r|--recursive|--filter|-F|--prefix|-C|--cwd|--dir|workspaces?|turbo|lerna|nx)(=|$)/;
const INSTALL_SCRIPTS = ["install", "prepare", "prepublish"];
const INTERPRETERS = /^(node|tsx|ts-node|bun|deno|(ba|z|da)?sh|python[\d.]*|ruby|perl|source|\.)$/;
const LOADING_FLAG = /^(-r|--require|--import|--loader|-c|--config|--setup|--preload|--file|-f|--(test-)?reporter)$/;
const READS_ONLY = /^(--check|shellcheck|shfmt)$/;
/** Their `-f`, `-c` and `-r` load nothing, and their operands are what the check looks at. */
const ONLY_LOOKS = /^(test|\[\[?|[ef]?grep|rg|ls|wc|head|tail|stat|rm|cp|mv|ln|chmod|echo)$/;
const DIFFERS = /^(diff|cmp)$/;
const LOOKS_AT_OUTPUT = /^(diff|cmp|[ef]?grep|test|\[)$/;
const MAKEFILES = ["GNUmakefile", "makefile", "Makefile"];

/** `packages` are the folders in which to follow a script that runs in every workspace. */
export async function reachOf(commands: string[], packages: string[], read: Read): Promise<Reach> {
  const search: Search = {
    scripts: new Map(),
    files: new Set(),
    subjects: new Set(),
    compared: new Set(),
    programs: new Set(),
    inEveryPackage: new Set(),
    read,
  };
  for (const command of commands) await followCommand(search, ".", command);
  for (const name of search.inEveryPackage) {
    for (const folder of packages) await followScript(search, folder, name);
  }
  return search;
}

export function jsonObject(text: string | null): Record<string, unknown> {
  try {
    return objectOf(JSON.parse(text ?? ""));
  } catch {
    return {};
  }
}

export function objectOf(value: unknown): Record<string, unknown> {
  return typeof value === "object" && value !== null ? { ...value } : {};
}

export function simpleCommands(source: string): string[][] {
  return commandsIn(source).map(({ words }) => words);
}

/** `isCaptured` says that its output goes to a pipe, a file or a word. */
function commandsIn(source: string): { words: string[]; isCaptured: boolean }[] {
  const commands: { words: string[]; isCaptured: boolean }[] = [];
  const visit = (node: SyntaxNode, isInside: boolean): void => {
    if (node.type === "Command" && node.name) {
      const words = [node.name.value, ...node.args.map((arg) => (arg.type === "Word" ? arg.value : arg.text))];
      const isSaved = node.suffix.some((part) => part.type === "Redirect" && part.operator === ">" && !part.descriptor);
      commands.push({ words, isCaptured: isInside || isSaved });
    }
    const captures = /^(Pipeline|CommandExpansion|ProcessSubstitution)$/.test(node.type);
    forEachChild(node, (child) => visit(child, isInside || captures));
  };
  visit(parse(source), false);
  return commands;
}

async function followCommand(search: Search, start: string, source: string): Promise<void> {
  // A `cd` may or may not have been undone, so what follows is looked for in both folders.
  let folders = [start];
  const commands = commandsIn(source);
  const runs = (program: RegExp): boolean => commands.some(({ words }) => program.test(words[0] ?? ""));
  if (runs(DIFFERS)) for (const glob of globsIn(source)) search.compared.add(glob);
  const looksAtOutput = runs(LOOKS_AT_OUTPUT) || source.includes("[[ ");
  for (const { words, isCaptured } of commands) {
    const [program, target] = words;
    if (isCaptured && looksAtOutput) await addSubjects(search, folders[0] ?? start, words);
    if (program === "cd" && target)
      folders = [posix.join(folders[0] ?? start, target), posix.join(start, target), start];
    else for (const folder of new Set(folders)) await followWords(search, folder, words);
  }
}

/** A variable stands for anything. */
function globsIn(source: string): string[] {
  const words =
    source
      .replace(/\$+(\{[^}]*\}|\w+)/g, "*")
      .replace(/["']/g, "")
      .match(/[\w*./-]+/g) ?? [];
  return words.filter((word) => /\w/.test(word) && /[./]/.test(word)).map((word) => posix.join("**", word));
}

async function addSubjects(search: Search, folder: string, words: string[]): Promise<void> {
  for (const path of executedFiles(words).map((file) => posix.join(folder, file)))
    if (!path.startsWith("..") && !givesVerdict((await search.read("base", path)) ?? "")) search.subjects.add(path);
}

/** Such a program is a test, whoever reads its output. One that takes input may fail only to refuse that. */
function givesVerdict(text: string): boolean {
  const canFail = /\b(throw|raise|exit)\b/.test(text) && !/argv|stdin|argparse|input\(|\$[1@]/.test(text);
  return canFail || /\b(assert|expect\(|PASS|FAIL|unittest|pytest|node:test)/.test(text);
}

async function followWords(search: Search, folder: string, words: string[]): Promise<void> {
  const names = words.map((word) => posix.basename(word));
  for (const name of names) search.programs.add(name);
  for (const file of executedFiles(words)) await followFile(search, folder, file);

  const manager = names.findIndex((name) => MANAGERS.test(name));
  if (manager >= 0) await followManager(search, folder, words.slice(manager));
  if (words[0] === "node" && words[1] === "--run" && words[2]) await followScript(search, folder, words[2]);
  if (names.includes("make")) {
    const directory = words.includes("-C") ? (words[words.indexOf("-C") + 1] ?? ".") : ".";
    for (const file of MAKEFILES) await followFile(search, posix.join(folder, directory), file);
  }
  if (names.some((name) => /^((ba|z)?sh|concurrently)$/.test(name))) {
    const inline = words.filter((word) => /\s|^npm:/.test(word));
    for (const word of inline) await followCommand(search, folder, word.replace(/^npm:/, "npm run "));
  }
}

function executedFiles(words: string[]): string[] {
  if (ONLY_LOOKS.test(words[0] ?? "")) return [];
  const parts = words.flatMap((word) => (/^--[\w-]+=/.test(word) ? word.split(/=(.*)/, 2) : [word]));
  const interpreter = parts.findIndex((word) => INTERPRETERS.test(posix.basename(word)));
  // These read the files that they are given, and run none of them as the check.
  if (parts.some((word, index) => READS_ONLY.test(word) || (word === "-m" && index === interpreter + 1))) return [];
  const isLoaded = (index: number): boolean => LOADING_FLAG.test(parts[index - 1] ?? "") && !words.includes("prettier");
  const script = parts.find(
    (word, index) => interpreter >= 0 && index > interpreter && !isLoaded(index) && /^[^-].*[./]/.test(word),
  );
  const direct = parts.filter((word, index) => (index === 0 && word.includes("/")) || /\.(ba)?sh$/.test(word));
  return [...direct, ...(script ? [script] : []), ...parts.filter((_, index) => isLoaded(index))];
}

async function followFile(search: Search, folder: string, file: string): Promise<void> {
  const path = posix.join(folder, file);
  if (search.files.has(path) || posix.isAbsolute(file) || path.startsWith("..") || /\s{2}|\n/.test(path)) return;
  search.files.add(path);
  const text = (await search.read("base", path)) ?? "";
  if (MAKEFILES.includes(posix.basename(path))) {
    for (const [, recipe = ""] of text.matchAll(/^\t[@+-]*(.*)/gm)) await followCommand(search, folder, recipe);
  } else if (/\.(ba)?sh$/.test(path) || /^#!.*\b(ba|z|da)?sh\b/.test(text)) {
    const known = new Set(search.files);
    await followCommand(search, folder, text);
    if (isNamedAsTest(path)) for (const inner of search.files) if (!known.has(inner)) search.subjects.add(inner);
  }
}

async function followManager(search: Search, folder: string, words: string[]): Promise<void> {
  const own = words.includes("--") ? words.slice(0, words.indexOf("--")) : words;
  const operands = own.slice(1).filter((word) => !word.startsWith("-"));
  const installs = /^(ci|i|install)$/.test(operands[0] ?? (own[0] === "yarn" ? "install" : ""));
  const names = installs ? INSTALL_SCRIPTS : operands.map((word) => (word === "t" ? "test" : word));
  for (const name of names) {
    if (installs || own.some((word) => ACROSS_PACKAGES.test(word))) search.inEveryPackage.add(name);
    await followScript(search, folder, name);
  }
}

async function followScript(search: Search, folder: string, pattern: string): Promise<void> {
  const path = posix.join(folder, "package.json");
  if (path.startsWith("..")) return;
  const scripts = objectOf(jsonObject(await search.read("base", path)).scripts);
  const reached = search.scripts.get(path) ?? new Set();
  search.scripts.set(path, reached);
  const matching = pattern.includes("*")
    ? Object.keys(scripts).filter((name) => picomatch.isMatch(name, pattern))
    : [pattern];
  // A workspace that gains its first tests weakens nothing.
  const names = matching.filter((name) => name in scripts || folder === "." || INSTALL_SCRIPTS.includes(name));
  for (const name of names.flatMap((main) => [`pre${main}`, main, `post${main}`])) {
    if (reached.has(name)) continue;
    reached.add(name);
    const body = scripts[name];
    if (typeof body === "string") await followCommand(search, folder, body);
  }
}
