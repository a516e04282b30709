// The settings that make Gemini CLI a member of a team. They outrank the user's and the repository's, and are never saved.
import type { SeatFile } from "../bridge/connection";
import type { Listener } from "../bridge/listener";
import { type Gemini, wrap } from "./internals";

const DAY_MS = 86_400_000;

const ALWAYS = {
  // Muster's sandbox confines in place of its own, and the project's rules set a command's time limit.
  "tools.sandbox": false,
  "security.toolSandboxing": false,
  "tools.shell.inactivityTimeout": 0,
  "tools.shell.enableInteractiveShell": false,
  // A second model would change an edit after the gate has seen it.
  "tools.disableLLMCorrection": true,
  // Steering is how an idle agent is woken.
  "experimental.modelSteering": true,
  "experimental.adk.agentSessionInteractiveEnabled": false,
  // These would wait at a dialog, or start work behind Muster's back.
  "general.plan.enabled": false,
  "general.defaultApprovalMode": "default",
  "model.disableLoopDetection": true,
  "model.skipNextSpeakerCheck": true,
  "experimental.autoMemory": false,
  "ide.enabled": false,
  "ide.hasSeenNudge": true,
  "general.enableAutoUpdate": false,
  "general.enableAutoUpdateNotification": false,
  // On the alternate screen, the conversation would vanish when the program ends.
  "ui.useAlternateBuffer": false,
};

const REHEARSAL = {
  "security.auth.selectedType": "gemini-api-key",
  "privacy.usageStatisticsEnabled": false,
  "telemetry.enabled": false,
  // The place in the script is read off the conversation.
  "model.compressionThreshold": 1,
};

/** Gemini CLI reads a file of system settings only if root owns it, so these are added to those that it has read. */
export function applySettings(gemini: Gemini, seat: SeatFile, { mcpUrl, token }: Listener): void {
  const settings = gemini.loadSettings();
  const team = Object.entries(seat.mcp).map(([name, server]) => [
    name,
    "url" in server ? { httpUrl: server.url, headers: server.headers } : server,
  ]);
  const servers = {
    ...Object.fromEntries(team),
    muster: { httpUrl: mcpUrl, headers: { Authorization: `Bearer ${token}` }, timeout: DAY_MS },
  };
  const values = {
    ...ALWAYS,
    ...(seat.compactAt && { "model.compressionThreshold": seat.compactAt / 100 }),
    ...(seat.rehearsal && REHEARSAL),
    mcpServers: { ...settings.system.settings.mcpServers, ...servers },
  };
  for (const [key, value] of Object.entries(values)) settings.setValue("System", key, value);

  wrap(gemini, "Config", "getAllowedMcpServers", (_, original) => {
    const allowed = original();
    return allowed?.length ? [...allowed, ...Object.keys(servers)] : allowed;
  });
  wrap(
    gemini,
    "Config",
    "getExcludeTools",
    (_, original, ...args) => new Set([...(original(...args) ?? []), "ask_user"]),
  );
}
