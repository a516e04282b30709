// The sandbox on Linux.
import { statSync } from "node:fs";
import { isWithin } from "../../system/paths";
import type { PathAccess } from "./bounds";

/** The processes whose namespaces a command joins. */
type Holders = { processes: number; network: number | null };

/** A sandbox in which all is read-only. With no `holders`, it has namespaces of its own. */
export function readOnlySandbox(holders: Holders | null, network: boolean): [string, ...string[]] {
  const common = ["--ro-bind", "/", "/", "--dev", "/dev", "--proc", "/proc", "--unshare-ipc", "--cap-drop", "ALL"];
  const shared = network ? null : (holders?.network ?? null);
  const offline = network || shared !== null ? [] : ["--unshare-net"];
  if (!holders) return ["bwrap", "--unshare-pid", ...offline, ...common];
  return [
    "/bin/sh",
    ...["-c", 'exec "$@" 5</proc/$0/ns/user 6</proc/$0/ns/pid', String(holders.processes)],
    ...(shared === null ? [] : ["nsenter", "--target", String(shared), "--user", "--net", "--preserve-credentials"]),
    ...["bwrap", "--userns", "5", "--pidns", "6", ...offline, ...common],
  ];
}

/** `folder` stands in for /tmp, and `shown` are the entries of the real one that can be read in it. */
export type Tmp = { folder: string; shown: string[] };

export function bubblewrap(bounds: PathAccess[], network: boolean, tmp: Tmp, holders: Holders | null): string[] {
  const mounts = bounds.flatMap(({ path, may, from = path }) => {
    if (may === "lock") return ["--tmpfs", path];
    if (may !== "nothing") return [may === "write" ? "--bind-try" : "--ro-bind-try", from, path];
    return isFolder(path) ? ["--tmpfs", path] : ["--ro-bind", "/dev/null", path];
  });
  const sealed = bounds.flatMap(({ path, may }) => (may === "nothing" && isFolder(path) ? ["--remount-ro", path] : []));
  const shown = tmp.shown.flatMap((path) => ["--ro-bind-try", path, path]);
  const hasRealTmp = bounds.some(({ path, may }) => may === "write" && isWithin("/tmp", path));
  return [
    ...readOnlySandbox(holders, network),
    ...(hasRealTmp ? [] : ["--bind", tmp.folder, "/tmp", ...shown]),
    ...mounts,
    ...sealed,
    "--",
  ];
}

function isFolder(path: string): boolean {
  return statSync(path, { throwIfNoEntry: false })?.isDirectory() ?? false;
}
