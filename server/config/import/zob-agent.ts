// One zob-harness agent, from its JSON manifest, its Markdown definition, or only what its team says of it.
import { existsSync } from "node:fs";
import { realpath } from "node:fs/promises";
import { basename, dirname, join, relative } from "node:path";
import { messageOf, Problem } from "../../core/errors";
import { changesWork, type Effort, Mode } from "../../core/model/team";
import { readText } from "../yaml-file";
import type { ImportedValue, ImportReader } from "./entry";

export type AgentFile = { mode: Mode; model?: string; effort?: Effort; prompt?: string; talks?: string[] };

export type ZobAgent = {
  entry: ImportedValue;
  mode?: Mode;
  role?: string;
  tools?: string[];
  model?: string;
  effort?: Effort;
  /** Paragraphs of its prompt. */
  told: string[];
};

export const FRONT_MATTER = /^\s*?---[ \t]*\n([\s\S]*?)\n---[ \t]*(?:\n|$)/;

const EFFORTS = new Map<string, Effort>([
  ["minimal", "low"],
  ["low", "low"],
  ["medium", "medium"],
  ["high", "high"],
  ["xhigh", "max"],
]);

/** Keys that the gate cannot hold for one agent, and that its prompt can at least state. */
const STATED = { allowedPaths: "Work only within", forbiddenPaths: "Keep out of" };

/** `body` is what follows the front matter of a Markdown definition. */
export async function readZobAgent(entry: ImportedValue, reading: ImportReader, body = ""): Promise<ZobAgent> {
  entry.get("schema").text();
  const role = entry.get("role").text();
  const lists = ["tools", "allowedTools"].map((key) => toolsIn(entry.get(key)));
  const limits = Object.entries(STATED).map(([key, words]) => {
    const paths = entry.get(key).texts();
    if (paths?.length) entry.get(key).warn("is stated in the agent's prompt; only `policy.paths` is held by the gate");
    return paths?.length ? `${words}: ${paths.join(", ")}` : undefined;
  });
  const references = entry
    .get("contextRefs")
    .items()
    .map((item) => (typeof item.peek === "string" ? item : item.get("ref")).required());
  const effort = EFFORTS.get(String(entry.get("thinking").peek).toLowerCase());
  if (effort) entry.get("thinking").text();
  const told = [
    entry.get("description").text(),
    body.trim() || (await promptIn(entry.get("promptRef"), reading)),
    references.length > 0 ? `Read first: ${references.join(", ")}` : undefined,
    ...limits,
  ];
  return {
    entry,
    role,
    mode: entry.get("defaultMode").fitting(Mode),
    tools: lists.find((list) => list && !canWrite(list)) ?? lists.find(Boolean),
    model: entry.get("model").text(),
    effort,
    told: told.flatMap((text) => text || []),
  };
}

export function toolsIn(entry: ImportedValue): string[] | undefined {
  if (!entry.isGiven) return undefined;
  entry.warn(
    "decides only whether the agent may write; its mode gives it its tools, with a shell that the gate judges",
  );
  return entry.texts();
}

export const canWrite = (tools: string[]): boolean => tools.some((tool) => /^(write|edit|\*)$/i.test(tool));

