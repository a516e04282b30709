/**
 * Checks on other machines, with a real Temporal server and real workers.
 * @module-tag workers
 */
import { once } from "node:events";
import { readFileSync, renameSync, symlinkSync } from "node:fs";
import { join } from "node:path";
import { execa } from "execa";
import { afterAll, beforeAll, expect } from "vitest";
import { stringify } from "yaml";
import { temporalTools } from "../scripts/test-tools.mjs";
import { freePort } from "../server/system/ports";
import { done, TALLY } from "./support/plans";
import { claim, fix, pass, SHIPS, SUM, SUM_FIXED, SUM_TESTS, wait, write } from "./support/projects";
import { buildRelease, hasRelease } from "./support/release";
import { holdingPoint, startTemporal, startWorker, useTemporal } from "./support/temporal";
import { test } from "./support/test";

let port: number;
let stopTemporal: () => Promise<void>;
beforeAll(async () => {
  port = await freePort();
  stopTemporal = await startTemporal(port);
});
afterAll(() => stopTemporal());

const project = (settings) => ({ ...SUM, ".gitignore": ".env\n", ".muster/muster.yaml": stringify(settings) });
const outputOf = async (server, id, check) => (await server.api(`/runs/${id}/checks/${check.id}/output`)).text;
const running = (server, id) =>
  server.until(id, ({ checks }) => checks.find(({ kind, status }) => kind === "check" && status === "running"));

// These two mostly wait on Temporal's clocks, so they do that together.
test.concurrent("a run ships though a worker is killed in a check and the server restarts, and no copied file travels", async ({
  world,
  expect,
  onTestFinished,
}) => {
  const remote = useTemporal(world, port, "killed");
  const hold = await holdingPoint();
  onTestFinished(hold.close);
  const command = `echo "from $(grep -c worker .env) worker file"; ${hold.command}; node --test`;
  const repo = world.repo(project({ setup: "echo ready", copy: [".env"], checks: { test: command } }));
  world.write(repo, { ".env": "TOKEN=only-the-owner-has-this\n" });
  world.write(world.dir, { "own/.env": "TOKEN=a-worker-has-this\n" });
  const start = (name) => startWorker(world, name, "--remote", remote, "--copy", join(world.dir, "own"));
  const [ada, bob, first] = await Promise.all([start("ada"), start("bob"), world.serve()]);
  const id = await first.launch(repo, SHIPS);

  const orphan = await hold.next();
  const cut = await running(first, id);
  await expect.poll(() => outputOf(first, id, cut)).toBe("from 1 worker file\n");
  expect(world.git(remote, "for-each-ref")).toContain(`refs/muster/checks/${id}/`);
  ({ ada, bob })[cut.worker].child.kill("SIGKILL");
  const survivor = cut.worker === "ada" ? "bob" : "ada";
  orphan.end();
  (await hold.next()).end();

  const onClaim = await hold.next();
  first.child.kill("SIGKILL");
  await first.child;
  onClaim.end();
  const server = await world.serve();
  const run = await server.ended(id);

  const checks = run.checks.filter(({ kind }) => kind === "check");
  expect(checks).toMatchObject([
    { id: cut.id, worker: survivor, status: "failed", tests: { failed: 1 }, failures: ["adds two numbers"] },
    { worker: survivor, status: "passed", tests: { passed: 2 } },
  ]);
  expect((await outputOf(server, id, checks[0])).match(/from 1 worker file/g)).toHaveLength(1);
  expect(run.checks).toContainEqual(expect.objectContaining({ kind: "setup", worker: survivor, status: "passed" }));
  const report = (name) => readFileSync(join(world.state, "reports", id, name), "utf8");
  expect(JSON.parse(report("status.json")).outcome).toBe("ship");
  expect(report("report.md")).toContain(`passed 2 tests, on the worker ${survivor}`);
  expect(world.git(remote, "for-each-ref")).toBe("");

  const temporal = async (...args) => {
    const flags = ["--address", `127.0.0.1:${port}`, "-o", "json"];
    return (await execa(temporalTools().cli, ["workflow", ...args, ...flags], { env: world.env, extendEnv: false }))
      .stdout;
  };
  const sent = [];
  for (const { execution } of JSON.parse(await temporal("list"))) {
    const history = await temporal("show", "-w", execution.workflowId);
    sent.push(history, ...[...history.matchAll(/"data": *"(.*?)"/g)].map(([, data]) => atob(data)));
  }
  expect(sent.join()).toContain("echo ready");
  expect(sent.join()).not.toContain("only-the-owner");
  const found = await execa("grep", ["-rl", "only-the-owner", "ada", "bob"], { cwd: world.dir, reject: false });
  expect(found.exitCode).toBe(1);
});

