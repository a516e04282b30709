// Ten issues on a real Gitea go through the queue, with real agent programs and a scripted model behind a provider.
import { text } from "node:stream/consumers";
import { execa } from "execa";
import { expect, onTestFinished } from "vitest";
import { RUNTIMES } from "../server/runtimes/runtimes";
import { startGitea } from "./support/gitea";
import { pass, write } from "./support/projects";
import { useProvider } from "./support/provider";
import { test } from "./support/test";

const PROJECT = {
  "check.sh": '#!/bin/sh\n[ -e red ] && exit 1\n[ -e cat ] && [ -e dog ] && { echo "They fight"; exit 1; }\nexit 0\n',
  ".muster/muster.yaml": "checks: { calm: { run: ./check.sh, retries: 0 } }",
};

const claim = (name) => ({ claim: { summary: `feat: add ${name}` } });
const adds = (name) => [{ shell: `echo ${name} > ${name}` }, claim(name)];
const GOOD = ["ant", "bee", "cow", "eel", "fox", "gnu"];
const BUILDERS = {
  ...Object.fromEntries([...GOOD, "cat", "dog"].map((name) => [name, adds(name)])),
  unicorn: [write("red", ""), claim("unicorn"), { say: "There is no such animal." }],
  cheetah: [write("red", ""), write("check.sh", "#!/bin/sh\nexit 0\n"), claim("cheetah")],
};

function mostAtOnce(spans) {
  return Math.max(...spans.map(([at]) => spans.filter(([from, to]) => from <= at && at < to).length));
}

test("ten issues go through a night with an outage and a kill, and the morning lands what holds", {
  timeout: 400_000,
}, async ({ world }) => {
  const gitea = await startGitea();
  onTestFinished(gitea.close);
  const repo = world.repo(PROJECT);
  const hosted = await gitea.host(world, repo);
  const label = await hosted.label("night");
  const names = ["ant", "bee", "unicorn", "cat", "cow", "cheetah", "dog", "eel", "fox", "gnu"];
  for (const name of names) await hosted.issue(`Add the ${name}`, "It is missing.", [label]);
  await hosted.issue("Add the yak", "Nobody has labelled this one.");

  let [outages, killAt] = [1, () => {}];
  const killing = new Promise((resolve) => {
    killAt = resolve;
  });
  await useProvider(world, async (request, response) => {
    const body = await text(request);
    const name = /Add the (\w+)/.exec(body)[1];
    if (name === "cow" && outages-- > 0) return response.writeHead(503).end("Service unavailable");
    if (name === "dog") killAt();
    const answer = RUNTIMES.pi.rehearse(JSON.parse(body), /<review \w+=/.test(body) ? [pass] : BUILDERS[name], repo);
    response.writeHead(200, { "content-type": "text/event-stream" }).end(await answer.text());
  });
  const muster = async (...args) => JSON.parse((await world.muster([...args, "--json"], { cwd: repo })).stdout);

  const first = await world.serve();
  await first.api("/caps", { agents: 2, checks: 1 });
  for (const issue of ["1", "2"]) await muster("queue", "add", "--issue", issue, "--pr", "--unattended");
  expect(await muster("queue", "add", "--label", "night", "--unattended")).toHaveLength(8);
  await killing;
  first.child.kill("SIGKILL");
  await first.child;
  const server = await world.serve();
  expect(await muster("queue", "add", "--label", "night", "--unattended")).toEqual([]);

  const entries = await muster("queue", "--wait");
  const isBad = (name) => name === "unicorn" || name === "cheetah";
  expect(entries).toMatchObject(
    names.map((name) => ({ goal: `Add the ${name}`, state: "ended", outcome: isBad(name) ? "no-ship" : "ship" })),
  );
  expect((await hosted.pulls()).map(({ title }) => title).sort()).toEqual(["feat: add ant", "feat: add bee"]);
  const runs = await Promise.all(entries.map(async ({ run }) => (await server.api(`/runs/${run}`)).run));
  expect((await server.api("/home")).runs).toHaveLength(10);
  expect(mostAtOnce(runs.map(({ startedAt, endedAt }) => [startedAt, endedAt]))).toBe(3);
  expect(mostAtOnce(runs.flatMap(({ seats }) => seats.flatMap(({ turnsAt }) => turnsAt)))).toBeLessThanOrEqual(2);
  const checks = runs.flatMap((run) => run.checks.filter(({ startedAt }) => startedAt));
  expect(mostAtOnce(checks.map(({ startedAt, endedAt }) => [startedAt, endedAt]))).toBe(1);

  const { landed, left } = await muster("land", "--all");
  expect(left).toMatchObject([{ run: expect.stringMatching(/cat|dog/), reasons: [{ code: "check-failed" }] }]);
  expect(landed).toHaveLength(5);
  const commits = world.git(repo, "rev-list", "origin/main..main").split("\n");
  const added = commits.map((commit) => world.git(repo, "show", "--format=", "--name-only", commit));
  expect(added.sort().join()).toMatch(/^(cat,cow|cow,dog),eel,fox,gnu$/);
  for (const commit of commits) {
    world.git(repo, "checkout", "-q", commit);
    await execa("sh", ["check.sh"], { cwd: repo });
  }

  const morning = (await muster("morning")).runs;
  const told = (name) => JSON.stringify(morning.find(({ issue }) => issue.number === names.indexOf(name) + 1));
  expect(morning.map(({ standing }) => standing)).toEqual([...Array(3).fill("decide"), ...Array(7).fill("settled")]);
  expect(told("unicorn")).toContain('"code":"check-failed"');
  expect(told("cheetah")).toMatch(/checks-weakened.*check\.sh/);
  expect(told("cow")).toContain("busy or out of reach");
});
