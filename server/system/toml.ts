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