test.concurrent("each thing that keeps checks from a worker is named and clears by itself, and a stop ends the check", async ({
  world,
  expect,
  onTestFinished,
}) => {
  const ownPort = await freePort();
  const remote = useTemporal(world, ownPort, "faults");
  const hold = await holdingPoint();
  onTestFinished(hold.close);
  renameSync(remote, `${remote}.away`);
  const server = await world.serve();
  const id = await server.launch(world.repo(project({ checks: { test: hold.command } })), { builder: [wait] });
  async function expectFault(error) {
    await expect.poll(() => server.api("/faults")).toMatchObject([{ runId: id, error: expect.stringMatching(error) }]);
    expect((await server.api(`/runs/${id}`)).run.checks).toMatchObject([{ status: "queued" }]);
  }

  await expectFault(/^Muster cannot reach Temporal at 127/);
  onTestFinished(await startTemporal(ownPort));
  await expectFault(/^The commit \w+ cannot be pushed/);
  renameSync(`${remote}.away`, remote);
  await expectFault(/^No worker is listening on the queue "faults"/);
  const mirror = join(world.dir, "mirror.git");
  await startWorker(world, "ada", "--remote", mirror);
  await expectFault(/^The worker ada cannot fetch the commit/);
  symlinkSync(remote, mirror);

  const ended = once(await hold.next(), "close");
  await running(server, id);
  expect(await server.api("/faults")).toEqual([]);
  await server.api(`/runs/${id}/stop`, {});
  await ended;
  expect((await server.ended(id)).checks).toMatchObject([{ status: "cancelled", worker: "ada" }]);
  expect(world.git(remote, "for-each-ref")).toBe("");

  const repo = world.repo(project({ copy: [".env"], checks: { test: "test -f .env" } }));
  world.write(repo, { ".env": "" });
  const needy = await server.launch(repo, { builder: [wait] });
  const run = await server.until(needy, (each) => each.checks[0]?.endedAt && each);
  expect(run.checks).toMatchObject([{ status: "passed", worker: null }]);
  expect(run.warnings).toContainEqual(expect.stringContaining("a worker has no .env of its own"));
});

