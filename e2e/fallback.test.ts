// A seat that changes program, when its provider runs dry or by hand.
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { expect } from "vitest";
import { drive, RUNTIMES } from "./support/driven";
import { claim, fix, pass, SHIPS, SUM, SUM_FIXED, wait, write } from "./support/projects";
import { useProgram, useProvider } from "./support/provider";
import { test } from "./support/test";

const refuse = ({ response }, status, message) =>
  response.writeHead(status, { "content-type": "application/json" }).end(JSON.stringify({ error: { message } }));

test("when a quota is used up the next program takes over with all that the seat knew, and the report says who wrote what", async ({
  world,
}) => {
  const agent = await drive(world, "pi", {
    files: SUM,
    agent: { fallback: ["codex"] },
    others: { oracle: { mode: "oracle", runtime: "codex", fallback: "Pi:mock/local" } },
  });
  let request = await agent.after(await agent.asked(), agent.write("notes.md", "Half done"));
  await agent.tell("Keep the name-of-sum");
  request = await agent.after(request, agent.mcp("muster", "claim", { summary: "First-try" }));
  request = await agent.after(request, { say: "My-private-plan is to flip the sign." });
  while (!request.body.includes("claim-returned")) request = await agent.after(request, wait);
  request = await agent.after(request, agent.mcp("muster", "send", { to: "owner", ask: "Open-question?" }));
  request = await agent.after(request, agent.shell("echo $((6 * 7))-seen"));
  const { worktree } = await agent.seat(Boolean);
  agent.speakWith("codex");
  refuse(request, 429, "You have hit your usage limit. Try again in 3 hours.");

  request = await agent.asked();
  const handed = ["Fix the bug", "name-of-sum", "First-try", "adds two numbers", "Open-question?", "My-private-plan"];
  expect(
    [...handed, "42-seen", "notes.md", "quota was used up"].filter((part) => !request.body.includes(part)),
  ).toEqual([]);
  expect(await agent.seat(Boolean)).toMatchObject({ runtime: "codex", worktree, earlier: [{ why: "quota" }] });
  request = await agent.after(request, agent.shell(`cat notes.md; printf %s '${SUM_FIXED}' > sum.js`));
  expect(JSON.stringify(JSON.parse(request.body).input.at(-1))).toContain("Half done");
  const { run: asking } = await agent.server.api(`/runs/${agent.id}`);
  await agent.tell("Yes-go-on", { replyTo: asking.messages.find(({ ask }) => ask).id });
  while (!request.body.includes("Yes-go-on")) request = await agent.after(request, agent.shell("true"));
  const both = [await agent.after(request, agent.mcp("muster", "claim", { summary: "fix: add" })), await agent.asked()];
  request = both.find(({ body }) => body.includes("<review commit"));
  await both.find((each) => each !== request).reply(wait);

  // The oracle runs on the author's program, and then on the one that the author had. Neither has its conversation.
  expect(request.body).not.toContain("My-private-plan");
  agent.speakWith("pi");
  refuse(request, 402, "Insufficient credits");
  request = await agent.asked();
  expect(request.body).not.toContain("My-private-plan");
  expect(request.body.match(/<review commit/g)).toHaveLength(1);
  await (await agent.after(request, agent.mcp("muster", "verdict", pass.verdict))).reply(wait);

  const run = await agent.server.ended(agent.id);
  expect(run.ending.outcome).toBe("ship");
  const report = readFileSync(join(world.state, "reports", agent.id, "report.md"), "utf8").replaceAll("\\", "");
  expect(report).toMatch(/builder on Pi \(mock\/local\) took \d turns; changed notes.md; made 1 claim. Then its quota/);
  expect(report).toMatch(/builder on Codex \(gpt-6.2-sol\) took \d+ turns; changed sum.js; made 1 claim.\n/);
  expect(report).toMatch(/oracle on Pi \(mock\/local\) took 2 turns; gave 1 verdict/);
  expect(report).toMatch(/Cost: \$0.\d\d \(an estimate\)/);
  expect((await world.muster(["log", agent.id, "builder"])).stdout).toMatch(
    /My-private-plan.*Hand-over.*cat notes.md/s,
  );
});

