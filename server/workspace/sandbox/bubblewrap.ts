// The sandbox on Linux.
import { statSync } from "node:fs";
import { isWithin } from "../../system/paths";
import { inNetwork } from "../network/holder";
import type { PathAccess } from "./bounds";

/** The processes whose namespaces a command joins. It gets its own where there is none. */
export type Holders = { processes: number | null; network: number | null };

/** A sandbox in which all is read-only. Unless it is `online`, it does not have the machine's network. */
export function readOnlySandbox({ processes, network }: Holders, online: boolean): [string, ...string[]] {
  const common = ["--ro-bind", "/", "/", "--dev", "/dev", "--proc", "/proc", "--unshare-ipc", "--cap-drop", "ALL"];
  const bwrap: [string, ...string[]] =
    online || network === null
      ? ["bwrap", ...(online ? [] : ["--unshare-net"]), ...common]
      : [...inNetwork(network), "bwrap", ...common];
  if (processes === null) return [...bwrap, "--unshare-pid"];
  const open = 'exec "$@" 5</proc/$0/ns/user 6</proc/$0/ns/pid';
  return ["/bin/sh", "-c", open, String(processes), ...bwrap, "--userns", "5", "--pidns", "6"];
}

/** `folder` stands in for /tmp, and `shown` are the entries of the real one that can be read in it. */
export type Tmp = { folder: string; shown: string[] };

export function bubblewrap(
  bounds: PathAccess[],
  online: boolean,
  tmp: Tmp,
  holders: Holders,
  more: string[] = [],
): string[] {
  const mounts = bounds.flatMap(({ path, may, from = path }) => {
    if (may === "lock") return ["--tmpfs", path];
    if (may !== "nothing") return [may === "write" ? "--bind-try" : "--ro-bind-try", from, path];
    return isFolder(path) ? ["--tmpfs", path] : ["--ro-bind", "/dev/null", path];
  });
  const sealed = bounds.flatMap(({ path, may }) => (may === "nothing" && isFolder(path) ? ["--remount-ro", path] : []));
  const shown = tmp.shown.flatMap((path) => ["--ro-bind-try", path, path]);
  const hasRealTmp = bounds.some(({ path, may }) => may === "write" && isWithin("/tmp", path));
  return [
    ...readOnlySandbox(holders, online),
    ...more,
    ...(hasRealTmp ? [] : ["--bind", tmp.folder, "/tmp", ...shown]),
    ...mounts,
    ...sealed,
    "--",
  ];
}

function isFolder(path: string): boolean {
  return statSync(path, { throwIfNoEntry: false })?.isDirectory() ?? false;
}
