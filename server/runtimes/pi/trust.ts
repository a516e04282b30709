// Pi 1.x asks whether to trust each new folder. A worktree gets the answer that the owner gave for its repository.
import { existsSync, readFileSync } from "node:fs";
import { dirname, join, relative } from "node:path";
import type { SeatLaunch } from "../runtime";

/** With no answer, the repository's skills are loaded, since they are only text, and its extensions and servers are not. */
export function trustFlags({ repo, worktree, env }: Pick<SeatLaunch, "repo" | "worktree" | "env">): string[] {
  const above = upFrom(worktree);
  const inside = above.slice(0, above.findIndex((folder) => existsSync(join(folder, ".git"))) + 1);
  const home = env.HOME ?? "";
  const own = env.PI_CODING_AGENT_DIR?.replace(/^~/, () => home) ?? join(home, ".pi/agent");
  const saved = readJson(join(own, "trust.json"));
  const byDefault = readJson(join(own, "settings.json")).defaultProjectTrust;
  const answer = upFrom(join(repo, relative(inside.at(-1) ?? worktree, worktree)))
    .map((folder) => saved[folder])
    .find((decision) => typeof decision === "boolean");
  if (answer ?? byDefault === "always") return ["--approve"];
  if (answer === false || byDefault === "never") return ["--no-approve"];
  const skills = [join(worktree, ".pi/skills"), ...inside.map((folder) => join(folder, ".agents/skills"))];
  return ["--no-approve", ...skills.filter(existsSync).flatMap((folder) => ["--skill", folder])];
}

function upFrom(folder: string): string[] {
  return folder === dirname(folder) ? [folder] : [folder, ...upFrom(dirname(folder))];
}

/** Pi itself reports a file that it cannot read. */
function readJson(file: string): Record<string, unknown> {
  try {
    return Object(JSON.parse(readFileSync(file, "utf8").trim()));
  } catch {
    return {};
  }
}
