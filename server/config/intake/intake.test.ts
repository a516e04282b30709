import {
  mkdirSync,
  mkdtempSync,
  readdirSync,
  readFileSync,
  realpathSync,
  rmSync,
  symlinkSync,
  writeFileSync,
} from "node:fs";
import { tmpdir } from "node:os";
import { dirname, join } from "node:path";
import { expect, onTestFinished, test } from "vitest";
import type { Proposal } from "../../core/api/intake";
import { Team } from "../../core/model/team";
import { readFactory } from "../factory/factory-file";
import { findTeam } from "../team/team-file";
import { saveIntakeProposal } from "./accept";
import { runIntake } from "./intake";

function setUp(files: Record<string, string>) {
  const top = realpathSync(mkdtempSync(join(tmpdir(), "intake-")));
  onTestFinished(() => rmSync(top, { recursive: true }));
  const [dir, home] = [join(top, "shop"), join(top, "home")];
  const write = (path: string, text: string) => {
    mkdirSync(dirname(path), { recursive: true });
    writeFileSync(path, text);
  };
  mkdirSync(dir);
  for (const [path, text] of Object.entries(files)) write(join(dir, path), text);
  /** Every proposal must also be one that Muster can launch. */
  async function read(more: { dir?: string; out?: string; allowSessions?: boolean } = {}) {
    const intake = await runIntake({ dir, home, state: join(top, "state"), ...more });
    const out = dirname(intake.report);
    for (const { name, factory } of intake.proposals)
      await (factory ? readFactory(top, join(out, "factories", name)) : findTeam(top, join(out, `teams/${name}.yaml`)));
    return { ...intake, text: readFileSync(intake.report, "utf8") };
  }
  return { top, dir, home, write, read };
}

const agent = (head: string, body = "Do the job.") => `---\n${head}\n---\n${body}\n`;
const modes = (proposal?: Proposal) =>
  Object.fromEntries(Object.entries(Team.parse(proposal?.team).agents).map(([name, { mode }]) => [name, mode]));

test.each([
  "tools: Read, Grep, Bash(git diff:*)",
  "tools: Read Grep TodoWrite",
  "tools:\n\t- Read\n\t- Glob",
  "tools: [Read, Grep",
  "tools: []",
  'description: Use when: "it breaks"\nTools: "Read, Bash"',
  "disallowedTools: Write, Edit",
  "tools: Read, Edit\ndisallowed-tools: [Edit]",
  "tools:\n  write: false\n  edit: false",
  "tools: Read, Edit\npermissionMode: plan",
  "readonly: true # always",
  "sandbox_mode: read-only",
])("an agent named builder does not write with %j", async (head) => {
  const { read } = setUp({ ".claude/agents/builder.md": `\uFEFF${agent(head)}`.replaceAll("\n", "\r\n") });
  const { proposals, text } = await read();
  expect(modes(proposals[0])).toEqual({ "builder-2": "implement", builder: "explore", oracle: "oracle" });
  expect(text).toContain("Added `builder-2`");
});

test.each<[string, Record<string, string>, Record<string, string>]>([
  [
    "Codex",
    {
      ".codex/config.toml": '[agents]\nmax_threads = 4\n[agents.mapper]\nconfig_file = "roles/m.toml" # why\n',
      ".codex/roles/m.toml": "sandbox_mode = 'read-only'\n",
      ".codex/agents/w.toml":
        'name = "ui_fixer"\ndeveloper_instructions = """\nFix "it".\n[x] = 1"""\n[[skills.config]]\npath = "a"',
    },
    { ui_fixer: "implement", mapper: "explore", oracle: "oracle" },
  ],
  [
    "Cursor",
    { ".cursor/agents/verifier.md": agent("readonly: true"), ".cursor/rules/ts.mdc": agent("globs: *.ts") },
    { builder: "implement", verifier: "oracle" },
  ],
  [
    "Aider",
    { ".aider.conf.yml": "architect: true\ntest-cmd: make" },
    { editor: "implement", architect: "plan", oracle: "oracle" },
  ],
  [
    "Pi",
    { ".pi/agents/scout.md": agent("tools: read, bash"), ".pi/agents/Doc Smith.md": "Write the docs." },
    { "Doc-Smith": "implement", scout: "explore", oracle: "oracle" },
  ],
  [
    "prompts",
    { "prompts/poet.txt": "Rhyme.", "critic.md": "Find faults.", "notes.md": "Milk." },
    { poet: "implement", critic: "oracle" },
  ],
  [
    "headings",
    { "AGENTS.md": "## Style\nTabs.\n## Tester\nAdd tests.\n## Reviewer\nJudge." },
    { tester: "implement", reviewer: "oracle" },
  ],
  ["read-only settings", { ".codex/config.toml": 'sandbox_mode = "read-only"' }, { reader: "explore" }],
])("%s gives its own team", async (_name, files, expected) => {
  const { proposals, unread } = await setUp(files).read();
  expect([modes(proposals[0]), unread]).toEqual([expected, []]);
});

