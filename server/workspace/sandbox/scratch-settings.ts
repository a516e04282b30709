// An install script often sets up git hooks. On Linux it gets copies of the repository's settings and hooks, which are
// thrown away when the command ends, so that it succeeds and the owner's stay as they are.
import { join } from "node:path";
import type { PathAccess } from "./bounds";

const COPIED = ["config", "hooks"];
const OWNERS = ".owner";

/** `first` goes before the command, in the sandbox. There the repository's folder, `common`, takes new files. */
export function withScratchSettings(bounds: PathAccess[], common: string): { mounts: PathAccess[]; first: string[] } {
  const copied = bounds.filter(({ path, may }) => may === "read" && COPIED.some((name) => path === join(common, name)));
  const copy = `for path in ${copied.map((_, at) => `"$${at + 1}"`).join(" ")}; do command -p cp -RP "$path${OWNERS}" "$path"; done`;
  return {
    mounts: bounds.map((bound) =>
      copied.includes(bound) ? { ...bound, from: bound.from ?? bound.path, path: bound.path + OWNERS } : bound,
    ),
    first: ["/bin/sh", "-c", `${copy}; shift ${copied.length}; exec "$@"`, "sh", ...copied.map(({ path }) => path)],
  };
}

export function installsPackages(command: string): boolean {
  return /\b(npm|pnpm|yarn|bun|composer) (ci|i|install|add|update|require)\b|\byarn *($|[;&|])/.test(command);
}
