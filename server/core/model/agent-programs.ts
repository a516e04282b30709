// The runtimes by name, with what the dashboard and the gate need to know of each. They cannot import server/runtimes,
// where each runtime's folder declares the rest.

/**
 * `settings` are the files and folders of a repository with which the program starts hooks or servers. The gate asks
 * before an agent changes one, and also reads a `*` in a name. `home` holds its sign-in, below the user's home folder.
 * `secrets` matches those of its files that hold credentials under a name which does not say so.
 */
export const AGENT_PROGRAMS = {
  pi: { title: "Pi", home: ".pi/agent", settings: [".pi/extensions", ".pi/mcp.json", ".pi/settings.json"] },
  claude: {
    title: "Claude Code",
    home: ".claude",
    settings: [
      ".claude/settings.json",
      ".claude/settings.local.json",
      ".claude/settings*.json",
      ".claude/hooks",
      ".mcp.json",
    ],
  },
  codex: { title: "Codex", home: ".codex", settings: [".codex/config.toml", ".codex/hooks.json"] },
  opencode: {
    title: "OpenCode",
    home: ".local/share/opencode",
    settings: ["opencode.json", "opencode.jsonc", ".opencode"],
    secrets: /\/opencode\/(mcp-auth\.json|opencode[\w.-]*\.db(-wal|-shm)?)$/i as RegExp,
  },
  gemini: {
    title: "Gemini CLI",
    home: ".gemini",
    settings: [".gemini/settings.json", ".gemini/.env", ".gemini/hooks", ".gemini/agents", ".gemini/policies"],
  },
} as const;

export const AGENT_SETTINGS: string[] = Object.values(AGENT_PROGRAMS).flatMap(({ settings }) => settings);

export const AGENT_SECRETS: RegExp[] = Object.values(AGENT_PROGRAMS).flatMap((each) =>
  "secrets" in each ? each.secrets : [],
);

/** The folders at the top of a repository that hold them. */
export const AGENT_SETTINGS_FOLDERS: string[] = [
  ...new Set(AGENT_SETTINGS.flatMap((path) => /^[^/]+(?=\/)/.exec(path) ?? [])),
];

/** A program that starts in `folder` also reads the settings there, and in each folder above it. The top is "". */
export function settingsPlaces(folder = ""): string[] {
  const names = folder.split("/").filter(Boolean);
  return ["", ...names.map((_, index) => names.slice(0, index + 1).join("/"))];
}
