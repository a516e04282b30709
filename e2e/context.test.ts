import { readFileSync } from "node:fs";
import { join } from "node:path";
import { expect } from "vitest";
import { stringify } from "yaml";
import { loadProject } from "../server/config/project/project-file";
import { countTokens } from "../server/context/assemble";
import { drive, RUNTIMES, slowUnlessPi } from "./support/driven";
import { does, done, TALLY } from "./support/plans";
import { pass, write } from "./support/projects";
import { test, toolResults } from "./support/test";

const layers = [
  { name: "style", file: "style.md" },
  { name: "notes", file: "notes.md", refresh: "turn" },
  { name: "bugs", text: "BUG-GUIDE", keywords: ["BUG"], priority: 2 },
  { name: "billing", text: "BILLING-GUIDE", keywords: "invoice, refund" },
  { name: "huge", text: `HUGE-GUIDE ${"word ".repeat(2000)}`, keywords: ["fix"] },
  { name: "long", text: `LONG-GUIDE\n${"line\n".repeat(200)}LONG-END`, keywords: ["fix"], budget: 50 },
  { name: "judging", text: "ORACLE-GUIDE", agents: ["oracle"] },
];

for (const runtime of RUNTIMES)
  test(`${runtime} is given the right layers, what changes, and its task again after a compaction`, {
    tags: slowUnlessPi(runtime),
  }, async ({ world }) => {
    const files = {
      ".muster/muster.yaml": stringify({ checks: {}, context: { budget: 1000, compactAt: 50, layers } }),
      "style.md": "\uFEFFSTYLE-GUIDE\r\n",
      "notes.md": "FIRST-NOTE",
    };
    const agent = await drive(world, runtime, { files, launch: { budget: { cost: 1000 } } });
    const first = await agent.asked();
    const shown = first.body.match(/[A-Z]+-(GUIDE|NOTE|END)/g);
    expect(shown).toEqual(["STYLE-GUIDE", "FIRST-NOTE", "BUG-GUIDE", "LONG-GUIDE"]);
    expect(countTokens(/# About this project.*?## profile.*?(?="|## In )/.exec(first.body)[0])).toBeLessThanOrEqual(
      1000,
    );
    const { layers: placed } = await agent.server.api(`/runs/${agent.id}/seats/builder/context`);
    expect(placed.map(({ state }) => state).join()).toBe("included,included,included,left-out,left-out,cut,included");

    world.write(agent.repo, { "notes.md": "SECOND-NOTE" });
    const second = await agent.after(first, agent.mcp("muster", "send", { to: "owner", ask: "OPEN-QUESTION?" }));
    expect(second.body.match(/SECOND-NOTE/g)).toHaveLength(1);
    const third = await agent.after(second, agent.mcp("muster", "send", { to: 7, evidence: 7 }));
    expect(third.body).toContain("tool-refused");
    const fourth = await agent.after(third, agent.shell("seq 20000"));
    const kept = /[^ "]*output-\w+\.log/.exec(fourth.body)?.[0];
    // Claude Code shows only the start of a long output, and says itself where the rest is.
    if (runtime === "claude") expect(fourth.body).toContain("Full output saved to");
    else expect(readFileSync(join(world.state, kept.replace(/.*\/state\//, "")), "utf8")).toMatch(/^1\n.*\n20000\n$/s);
    expect(fourth.body.match(/SECOND-NOTE/g)).toHaveLength(1);

    const { fullness } = await agent.seat((seat) => seat.fullness);
    expect(fullness.tokens).toBe(1050);
    await fourth.reply(agent.shell("true"), [Math.round(fullness.window * 0.6), 50]);
    let next = await agent.asked();
    // Gemini CLI asks for a summary, and then for a better one.
    for (let asked = 0; asked < 2 && !next.body.includes("Your conversation was shortened"); asked++)
      next = await agent.after(next, { say: "<summary>It ran some commands.</summary>" });
    const restored = next.body.slice(next.body.indexOf("Your conversation was shortened"));
    for (const part of ["Fix the bug", "waits for your claim", "OPEN-QUESTION?", "SECOND-NOTE"])
      expect(restored).toContain(part);
    expect(next.body).toContain("STYLE-GUIDE");
    expect(await agent.seat(({ compactions }) => compactions > 0)).toMatchObject({ compactions: 1, state: "working" });
  });

const sessionOf = (world, run) =>
  readFileSync(join(world.state, "private/seats", run, "builder/session.jsonl"), "utf8")
    .trim()
    .split("\n");

test("over 300 turns what Muster adds does not grow", { tags: ["context"] }, async ({ shared: world }) => {
  const context = {
    layers: [
      { name: "style", text: "Always use tabs." },
      { name: "board", state: "tasks" },
    ],
  };
  const golden = [{ name: "no-debug", forbid: "DEBUG" }];
  const repo = world.repo({
    ...TALLY,
    ".muster/muster.yaml": TALLY[".muster/muster.yaml"] + stringify({ context, golden }),
  });
  const turns = Array.from({ length: 300 }, (_, turn) =>
    turn % 3 ? write("count", `${turn}\n`) : { discover: { text: `Fact ${1000 + turn}: ${"x".repeat(200)}` } },
  );
  const builder = [write("notes.txt", "DEBUG\n"), ...turns, write("notes.txt", "fine\n"), done];
  const { run, outcome, report } = await world.rehearse(repo, { builder, oracle: [pass] });
  expect(outcome).toBe("ship");

  const session = sessionOf(world, run);
  const entries = session
    .map((line) => JSON.parse(line))
    .filter(({ type, message }) => type === "custom_message" || message?.role === "toolResult");
  const sizes = entries.map(({ content, message }) => JSON.stringify(content ?? message.content).length);
  const sum = (from, to) => sizes.slice(from, to).reduce((total, size) => total + size);
  expect(sum(202, 301)).toBeLessThanOrEqual(sum(22, 121) * 1.05);
  expect(session.filter((line) => line.includes("an error will block your claim"))).toHaveLength(1);
  const judge = JSON.parse(readFileSync(join(report, "context/oracle.json"), "utf8"));
  expect(judge.layers.find(({ name }) => name === "discoveries")).toMatchObject({
    state: "cut",
    text: expect.stringContaining("Fact 1297"),
  });
});

test("the gardener reports, and a golden rule blocks the claim", async ({ shared: world }) => {
  const context = {
    gardenEvery: 1,
    layers: [
      { name: "style", text: "Always use tabs.\nSee `src/gone.js`." },
      { name: "again", text: "Always use tabs." },
      { name: "other", text: "Never use tabs." },
      { name: "board", state: "tasks" },
    ],
  };
  const golden = [
    { name: "no-debug", forbid: "DEBUG", paths: "*.txt", why: "It leaks." },
    { name: "short", maxLines: 1, severity: "Warning" },
    { name: "no-scratch", run: "test ! -e scratch" },
  ];
  const settings = TALLY[".muster/muster.yaml"] + stringify({ context, golden });
  const repo = world.repo({ ...TALLY, "notes.txt": "DEBUG was here\n", ".muster/muster.yaml": settings });
  const builder = [
    write("notes.txt", "DEBUG was here\nDEBUG too\n"),
    write("count", "1\n"),
    done,
    write("notes.txt", "DEBUG was here\nfine\n"),
    write("scratch", ""),
    done,
    { shell: "rm scratch" },
    ...does("a"),
  ];
  const { run, outcome, report, stderr } = await world.rehearse(repo, { builder, oracle: [pass] });
  expect(outcome).toBe("ship");

  expect(sessionOf(world, run).filter((line) => line.includes("an error will block your claim"))).toHaveLength(1);

  const results = toolResults(world, run, "builder");
  expect(results.filter((text) => text.includes("claim-refused"))).toEqual([
    expect.stringContaining("notes.txt:2 matches /DEBUG/"),
    expect.stringContaining("test ! -e scratch"),
  ]);
  const { claims } = JSON.parse(readFileSync(join(report, "status.json"), "utf8"));
  expect(claims).toMatchObject([{ breaches: [{ rule: "short", detail: "notes.txt has 2 lines, and may have 1." }] }]);
  for (const finding of ['"again" repeats "style"', "names src/gone.js", '(style) contradicts "Never use tabs."'])
    expect(stderr).toContain(finding);
});

test.for([
  ["context:\n  layers:\n    - name: a\n      file: gone.md", ':4: the layer "a" cannot be read'],
  ["context:\n  layers:\n    - name: a\n      file: ../a.md", ":4: "],
  ["context:\n  layers:\n    - { name: a, text: x, disclosure: Detail }", ":3: .*needs keywords"],
  ["\ncontext:\n  Budget: 3\n  layers: [{ name: a, text: A long rule }]", ":3: The index layers \\(a\\) need"],
  ["context:\n  layers:\n    - { name: a, file: .env }", ":3: .*may hold secrets"],
  ["golden:\n  - { name: a, run: x, paths: ['!src/a.js'] }", ":2: .*before any `!`"],
  ["golden:\n  - name: a\n    forbid: '('", ":3: .*Invalid regular expression"],
  ["golden:\n  - name: a\n    max_lines: 3\n    severity: fatal", ":4: .*cannot be"],
  ["golden:\n  - { name: a, run: x }\n  - name: b", ":3: .*exactly one of"],
])("%j is refused with its line", async ([settings, fault], { world }) => {
  world.write(world.dir, { ".muster/muster.yaml": settings, ".env": "A=1" });
  await expect(loadProject(world.dir, "", { paths: [], read: async () => null })).rejects.toThrow(
    new RegExp(`muster.yaml${fault}`),
  );
});
