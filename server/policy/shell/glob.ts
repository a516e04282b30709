// Expands a glob against the real files, keeping one match for each zone that it reaches.
import { readdirSync } from "node:fs";
import { resolve } from "node:path";
import picomatch from "picomatch";
import { effectOnPath, pathAgainst, realPath } from "../place";
import { type Shell, spend, type Walk } from "./state";

/** Names that are matched for the price of one step of the walk. */
const NAMES_PER_STEP = 50;

/** A pattern that would match these is aimed at credentials, whether or not this user has them. */
const KEPT_AT_HOME = [".ssh", ".aws", ".gnupg", ".kube", ".docker", ".netrc", ".npmrc", ".pgpass", ".git-credentials"];

/** The pattern itself comes first, and stands for all its matches in the same zone. */
export function expandGlob(pattern: string, shell: Shell, walk: Walk): string[] {
  const kept = new Map<string, string>();
  for (const cwd of shell.cwds) {
    for (const path of [pattern, ...matches(pattern, cwd, walk)]) {
      const effect = effectOnPath("read", pathAgainst(cwd, path), walk.place, null);
      const kind = "zone" in effect ? `${effect.zone} ${effect.trait}` : "";
      if (!kept.has(kind)) kept.set(kind, path);
    }
  }
  return [...new Set(kept.values())];
}

function matches(pattern: string, cwd: string, walk: Walk): string[] {
  let found = [""];
  for (const [index, name] of pattern.split("/").entries()) {
    const folders = found.map((path) => (index === 0 ? "" : `${path}/`));
    if (!/[*?[(]/.test(name)) found = folders.map((folder) => folder + name);
    else {
      const isMatch = matcher(name);
      found = folders.flatMap((folder) => {
        const path = pathAgainst(cwd, folder);
        const names = [
          ...namesIn(realPath(path, walk.place)),
          ...(resolve(path) === walk.place.home ? KEPT_AT_HOME : []),
        ];
        spend(walk, 1 + names.length / NAMES_PER_STEP);
        const matched = names.filter(isMatch);
        return (matched.length > 0 ? matched : [name]).map((match) => folder + match);
      });
    }
  }
  spend(walk, found.length / 4);
  return found;
}

/** A pattern with many wildcards could take very long to match, so it is taken to match all that it might. */
function matcher(glob: string): (name: string) => boolean {
  const isTame = glob.split("*").length <= 4 && !/[*+]\(/.test(glob);
  const isMatch = picomatch(isTame ? glob : glob.startsWith(".") ? ".*" : "*", { nonegate: true, nobrace: true });
  return (name) => isMatch(name);
}

function namesIn(folder: string): string[] {
  try {
    return readdirSync(folder);
  } catch {
    return [];
  }
}
