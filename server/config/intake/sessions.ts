// Workflows that recur in conversation logs. Only the set-up's own names leave this file, never a log's text.
import { createReadStream } from "node:fs";
import { realpath } from "node:fs/promises";
import { join } from "node:path";
import { createInterface } from "node:readline";
import type { Unread } from "../../core/api/intake";
import { listFolder } from "./folder";
import { projectRootOf } from "./layout";
import type { IntakeContents, IntakeItem } from "./setup";

export type Workflow = { steps: IntakeItem[]; count: number };

const MAX_LOG_BYTES = 50_000_000;
/** Enough for the folder in a Codex log's first line, and too little for its conversation. */
const HEADER_BYTES = 1024;
const MAX_STEPS = 5;
const MAX_WORKFLOWS = 5;

/** A tool call that names an agent or a skill, or a prompt that starts with a command. */
const USE =
  /(?:"(?:subagent_type|agent_type|agent|skill)\\?": ?\\?"|<command-name>\/?|<skill name=\\"|(?:"(?:text|content|command|display)": ?"|^#### |^\+)[/$])([\w:-]+)/g;

export async function findWorkflows(root: string, home: string, setup: IntakeContents) {
  const project = projectRootOf(root);
  const logs = [...new Set([...setup.logs.map((path) => join(root, path)), ...(await keptFor(project, home))])];
  const known = new Map(
    setup.items
      .filter(({ kind }) => kind !== "rule" && kind !== "settings")
      .map((item) => [item.name.toLowerCase(), item]),
  );
  const unread: Unread[] = [];
  const sequences: IntakeItem[][] = [];
  for (const log of logs) {
    const used = await usesIn(log, known).catch(() => null);
    if (used) sequences.push(used);
    else unread.push({ path: log.replace(`${root}/`, ""), why: "The log cannot be opened." });
  }
  return { logs: sequences.length, workflows: recurring(sequences), unread };
}

async function keptFor(project: string, home: string): Promise<string[]> {
  const dashed = project.replace(/[^A-Za-z\d]/g, "-");
  const named = [
    join(home, ".claude/projects", dashed),
    join(home, ".cursor/projects", dashed.slice(1), "agent-transcripts"),
    join(home, ".pi/agent/sessions", `--${project.slice(1).replace(/[/\\:]/g, "-")}--`),
  ];
  const logs = (await Promise.all(named.map(logsIn))).flat();
  // Codex files its logs by date, so only a log's header tells whose it is.
  for (const log of await logsIn(join(home, ".codex/sessions"))) {
    const chunks = await createReadStream(log, { end: HEADER_BYTES })
      .toArray()
      .catch(() => []);
    if (/"cwd": ?("(?:\\.|[^"\\])*")/.exec(chunks.join(""))?.[1] === JSON.stringify(project)) logs.push(log);
  }
  return logs;
}

async function logsIn(folder: string): Promise<string[]> {
  const real = await realpath(folder).catch(() => null);
  if (!real) return [];
  return (await listFolder(real)).files.filter((path) => /\.(jsonl|txt)$/.test(path)).map((path) => join(real, path));
}

async function usesIn(log: string, known: Map<string, IntakeItem>): Promise<IntakeItem[]> {
  const used: IntakeItem[] = [];
  for await (const line of createInterface({ input: createReadStream(log, { end: MAX_LOG_BYTES }) })) {
    // A result repeats the call that it answers.
    if (/"(toolUseResult|toolResult|function_call_output)"/.test(line)) continue;
    for (const [, name = ""] of line.matchAll(USE)) {
      const item = known.get(name.toLowerCase().replace(/^.*:/, ""));
      if (item && item !== used.at(-1)) used.push(item);
    }
  }
  return used;
}

/** Runs of distinct steps that were seen at least twice, without those that only occur within a longer one. */
function recurring(sequences: IntakeItem[][]): Workflow[] {
  const seen = new Map<string, Workflow>();
  for (const sequence of sequences)
    for (const start of sequence.keys())
      for (let length = 2; length <= MAX_STEPS; length++) {
        const steps = sequence.slice(start, start + length);
        if (new Set(steps).size < length) break;
        const key = `\n${steps.map(({ name }) => name).join("\n")}\n`;
        seen.set(key, { steps, count: (seen.get(key)?.count ?? 0) + 1 });
      }
  const often = [...seen].filter(([, { count }]) => count >= 2);
  return often
    .filter(
      ([key, { count }]) => !often.some(([other, its]) => other !== key && other.includes(key) && its.count >= count),
    )
    .map(([, workflow]) => workflow)
    .sort((a, b) => b.count * b.steps.length - a.count * a.steps.length)
    .slice(0, MAX_WORKFLOWS);
}
