// The sandbox on macOS. In its rules, the last rule that matches decides.
import { dirname } from "node:path";
import type { PathAccess } from "./bounds";

const RULES: Record<PathAccess["may"], (filter: string) => string> = {
  write: (filter) => `(allow file-read* file-write* network-outbound ${filter})`,
  read: (filter) => `(allow file-read* ${filter}) (deny file-write* ${filter})`,
  lock: (filter) =>
    `(allow file-read* ${filter}) (deny file-write* ${filter}) (allow file-write* (require-all ${filter} (regex #"/packed-refs\\.lock$")))`,
  // The way to a worktree leads through a hidden folder, so what a path is stays visible.
  nothing: (filter) => `(deny file-read* file-write* network-outbound ${filter}) (allow file-read-metadata ${filter})`,
};

/** A list has the only ports of the loopback that it may connect to. */
export type SeatbeltNetwork = "any" | "loopback" | number[];

function networkRules(network: SeatbeltNetwork): string {
  if (network === "any") return "";
  const ports = network === "loopback" ? ["*"] : network;
  const allowed = ports.map((port) => `(allow network-outbound (remote ip "localhost:${port}"))`);
  return [network === "loopback" ? "(deny network-outbound (remote ip))" : "(deny network-outbound)", ...allowed].join(
    " ",
  );
}

/** Paths go in as parameters, so none is read as part of the rules. */
export function seatbelt(bounds: PathAccess[], network: SeatbeltNetwork): [string, ...string[]] {
  // Bun and others list each folder on the way to the one that they work in.
  const above = [...new Set(bounds.filter(({ may }) => may === "write").flatMap(({ path }) => parentsOf(path)))];
  const rules = [
    "(version 1) (allow default) (deny file-write*)",
    '(allow file-write* (subpath "/dev") (regex #"^/private/var/folders/[^/]+/[^/]+/[CT]/"))',
    "(deny signal) (allow signal (target same-sandbox))",
    '(deny appleevent-send) (deny lsopen) (deny mach-lookup (global-name "com.apple.SecurityServer"))',
    networkRules(network),
    ...bounds.map(({ may }, index) => RULES[may](`(subpath (param "P${index}"))`)),
    ...above.map((_, index) => `(allow file-read-data (literal (param "A${index}")))`),
  ];
  return [
    "sandbox-exec",
    ...bounds.flatMap(({ path }, index) => ["-D", `P${index}=${path}`]),
    ...above.flatMap((path, index) => ["-D", `A${index}=${path}`]),
    "-p",
    rules.join("\n"),
  ];
}

function parentsOf(path: string): string[] {
  return path === "/" ? [] : [dirname(path), ...parentsOf(dirname(path))];
}
