import { mkdirSync, mkdtempSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { dirname, join } from "node:path";
import { expect, onTestFinished, test } from "vitest";
import { findFactory } from "../factory/factory-file";
import { importFile } from "./convert";
import { commandsInRegex } from "./regex-commands";
import { writeImport } from "./write";

/** Imports the first of the files. */
async function imported(files: Record<string, object | string>) {
  const home = mkdtempSync(join(tmpdir(), "import-"));
  onTestFinished(() => rmSync(home, { recursive: true }));
  for (const [path, content] of Object.entries(files)) {
    mkdirSync(dirname(join(home, path)), { recursive: true });
    const isRaw = typeof content === "string" || content instanceof Buffer;
    writeFileSync(join(home, path), isRaw ? content : JSON.stringify(content, null, "\t"));
  }
  const result = await importFile(join(home, Object.keys(files)[0] ?? ""), home);
  return { ...result, home, said: result.warnings.join("\n") };
}

const KITCHEN = {
  schema: "zob.zteam.v1",
  id: "kitchen",
  mascot: { kind: "otter" },
  members: [
    { zagentId: "cook", rooms: ["stove", { id: "pass", role: "sauces" }] },
    { id: "taster", rooms: ["stove"] },
    { id: "door-oracle", room: "pass" },
    { id: "mute-builder", rooms: ["stove"], communicationPolicy: { zpeerContact: false } },
  ],
};

test("a team keeps its rooms and prompts, a read-only agent stays so, and an unknown key is named", async () => {
  const { value, said } = await imported({
    ".pi/zteams/any.txt": KITCHEN,
    ".pi/zagents/cook.json": { id: "cook", defaultMode: "implement", promptRef: "cook.md", hat: true },
    ".pi/zagents/prompts/cook.md": "Salt last.",
    ".pi/zagents/taster.json": { id: "taster", defaultMode: "implement", allowedTools: ["read", "bash"] },
    ".pi/zagents/mute-builder.json": "{ broken",
  });
  expect(value).toMatchObject({
    rooms: { stove: ["cook", "taster", "mute-builder"], pass: ["cook", "door-oracle"] },
    agents: {
      cook: { mode: "implement", prompt: "Your role: sauces.\n\nSalt last." },
      taster: { mode: "explore" },
      "door-oracle": { mode: "oracle", talks: ["cook", "#pass"] },
      "mute-builder": { mode: "explore", talks: [] },
    },
  });
  for (const text of ["`mascot.kind`", "`hat`", "no file for door-oracle", "mute-builder.json:1"])
    expect(said).toContain(text);
});

test("a prompt is never read from outside the set-up", async () => {
  const agent = { schema: "zob.zagent.v1", id: "cook", promptRef: "../diary.md" };
  const { value, said } = await imported({ ".pi/zagents/cook.json": agent, "diary.md": "Private" });
  expect(JSON.stringify(value)).not.toContain("Private");
  expect(said).toContain("leads out of");
});

test("workers talk to their lead, and take their tools from Markdown definitions", async () => {
  const { value } = await imported({
    ".pi/teams/a.json": {
      name: "yard",
      orchestrator: { id: "top" },
      leads: [{ id: "mid", workerIds: ["low"] }],
      workers: [{ id: "low", agent: "digger" }],
    },
    ".pi/agents/digger.md": "---\nname: digger\ndescription: Digs: deep\ntools: read, edit\nthinking: high\n---\nDig.",
  });
  const low = { mode: "implement", effort: "high", talks: ["mid"], prompt: "Digs: deep\n\nDig." };
  expect(value).toMatchObject({ agents: { top: { talks: ["mid"] }, mid: { talks: ["top", "low"] }, low } });
});

test.each([
  [String.raw`\bhelm\s+(delete|uninstall)\b`, ["helm delete", "helm uninstall"]],
  [String.raw`\bkubectl\s+drain\b.*\s--force\b`, ["kubectl drain --force"]],
  [String.raw`\bshred\s+-[uz]`, ["shred -u", "shred -z"]],
  [String.raw`\bmkfs\.`, ["mkfs.*"]],
  [String.raw`wget.*\|\s*sh`, []],
  ["(unclosed", []],
])("the expression %s becomes %j, or is reported", (source, commands) => {
  expect(commandsInRegex(source).commands).toEqual(commands);
  expect(commandsInRegex(source).lost.length > 0).toBe(commands.length === 0);
});

test("rules join a project's file, which keeps its comments and values, however often they are written", async () => {
  const own = "# Ours\npolicy:\n  commands:\n    deny: make wipe # costly\n  paths:\n    read-only: [a] # kept\n";
  const rules = { readOnlyPaths: ["b", "../c"], bashToolPatterns: [{ pattern: "\\bhalt\\b" }] };
  const result = await imported({ "r.json": rules, ".muster/muster.yaml": own });
  expect(result.said).toContain('"../c" is NOT enforced');
  await writeImport(result, result.home);
  const text = readFileSync(join(result.home, ".muster/muster.yaml"), "utf8");
  for (const part of ["# Ours", "# costly", "- make wipe", "- halt", "[a, b] # kept"]) expect(text).toContain(part);
  expect((await writeImport(result, result.home)).written).toEqual([]);
});

test("a team file that is there is not replaced", async () => {
  const result = await imported({ "t.json": KITCHEN, ".muster/teams/kitchen.yaml": "name: mine\n" });
  await expect(writeImport(result, result.home)).rejects.toThrow("there already");
});

test("harness.yaml loosens nothing, never shows a key, and writes no layer that would stop a launch", async () => {
  const yaml = `\uFEFFllm: { api_key: hush }\r
context: { layers: [{ name: a, source: "inline:Be brief", freshness: per_turn }, { name: b, source: gone.md }] }\r
security: { approval_mode: never, blocked_commands: [reboot, "| sh"] }\r\n`;
  const result = await imported({ h: Buffer.from(yaml, "utf16le") });
  expect(result.settings?.policy).toEqual({ commands: { deny: ["reboot"] } });
  expect(result.settings?.context?.layers?.[0]).toMatchObject({ text: "Be brief", refresh: "turn" });
  for (const text of ["`llm.api_key`", "approval_mode", '"| sh" is NOT enforced']) expect(result.said).toContain(text);
  expect(result.said).not.toContain("hush");
  expect((await writeImport(result, result.home)).warnings).toEqual([expect.stringContaining("gone.md")]);
});

test("a plan is fitted to the default team", async () => {
  const plan =
    "# Paint\n\n## TaskList\n\n- [x] T001 Sand\n  **Agent**: sander\n- [ ] T002 Coat\n  **Depends On**: T001\n";
  const { value, said } = await imported({ "p.txt": plan });
  expect(value).toMatchObject({ tasks: [{ agent: "builder", context: "**Role**: sander" }, { dependsOn: ["T001"] }] });
  for (const text of ["T001 is ticked", "sander", "# Paint"]) expect(said).toContain(text);
});

test("a factory's stages become tasks in order, and its placeholders inputs", async () => {
  const stages = [
    { name: "look", type: "map", agent: "builder", requiredTools: ["read"], promptTemplate: "Open {item.path}." },
    { name: "zip", script: "zip.mjs" },
    { name: "judge", type: "validate", agent: "critic", mustNotDo: ["Guess"] },
  ];
  const result = await imported({ "f.json": { name: "audit", stages } });
  const { value, files, said, home } = result;
  await writeImport(result, home);
  expect((await findFactory(home, "audit")).plan).toBe(files["factories/audit/plan.md"]);
  expect(value).toMatchObject({
    factory: { inputs: { item_path: { type: "string" } } },
    team: { agents: { builder: { mode: "explore" }, critic: { mode: "oracle" } } },
  });
  expect(files["factories/audit/plan.md"]).toMatch(/readonly.*Open \{\{item_path\}\}.*review.*On\*\*: T001.*- Guess/s);
  expect(said).toMatch(/zip .*script/);
});

test.each([
  ["  \n", /x:1: the file is empty/],
  ['{\n"id": "a"\n"members": []}', /x:[23]: this is not valid JSON/],
  ['{"schema": "zob.zteam.v1",\n"id": "a",\n"members": 3}', /x:3: `members` is not a list/],
  ['{"name": "a-package", "version": "1.0.0"}', /x:1: this is not a kind of file/],
  ["Dear reader: hello", /x:1: this is not a kind of file/],
])("%j is refused with its line", async (x, cause) => {
  await expect(imported({ x })).rejects.toThrow(cause);
});
