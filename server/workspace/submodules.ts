// Filling a worktree's submodules. `git submodule update` is not used: it would write to the owner's configuration,
// and fetch from whatever address an agent had put in .gitmodules.

import { existsSync, statSync } from "node:fs";
import { mkdir, readFile } from "node:fs/promises";
import { join, resolve } from "node:path";
import { messageOf, Problem } from "../core/errors";
import { sha256 } from "../system/hash";
import { removeTree } from "../system/remove";
import { fields, git, orNull } from "./git";

/** `repo` is the owner's checkout of the parent, `store` holds its objects, and `mirrors` is a folder of Muster's. */
export type ParentRepository = { repo: string; store: string; base: string; mirrors: string; label?: string };

type Submodule = { path: string; commit: string; source: string; inner: ParentRepository };

/** Fetches what is missing, so that a later checkout needs no network. Throws a Problem for one that cannot be had. */
export async function fetchSubmodules(parent: ParentRepository, commit: string): Promise<void> {
  for (const { inner, commit: at } of await submodulesOf(parent, commit)) await fetchSubmodules(inner, at);
}

export async function checkOutSubmodules(parent: ParentRepository, commit: string, worktree: string): Promise<void> {
  for (const { path, commit: at, source, inner } of await submodulesOf(parent, commit)) {
    const folder = join(worktree, path);
    await removeTree(folder);
    await git(worktree, ["init", "--quiet", "--template=", folder]);
    await git(folder, ["-c", "protocol.version=2", "fetch", "--quiet", "--depth=1", source, at]);
    await git(folder, ["checkout", "--quiet", "--detach", at]);
    await checkOutSubmodules(inner, at, folder);
  }
}

/** Whether this commit was made in the submodule's checkout, by git's log there. Nobody else could then fetch it. */
export async function isMadeIn(folder: string, commit: string): Promise<boolean> {
  const log = await git(folder, ["rev-parse", "--path-format=absolute", "--git-path", "logs/HEAD"]).catch(orNull);
  const isFile = log !== null && statSync(log, { throwIfNoEntry: false })?.isFile();
  const first = isFile && (await readFile(log, "utf8")).split("\n").find((line) => line.split(" ")[1] === commit);
  return !!first && !/\t(checkout|clone|reset|.*: Fast-forward)/.test(first);
}

async function submodulesOf(parent: ParentRepository, commit: string): Promise<Submodule[]> {
  const { repo, store, base, mirrors, label = "" } = parent;
  const config = await git(store, ["config", "-z", "--blob", `${base}:.gitmodules`, "--list"]).catch(orNull);
  const settings = new Map(fields(config ?? "").map((entry) => entry.split(/\n(.*)/s, 2) as [string, string]));
  const found: Submodule[] = [];
  for (const [key, path] of [...settings].filter(([name]) => name.endsWith(".path"))) {
    const at = /^160000 commit (\w+)/.exec(await git(store, ["ls-tree", commit, "--", path]).catch(() => ""))?.[1];
    if (!at || settings.get(key.replace(/path$/, "update")) === "none") continue;
    const own = join(repo, path);
    const urlKey = key.replace(/path$/, "url");
    const source =
      existsSync(join(own, ".git")) && (await holds(own, at))
        ? own
        : await mirrored(
            mirrors,
            (await git(store, ["config", urlKey]).catch(orNull)) ?? (await absolute(store, settings.get(urlKey) ?? "")),
            at,
            label + path,
          );
    found.push({
      path,
      commit: at,
      source,
      inner: { repo: own, store: source, base: at, mirrors, label: `${label}${path}/` },
    });
  }
  return found;
}

async function holds(repo: string, commit: string): Promise<boolean> {
  return (await git(repo, ["cat-file", "-e", `${commit}^{commit}`]).catch(orNull)) !== null;
}

/** A relative address is from the parent's remote or, if it has none, from the parent itself. */
async function absolute(store: string, url: string): Promise<string> {
  if (!/^\.\.?\//.test(url)) return url;
  const remote = (await git(store, ["config", "remote.origin.url"]).catch(orNull)) ?? store;
  const [, host = "", path = ""] = /^(\w+:\/\/[^/]*|[^/]+:)?(.*)$/s.exec(remote) ?? [];
  return host + resolve("/", path, url).slice(path.startsWith("/") ? 0 : 1);
}

async function mirrored(mirrors: string, url: string, commit: string, name: string): Promise<string> {
  const mirror = join(mirrors, sha256(url).slice(0, 12));
  try {
    await mkdir(mirror, { recursive: true });
    if (!existsSync(join(mirror, "HEAD"))) {
      await git(mirror, ["init", "--quiet", "--bare"]);
      await git(mirror, ["config", "remote.origin.url", url]);
    }
    if (!(await holds(mirror, commit))) await git(mirror, ["fetch", "--quiet", "origin", "+refs/heads/*:refs/heads/*"]);
    if (!(await holds(mirror, commit)))
      await git(mirror, ["fetch", "--quiet", "origin", `${commit}:refs/kept/${commit}`]);
    return mirror;
  } catch (error) {
    throw new Problem(
      `The submodule ${name} cannot be fetched at ${commit.slice(0, 7)}: ${messageOf(error)}`,
      "Make `git submodule update --init --recursive` work in your checkout, then try again.",
    );
  }
}
