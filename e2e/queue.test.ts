import { once } from "node:events";
import { createServer } from "node:http";
import { join } from "node:path";
import { text } from "node:stream/consumers";
import Database from "better-sqlite3";
import { expect, onTestFinished } from "vitest";
import { drive } from "./support/driven";
import { test } from "./support/test";

test("a queued run that waits gives up its place and its program, keeps its approval, and stops at the day's cap", async ({
  world,
}) => {
  const agent = await drive(world, "pi", { queued: true });
  const { server, id, repo } = agent;
  const remote = join(world.dir, "remote.git");
  world.git(world.dir, "init", "-q", "--bare", remote);
  world.git(repo, "remote", "add", "origin", remote);
  const push = agent.shell("git push origin HEAD:refs/heads/backup");
  await (await agent.asked()).reply(push);
  const need = await server.need(id, "approval");
  expect((await server.api("/queue")).load).toMatchObject({ runs: 0, agents: 0 });

  await server.api("/caps", { restMinutes: 0 });
  await agent.seat(({ rest }) => rest?.ended);
  expect(await server.need(id, "approval")).toEqual(need);
  await server.api("/caps", { restMinutes: 15 });
  await agent.decide("once", "Only-that-branch");
  const woken = await agent.asked();
  expect(woken.body).toMatch(/The owner has approved this call.*Only-that-branch/s);
  expect((await server.api(`/runs/${id}`)).run.remarks).toMatchObject([{ text: "Only-that-branch" }]);
  expect(world.git(remote, "branch")).toBe("");
  const pushed = await agent.after(woken, push);
  expect(world.git(remote, "branch")).toContain("backup");
  await pushed.reply(push);
  await agent.decide("deny");

  const request = await agent.asked();
  const { cost } = (await server.api("/queue")).load;
  expect(cost).toBeGreaterThan(0);
  await server.api("/caps", { cost });
  await server.until(id, ({ pausedAt }) => pausedAt);
  await server.api("/queue", { repo, goal: "Another" });
  expect((await server.api("/queue")).entries[1]).toMatchObject({ state: "waiting", hold: "cost" });
  await server.api("/queue/pause", { paused: true });
  await request.reply(agent.shell("echo $((6 * 7))-went-on"));
  await server.api("/caps", { cost: null });
  expect((await agent.asked()).body).toContain("42-went-on");
});

test("a paused queue is edited from the command line, a schedule skips what it missed, and the webhook gets the digest", async ({
  world,
}) => {
  const repo = world.repo({ "list.md": "\uFEFF- First\r\n- Second\r\n- <b>@all</b>\r\n" });
  const first = await world.serve();
  const muster = (...args) => world.muster(args, { cwd: repo });
  const json = async (...args) => JSON.parse((await muster(...args, "--json")).stdout);
  const rehearsal = world.yaml({ builder: [] });
  await muster("queue", "pause");
  const [a, b, c] = await json("queue", "add", "--list", "list.md", "--rehearse", rehearsal);
  await muster("queue", "move", c.id, "1");
  await muster("queue", "after", a.id, b.id);
  expect(await muster("queue", "after", b.id, a.id)).toMatchObject({
    exitCode: 2,
    stderr: expect.stringContaining("wait for itself"),
  });
  await muster("queue", "remove", b.id);
  expect(await muster("queue", "add", "--goal", "More", "--team", "nobody")).toMatchObject({ exitCode: 2 });
  const schedule = await json(
    "schedule",
    "add",
    "--goal",
    "Tidy up",
    "--rehearse",
    rehearsal,
    "--cron",
    "0 3 1 1 *",
    "--zone",
    "Asia/Tokyo",
  );
  expect(schedule.next).toMatch(/-12-31T18:00:00/);
  first.child.kill("SIGKILL");
  await first.child;

  // One schedule was due an hour ago, as after a laptop's sleep, and another a moment ago.
  const db = new Database(join(world.state, "private/muster.db"));
  for (const [id, ago] of [
    [schedule.id, 3_600_000],
    ["due", 1000],
  ]) {
    const data = JSON.stringify({ ...schedule, id, next: new Date(Date.now() - ago).toISOString() });
    db.prepare('INSERT OR REPLACE INTO "Schedule" VALUES (?, ?)').run(id, data);
  }
  db.close();
  const server = await world.serve();
  const lastOf = async (id) => (await server.api("/queue")).schedules.find((each) => each.id === id).last?.text;
  await expect.poll(() => lastOf(schedule.id)).toMatch(/^Skipped/);
  await expect.poll(() => lastOf("due")).toBe("Queued 1 goal.");
  const waiting = { state: "waiting", run: null, outcome: null };
  expect(await json("queue")).toMatchObject([c.goal, "First", "Tidy up"].map((goal) => ({ goal, ...waiting })));

  world.git(repo, "branch", "-m", "renamed");
  await muster("queue", "resume");
  await expect.poll(async () => (await server.api("/morning")).refused).toHaveLength(2);
  expect((await muster("morning")).stdout).toMatch(
    /2 could not start, 1 still in the queue.*The branch main, on which it was queued, is gone/s,
  );
  const hook = createServer().listen(0, "127.0.0.1");
  onTestFinished(() => void hook.close());
  await once(hook, "listening");
  await server.api("/settings", { webhook: `http://127.0.0.1:${hook.address().port}/` });
  const sending = muster("morning", "--send");
  const [request, response] = await once(hook, "request");
  expect(JSON.parse(await text(request)).text).toContain("&lt;b&gt;@\u200ball&lt;/b&gt;");
  response.end();
  expect((await sending).exitCode).toBe(0);
});