/** The front matter and the body. People leave colons unquoted there, so each plain value that has one is quoted. */
export function openMarkdown(file: string, text: string, reading: ImportReader): [ImportedValue, string] {
  const [all = "", front = ""] = FRONT_MATTER.exec(text) ?? [];
  const quoted = front.replace(
    /^([\w-]+):[ \t]+([^\s"'[{|>].*:(?: .*)?)$/gm,
    (_, key: string, value: string) => `${key}: ${JSON.stringify(value)}`,
  );
  return [reading.open(file, `\n${quoted}`), text.slice(all.length)];
}

/** The `.pi` folder around a file or, if it was taken out of one, the folder above its own. */
function piFolder(file: string): string {
  return /^.*\/\.pi(?=\/)/.exec(file)?.[0] ?? dirname(dirname(file));
}

/** The first of these that is there. A link cannot bring a file from elsewhere into a prompt. */
export async function readBeside(file: string, paths: string[]): Promise<{ file: string; text: string } | undefined> {
  const found = paths.find((path) => path !== file && existsSync(path));
  if (!found) return undefined;
  if (relative(await realpath(piFolder(file)), await realpath(found)).startsWith(".."))
    throw new Problem(`${found} leads out of ${piFolder(file)}.`, "Copy it in.");
  return { file: found, text: await readText(found) };
}

async function promptIn(entry: ImportedValue, reading: ImportReader): Promise<string | undefined> {
  const reference = entry.text();
  if (!reference) return undefined;
  const folder = dirname(entry.file);
  const paths = [
    join(piFolder(entry.file), reference.replace(/^\.pi\//, "")),
    join(folder, "prompts", reference),
    join(folder, "prompts", basename(reference)),
    join(folder, basename(reference)),
  ];
  try {
    const found = await readBeside(entry.file, reference.endsWith(".md") ? paths : []);
    if (!found) entry.warn("names no Markdown file that is there, so the agent has only its role and description");
    return found?.text.trim();
  } catch (error) {
    reading.warn(`\`promptRef\` was left out: ${messageOf(error)}`, entry.file);
    return undefined;
  }
}

/** An agent whose file cannot be read may have been read-only, so it is taken to be. */
export async function definitionOf(
  id: string,
  from: ImportedValue,
  reading: ImportReader,
): Promise<ZobAgent | undefined> {
  const [pi, name] = [piFolder(from.file), basename(id)];
  const paths = [`${pi}/zagents/${name}.json`, `${pi}/agents/${name}.md`, `${dirname(from.file)}/${name}.json`];
  try {
    const found = await readBeside(from.file, paths);
    if (!found) return undefined;
    const [entry, body] = found.file.endsWith(".md")
      ? openMarkdown(found.file, found.text, reading)
      : [reading.open(found.file, found.text), ""];
    if (!entry.get("id").text()) entry.get("name").required();
    return await readZobAgent(entry, reading, body);
  } catch (error) {
    if (!(error instanceof Problem)) throw error;
    reading.warn(`The file of ${id} cannot be read, so the agent only reads. ${error.message} ${error.fix}`);
    return { entry: from.get(id), tools: [], told: [] };
  }
}

const READ_ONLY = /\bread ?only\b/;

const GUESSES: [Mode, RegExp][] = [
  ["oracle", /\boracle\b|^(\w+ )?(reviewer|judge)$/],
  ["orchestrator", /\b(chief|lead|orchestrator|coordinator|interlocutor)\b/],
  ["factory", /\bfactory( engineer)?$/],
  ["implement", /\b(impl|implement|implementer|builder|developer|dev|coder|engineer|writer|fixer|refactor)\b/],
  ["plan", /\b(plan|planner|architect|architecture|designer|specifier)\b/],
];

/** `names` are its roles and names, the most telling first. An agent of which they say nothing only reads. */
export function zobModeOf(
  id: string,
  { mode, tools }: Pick<ZobAgent, "mode" | "tools">,
  names: (string | undefined)[],
  reading: ImportReader,
): Mode {
  const phrases = names.flatMap((name) => name?.toLowerCase().replace(/[\W_]+/g, " ") ?? []);
  const guess = phrases.flatMap((phrase) => GUESSES.filter(([, words]) => words.test(phrase)))[0]?.[0];
  const writes = tools && canWrite(tools);
  const wanted = mode ?? guess ?? (writes ? "implement" : "explore");
  const isReadOnly = tools ? !writes : !mode && phrases.some((phrase) => READ_ONLY.test(phrase));
  const chosen = isReadOnly && changesWork(wanted) ? "explore" : wanted;
  if (!mode) reading.warn(`No \`defaultMode\` is given for ${id}. From its role and tools, it is in ${chosen} mode.`);
  else if (chosen !== mode) reading.warn(`${id} has no tool that writes, so it is in explore mode, not ${mode}.`);
  if (writes && !changesWork(chosen)) reading.warn(`${id} had tools that write, but in ${chosen} mode it only reads.`);
  return chosen;
}
