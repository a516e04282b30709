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
import { SHIPS, SUM, wait } from "./support/projects";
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

test("an unattended run that cannot reach Temporal runs its checks itself", async ({ world }) => {
  useTemporal(world, await freePort(), "unattended");
  world.env.MUSTER_TEMPORAL_PATIENCE = "0";
  const { outcome, report } = await world.rehearse(world.repo(SUM), SHIPS);
  expect(outcome).toBe("ship");
  expect(readFileSync(join(report, "trace.jsonl"), "utf8")).toContain("cannot reach Temporal");
});

test("without the SDK, the setting is refused with how to install it", async ({ world }) => {
  useTemporal(world, port, "bare");
  delete world.env.NODE_PATH;
  const { exitCode, stderr } = await world.muster(["--no-open", "--port", "0"]);
  expect([exitCode, stderr]).toEqual([2, expect.stringContaining("npm install @temporalio/client")]);
});