const newTest = (name, body) => SUM_TESTS.replace(/\ntest\(.*/s, `\ntest("${name}", () => assert.equal(${body}));\n`);
const rules = { verdict: { ...pass.verdict, rulings: "intended" } };
const onCleanCheckouts = ({ checks }) => checks.filter(({ seat, startedAt }) => !seat && startedAt);
const kindsOf = (run) => [...new Set(onCleanCheckouts(run).map(({ kind, worker }) => `${kind} on ${worker}`))].sort();

test("the base's tests, new tests, an exam and other attempts' tests run on a worker, which starts the services", async ({
  world,
}) => {
  const remote = useTemporal(world, port, "provers");
  const [server] = await Promise.all([world.serve(), startWorker(world, "ada", "--remote", remote)]);
  const services = { web: `node -e 'http.createServer((_, r) => r.end(process.env.DIR)).listen(process.env.PORT)'` };
  const served = project({ services, checks: { test: "curl -fsS localhost:$WEB_PORT && echo && node --test" } });
  const negative = write("test/negative.test.js", newTest("adds a negative", "sum(3, -1), 2"));
  const large = write("test/large.test.js", newTest("adds a large number", "sum(1, 900), 901"));
  const edit = write("test/sum.test.js", SUM_TESTS.replace("sum(1, 2), 3", "sum(2, 2), 4"));
  const launches = [
    server.launch(world.repo(served), { builder: [fix, edit, negative, claim], oracle: [rules] }),
    server.launch(world.repo(SUM), { ...SHIPS, examiner: [negative, claim] }, { team: "examined" }),
    server.launch(
      world.repo(SUM),
      { builder: [fix, negative, claim], "builder-2": [fix, large, claim], oracle: [pass] },
      { attempts: 2 },
    ),
  ];
  const [edited, examined, attempted] = await Promise.all(launches.map(async (id) => server.ended(await id)));

  expect([edited, examined, attempted].map(({ ending }) => ending.outcome)).toEqual(["ship", "ship", "ship"]);
  expect(kindsOf(edited)).toEqual(["base-tests on ada", "check on ada", "new-tests on ada"]);
  const own = (kind) => edited.checks.find((check) => check.kind === kind && check.claim);
  expect(own("base-tests")).toMatchObject({ status: "passed", tests: { passed: 2 } });
  expect(own("new-tests").failures).toContain("adds a negative");
  expect(await outputOf(server, edited.id, own("check"))).toContain(join(world.dir, "ada"));
  expect(kindsOf(examined)).toContain("exam on ada");
  expect(kindsOf(attempted)).toContain("other-tests on ada");
  expect([examined, attempted].flatMap(onCleanCheckouts).filter(({ worker }) => !worker)).toEqual([]);
  expect(world.git(remote, "for-each-ref")).toBe("");
});

test("mutants are tried on a worker, give way to a pause, and go on after that and after a restart", async ({
  world,
  onTestFinished,
}) => {
  const remote = useTemporal(world, port, "mutants");
  world.env.MUSTER_MUTATION_SECONDS = "";
  const hold = await holdingPoint();
  onTestFinished(hold.close);
  // Only the second mutant is held. The other rounds are slow, so that being held is not taken for a hang.
  const waits = `if grep -q "second = false" sum.js; then ${hold.command}; elif grep -q second sum.js; then sleep 4; fi`;
  const settings = { checks: { test: `${waits}; node --test` }, mutation: { seconds: 600 } };
  const repo = world.repo({ ...project(settings), "sum.js": SUM_FIXED, "a.js": "export const first = 0;\n" });
  const [first] = await Promise.all([world.serve(), startWorker(world, "ada", "--remote", remote)]);
  const id = await first.launch(repo, {
    builder: [
      write("a.js", "export const first = 1;\n"),
      write("sum.js", `${SUM_FIXED}export const second = true;\n`),
      claim,
    ],
    oracle: [pass],
  });
  const mutation = ({ checks }) => checks.find(({ kind }) => kind === "mutation");

  const cut = once(await hold.next(), "close");
  await first.until(id, (run) => mutation(run).mutation.survivors.length === 1);
  await first.api(`/runs/${id}/pause`, {});
  await cut;
  await first.until(id, (run) => mutation(run).status === "queued");
  await first.api(`/runs/${id}/resume`, {});
  const again = await hold.next();
  first.child.kill("SIGKILL");
  await first.child;
  again.end();
  const server = await world.serve();
  const run = await server.ended(id);

  expect(run.checks.filter(({ kind }) => kind === "mutation")).toMatchObject([
    { status: "passed", worker: "ada", mutation: { survivors: [{ path: "a.js" }, { path: "sum.js" }] } },
  ]);
  expect((await outputOf(server, id, mutation(run))).match(/^\S+:\d+/gm)).toEqual(["a.js:1", "sum.js:2"]);
  const report = readFileSync(join(world.state, "reports", id, "report.html"), "utf8");
  expect(report).toContain("2 survived, on the worker ada");
  expect(world.git(remote, "for-each-ref")).toBe("");
});

const adds = (name, number) => ({ builder: [write(`${name}.n`, `${number}\n`), done], oracle: [pass] });
const textsOf = async (server, id) => (await server.api(`/runs/${id}/events?after=0`)).events.map(({ text }) => text);

test("Land all proves on a worker, and withdraws what a killed server left there", async ({
  world,
  onTestFinished,
}) => {
  const remote = useTemporal(world, port, "landing");
  const hold = await holdingPoint();
  onTestFinished(hold.close);
  const command = `if [ -e a.n ] && [ -e b.n ]; then ${hold.command}; fi; ./tally.sh || { echo "too much"; exit 1; }`;
  const repo = world.repo({
    ...TALLY,
    ".muster/muster.yaml": stringify({ checks: { tally: { run: command, retries: 0 } } }),
  });
  const [first] = await Promise.all([world.serve(), startWorker(world, "ada", "--remote", remote)]);
  const ids = await Promise.all([first.launch(repo, adds("a", 6)), first.launch(repo, adds("b", 6))]);
  const runs = (await Promise.all(ids.map(first.ended))).map(({ id, claims }) => ({
    run: id,
    commit: claims[0].commit,
  }));

  first.api("/landings", { runs }).catch(() => {});
  const withdrawn = once(await hold.next(), "close");
  first.child.kill("SIGKILL");
  await first.child;
  const server = await world.serve();
  await withdrawn;
  await expect.poll(() => world.git(remote, "for-each-ref")).toBe("");

  const landing = server.api("/landings", { runs });
  // Once as a group, and once when the first has landed.
  for (const _ of ids) (await hold.next()).end();
  expect(await landing).toMatchObject({
    landed: [ids[0]],
    left: [{ run: ids[1], reasons: [{ code: "check-failed", detail: expect.stringContaining("on the worker ada") }] }],
  });
  expect((await server.api(`/runs/${ids[1]}`)).run.leftBehind.output).toContain("too much");
  expect(world.git(remote, "for-each-ref")).toBe("");
});

test("without Temporal, an unattended run and Land all run their checks and mutants themselves", async ({ world }) => {
  useTemporal(world, await freePort(), "unattended");
  Object.assign(world.env, { MUSTER_TEMPORAL_PATIENCE: "0", MUSTER_MUTATION_SECONDS: "" });
  const [server, repo] = [await world.serve(), world.repo(SUM)];
  const run = await server.ended(await server.launch(repo, SHIPS, { unattended: true }));
  expect(run.ending.outcome).toBe("ship");
  expect(kindsOf(run)).toEqual(["check on null", "mutation on null"]);
  expect(run.warnings).toContainEqual(expect.stringMatching(/^Checks ran on this machine.*cannot reach Temporal/));
  expect(run.warnings).toContainEqual(expect.stringMatching(/^Mutants were tried on this machine/));

  world.git(repo, "commit", "-q", "--allow-empty", "-m", "chore: move on");
  expect(await server.api("/landings", {})).toEqual({ landed: [run.id], left: [] });
  expect(await textsOf(server, run.id)).toContainEqual(
    expect.stringMatching(/^Land all ran its checks on this machine/),
  );
});

test.runIf(hasRelease)("a worker of the first release, which would drop `env`, gives no result", async ({ world }) => {
  const remote = useTemporal(world, port, "older");
  const server = await world.serve();
  world.cli = await buildRelease(join(world.dir, "release"));
  await startWorker(world, "old", "--remote", remote);
  const repo = world.repo(project({ env: { STRICT: "1" }, checks: { test: 'test -z "$STRICT"' } }));
  const id = await server.launch(repo, { builder: [wait] });
  await expect
    .poll(() => server.api("/faults"))
    .toMatchObject([{ error: "The worker old cannot read what it was sent." }]);
  expect((await server.api(`/runs/${id}`)).run.checks).toMatchObject([{ status: "queued" }]);
});

test("without the SDK, the setting is refused with how to install it", async ({ world }) => {
  useTemporal(world, port, "bare");
  delete world.env.NODE_PATH;
  const { exitCode, stderr } = await world.muster(["--no-open", "--port", "0"]);
  expect([exitCode, stderr]).toEqual([2, expect.stringContaining("npm install @temporalio/client")]);
});
