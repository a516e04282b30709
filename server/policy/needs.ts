// What one effect needs beyond the sandbox's usual bounds.
import { existsSync, statSync } from "node:fs";
import { tmpdir } from "node:os";
import { basename, dirname } from "node:path";
import type { CallPart } from "../core/model/call";
import type { NetworkSetting } from "../core/model/rules";
import { isWithin } from "../system/paths";
import type { Effect } from "./effect";
import { type Place, realPath } from "./place";
import { isOneOf } from "./programs/use";
import { knownPart } from "./project-rules";
import { FILE_PROGRAMS } from "./shell/started";

/** It goes to the program that has the effect, unless `isForAll` of the command. An empty one asks for the project's network. */
export type Need = Partial<Pick<CallPart, "runs" | "network" | "hosts" | "write" | "sharedGit">> & { isForAll?: true };

/** Whatever these install goes into the worktree or the repository's caches. */
const PROJECT_INSTALLERS = "npm npx pnpm pnpx yarn bun bunx uv uvx poetry pdm bundle composer go cargo deno playwright";
/** What one of these writes is a folder, unless its name has an extension. */
const FOLDER_MAKERS = "git tar unzip rsync python python3 virtualenv uv cargo npm";

export function needOf(effect: Effect, place: Place, network: NetworkSetting): Need | null {
  if (effect.kind === "start") return needOfDeed(effect, network);
  if (effect.kind === "git-state") return effect.zone === "worktree" ? { sharedGit: true } : { runs: "outside" };
  if (effect.kind !== "write" && effect.kind !== "delete") return null;
  if (effect.zone === "unknown" || effect.zone === "git") return { runs: "outside" };
  if (effect.zone !== "outside" && effect.zone !== "above") return null;
  const folder = folderOf(effect);
  const words = effect.commands.at(-1);
  if (words === effect.started?.argv && isOneOf(words?.[0], FILE_PROGRAMS)) return { write: [folder] };
  if (!isCrowded(folder, place) || folder === effect.path) return { write: [folder], isForAll: true };
  // Only that entry is opened. Muster makes it first if it is missing, as a folder if its name ends with a slash.
  const [name = "", ...below] = effect.path.slice(folder.replace(/\/$/, "").length + 1).split("/");
  const entry = `${folder.replace(/\/$/, "")}/${name}`;
  const isFolder =
    below.length > 0 || (isOneOf(basename(words?.[0] ?? ""), FOLDER_MAKERS) && !/.\.[a-z]\w*$/i.test(name));
  return knownPart(entry) === entry ? { write: [isFolder ? `${entry}/` : entry], isForAll: true } : null;
}

function needOfDeed(effect: Extract<Effect, { kind: "start" }>, setting: NetworkSetting): Need | null {
  const { deed, hosts, packages, subject } = effect;
  const [path = "", ...args] = effect.commands.at(-1) ?? [];
  const program = basename(path);
  const online: Need = setting === false ? { network: true } : setting !== true && hosts ? { hosts } : {};
  switch (deed) {
    case "own-fetch":
      return { runs: "fetch" };
    case "own-forge":
      return { runs: "forge" };
    case "declared":
      return {};
    case "connect":
      return hosts ? { hosts } : { network: true };
    case "publish":
      return { runs: subject === "git push" ? "push" : "outside" };
    case "download":
    case "upload": {
      if (effect.repositories) return { runs: "forge" };
      if (subject.startsWith("/dev/")) return { network: true, isForAll: true };
      const clonesPublic = subject === "git clone" && args.some((arg) => /^https?:/.test(arg));
      return isOneOf(program, "curl wget") || clonesPublic ? online : { runs: "outside" };
    }
    case "install": {
      const isGlobal = args.some((arg) =>
        /^(-g|--global|--system|--location.*|global|tool|self|install-deps|--with-deps)$/.test(arg),
      );
      return packages || (isOneOf(program, PROJECT_INSTALLERS) && !isGlobal) ? online : { runs: "outside" };
    }
    case "unconfine":
    case "elevate":
    case "signal":
    case "administer":
    case "unknown":
    case "unresolved":
      return { runs: "outside" };
    default:
      return null;
  }
}

/** Creating, replacing or deleting a thing takes write access to the folder that holds it. */
function folderOf({ kind, path }: Extract<Effect, { path: string }>): string {
  let folder = knownPart(kind === "delete" ? dirname(path) : path);
  while (!existsSync(folder) || !statSync(folder).isDirectory()) folder = dirname(folder);
  return folder;
}

/** The home folder, those above it, and the temp folders hold far more than any one approval is about. */
function isCrowded(folder: string, { home }: Place): boolean {
  return isWithin(home, folder) || ["/tmp", "/var/tmp", tmpdir()].some((temp) => realPath(temp) === folder);
}
