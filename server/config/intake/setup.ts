// Another tool's set-up, read into one form: its agents, commands, skills, rules and settings.

import { realpath } from "node:fs/promises";
import { basename, dirname, join } from "node:path";
import { type ParseError, parse as readJson } from "jsonc-parser";
import { parse as readToml } from "smol-toml";
import type { Unread } from "../../core/api/intake";
import { messageOf } from "../../core/errors";
import { listFolder, readPlain } from "./folder";
import { type Fields, fieldsOf, fieldText, isMap, isYes, readFields, splitFrontMatter } from "./front-matter";
import { classify, type IntakeKind, mayMatter, type SourceTool } from "./layout";
import { isRoleName } from "./modes";
import { isPrice } from "./placeholders";

export type IntakeItem = {
  tool: SourceTool;
  kind: IntakeKind;
  name: string;
  sources: string[];
  fields: Fields;
  body: string;
};
export type IntakeContents = { items: IntakeItem[]; logs: string[]; unread: Unread[] };

const PLACEHOLDER = /\$(ARGUMENTS|@|[1-9](?![\d.,]\d|\d))|\{\{\s*[\w-]+\s*\}\}/g;
const ADDRESSED = /^\W*(you [a-z]+|you're|act as|your (job|role|task) is|role:)/im;

export async function readSetup(root: string): Promise<IntakeContents> {
  const { files, unread } = await listFolder(root);
  const setup: IntakeContents = { items: [], logs: [], unread: unread.filter(({ path }) => mayMatter(root, path)) };
  const seen = new Map<string, IntakeItem>();

  async function read(path: string, tool: SourceTool, kind: IntakeKind): Promise<void> {
    try {
      const real = await realpath(join(root, path));
      const known = seen.get(real);
      if (known && (known.tool !== "custom" || tool === "custom")) return;
      const item = itemOf(root, path, tool, kind, await readPlain(real));
      if (item) seen.set(real, item);
    } catch (error) {
      if (kind !== "loose" || tool !== "custom" || /\.md$/.test(path))
        setup.unread.push({ path, why: messageOf(error) });
    }
  }

  for (const path of files) {
    const place = classify(root, path);
    if (place?.kind === "log") setup.logs.push(path);
    else if (place) await read(path, place.tool, place.kind);
  }
  for (const { tool, kind, sources, fields } of [...seen.values()]) {
    if (tool !== "aider" || kind !== "settings") continue;
    const paths = [fields.read].flat().map((path) => join(dirname(sources[0] ?? ""), fieldText(path)));
    for (const path of paths)
      if (files.includes(path) && /\.(md|txt|rst)$/i.test(path) && !setup.logs.includes(path))
        await read(path, tool, "rule");
  }
  const items = [...seen.values()].map((item) => withInstructions(item, [...seen.values()]));
  const roles = items.filter(({ kind }) => kind === "settings").flatMap((each) => configuredRoles(each, items));
  const taken = new Set(roles.flatMap(({ sources }) => sources));
  const rest = items.filter(({ kind, sources }) => kind === "settings" || !taken.has(sources[0] ?? ""));
  setup.items = [...roles, ...rest].flatMap(decided);
  if (!setup.items.some(({ kind }) => kind === "agent")) setup.items.push(...setup.items.flatMap(describedRoles));
  return setup;
}

function itemOf(root: string, path: string, tool: SourceTool, kind: IntakeKind, text: string): IntakeItem | null {
  const { fields, body } = contentOf(path, text);
  const file = basename(path).replace(/(\.(agent|prompt|chain))?\.\w+$/, "");
  const stem = /^(skill|agent|prompt|rule)$/i.test(file) ? basename(dirname(join(root, path))) : file;
  if (!body && Object.keys(fields).length === 0) return null;
  return { tool, kind, name: fieldText(fields.name) || stem || basename(path), sources: [path], fields, body };
}

function contentOf(path: string, text: string): { fields: Fields; body: string } {
  if (!/\.(toml|json|ya?ml)$/i.test(path)) return splitFrontMatter(text);
  const fields = /\.toml$/i.test(path)
    ? fieldsOf(parseToml(text))
    : /\.json$/i.test(path)
      ? fieldsOf(parseJson(text))
      : readFields(text);
  const { developerinstructions, instructions, systemprompt, prompt } = fields;
  return { fields, body: fieldText(developerinstructions ?? instructions ?? systemprompt ?? prompt) };
}

function parseJson(text: string): unknown {
  const errors: ParseError[] = [];
  const value: unknown = readJson(text, errors, { allowTrailingComma: true });
  if (errors.length > 0) throw new Error("It is not valid JSON, so no limit in it was read.");
  return value;
}

function itemAt(items: IntakeItem[], from: IntakeItem, path: unknown): IntakeItem | undefined {
  const wanted = join(dirname(from.sources[0] ?? ""), fieldText(path));
  return items.find(({ sources }) => sources[0] === wanted);
}

function withInstructions(item: IntakeItem, items: IntakeItem[]): IntakeItem {
  const file = itemAt(items, item, item.fields.modelinstructionsfile);
  return file && !item.body ? { ...item, body: file.body, sources: [...item.sources, ...file.sources] } : item;
}

/** Codex's `[agents.NAME]` and `[profiles.NAME]` tables, and Aider's architect with its editor. */
function configuredRoles(settings: IntakeItem, items: IntakeItem[]): IntakeItem[] {
  const { tool, fields, sources } = settings;
  const role = (name: string, own: Fields, body: string, more: string[] = []): IntakeItem => {
    return { tool, kind: "agent", name, sources: [...more, ...sources], fields: own, body };
  };
  if (tool === "aider" && (isYes(fields.architect) || [fields.editformat, fields.chatmode].includes("architect")))
    return [
      role("architect", { readonly: true, model: fields.model }, "Work out how to make the change, and describe it."),
      role("editor", { model: fields.editormodel }, "Ask the architect how to make the change, then make it."),
    ];
  if (tool !== "codex") return [];
  const tables = [fields.agents, fields.profiles].flatMap((table) => (isMap(table) ? Object.entries(table) : []));
  return tables.flatMap(([name, table]) => {
    if (!isMap(table)) return [];
    const own = fieldsOf(table);
    const file = itemAt(items, settings, own.configfile);
    // Its limits are in a file that could not be read, so it gets the narrowest.
    const unknown = own.configfile !== undefined && !file && { readonly: true };
    const body = file?.body || fieldText(own.developerinstructions);
    return [role(name, { ...file?.fields, ...own, ...unknown }, body, file?.sources)];
  });
}

function decided(item: IntakeItem): IntakeItem[] {
  const { tool, kind, name, fields, body } = item;
  const isPersona = tool === "cursor" && kind === "rule" && !isYes(fields.alwaysapply) && isRoleName(name);
  if (isPersona) return [{ ...item, kind: "agent" }];
  if (kind !== "prompt" && kind !== "loose") return [item];
  const isAgent =
    ["tools", "role", "readonly", "sandboxmode", "developerinstructions", "systemprompt"].some(
      (key) => key in fields,
    ) ||
    (body !== "" && (isRoleName(name) || ("name" in fields && "description" in fields))) ||
    ADDRESSED.test(body.slice(0, 400));
  const hasPlaceholder = [...body.matchAll(PLACEHOLDER)].some(
    (found) => !/^\d/.test(found[1] ?? "") || !isPrice(body, found.index),
  );
  const takesInput = hasPlaceholder && (kind === "prompt" || body.includes("$ARGUMENTS"));
  if (takesInput && !(isAgent && isRoleName(name))) return [{ ...item, kind: "command" }];
  return isAgent || kind === "prompt" ? [{ ...item, kind: "agent" }] : [];
}

/** The roles that an instructions file describes under headings such as "Reviewer" or "Agent: docs". */
function describedRoles(rule: IntakeItem): IntakeItem[] {
  if (rule.kind !== "rule") return [];
  return rule.body.split(/^(?=#{2,3} )/m).flatMap((section) => {
    const [, heading = "", body = ""] = /^#{2,3} (.*)\n([\s\S]*)$/.exec(section) ?? [];
    const title = heading.replace(/[*`@]|\(.*\)|^\d+\.|^the /gi, "").trim();
    const named = /^(?:agent|role): *(.+)$|^([\w-]+) (?:agent|role)$/i.exec(title);
    const name = named?.[1] ?? named?.[2] ?? (isRoleName(title) && !/package/i.test(title) ? title : "");
    if (!name || !body.trim()) return [];
    const fields = { tools: /^\W*tools\W*:\**(.+)$/im.exec(body)?.[1]?.replaceAll("`", ""), description: heading };
    return [{ ...rule, kind: "agent" as const, name: name.toLowerCase(), fields, body: body.trim() }];
  });
}

/** The parser's own message quotes the file, which may hold a secret. */
function parseToml(text: string): Record<string, unknown> {
  try {
    return readToml(text);
  } catch {
    throw new Error("It is not valid TOML.");
  }
}
