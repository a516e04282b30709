// The sandbox on Linux.
import { lstatSync, readdirSync, statSync } from "node:fs";
import { isWithin } from "../../system/paths";
import type { Bound } from "./bounds";

/** Each costs a mount, so in a crowded /tmp only the newest are shown. */
const MAX_TMP_ENTRIES = 100;
const PRIVATE_IN_TMP = /^(ssh-|tmux-|screen|\.X11-unix|\.ICE-unix|vscode-|claude-|muster-[0-9a-f]{12}$)/;

export const ISOLATED = [
  "bwrap",
  "--ro-bind",
  "/",
  "/",
  "--dev",
  "/dev",
  "--proc",
  "/proc",
  "--unshare-pid",
  "--unshare-ipc",
  "--cap-drop",
  "ALL",
] as const;

/** `tmp` is the folder that stands in for /tmp, and `needed` are paths that must show through it. */
export function bubblewrap(bounds: Bound[], network: boolean, tmp: string, needed: string[]): [string, ...string[]] {
  const mounts = bounds.flatMap(({ path, may }) => {
    if (may === "lock") return ["--tmpfs", path];
    if (may !== "nothing") return [may === "write" ? "--bind-try" : "--ro-bind-try", path, path];
    return isFolder(path) ? ["--tmpfs", path] : ["--ro-bind", "/dev/null", path];
  });
  const sealed = bounds.flatMap(({ path, may }) => (may === "nothing" && isFolder(path) ? ["--remount-ro", path] : []));
  const shown = tmpEntries([...needed, ...bounds.map(({ path }) => path)]).flatMap((path) => [
    "--ro-bind-try",
    path,
    path,
  ]);
  const hasRealTmp = bounds.some(({ path, may }) => may === "write" && isWithin("/tmp", path));
  return [
    ...ISOLATED,
    ...(network ? [] : ["--unshare-net"]),
    ...(hasRealTmp ? [] : ["--bind", tmp, "/tmp", ...shown]),
    ...mounts,
    ...sealed,
    "--",
  ];
}

function isFolder(path: string): boolean {
  return statSync(path, { throwIfNoEntry: false })?.isDirectory() ?? false;
}

/** Many programs write to /tmp whatever $TMPDIR says. They get a private one, in which what is really there can be read. */
function tmpEntries(needed: string[]): string[] {
  const entries = readdirSync("/tmp", { withFileTypes: true })
    .filter((entry) => !entry.isSymbolicLink() && !PRIVATE_IN_TMP.test(entry.name))
    .map(({ name }) => `/tmp/${name}`);
  if (entries.length <= MAX_TMP_ENTRIES) return entries;
  const tops = new Set(needed.map((path) => path.split("/", 3).join("/")));
  const rankOf = (path: string): number =>
    tops.has(path) ? Number.MAX_VALUE : (lstatSync(path, { throwIfNoEntry: false })?.mtimeMs ?? 0);
  return entries
    .map((path) => ({ path, rank: rankOf(path) }))
    .sort((a, b) => b.rank - a.rank)
    .slice(0, MAX_TMP_ENTRIES)
    .map(({ path }) => path);
}
