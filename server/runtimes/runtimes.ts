// The agent programs that Muster can drive.
import type { RuntimeName } from "../core/model/team";
import { claude } from "./claude/claude";
import { codex } from "./codex/codex";
import { gemini } from "./gemini/gemini";
import { opencode } from "./opencode/opencode";
import { pi } from "./pi/pi";
import type { Runtime } from "./runtime";

export const RUNTIMES: Record<RuntimeName, Runtime> = {
  pi,
  claude,
  codex,
  opencode,
  gemini,
};
