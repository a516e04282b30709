// Reading a YAML file against a schema. Every error names the file, the line and the fix.

import { readdir, readFile, stat } from "node:fs/promises";
import { join } from "node:path";
import type { z } from "zod";
import { decodeText } from "../core/decoding";
import { Problem } from "../core/errors";
import { LIMITS } from "../core/limits";
import { asideIf } from "../system/aside";
import { lineOf, readYamlData, type YamlData } from "./yaml-data";

export type YamlFile<Value> = {
  value: Value;
  /** An error about the entry at `path`. */
  problem(path: PropertyKey[], cause: string, fix: string): Problem;
};

export const YAML = /\.ya?ml$/i;

/** Folder by folder, and by name within each. A folder that is not there has none. */
export async function yamlFilesIn(...folders: string[]): Promise<string[]> {
  const listed = folders.map(async (folder) =>
    (await readdir(folder).catch(() => []))
      .filter((name) => YAML.test(name))
      .sort()
      .map((name) => join(folder, name)),
  );
  return (await Promise.all(listed)).flat();
}

/** The library reads this much in a few hundredths of a second, whatever it holds. */
const SMALL_TEXT = 12_000;

export async function readYaml<Value>(file: string, schema: z.ZodType<Value>): Promise<YamlFile<Value>> {
  return loadYaml(file, await readText(file), schema);
}

/** As `parseYaml`, without holding the server up. */
export async function loadYaml<Value>(
  file: string,
  source: string,
  schema: z.ZodType<Value>,
): Promise<YamlFile<Value>> {
  return checked(file, await asideIf(source.length > SMALL_TEXT, "yaml", readYamlData, file, source), schema);
}

export function parseYaml<Value>(file: string, source: string, schema: z.ZodType<Value>): YamlFile<Value> {
  return checked(file, readYamlData(file, source), schema);
}

function checked<Value>(file: string, data: YamlData, schema: z.ZodType<Value>): YamlFile<Value> {
  const problem: YamlFile<Value>["problem"] = (path, cause, fix) =>
    new Problem(`${file}:${lineOf(data, path)}: ${cause}`, fix);
  const parsed = parseInAnyCase(schema, data.value ?? {});
  if (parsed.success) return { value: parsed.data, problem };
  // A misspelt key also leaves the right one missing; the misspelling is the one to report.
  const { issues } = parsed.error;
  const issue = issues.find(({ code }) => code === "unrecognized_keys") ?? issues[0];
  throw issue ? problem(...explain(issue)) : parsed.error;
}

const CAMEL_KEYS = ["storeBodies", "compactAt", "gardenEvery", "staleDays", "maxLines"];

/** A key that is unknown as written is tried in its usual case. Names that the author chose keep theirs. */
function parseInAnyCase<Value>(schema: z.ZodType<Value>, value: unknown): z.ZodSafeParseResult<Value> {
  const parsed = schema.safeParse(value, { reportInput: true });
  let renamed = false;
  for (const issue of parsed.error?.issues ?? []) {
    if (issue.code !== "unrecognized_keys") continue;
    const map = issue.path.reduce((parent, key) => Object(parent)[key], value) as Record<string, unknown>;
    for (const key of issue.keys) {
      const bare = key.toLowerCase().replace(/[-_]/g, "");
      const usual = CAMEL_KEYS.find((known) => known.toLowerCase() === bare) ?? key.toLowerCase();
      if (usual in map) continue;
      map[usual] = map[key];
      renamed = delete map[key];
    }
  }
  return renamed ? parseInAnyCase(schema, value) : parsed;
}

export async function readText(file: string): Promise<string> {
  const found = await stat(file).catch(() => null);
  if (!found?.isFile()) throw new Problem(`There is no file at ${file}.`, "Check the path.");
  if (found.size > LIMITS.file) throw new Problem(`${file} is larger than ${LIMITS.file} bytes.`, "Make it shorter.");
  const text = decodeText(await readFile(file)).replace(/\r\n?/g, "\n");
  if (text.includes("\0")) throw new Problem(`${file} is not text.`, "Save it as UTF-8.");
  return text;
}

function explain(issue: z.core.$ZodIssue): [PropertyKey[], string, string] {
  const { path } = issue;
  const name =
    path.length > 0
      ? `"${path.map((key) => (typeof key === "number" ? key + 1 : String(key))).join(".")}"`
      : "the file";
  switch (issue.code) {
    case "unrecognized_keys":
      return [
        [...path, ...issue.keys.slice(0, 1)],
        `unknown key "${issue.keys[0]}" in ${name}.`,
        "Correct its spelling, or remove it.",
      ];
    case "invalid_value": {
      const cause = issue.input === undefined ? "is missing" : `cannot be ${JSON.stringify(issue.input)}`;
      return [path, `${name} ${cause}.`, `Use one of: ${issue.values.join(", ")}.`];
    }
    case "invalid_type": {
      const kind = KINDS[issue.expected] ?? `a ${issue.expected}`;
      return [
        path,
        issue.input === undefined ? `${name} is missing.` : `${name} is not ${kind}.`,
        `Give ${kind} there.`,
      ];
    }
    case "invalid_key":
      return [path, `${name}: ${issue.issues[0]?.message}.`, "Choose another name."];
    default:
      return [path, `${name}: ${issue.message}.`, "Correct that entry."];
  }
}

const KINDS: Record<string, string> = {
  string: "text",
  array: "a list",
  object: "a map of keys and values",
  record: "a map of keys and values",
  int: "a whole number",
};