test("a switch in a paused run lets the team's file change too, and a message that no model read goes on, once", async ({
  world,
}) => {
  const team = (runtime) =>
    `name: own\nagents:\n  builder: { mode: implement, runtime: ${runtime}, fallback: pi:mock/local }`;
  const agent = await drive(world, "pi", { files: { ".muster/teams/own.yaml": team("pi") }, launch: { team: "own" } });
  const command = (path, input = {}) => agent.server.api(`/runs/${agent.id}/${path}`, input);
  await agent.rest(await agent.asked());
  await command("pause");
  await agent.tell("Queued-words");
  world.write(agent.repo, { ".muster/teams/own.yaml": team("codex") });
  await command("seats/builder/switch", { runtime: "codex" });
  agent.speakWith("codex");
  await command("resume", { use: "current" });

  const request = await agent.asked();
  await agent.server.until(agent.id, ({ deliveries }) => deliveries.every(({ state }) => state !== "queued"));
  agent.speakWith("pi");
  refuse(request, 402, "Insufficient credits");
  expect((await agent.asked()).body.match(/Queued-words/g)).toHaveLength(1);
  const { run } = await agent.server.api(`/runs/${agent.id}`);
  expect(run.seats[0].earlier.map(({ program }) => program.runtime)).toEqual(["pi", "codex"]);
});

for (const runtime of RUNTIMES.filter((name) => name !== "pi"))
  test(`the owner switches to ${runtime} and back, while a call waits and across a restart`, {
    tags: [runtime],
  }, async ({ world }) => {
    useProgram(world, runtime);
    const push = { shell: "git push nowhere" };
    const ask = { send: { to: "owner", ask: "Go on?" } };
    const script = { builder: [write("a.txt", "a"), push, fix, ask, wait, claim], oracle: [pass] };
    const [repo, first] = [world.repo(SUM), await world.serve()];
    const id = await first.launch(repo, script);
    await first.need(id, "approval");
    expect((await world.muster(["switch", id])).stderr).toContain("builder has no fallback left");
    expect((await world.muster(["switch", id, "--to", "pi"])).stderr).toContain("builder already runs on Pi");
    await first.api(`/runs/${id}/seats/builder/switch`, { runtime });
    first.child.kill("SIGKILL");
    await first.child;

    const server = await world.serve();
    await server.until(
      id,
      ({ seats: [seat] }) => seat.runtime === runtime && seat.turns === 5 && seat.state === "idle",
    );
    expect((await world.muster(["switch", id, "--to", "pi"])).stdout).toBe(`Pi takes over as builder of ${id}.`);
    await world.muster(["answer", "Yes"]);
    const run = await server.ended(id);
    expect(run.ending.outcome).toBe("ship");
    expect(run.seats[0].earlier.map(({ files }) => files)).toEqual([["a.txt"], ["sum.js"]]);
  });

test("a fallback that is misspelt is refused with its line, and one that is not ready is left out with a warning", async ({
  world,
}) => {
  await useProvider(world, () => {});
  world.write(world.home, { ".codex/config.toml": "" });
  const [repo, server] = [world.repo(SUM), await world.serve()];
  const team = (fallback) =>
    world.yaml(`name: one\nagents:\n  builder:\n    mode: implement\n    fallback: ${fallback}\n`);
  await expect(server.launch(repo, SHIPS, { team: team("[codx]") })).rejects.toThrow(/:5.*codex/s);
  const { id } = await server.api("/runs", { repo, goal: "Fix the bug", team: team("codex, pi:fast") });
  const { run } = await server.api(`/runs/${id}`);
  expect(run.team.agents.builder.fallback).toMatchObject([{ runtime: "pi" }]);
  expect(run.warnings).toEqual(["builder cannot fall back to Codex. Codex is not signed in."]);
});

test("outside the launch form a second vendor reviews only by the owner's choice, and never against the team's", async ({
  world,
}) => {
  await useProvider(world, () => {});
  const [repo, server] = [world.repo(SUM), await world.serve()];
  const launched = async (more = {}) => {
    const { id } = await server.api("/runs", { repo, goal: "Fix the bug", unattended: true, ...more });
    const { run } = await server.api(`/runs/${id}`);
    await server.api(`/runs/${id}/stop`, {});
    return [run.team.agents.oracle.runtime, ...run.warnings];
  };
  expect(await launched()).toEqual(["pi"]);
  await server.api("/settings/second-vendor", { secondVendor: "always" });
  const agents = { builder: { mode: "implement" }, oracle: { mode: "oracle", runtime: "pi" } };
  const named = { team: world.yaml({ name: "two", agents }) };
  expect(await Promise.all([{}, named, { secondVendor: false }].map(launched))).toEqual([
    ["claude", expect.stringContaining("oracle on Claude Code, so your code goes to both")],
    ["pi"],
    ["pi"],
  ]);
});