test("a folder with no set-up gives no proposal, and says so", async () => {
  const { proposals, text } = await setUp({ "README.md": "You are welcome.", "src/prompts/a.md": "Hi" }).read();
  expect(proposals).toEqual([]);
  expect(text).toContain("no proposal");
});

test("commands and skills become factories with inputs, limits and the agents that they name", async () => {
  const { top, dir, read } = setUp({
    ".claude/agents/smith.md": agent("tools: Read, Edit"),
    ".claude/settings.json": '{"permissions": {"deny": ["Bash(git push:*)", "Read(./.env)"]}}',
    ".claude/commands/fix.md": agent(
      "argument-hint: [issue] [due date]",
      "Have smith fix $1 by $2 for $5.00; awk '{print $3}'",
    ),
    ".claude/skills/look/SKILL.md": agent("allowed-tools: Read Grep", "Explain $ARGUMENTS"),
  });
  const [, fix, look] = (await read({ dir: join(dir, ".claude") })).proposals;
  expect(fix?.sources).toEqual(["commands/fix.md", "agents/smith.md", "settings.json"]);
  expect(fix?.factory).toMatchObject({
    goal: "Have smith fix {{issue}} by {{due_date}} for $5.00; awk '{print $3}'",
    policy: { commands: { deny: ["git push"] }, paths: { "no-access": [".env"] } },
  });
  expect([modes(look), look?.factory?.question]).toEqual([{ reader: "explore" }, true]);
  const accepted = { repo: top, team: fix?.team ?? {}, factory: fix?.factory };
  expect(await saveIntakeProposal(accepted)).toBe(".muster/factories/fix");
  await expect(saveIntakeProposal(accepted)).rejects.toThrow("already");
});

test("what cannot be read is listed, secrets are masked, and nothing is written into the folder", async () => {
  const token = `ghp_${"a1".repeat(12)}`;
  const { top, dir, write, read } = setUp({
    ".git/HEAD": "",
    ".claude/settings.json": '{"env": {"DB_PASSWORD": "plainwords"}}',
    ".claude/agents/good.md": `Use Basic authentication with ${token} or plainwords.`,
    ".claude/agents/binary.md": "\0\x01",
    ".claude/agents/huge.md": "x".repeat(300_000),
  });
  write(join(top, "outside.md"), "Private");
  symlinkSync(join(top, "outside.md"), join(dir, ".claude/agents/link.md"));
  symlinkSync(dir, join(top, "alias"));
  const before = readdirSync(dir, { recursive: true });
  const intake = await read();
  expect(intake.unread.map(({ path }) => path.slice(15)).sort()).toEqual(["binary.md", "huge.md", "link.md"]);
  expect(JSON.stringify(intake)).toContain("Basic authentication");
  expect(JSON.stringify(intake)).not.toMatch(/ghp_|plainwords|Private/);
  await expect(read({ out: join(top, "alias/out") })).rejects.toThrow("writes nothing");
  await expect(read({ dir: join(dir, ".claude"), out: join(dir, "out") })).rejects.toThrow("writes nothing");
  expect(readdirSync(dir, { recursive: true })).toEqual(before);
});

