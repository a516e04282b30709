// What a sandboxed command may do with each part of the disk. Whatever is not named here, it may only read.

import { existsSync, lstatSync, mkdirSync, readdirSync, readFileSync, realpathSync, writeFileSync } from "node:fs";
import { join, resolve } from "node:path";
import { AGENT_PROGRAMS } from "../../core/model/agent-programs";
import type { CallAccess } from "../../core/model/call";
import type { Rules } from "../../core/model/rules";
import { changesWork } from "../../core/model/team";
import { matchesInside, pathMatcher } from "../../policy/patterns";
import { effectOnPath, musterFolders, type Place } from "../../policy/place";
import { isWithin } from "../../system/paths";

/**
 * A deeper path overrides the one above it. In a folder that it may `lock`, new files are thrown away.
 * On Linux, what is at `from` can be put in its place.
 */
export type PathAccess = { path: string; from?: string; may: "write" | "read" | "lock" | "nothing" };

export type SandboxSpec = {
  place: Place;
  /** The worktree's own folder in the repository. */
  gitDir: string;
  /** The folder of the branches that it may commit to, below refs/heads; null if it may not commit. */
  branches: string | null;
  /** Further folders of its own, and files that it may read. */
  own: string[];
  readable: string[];
  /** What is kept from it outside Muster's state folder. */
  hidden: string[];
  /** What takes the place of parts of the repository. */
  replaced: PathAccess[];
  /** Its command only reads, and has no use for git, so the whole repository can be read-only. */
  leavesGitAlone?: boolean;
};

/** Where credentials are looked for, below the home folder. The gate says which of the entries are such. */
const CREDENTIAL_FOLDERS = [
  "",
  ".config",
  ".local/share",
  "Library",
  ...Object.values(AGENT_PROGRAMS).map(({ home }) => home),
  ".cargo",
  ".gem",
  ".m2",
  ".gradle",
  ".config/git",
  ".cache/huggingface",
];
/** Each of these sockets would run a command outside the sandbox. */
const SYSTEM_SECRETS = [
  "/etc/shadow",
  "/etc/gshadow",
  "/etc/ssl/private",
  "/run/secrets",
  "/run/user",
  "/run/dbus",
  "/run/systemd/private",
  "/run/docker.sock",
  "/run/podman",
  "/run/containerd",
  "/run/WSL",
];

export function boundsOf(workplace: SandboxSpec, rules: Rules, access: CallAccess, guardsPaths: boolean): PathAccess[] {
  const { place, own, readable, hidden } = workplace;
  const expand = (path: string): string => real(path.replace(/^~/, () => place.home));
  const opened = rules.sandbox.readable.map(expand);
  const guarded = (patterns: string[]): string[] =>
    guardsPaths && patterns.length > 0 ? matchesInside(place.worktree, pathMatcher(patterns, place)) : [];
  const all = (may: PathAccess["may"], paths: string[]): PathAccess[] => paths.map((path) => ({ path, may }));
  const outside = (paths: string[]): string[] =>
    paths.filter((path) => !musterFolders(place).some((folder) => isWithin(path, folder)));
  const bounds = [
    ...all("read", [place.repo, ...readable, ...outside(opened)]),
    // The gate has not seen what an offline command writes, so it could not hold it to its agent's mode.
    ...all(access.offline && !changesWork(place.mode) ? "read" : "write", [place.worktree]),
    ...all("write", [
      place.temp,
      ...own,
      ...outside(rules.sandbox.writable.map(expand)),
      ...access.write.map((path) => resolve(path)),
    ]),
    ...gitBounds(workplace, access),
    ...all("read", guarded(rules.paths["read-only"])),
    ...all("nothing", [...musterFolders(place), ...hidden, ...guarded(rules.paths["no-access"])]),
    ...all(
      "nothing",
      secretsOf(place).filter((path) => !opened.includes(path)),
    ),
  ];
  // A path that an agent has turned into a link would carry its bound somewhere else.
  return bounds
    .filter(({ path, from = path }) => existsSync(from) && real(from) === from)
    .sort((a, b) => a.path.split("/").length - b.path.split("/").length);
}

