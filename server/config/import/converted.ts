// What every converter gives, and the names that it may use.
import { stringify } from "yaml";
import { MUSTER, OWNER } from "../../core/model/team";

export type ImportedSettings = {
  policy?: Record<string, unknown>;
  context?: { layers?: { name: string; file?: string }[] } & Record<string, unknown>;
};

export type Converted = {
  kind: "team" | "agent" | "policy" | "project" | "plan" | "factory";
  value: object;
  /** New files, by their path under .muster. */
  files: Record<string, string>;
  /** What joins .muster/muster.yaml. */
  settings?: ImportedSettings;
};

/** Fit for an agent, a room or a file. */
export function safeName(given: string): string {
  const name = given
    .normalize("NFKD")
    .replace(/\p{M}/gu, "")
    .replace(/[^\w-]+/g, "-")
    .replace(/^[_-]+|-+$/g, "")
    .slice(0, 56);
  return [OWNER, MUSTER].includes(name.toLowerCase()) ? `${name}-agent` : name || "imported";
}

export function freeImportName(name: string, taken: string[], count = 1): string {
  const tried = count === 1 ? name : `${name}-${count}`;
  return taken.some((each) => each.toLowerCase() === tried.toLowerCase())
    ? freeImportName(name, taken, count + 1)
    : tried;
}

export function toYaml(value: object): string {
  return stringify(value, { lineWidth: 0, aliasDuplicateObjects: false });
}

/** Without the keys, at any depth, that would say nothing. */
export function withoutEmpty<Value extends object>(value: Value): Value {
  const entries = Object.entries(value)
    .map(([key, each]) => [key, each?.constructor === Object ? withoutEmpty(each) : each])
    .filter(([, each]) => each !== undefined && (typeof each !== "object" || Object.keys(each).length > 0));
  return Object.fromEntries(entries);
}