test("logs are read only when allowed and only for this folder, and give names and counts alone", async () => {
  const call = (name: string) => JSON.stringify({ input: { subagent_type: name, prompt: "confidential" } });
  const log = ["smith", "confidential", "critic"].map(call).join("\n");
  const { dir, home, write, read } = setUp({
    ".claude/agents/smith.md": "Forge.",
    ".claude/agents/critic.md": "Judge.",
    "sessions/a.jsonl": log,
  });
  write(join(home, ".claude/projects", dir.replace(/[^A-Za-z\d]/g, "-"), "b.jsonl"), log);
  write(join(home, ".claude/projects/other/c.jsonl"), log);
  for (const [day, cwd] of [dir, "/other"].entries())
    write(join(home, `.codex/sessions/${day}/d.jsonl`), `${JSON.stringify({ payload: { cwd } })}\n${log}`);
  expect(await read()).toMatchObject({ sessions: null, proposals: { length: 1 } });
  const intake = await read({ allowSessions: true });
  expect(intake.sessions).toEqual({ logs: 3, workflows: [{ steps: ["smith", "critic"], count: 3 }] });
  expect(intake.proposals[1]?.name).toBe("smith-critic");
  expect(JSON.stringify(intake)).not.toContain("confidential");
});

test.each<[string, string, object]>([
  ["", "Say that it costs $5 a month, or $1/day.", { goal: "Say that it costs $5 a month, or $1/day.", inputs: {} }],
  ["", "Compare $1 with the $9 plan.", { goal: "Compare {{arg1}} with the $9 plan." }],
  ["argument-hint: [path]", "Tidy $ARGUMENTS, or everything.", { inputs: { arguments: { default: "" } } }],
  [
    "argument-hint: <issue> [note]",
    "Fix $1. $2",
    { inputs: { issue: expect.not.objectContaining({ default: "" }), note: { default: "" } } },
  ],
  ["", "Port $ARGUMENTS:\n```sql\nid = $1\n```", { goal: "Port {{arguments}}:\n```sql\nid = $1\n```" }],
  ["", "Greet {{ user }} in the template.", { goal: 'Greet {{"{{"}} user }} in the template.' }],
  ["allowed-tools: Bash(npx prettier --write:*)", "Tidy up.", { question: false }],
  ["allowed-tools: Read, Bash", "Run `prettier --write .` now.", { question: false }],
  ["allowed-tools: Bash(git:*)", "Then `git commit` it.", { question: false }],
  ["allowed-tools: Bash(git diff:*)", "Draft a message for `git commit`.", { question: true }],
  ["allowed-tools: Read, Bash", "Run `black --check .`. Never run `eslint --fix`.", { question: true }],
])("a command with %j and %j does what it did", async (head, body, factory) => {
  const { proposals } = await setUp({
    ".claude/commands/review.md": agent(`description: A job\n${head}`, body),
  }).read();
  expect(proposals.at(-1)?.factory).toMatchObject(factory);
});

test("an agent that is told to fix things writes, whatever its name", async () => {
  const { read } = setUp({ ".claude/agents/reviewer.md": "Find the faults and fix them." });
  expect(modes((await read()).proposals[0])).toEqual({ reviewer: "implement", oracle: "oracle" });
});

test("a permission binds what it bound, and a change of meaning is noted", async () => {
  const deny = ["Read(./node_modules/**)", "Edit(/dist)", "Read(./.env)", "Read(../up/**)", "Bash(curl * | sh)"];
  const { proposals, text } = await setUp({
    ".claude/settings.json": JSON.stringify({ permissions: { deny } }),
    ".claude/commands/go.md": "Go.",
  }).read();
  expect(proposals.at(-1)?.factory?.policy).toEqual({
    paths: { "no-open": ["node_modules/**"], "no-edit": ["./dist"], "no-access": [".env"] },
  });
  expect(text).toMatch(/also binds the programs.*Not kept.*up\/.*Not kept.*curl/s);
});
