// The main job as most people run it: not as root, on Node 24, with the Pi that a clone gets there.
import { mkdtempSync, readFileSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { dirname, join } from "node:path";
import { execaSync } from "execa";
import { expect, onTestFinished, test } from "vitest";
import { drive } from "./support/driven";
import { copyClone } from "./support/node24";
import { skill } from "./support/own-setup";
import { fix, SUM } from "./support/projects";
import { makeWorld } from "./support/world";

const NOBODY = 65534;

test("a user other than root takes a goal to landing, on Node 24 with Pi 1.x", { tags: ["node24"] }, async () => {
  const folder = mkdtempSync(join(tmpdir(), "muster-clone-"));
  const { node, cli } = copyClone(folder);
  execaSync("chmod", ["-R", "a+rX", folder]);
  const world = makeWorld({ cli, node });
  onTestFinished(async () => {
    await world.dispose();
    rmSync(folder, { recursive: true });
  });
  world.env.PATH = `${dirname(node)}:/usr/bin:/bin`;
  const user = process.getuid() || NOBODY;
  function handOver() {
    if (user !== NOBODY) return;
    execaSync("chown", ["-R", `${NOBODY}:${NOBODY}`, world.dir]);
    world.prefix = ["setpriv", `--reuid=${NOBODY}`, `--regid=${NOBODY}`, "--clear-groups"];
  }
  const files = {
    ".muster/muster.yaml": "checks: { test: node --test }",
    ".agents/skills/a/SKILL.md": skill("repo-skill"),
  };
  const agent = await drive(world, "pi", { files, prepare: handOver, launch: { team: "pair", unattended: true } });
  const { server, id, repo } = agent;

  let request = await agent.after(await agent.asked(), agent.shell("echo user-$(id -u) node-$(node -v)"));
  expect(request.body).toContain(`user-${user} node-v24.`);
  expect(request.body).toContain("repo-skill");
  request = await agent.after(request, agent.write(fix.write.path, fix.write.content));
  await (await agent.after(request, { tool: "claim", input: { summary: "fix: add the numbers" } })).reply({
    say: "Done.",
  });
  request = await agent.after(await agent.asked(), agent.shell("node --test"));
  await (await agent.after(request, { tool: "verdict", input: { result: "PASS", summary: "It adds." } })).reply({
    say: "Done.",
  });

  const run = await server.ended(id);
  expect(run.sandbox.kind).toBe(process.platform === "linux" ? "bubblewrap" : "seatbelt");
  expect((await server.api("/runtimes"))[0]).toMatchObject({ runtime: "pi", version: expect.stringMatching(/^1\./) });
  expect(readFileSync(join(repo, fix.write.path), "utf8")).toBe(SUM[fix.write.path]);
  await server.api(`/runs/${id}/land`, { commit: run.claims[0].commit, message: "fix: add the numbers" });
  expect(readFileSync(join(repo, fix.write.path), "utf8")).toBe(fix.write.content);
});
