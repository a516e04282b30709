// The access that a call gets if it is allowed. Each of its programs gets what it asked for, and the rest get none of it.
import { existsSync, statSync } from "node:fs";
import { basename } from "node:path";
import type { CallAccess, CallPart } from "../core/model/call";
import { type Deed, type Effect, isKnown, readableWord, type Started } from "./effect";
import type { Need } from "./needs";

export const NO_MORE: CallAccess = { unconfined: false, network: false, write: [], git: "own" };

export type Needs = { effect: Effect; need: Need }[];

/** The further that a program gets from the sandbox, the later. */
const RUNS: CallPart["runs"][] = ["sandbox", "fetch", "forge", "outside", "push"];

function merged(needs: Need[]): Omit<CallPart, "label" | "argv" | "folders" | "variables"> {
  const all = (key: "hosts" | "write"): string[] => [...new Set(needs.flatMap((need) => need[key] ?? []))];
  return {
    runs: RUNS.findLast((runs) => needs.some((need) => need.runs === runs)) ?? "sandbox",
    network: needs.some(({ network }) => network),
    hosts: all("hosts"),
    write: all("write"),
    sharedGit: needs.some(({ sharedGit }) => sharedGit),
  };
}

/** The programs that leave the sandbox with all that they start. */
export function leaving(needs: Needs): Set<Started> {
  return new Set(
    needs.flatMap(({ effect, need }) =>
      need.runs === "outside" || need.runs === "push" ? (apartOf(effect) ?? []) : [],
    ),
  );
}

export function isInside(started: Started | undefined, programs: Set<Started>): boolean {
  return started !== undefined && (programs.has(started) || isInside(started.outer, programs));
}

/** Muster can stand in only for a program whose name it knows. */
function apartOf({ started }: Effect): Started | undefined {
  return started && isKnown(started.argv[0] ?? "") ? started : undefined;
}

/** `all` are the call's effects, and `taken` are names in /tmp. Without a sandbox, nothing runs apart. */
export function accessFor(
  needs: Needs,
  all: Effect[],
  { taken, offline, sandboxed }: { taken: string[]; offline: boolean; sandboxed: boolean },
): CallAccess {
  const does = (deed: Deed): boolean => all.some((effect) => effect.kind === "start" && effect.deed === deed);
  const outside = leaving(needs);
  const byProgram = new Map<Started | undefined, Need[]>();
  for (const { effect, need } of needs) {
    if (sandboxed && isInside(effect.started?.outer, outside)) continue;
    const program = sandboxed && !need.isForAll ? apartOf(effect) : undefined;
    // A program that needs only the project's network has it already, unless its command is offline.
    if (offline || Object.keys(need).length > 0) byProgram.set(program, [...(byProgram.get(program) ?? []), need]);
  }
  const whole = merged(byProgram.get(undefined) ?? []);
  const parts = [...byProgram].flatMap(([program, own]) => (program ? partOf(program, own) : []));
  return {
    unconfined: !sandboxed && whole.runs !== "sandbox",
    network: whole.network,
    write: whole.write,
    git: whole.sharedGit ? "shared" : does("branch") ? "branches" : "own",
    ...(offline && { offline }),
    ...(whole.hosts.length > 0 && { hosts: whole.hosts }),
    ...((does("own-git") || does("own-fetch")) && { ownGit: true }),
    ...(taken.length > 0 && { takenInTmp: taken }),
    ...(parts.length > 0 && { parts: [...new Map(parts.map((part) => [JSON.stringify(part), part])).values()] }),
  };
}

function partOf({ argv, folders, variables: assigned, isLoopInput }: Started, needs: Need[]): CallPart {
  const access = merged(needs);
  // Muster can push in git's place, and not in that of a program which starts git by its path.
  if (access.runs === "push" && basename(argv[0] ?? "") !== "git") access.runs = "outside";
  const variables = access.runs === "push" || access.runs === "forge" ? [] : assigned;
  const shown = variables.filter((variable) => /^[A-Z_]/.test(variable));
  return {
    label: readableWord([...shown, ...argv].join(" ")),
    argv,
    folders,
    variables,
    ...access,
    ...(isLoopInput && { noInput: true }),
  };
}

/** Whether the call could destroy uncommitted work on a scale that its author may not have in mind. */
export function isSweeping(effects: Effect[], isOffline: boolean): boolean {
  const deleted = effects.flatMap((effect) =>
    effect.kind === "delete" && effect.zone !== "temp" ? [effect.path] : [],
  );
  const isOneFile = deleted.length === 1 && deleted.every((path) => existsSync(path) && statSync(path).isFile());
  const mayDestroy = (deed: Deed): boolean =>
    deed === "discard" || (isOffline && (deed === "unresolved" || deed === "administer"));
  return (
    (deleted.length > 0 && !isOneFile) || effects.some((effect) => effect.kind === "start" && mayDestroy(effect.deed))
  );
}
