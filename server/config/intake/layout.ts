// Where each tool keeps what: a path alone tells whose file it is, and of which kind.
import { basename } from "node:path";

export const SOURCE_TOOLS = {
  claude: "Claude Code",
  codex: "Codex",
  cursor: "Cursor",
  pi: "Pi",
  aider: "Aider",
  custom: "a folder of prompts",
};
export type SourceTool = keyof typeof SOURCE_TOOLS;

/** A `prompt` is an agent or a command, and a `loose` file may be neither; their text decides. */
export type IntakeKind = "agent" | "command" | "skill" | "rule" | "settings" | "prompt" | "loose" | "log";

const OWN: Record<string, SourceTool> = {
  ".claude": "claude",
  ".codex": "codex",
  ".agents": "codex",
  ".cursor": "cursor",
  ".pi": "pi",
};

const PAPERS = /^(changelog|contributing|code.of.conduct|notice|todo|index|requirements|security)\.\w+$/i;
const PLAIN_PAPERS = /^(readme([._-][a-z]{2}([_-][a-z]{2})?)?|licen[sc]e|_?template)\.\w+$/i;
const LOG_FOLDER = /(^|\/)(\.?(sessions?|conversations?|chats?|history|logs?|specstory)|[\w-]*transcripts?)\//i;
const LOG_NAME = /^(session|conversation|chat|transcript|history)s?([._-](log|history|\d.*))?\.\w+$/i;

/** The first that matches holds. */
const KINDS: [RegExp, IntakeKind, SourceTool?][] = [
  [/\.jsonl$|\/\.aider\.(chat\.history\.md|input\.history|llm\.history)$/i, "log"],
  [/\/skill\.md$/i, "skill"],
  [/\/\.pi\/(agent\/)?skills\/[^/]+\.md$/i, "skill"],
  [/\/\.claude\/settings(\.local)?\.json$|\/\.codex\/config\.toml$|\/\.cursor\/cli\.json$/, "settings"],
  [/\/\.aider\.conf\.ya?ml$/, "settings", "aider"],
  [/\/CLAUDE(\.local)?\.md$/, "rule", "claude"],
  [/\/AGENTS(\.override)?\.md$/, "rule", "codex"],
  [/\/\.cursorrules$/, "rule", "cursor"],
  [/\/CONVENTIONS\.md$/, "rule", "aider"],
  [/\/\.pi\/(agent\/)?(APPEND_)?SYSTEM\.md$|\/\.(claude|cursor)\/rules\/.+\.mdc?$|\/copilot-instructions\.md$/, "rule"],
  [
    /\/\.(claude|codex|cursor|pi|agents)\/(agent\/)?(commands|prompts)\/.+\.(md|txt)$|\.(prompt|chain)\.md$/i,
    "command",
  ],
  [/\/\.(claude|codex|cursor|pi|agents)\/(agent\/)?agents\/.+\.(md|toml|ya?ml)$|\.agent\.md$/i, "agent"],
];

const CUSTOM: [RegExp, IntakeKind][] = [
  [/\/\.?(commands?|playbooks)\/.+\.(md|txt)$/i, "command"],
  [/\/\.?((sub-?)?agents?|roles|personas)\/.+\.(md|markdown|txt|prompt)$/i, "agent"],
  [/\/[\w.-]*prompts?\/.+\.(md|markdown|txt|prompt)$/i, "prompt"],
  [/\/\.?((sub-?)?agents?|roles|personas|prompts?)\/.+\.(toml|ya?ml|json)$/i, "loose"],
  [/^(\/[^/]+){2,3}\.(md|markdown|mdc|txt|prompt)$/i, "loose"],
];

const OWN_END = /\/\.(claude|codex|agents|cursor|pi)(\/[^/]+)?$/;

/** The folder itself, or the project that holds it if it is a tool's own. */
export function projectRootOf(root: string): string {
  return root.replace(OWN_END, "");
}

/** The end of the folder's own path counts, since it may be `.claude`, or `agents` within that. */
export function classify(root: string, path: string): { tool: SourceTool; kind: IntakeKind } | null {
  const lead = OWN_END.exec(root)?.[0] ?? `/${basename(root)}`;
  const whole = `${lead}/${path}`;
  const own = whole.split("/").findLast((part) => Object.hasOwn(OWN, part));
  const tool = OWN[own ?? ""] ?? "custom";
  const name = basename(path);
  if (PLAIN_PAPERS.test(name) || /^(tests?|e2e|spec)\/|(^|\/)(__)?fixtures(__)?\//.test(path)) return null;
  const [, kind, named] = KINDS.find(([pattern]) => pattern.test(whole)) ?? [];
  // What lies beside a SKILL.md belongs to that skill.
  if (/\/skills\/[^/]+\//.test(whole) && kind !== "skill") return null;
  if (kind) return { tool: named ?? tool, kind };
  if (LOG_FOLDER.test(path) || LOG_NAME.test(name))
    return /\.(json|md|txt|log)$/i.test(name) ? { tool, kind: "log" } : null;
  if (/\/\.codex\/.+\.toml$|\/\.agents\/[^/]+\.md$/.test(whole)) return { tool, kind: "loose" };
  if (own || /^(docs?|src|lib|app)\//.test(path)) return null;
  const [, custom] = CUSTOM.find(([pattern]) => pattern.test(whole)) ?? [];
  return custom && !(custom === "loose" && PAPERS.test(name)) ? { tool, kind: custom } : null;
}

/** Whether something that could not be opened may have been part of the set-up. */
export function mayMatter(root: string, path: string): boolean {
  const kind = classify(root, path)?.kind;
  const within = classify(root, `${path}/a.md`)?.kind;
  const isFolder = Object.hasOwn(OWN, basename(path)) || /^\.$|(^|\/)skills(\/[^/]+)?$/.test(path);
  return (
    isFolder || (kind !== undefined && kind !== "log") || ["agent", "command", "prompt", "rule"].includes(within ?? "")
  );
}
