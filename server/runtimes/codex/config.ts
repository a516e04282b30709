// The settings that make Codex a member of a team. They outrank the user's and the repository's, and change no file of theirs.
import type { SeatFile } from "../bridge/connection";
import type { Listener } from "../bridge/listener";

export const TOKEN_VARIABLE = "MUSTER_BRIDGE_TOKEN";

type Toml = string | number | boolean | Toml[] | { [key: string]: Toml };

function toml(value: Toml): string {
  if (Array.isArray(value)) return `[${value.map(toml).join(",")}]`;
  if (typeof value !== "object") return JSON.stringify(value);
  return `{${Object.entries(value)
    .map(([key, inner]) => `${JSON.stringify(key)}=${toml(inner)}`)
    .join(",")}}`;
}

export function flags(settings: Record<string, Toml>): string[] {
  return Object.entries(settings).flatMap(([key, value]) => ["-c", `${key}=${toml(value)}`]);
}

export function codexSettings(seat: SeatFile, { command, mcpUrl }: Listener): Record<string, Toml> {
  // Without `onFailure`, a hook that fails lets the call through.
  const gate = {
    type: "command",
    command: command("gate"),
    timeout: 2_000_000,
    onFailure: "block",
    statusMessage: "Waiting at Muster's gate",
  };
  const chosen = {
    ...(seat.model && { model: seat.model }),
    ...(seat.effort && { model_reasoning_effort: seat.effort === "max" ? "xhigh" : seat.effort }),
  };
  const scripted = {
    model: "rehearsal",
    model_provider: "rehearsal",
    "model_providers.rehearsal": {
      name: "Rehearsal",
      base_url: `${seat.url}/seat/model`,
      wire_api: "responses",
      env_key: "MUSTER_MODEL_TOKEN",
    },
    "analytics.enabled": false,
    "features.plugins": false,
  };
  return {
    // The gate asks in place of Codex, and Muster's sandbox confines in place of its own.
    approval_policy: "never",
    sandbox_mode: "danger-full-access",
    "features.hooks": true,
    // A goal of Codex's own would start turns behind Muster's back.
    "features.goals": false,
    "hooks.PreToolUse": [{ matcher: "*", hooks: [gate] }],
    "hooks.SessionStart": [
      { matcher: "compact", hooks: [{ type: "command", command: command("compacted"), timeout: gate.timeout }] },
    ],
    ...(seat.compactAt &&
      seat.window && { model_auto_compact_token_limit: Math.round((seat.window * seat.compactAt) / 100) }),
    "mcp_servers.muster": {
      url: mcpUrl,
      bearer_token_env_var: TOKEN_VARIABLE,
      required: true,
      enabled: true,
      tool_timeout_sec: 86_400,
      default_tools_approval_mode: "approve",
    },
    projects: { [process.cwd()]: { trust_level: seat.rehearsal ? "untrusted" : "trusted" } },
    check_for_update_on_startup: false,
    ...(seat.rehearsal ? scripted : chosen),
  };
}

/** The team file's servers. They may hold secrets, so they go to the thread and not on a command line. */
export function mcpSettings({ mcp }: SeatFile): Record<string, object> {
  const entries = Object.entries(mcp).map(([name, server]) => {
    const where = "url" in server ? { url: server.url, http_headers: server.headers } : server;
    return [`mcp_servers.${name}`, { ...where, required: true, default_tools_approval_mode: "approve" }];
  });
  return Object.fromEntries(entries);
}
