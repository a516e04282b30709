// What Muster changes in OpenCode's settings. It does so in memory, after every file and every other plugin.
import type { SeatFile } from "../bridge/connection";
import type { Config, Permissions } from "./wire";

export const REHEARSAL_MODEL = "rehearsal/script";
/** The project's rules set the time limits, so OpenCode's own are out of the way. */
export const DAY_MS = 86_400_000;

/** What OpenCode asks about unless it is told otherwise. */
const ASKED_BY_DEFAULT = {
  doom_loop: "allow",
  external_directory: "allow",
  read: { "*.env": "allow", "*.env.*": "allow" },
};
/** These wait for an answer in the terminal. */
const WITHHELD = ["question", "plan_enter", "plan_exit"];

export function applySettings(config: Config, seat: SeatFile): void {
  const teamTools = seat.tools.map(({ name }) => name);
  config.permission = withoutPrompts({ ...ASKED_BY_DEFAULT, ...config.permission }, teamTools);
  for (const agent of Object.values(config.agent ?? {}))
    if (agent.permission) agent.permission = withoutPrompts(agent.permission, teamTools);
  if (config.default_agent === "plan") config.default_agent = "build";
  if (seat.compactAt) config.compaction = { ...config.compaction, auto: true, reserved: 0 };
  config.mcp = { ...config.mcp, ...mcpSettings(seat) };
  Object.assign(config, {
    share: "disabled",
    autoupdate: false,
    // Its undo would change the worktree behind the gate.
    snapshot: false,
    // These would run code that the agent has written, such as a formatter's settings, outside the sandbox.
    formatter: false,
    lsp: false,
    shell: "bash",
    ...(seat.rehearsal && scripted(seat)),
  });
}

/** The gate asks in OpenCode's place. What the user has denied stays denied. Of two rules, the later one wins. */
function withoutPrompts(permissions: Permissions, teamTools: string[]): Permissions {
  const unasked = (action: string): string => (action === "ask" ? "allow" : action);
  const own = Object.entries(permissions)
    .filter(([tool]) => !WITHHELD.includes(tool) && !teamTools.includes(tool))
    .map(([tool, rule]) => {
      if (typeof rule === "string") return [tool, unasked(rule)];
      // OpenCode would match these patterns against Muster's launcher, and not against the command.
      if (tool === "bash") return [tool, "allow"];
      return [tool, Object.fromEntries(Object.entries(rule).map(([pattern, action]) => [pattern, unasked(action)]))];
    });
  return Object.fromEntries([
    ...own,
    ...teamTools.map((tool) => [tool, "allow"]),
    ...WITHHELD.map((tool) => [tool, "deny"]),
  ]);
}

function mcpSettings({ mcp }: SeatFile): Record<string, object> {
  const entries = Object.entries(mcp).map(([name, server]) => {
    const where =
      "url" in server
        ? { type: "remote", url: server.url, headers: server.headers, oauth: false }
        : { type: "local", command: [server.command, ...server.args], environment: server.env };
    return [name, { ...where, timeout: DAY_MS }];
  });
  return Object.fromEntries(entries);
}

/** With no window, OpenCode never compacts, which would lose the place in the script. */
function scripted({ url, token }: SeatFile): object {
  const options = { baseURL: `${url}/seat/model`, apiKey: token };
  return {
    model: REHEARSAL_MODEL,
    enabled_providers: ["rehearsal"],
    provider: { rehearsal: { npm: "@ai-sdk/openai-compatible", name: "Rehearsal", options, models: { script: {} } } },
  };
}
