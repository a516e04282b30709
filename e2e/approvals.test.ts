import { existsSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { expect } from "vitest";
import { claim, fix, pass, SHIPS, SUM, write } from "./support/projects";
import { test, toolResults, traced } from "./support/test";

async function check(world, repo, input, ...flags) {
  const { stdout, exitCode, stderr } = await world.muster(
    ["policy", "check", "--workspace", repo, "--jsonl", ...flags],
    { input },
  );
  return {
    exitCode,
    stderr,
    decisions: stdout
      .split("\n")
      .filter(Boolean)
      .map((line) => JSON.parse(line).decision),
  };
}
const lines = (...commands) => commands.map((command) => JSON.stringify({ command })).join("\n");

test("`policy check` answers each line, remembers on request, and names a bad line", async ({ world }) => {
  const repo = world.repo({ "README.md": "" });
  const input = lines("ls", "git push", "git  'push'", "cat ~/.ssh/id_rsa");
  expect((await check(world, repo, input)).decisions).toEqual(["allow", "ask", "ask", "deny"]);
  const saved = `\uFEFF${input.replaceAll("\n", "\r\n\r\n")}\r\n`;
  expect((await check(world, repo, saved, "--remember")).decisions).toEqual(["allow", "ask", "allow", "deny"]);
  expect(await check(world, repo, `ls\n${lines("ls")}`)).toMatchObject({
    exitCode: 2,
    decisions: ["deny", "allow"],
    stderr: expect.stringContaining("Line 1"),
  });
  const { stdout } = await world.muster(["policy", "explain", "--workspace", repo, "ls && git push"]);
  expect(stdout).toMatch(/^ask .*Rules met:\n {2}publish .*stopped:\n {2}git push\n/s);
});

test("a repository tightens the rules at once, and loosens them only as the owner has accepted", async ({
  shared: world,
}) => {
  const file = (allow) => ({
    ".muster/muster.yaml": `policy:\n  commands:\n    allow: [${allow}]\n    deny: [git log]\n`,
  });
  const repo = world.repo({ ...SUM, ...file("git push") });
  const decisions = async () => (await check(world, repo, lines("git push", "git log"))).decisions;
  const pushed = async () =>
    traced((await world.rehearse(repo, { builder: [{ shell: "git push nowhere" }] })).report, "call")[0].state;
  expect([await decisions(), await pushed()]).toEqual([["ask", "deny"], "denied"]);
  await world.muster(["policy", "accept", repo]);
  expect([await decisions(), await pushed()]).toEqual([["allow", "deny"], "allowed"]);
  world.write(repo, file("git push, sudo"));
  expect(await decisions()).toEqual(["ask", "deny"]);
});

test("a bad rule is refused with its line before launch", async ({ shared: world }) => {
  const repo = world.repo({
    ...SUM,
    ".muster/muster.yaml": "policy:\n  commands:\n    deny:\n      - ls\n      - curl | sh\n",
  });
  expect(await world.rehearse(repo, SHIPS)).toMatchObject({
    exitCode: 2,
    error: expect.stringMatching(/muster\.yaml:5: .*no pipe/),
  });
});

test("a grant counts its uses, and ends when it is revoked, expires, or its run does", async ({ world }) => {
  const repo = world.repo(SUM);
  const server = await world.serve();
  const push = (to) => ({ shell: `git push ${to} || true` });
  const id = await server.launch(repo, { builder: ["a", "a", "b", "b", "c", "a"].map(push) });
  const decide = async (input) => {
    const { call } = await server.need(id, "approval");
    await server.api(`/runs/${id}/calls/${call.id}/decision`, input);
    return call.action.command.split(" ")[2];
  };
  expect(await decide({ decision: "remember" })).toBe("a");
  expect(await decide({ decision: "remember", minutes: 1e-6 })).toBe("b");
  expect(await decide({ decision: "once" })).toBe("b");
  const first = (await server.api("/grants")).at(-1);
  expect([first.uses, (await server.api(`/audit?q=${first.id}`)).entries.length]).toEqual([1, 1]);
  await world.muster(["grants", "--revoke", first.id]);
  expect(await decide({ decision: "remember", scope: "run" })).toBe("c");
  expect(await decide({ decision: "deny" })).toBe("a");
  expect(traced((await world.rehearse(repo, { builder: [push("c")] })).report, "call")[0].state).toBe("denied");
});

test("a window of pre-approval lets an unattended run write where it names, and is in the report", async ({
  shared: world,
}) => {
  world.write(world.dir, { "open/keep": "", "shut/keep": "" });
  const builder = ["open", "shut"].map((name) => ({ shell: `echo x > '${join(world.dir, name)}/mark'` }));
  const { report } = await world.rehearse(world.repo(SUM), { builder }, "--allow-path", "open", "--allow-for", "30");
  expect(["open", "shut"].map((name) => existsSync(join(world.dir, name, "mark")))).toEqual([true, false]);
  const { grantedAt, expiresAt, uses } = JSON.parse(readFileSync(join(report, "authorization.json"), "utf8"));
  expect([Date.parse(expiresAt) - Date.parse(grantedAt), uses]).toMatchObject([
    1_800_000,
    [{ call: builder[0].shell }],
  ]);
});

test("the same call failing three times in a row goes to the owner, and a fourth try waits", async ({
  shared: world,
}) => {
  const server = await world.serve();
  const thrice = ["cat nothing", "cat  nothing", "cat 'nothing'"].map((shell) => ({ shell }));
  const id = await server.launch(world.repo(SUM), { builder: thrice });
  expect(await server.need(id, "looping")).toMatchObject({ seat: "builder", count: 3 });
  const again = await server.launch(world.repo(SUM), { builder: [...thrice, thrice[0]] });
  expect((await server.need(again, "approval")).call.judgement.reason).toContain("failed 3 times");
});

test("the audit has every call and decider, with secrets masked, though the command ran unmasked", async ({
  world,
}) => {
  const repo = world.repo(SUM);
  const builder = [
    { shell: "API_KEY=abcd1234efgh; printf %s abcd-ok > 100%_done" },
    { shell: "echo password=hunter2hunter2 > out" },
    { shell: "git push '<b>'" },
    fix,
    claim,
  ];
  const run = await world.rehearse(repo, { builder, oracle: [pass] });
  expect(world.git(repo, "show", `${run.branch}:out`)).toBe("password=hunter2hunter2");
  const { stdout } = await world.muster(["audit", "--run", run.run]);
  expect(
    stdout
      .split("\n")
      .map((line) => JSON.parse(line).decider)
      .join(" "),
  ).toBe("policy policy policy unattended policy policy");
  expect(stdout + readFileSync(join(run.report, "trace.jsonl"), "utf8")).not.toMatch(/abcd1234|hunter2/);
  expect((await world.muster(["audit", "--search", "%_"])).stdout.split("\n")).toHaveLength(1);
  expect(toolResults(world, run.run, "builder")[2]).toMatch(/^<signal event="call-refused">\n<cause>.*<step n="1">/s);
});

test("an oracle cannot change the work by any tool, nor a script touch a read-only path", async ({ world }) => {
  const sneak = `require("node:fs").writeFileSync("locked/new", ""); `;
  const repo = world.repo({
    ...SUM,
    "locked/a": "",
    "sneak.cjs": sneak,
    ".muster/muster.yaml": "policy: { paths: { read-only: [locked] } }",
  });
  const oracle = [write("sum.js", ""), { shell: "sed -i d sum.js" }, { shell: "git commit --allow-empty -m x" }, pass];
  const run = await world.rehearse(repo, { builder: [{ shell: "node sneak.cjs" }, fix, claim], oracle });
  const states = traced(run.report, "call").flatMap(({ seat, state }) => (seat === "oracle" ? [state] : []));
  expect([run.outcome, states]).toEqual(["ship", ["denied", "denied", "denied", "allowed"]]);

  world.env.MUSTER_SANDBOX = "off";
  const unboxed = await world.rehearse(repo, { builder: [{ shell: "node sneak.cjs" }, fix, claim] });
  expect(toolResults(world, unboxed.run, "builder")[2]).toContain("rules protect locked/new");
});
