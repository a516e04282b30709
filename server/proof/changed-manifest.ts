// Finds the changes to a package.json that alter what the checks run. Those that a run can judge need nobody.
import { isDeepStrictEqual } from "node:util";

import type { Finding, Seen } from "../core/model/finding";
import type { ChangedFile } from "./changed-file";
import { without } from "./changed-file";
import type { Reach } from "./reach";
import { jsonObject, objectOf } from "./reach";
import { asksLess } from "./script-changes";

export const RUNNER_KEYS = "jest mocha ava tap nyc c8 vitest eslintConfig eslintIgnore xo standard prettier".split(" ");

type Part = Extract<Finding, { kind: "manifest-changed" }>["part"];

export function changedManifest({ path, status, base, head }: ChangedFile, reach: Reach): Seen[] {
  if (status === "added" && path !== "package.json") return [];
  const [before, after] = [jsonObject(base), jsonObject(head)];
  const show = (value: unknown): string | null => (typeof value === "string" ? value : (JSON.stringify(value) ?? null));
  const changed = (part: Part, name: string, from: unknown, to: unknown): Seen[] => {
    if (isDeepStrictEqual(from, to)) return [];
    const [was, is] = [show(from), show(to)];
    const isRun = part === "runner" || (part === "script" && !asksLess(was ?? "", is ?? ""));
    const line = head.split("\n").findIndex((text) => text.includes(`"${name || part}"`)) + 1 || null;
    return [
      { kind: "manifest-changed", needs: isRun ? "nobody" : "owner", path, line, part, name, before: was, after: is },
    ];
  };
  const packages = (manifest: Record<string, unknown>) => ({
    ...objectOf(manifest.dependencies),
    ...objectOf(manifest.devDependencies),
  });
  const standIns = Object.entries(packages(after)).filter(
    ([name, spec]) =>
      reach.programs.has(name) && /[:/]/.test(String(spec)) && !/^(catalog|workspace):/.test(String(spec)),
  );
  const dropped =
    workspacesOf(before).some((glob) => !workspacesOf(after).includes(glob)) ||
    without(workspacesOf(after), workspacesOf(before), String).some((glob) => glob.startsWith("!"));
  return [
    ...[...(reach.scripts.get(path) ?? [])].flatMap((name) =>
      changed("script", name, objectOf(before.scripts)[name], objectOf(after.scripts)[name]),
    ),
    ...RUNNER_KEYS.flatMap((key) => changed("runner", key, before[key], after[key])),
    ...standIns.flatMap(([name, spec]) => changed("source", name, packages(before)[name], spec)),
    ...(dropped ? changed("workspaces", "", before.workspaces, after.workspaces) : []),
  ];
}

function workspacesOf({ workspaces }: Record<string, unknown>): string[] {
  const globs = Array.isArray(workspaces) ? workspaces : objectOf(workspaces).packages;
  return Array.isArray(globs) ? globs.map(String) : [];
}
