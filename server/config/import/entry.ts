// Reading another tool's file while noting what was read, so that whatever was not can be reported.
import { basename } from "node:path";
import { z } from "zod";
import { Problem } from "../../core/errors";
import { parseYaml } from "../yaml-file";

type Path = (string | number)[];

/** A place in a file. Reading its value counts as using it, and a value of the wrong type is an error with its line. */
export type ImportedValue = {
  file: string;
  isGiven: boolean;
  /** The value, without counting as a use. */
  peek: unknown;
  get(key: string): ImportedValue;
  items(): ImportedValue[];
  text(): string | undefined;
  /** Text that must be there. */
  required(): string;
  /** A list, or words with commas between them. */
  texts(): string[] | undefined;
  flag(): boolean | undefined;
  /** The value if Muster's schema takes it. If not, that is a warning. */
  fitting<Value>(schema: z.ZodType<Value>): Value | undefined;
  /** Accounts for all that is under it. `what` continues a sentence that starts with its key. */
  warn(what: string): void;
  problem(cause: string, fix: string): Problem;
};

export type ImportReader = ReturnType<typeof startReading>;

/** Deeper than any real file; YAML's aliases can make a value hold itself. */
const MAX_DEPTH = 8;

const isMap = (value: unknown): value is Record<string, unknown> =>
  typeof value === "object" && value !== null && !Array.isArray(value);

const keyOf = (path: Path): string =>
  path
    .map((key) => (typeof key === "number" ? "[]" : `.${key}`))
    .join("")
    .replace(/^\./, "");

/** One import. Its warnings name the file that they are about, unless that is `main`. */
export function startReading(main: string) {
  const notes = new Map<string, Set<string>>();
  const opened: { file: string; value: unknown; used: Set<string> }[] = [];
  const warn = (text: string, file = main): void => void notes.set(text, (notes.get(text) ?? new Set()).add(file));

  function open(file: string, source: string): ImportedValue {
    const { value, problem } = parse(file, source);
    const used = new Set<string>();
    opened.push({ file, value, used });

    function entryAt(path: Path, peek: unknown): ImportedValue {
      const key = path.length > 0 ? `\`${keyOf(path)}\`` : "the file";
      const isGiven = peek !== undefined && peek !== null;
      const use = (): void => void used.add(JSON.stringify(path));
      const wrong = (kind: string): Problem =>
        problem(path, isGiven ? `${key} is not ${kind}.` : `${key} is missing.`, `Give ${kind} there.`);
      const entry: ImportedValue = {
        file,
        isGiven,
        peek,
        get(name) {
          if (isGiven && !isMap(peek)) throw wrong("a map of keys and values");
          return entryAt([...path, name], isMap(peek) && Object.hasOwn(peek, name) ? peek[name] : undefined);
        },
        items() {
          if (isGiven && !Array.isArray(peek)) throw wrong("a list");
          const items = Array.isArray(peek) ? peek : [];
          if (items.length === 0) use();
          return items.map((item, index) => entryAt([...path, index], item));
        },
        text() {
          if (isGiven && typeof peek !== "string" && typeof peek !== "number") throw wrong("text");
          use();
          return isGiven ? String(peek).trim() || undefined : undefined;
        },
        required() {
          const text = entry.text();
          if (text) return text;
          throw wrong("text");
        },
        texts() {
          if (typeof peek === "string") return (entry.text() ?? "").split(/\s*,\s*/).filter(Boolean);
          const texts = entry.items().flatMap((item) => item.text() ?? []);
          return isGiven ? texts : undefined;
        },
        flag() {
          use();
          const flag = isGiven ? z.stringbool().safeParse(String(peek)).data : undefined;
          if (isGiven && flag === undefined) throw wrong("true or false");
          return flag;
        },
        fitting(schema) {
          use();
          if (!isGiven) return undefined;
          const { data, error } = schema.safeParse(peek);
          if (error) entry.warn(`of ${JSON.stringify(String(peek))} was left out: ${error.issues[0]?.message}`);
          return data;
        },
        warn(what) {
          use();
          warn(`${key} ${what}.`, file);
        },
        problem: (cause, fix) => problem(path, cause, fix),
      };
      return entry;
    }
    return entryAt([], value);
  }

  /** Values are never quoted here, since one may be a key to a service. */
  function warnings(): string[] {
    for (const { file, value, used } of opened)
      for (const key of unused(value, [], used))
        warn(`\`${key}\` has no equivalent in Muster, and was left out.`, file);
    return [...notes].map(([text, files]) =>
      files.size === 1 && files.has(main) ? text : `${text} (${[...files].map((file) => basename(file)).join(", ")})`,
    );
  }

  return { open, warn, warnings };
}

function parse(file: string, source: string) {
  try {
    return parseYaml(file, source, z.unknown());
  } catch (error) {
    if (!(error instanceof Problem) || !source.trimStart().startsWith("{")) throw error;
    throw new Problem(
      error.message.replace("not valid YAML", "not valid JSON"),
      "Close every bracket and quote, put a comma between entries, and give each key once.",
    );
  }
}

function unused(value: unknown, path: Path, used: Set<string>): string[] {
  if (used.has(JSON.stringify(path))) return [];
  const inner: [string | number, unknown][] = Array.isArray(value)
    ? [...value.entries()]
    : Object.entries(isMap(value) ? value : {});
  if (inner.length === 0 || path.length >= MAX_DEPTH) return [keyOf(path).replace(/\[\]$/, "")];
  return inner.flatMap(([key, each]) => unused(each, [...path, key], used));
}
