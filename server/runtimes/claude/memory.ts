// Claude Code's memory of a repository. A seat reads and writes a copy, so the owner's own stays as it is.
import { existsSync } from "node:fs";
import { cp } from "node:fs/promises";
import { join } from "node:path";
import type { SeatLaunch } from "../runtime";

/** It is in the seat's temp folder, where the gate lets every mode write. */
export function memoryFolder(temp: string): string {
  return join(temp, "claude-memory");
}

export async function copyMemory({ repo, env }: SeatLaunch): Promise<void> {
  const settings = env.CLAUDE_CONFIG_DIR ?? join(env.HOME ?? "", ".claude");
  const owners = join(settings, "projects", repo.replace(/[^a-zA-Z0-9]/g, "-"), "memory");
  const copy = memoryFolder(env.TMPDIR ?? "");
  if (existsSync(owners) && !existsSync(copy)) await cp(owners, copy, { recursive: true, dereference: true });
}