function secretsOf(place: Place): string[] {
  const entries = [...CREDENTIAL_FOLDERS.map((folder) => join(place.home, folder)), place.repo, "/etc/ssh"].flatMap(
    entriesOf,
  );
  const effects = entries.map((path) => effectOnPath("read", path, place, null));
  const found = effects.flatMap((effect) => ("zone" in effect && effect.zone === "secret" ? [effect.path] : []));
  const named = [...SYSTEM_SECRETS, process.env.SSH_AUTH_SOCK ?? []].flat().map(real);
  return [...found, ...named].filter(
    (path, _, paths) => !paths.some((above) => above !== path && isWithin(path, above)),
  );
}

function gitBounds(
  { place, gitDir, branches, replaced, leavesGitAlone }: SandboxSpec,
  access: CallAccess,
): PathAccess[] {
  const common = resolve(gitDir, "../..");
  // The rest are half of a sandbox's mounts, and each mount delays its command.
  if (leavesGitAlone)
    return [{ path: common, may: "read" }, ...replaced, { path: join(place.worktree, ".git"), may: "read" }];
  // These say where the repository is and how it is set up, and git commands outside the sandbox rely on them.
  const pointers = [
    join(place.worktree, ".git"),
    ...["commondir", "gitdir", "config.worktree"].map((name) => join(gitDir, name)),
  ];
  if (!existsSync(join(gitDir, "config.worktree"))) writeFileSync(join(gitDir, "config.worktree"), "", { flag: "a" });
  const bounds: PathAccess[] = [
    // git takes a lock beside packed-refs whenever it deletes a ref, even one of the worktree's own.
    { path: common, may: access.git === "shared" ? "write" : "lock" },
    ...(access.git === "shared" ? [] : entriesOf(common).map((path): PathAccess => ({ path, may: "read" }))),
    ...replaced,
    { path: gitDir, may: "write" },
    ...pointers.map((path): PathAccess => ({ path, may: "read" })),
  ];
  if (branches === null) return bounds;
  const own = ["refs/heads", "logs/refs/heads"].map((folder) => join(common, folder, branches));
  for (const folder of own) mkdirSync(folder, { recursive: true });
  const writable = [join(common, "objects"), join(common, "lfs"), ...own];
  const head = /^ref: (refs\/heads\/.*)/.exec(readFileSync(join(gitDir, "HEAD"), "utf8"))?.[1];
  const hasStrayed = head !== undefined && !isWithin(head, `refs/heads/${branches}`);
  if (access.git === "own" && !hasStrayed)
    return [...bounds, ...writable.map((path): PathAccess => ({ path, may: "write" }))];

  // A branch of any name needs the whole folder, so the other branches that are there are pinned one by one.
  const heads = join(common, "refs/heads");
  const isOthers = (path: string): boolean =>
    lstatSync(path).isFile() &&
    !isWithin(path, join(heads, branches)) &&
    (path !== join(common, head ?? "") || isOwners(common, head));
  const others = access.git === "shared" ? [] : matchesInside(heads, isOthers).slice(0, MAX_PINNED);
  return [
    ...bounds,
    ...[...writable, heads, join(common, "logs/refs/heads")].map((path): PathAccess => ({ path, may: "write" })),
    ...others.map((path): PathAccess => ({ path, may: "read" })),
  ];
}

const MAX_PINNED = 200;

function isOwners(common: string, ref: string | undefined): boolean {
  return readFileSync(join(common, "HEAD"), "utf8").trim() === `ref: ${ref}`;
}

export function entriesOf(folder: string): string[] {
  try {
    return readdirSync(folder).map((name) => join(folder, name));
  } catch {
    return [];
  }
}

/** The native one is several times faster, but on macOS it also changes a name's letter case. */
const realpath = process.platform === "linux" ? realpathSync.native : realpathSync;

function real(path: string): string {
  try {
    // Asking first is much faster than the error for a missing path.
    return existsSync(path) ? realpath(path) : resolve(path);
  } catch {
    return resolve(path);
  }
}
