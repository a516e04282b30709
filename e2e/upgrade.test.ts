// The first release runs agents, and this version takes them over.
import { join } from "node:path";
import { expect } from "vitest";
import { buildRelease, fill, hasRelease } from "./support/release";
import { test } from "./support/test";

test("agents that the first release started go on after an upgrade, and all their runs ship", {
  timeout: 400_000,
}, async ({ world, skip }) => {
  skip(!hasRelease, "This clone does not have the commit of the first release.");
  const current = world.cli;
  world.cli = await buildRelease(join(world.dir, "release"));
  const old = await world.serve();
  const ids = await fill(world, old, ["pi", "claude", "codex"]);
  const standing = async ({ api }) => {
    const { runs, needs } = await api("/home");
    return {
      runs: runs.map(({ id, status }) => [id, status]),
      needs: needs.map(({ id, kind }) => [id, kind]),
      grants: await api("/grants"),
      batch: (await api(`/batches/${ids.batch}`)).rows.map(({ state, run }) => [state, run]),
      role: (await api(`/runs/${ids.waiting[0]}/seats/builder/context`)).role,
    };
  };
  const before = await standing(old);
  old.child.kill();
  await old.child;

  world.cli = current;
  const server = await world.serve();
  expect(await standing(server)).toMatchObject(before);
  expect(await server.api("/faults")).toEqual([]);

  const deny = async (id) =>
    server.api(`/runs/${id}/calls/${(await server.need(id, "approval")).call.id}/decision`, { decision: "deny" });
  for (const id of ids.waiting) await deny(id);
  const { message } = await server.need(ids.asking, "message");
  await server.api(`/runs/${ids.asking}/messages`, { to: "builder", context: "Yes", replyTo: message.id });
  await server.api(`/runs/${ids.unapproved}/plan/approve`, {
    plan: (await server.need(ids.unapproved, "plan")).plan.id,
  });
  for (const id of [...ids.waiting, ids.asking, ids.unapproved]) {
    expect(await server.need(id, "finished")).toMatchObject({ outcome: "ship" });
    expect(Math.max(...(await server.ended(id)).seats.map(({ launches }) => launches))).toBe(1);
  }
  for (const id of ids.waiting)
    expect((await server.api(`/runs/${id}/seats/builder/conversation`)).entries).toContainEqual(
      expect.objectContaining({
        decision: expect.objectContaining({ state: "denied" }),
        parts: [expect.objectContaining({ label: "Result" })],
      }),
    );
  const secondRow = async () => (await server.api(`/batches/${ids.batch}`)).rows[1];
  await expect.poll(secondRow).toMatchObject({ state: "running" });

  const { commit } = await server.need(ids.planned, "finished");
  await server.api(`/runs/${ids.planned}/land`, { commit, message: "Count" });
  expect((await world.muster(["verify", join(world.state, "reports", ids.ended)])).exitCode).toBe(0);
});
