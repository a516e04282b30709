// Looking things up in a TOML file that belongs to another tool.
import { parse } from "smol-toml";

/** The value at a dotted `key`, or the whole file. A broken file counts as empty: its own tool says what is wrong. */
export function tomlValue(text: string, key?: string): unknown {
  try {
    return (key?.split(".") ?? []).reduce<unknown>((table, name) => Object(table)[name], parse(text));
  } catch {
    return undefined;
  }
}

/** The strings of the list at `key`. */
export function tomlStrings(text: string, key: string): string[] {
  return [tomlValue(text, key)].flat().filter((entry) => typeof entry === "string");
}

/** Each setting as `table.key = value`, in order of name, however the file spells it; null for a broken file. */
export function tomlSettings(text: string): string[] | null {
  const linesAt = (key: string[], value: unknown): string[] => {
    const entries = typeof value === "object" && value !== null ? Object.entries(value) : [];
    const holdsTables = entries.some(([, inner]) => typeof inner === "object");
    return entries.length > 0 && (!Array.isArray(value) || holdsTables)
      ? entries.flatMap(([name, inner]) => linesAt([...key, name], inner))
      : [`${key.join(".")} = ${JSON.stringify(value)}`];
  };
  const whole = tomlValue(text);
  return whole === undefined ? null : linesAt([], whole).sort();
}
