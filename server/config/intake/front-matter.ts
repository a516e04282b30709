// Front matter as people write it, which is often not YAML.
import { parse } from "yaml";

/** Keys are in lower case without `-` and `_`, so `allowed-tools` and `allowedTools` are one. */
export type Fields = Record<string, unknown>;

export function isMap(value: unknown): value is Record<string, unknown> {
  return typeof value === "object" && value !== null && !Array.isArray(value);
}

export function fieldsOf(value: unknown): Fields {
  const entries = isMap(value) ? Object.entries(value) : [];
  return Object.fromEntries(entries.map(([key, inner]) => [key.toLowerCase().replace(/[-_ ]/g, ""), inner]));
}

export function splitFrontMatter(text: string): { fields: Fields; body: string } {
  const opened = /^\s*(?:<!--.*?-->\s*)?---+[ \t]*\n/s.exec(text);
  if (!opened) return { fields: {}, body: text.trim() };
  const rest = text.slice(opened[0].length);
  // Unclosed front matter still holds limits, and ends at the first blank line.
  const end = /^(?:---+|\.\.\.)[ \t]*$/m.exec(rest) ?? /\n\n|$/.exec(rest);
  const fields = readFields(rest.slice(0, end?.index));
  const isProse = Object.keys(fields).length === 0 && rest.slice(0, end?.index).trim() !== "";
  return { fields, body: (isProse ? rest : rest.slice((end?.index ?? 0) + (end?.[0].length ?? 0))).trim() };
}

/** Each key is read by itself, so that one bad line costs no other. */
export function readFields(head: string): Fields {
  const indent = /^[ \t]*(?=[\w"'])/m.exec(head)?.[0] ?? "";
  const blocks = head.replace(new RegExp(`^${indent}`, "gm"), "").split(/^(?=["']?[A-Za-z][\w-]*["']?[ \t]*:)/m);
  const entries = blocks.flatMap((block) => {
    const [, key, value = ""] = /^["']?([A-Za-z][\w-]*)["']?[ \t]*:(.*)$/s.exec(block) ?? [];
    return key ? [[key, readValue(value)]] : [];
  });
  return fieldsOf(Object.fromEntries(entries));
}

function readValue(written: string): unknown {
  try {
    return parse(`value: ${written.replace(/\t/g, "  ")}`, { logLevel: "error" }).value;
  } catch {
    return written.trim().replace(/^(["'])(.*)\1$/s, "$2");
  }
}

export function fieldText(value: unknown): string {
  return ["string", "number", "boolean"].includes(typeof value) ? String(value).trim() : "";
}

export function isYes(value: unknown): boolean {
  return /^(true|yes|on|1)$/i.test(fieldText(value));
}

export function isNo(value: unknown): boolean {
  return /^(false|no|off|0|deny)$/i.test(fieldText(value));
}

/** A list, or one string with commas or spaces. `Bash(git diff:*)` is one item. */
export function listOf(value: unknown): string[] {
  if (Array.isArray(value)) return value.flatMap(listOf);
  return (fieldText(value).match(/[^\s,;()[\]"']+(?:\([^)]*\))?/g) ?? []).filter((item) => item !== "-");
}
