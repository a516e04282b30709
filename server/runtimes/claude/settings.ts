// The command line and settings that make Claude Code a member of a team. They add to the user's own, and change no file of theirs.
import { existsSync, readFileSync, writeFileSync } from "node:fs";
import { homedir, tmpdir } from "node:os";
import { join } from "node:path";
import type { SeatFile } from "../bridge/connection";
import type { Listener } from "../bridge/listener";
import { memoryFolder } from "./memory";

/** About 23 days, which is as long as a timer can be. */
const FOR_EVER = 2_000_000;

/** Each would wait in the terminal, move the agent out of its worktree, wake it behind Muster's back, or name the owner's other sessions. */
const WITHHELD = [
  "AskUserQuestion",
  "EnterPlanMode",
  "ExitPlanMode",
  "EnterWorktree",
  "ExitWorktree",
  "CronCreate",
  "ScheduleWakeup",
  "ListAgents",
];

const EVENTS = [
  "SessionStart",
  "UserPromptSubmit",
  "PostToolUse",
  "PostToolUseFailure",
  "PermissionRequest",
  "Notification",
  "Stop",
  "StopFailure",
  "ConfigChange",
];
/** After each of these a new waiter starts, so that one is always there to bring a delivery in. */
const REARMING = ["SessionStart", "UserPromptSubmit", "Stop", "StopFailure"];
/** A verdict waits for the mutants of its claim, which may take longer than Claude Code waits for a silent tool. */
const TOOL_MS = 86_400_000;

export function claudeArguments(seat: SeatFile, { command, mcpUrl, token }: Listener, resume: string | null): string[] {
  const event = { type: "command", command: command("event") };
  const waiter = {
    type: "command",
    command: command("wait"),
    timeout: FOR_EVER,
    asyncRewake: true,
    rewakeSummary: "From Muster",
    rewakeMessage: "From Muster:",
  };
  // Without `onFailure`, a hook that fails lets the call through.
  const gate = {
    type: "command",
    command: command("gate"),
    timeout: FOR_EVER,
    onFailure: "block",
    statusMessage: "Waiting at Muster's gate",
  };
  const settings = {
    // A repository's settings could otherwise switch the hooks off, or put a program of its own in front of them.
    disableAllHooks: false,
    env: {
      CLAUDE_CODE_SHELL_PREFIX: "",
      CLAUDE_CODE_SIMPLE: "",
      // After two minutes it would move a verdict that waits for mutants to the background, and end the turn.
      CLAUDE_CODE_MCP_AUTO_BACKGROUND_MS: "0",
      // The percentage holds only if a window is set too. One wider than the model's is cut to that.
      ...(seat.compactAt && {
        CLAUDE_AUTOCOMPACT_PCT_OVERRIDE: String(seat.compactAt),
        CLAUDE_CODE_AUTO_COMPACT_WINDOW: "1000000",
      }),
      ...(seat.rehearsal && { ANTHROPIC_BASE_URL: `${seat.url}/seat/model` }),
    },
    // Muster's own sandbox takes its place, and would not let through what the owner has approved.
    sandbox: { enabled: false },
    autoMemoryDirectory: memoryFolder(tmpdir()),
    statusLine: { type: "command", command: command("status") },
    hooks: {
      ...Object.fromEntries(
        EVENTS.map((name) => [name, [{ hooks: REARMING.includes(name) ? [event, waiter] : [event] }]]),
      ),
      PreToolUse: [{ matcher: "*", hooks: [gate] }],
    },
  };
  const servers = Object.entries(seat.mcp).map(([name, server]) => [
    name,
    { type: "url" in server ? "http" : "stdio", ...server },
  ]);
  const muster = {
    type: "http",
    url: mcpUrl,
    headers: { Authorization: `Bearer ${token}` },
    alwaysLoad: true,
    timeout: TOOL_MS,
  };
  const file = (name: string, value: object): string => {
    writeFileSync(join(seat.state, name), JSON.stringify(value), { mode: 0o600 });
    return join(seat.state, name);
  };
  return [
    ...["--settings", file("settings.json", settings)],
    ...["--mcp-config", file("mcp.json", { mcpServers: { ...Object.fromEntries(servers), muster } })],
    ...(seat.rehearsal ? ["--strict-mcp-config"] : []),
    ...(!seat.rehearsal && seat.model ? ["--model", seat.model] : []),
    ...(!seat.rehearsal && seat.effort ? ["--effort", seat.effort] : []),
    ...["--disallowedTools", WITHHELD.join(",")],
    ...["--append-system-prompt-file", join(seat.state, "role.md")],
    ...["--permission-mode", "default"],
    ...(resume ? ["--resume", resume] : []),
  ];
}

/** Muster takes the status line's place to learn the cost, and runs the user's own from there. */
export function ownStatusLine(): string | null {
  const file = join(process.env.CLAUDE_CONFIG_DIR ?? join(homedir(), ".claude"), "settings.json");
  try {
    return (existsSync(file) && JSON.parse(readFileSync(file, "utf8")).statusLine?.command) || null;
  } catch {
    return null;
  }
}
