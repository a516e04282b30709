// The access that a call needs beyond the sandbox, which it gets if it is approved.
import { existsSync, statSync } from "node:fs";
import { basename, dirname } from "node:path";
import type { CallAccess } from "../core/model/call";
import type { Deed, Effect } from "./effect";
import { knownPart } from "./project-rules";

/** `asking` are the effects that the defaults ask about, among all of the call's. `taken` are names in /tmp. */
export function accessFor(asking: Effect[], all: Effect[], taken: string[] = []): CallAccess {
  const does = (deed: Deed): boolean => all.some((effect) => effect.kind === "start" && effect.deed === deed);

  const needs = asking.map(needOf);
  const write = needs.flatMap((need) => (typeof need === "object" && need ? [need.path] : []));
  return {
    unconfined: needs.includes("everything"),
    network: needs.includes("network"),
    write: [...new Set(write)],
    git: needs.includes("git") ? "shared" : does("branch") ? "branches" : "own",
    ...(does("own-git") && { ownGit: true }),
    ...(taken.length > 0 && { takenInTmp: taken }),
  };
}

function needOf(effect: Effect): "everything" | "network" | "git" | { path: string } | null {
  if (effect.kind === "start") {
    if (effect.deed === "expose" || effect.deed === "environment" || effect.deed === "stranded") return null;
    const [program] = effect.commands.at(-1) ?? [];
    const onlyFetches = effect.deed === "download" && /^(curl|wget)$/.test(basename(program ?? ""));
    return onlyFetches || effect.packages ? "network" : "everything";
  }
  if (effect.kind === "git-state") return effect.zone === "worktree" ? "git" : "everything";
  if (effect.kind !== "write" && effect.kind !== "delete") return null;
  if (effect.zone === "unknown" || effect.zone === "git") return "everything";
  return effect.zone === "outside" || effect.zone === "above" ? { path: folderOf(effect) } : null;
}

/** Creating, replacing or deleting a thing takes write access to the folder that holds it. */
function folderOf({ kind, path }: Extract<Effect, { path: string }>): string {
  let folder = knownPart(kind === "delete" ? dirname(path) : path);
  while (!existsSync(folder) || !statSync(folder).isDirectory()) folder = dirname(folder);
  return folder;
}

/** Whether the call could destroy uncommitted work on a scale that its author may not have in mind. */
export function isSweeping(effects: Effect[]): boolean {
  const deleted = effects.flatMap((effect) =>
    effect.kind === "delete" && effect.zone !== "temp" ? [effect.path] : [],
  );
  const isOneFile = deleted.length === 1 && deleted.every((path) => existsSync(path) && statSync(path).isFile());
  return (
    (deleted.length > 0 && !isOneFile) || effects.some((effect) => effect.kind === "start" && effect.deed === "discard")
  );
}
