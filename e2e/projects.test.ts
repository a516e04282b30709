import { once } from "node:events";
import { existsSync, mkdirSync, readdirSync, readFileSync, rmSync } from "node:fs";
import { createServer } from "node:http";
import { join } from "node:path";
import { execaSync } from "execa";
import { expect } from "vitest";
import { claim, DETECTED_SUM, fix, pass, SHIPS, SUM, SUM_FIXED, SUM_TESTS, wait, write } from "./support/projects";
import { test, toolResults } from "./support/test";

const statusOf = ({ report }) => JSON.parse(readFileSync(join(report, "status.json"), "utf8"));
const rows = (checks) =>
  checks.map(({ name, seat, claim, status }) => `${name} ${seat ?? (claim ? "claim" : "base")} ${status}`);
const under = (folder, files) =>
  Object.fromEntries(Object.entries(files).map(([path, text]) => [`${folder}/${path}`, text]));

/** A server on loopback that sandboxed commands can ask. `ask` is a command that fails unless the answer is 200. */
async function service(answer) {
  const server = createServer(async (request, response) =>
    response.writeHead((await answer(request.url)) ? 200 : 500).end(),
  );
  await once(server.listen(0, "127.0.0.1").unref(), "listening");
  return (path) =>
    `node -e 'fetch("http://127.0.0.1:${server.address().port}/${path}").then((r) => process.exit(r.ok ? 0 : 1))'`;
}

test("a run starts in one package of a pnpm workspace, and installs once for two claims", async ({ world }) => {
  const manifest = JSON.stringify({
    name: "sum",
    type: "module",
    scripts: { test: "node --test" },
    dependencies: { zero: "workspace:*" },
  });
  const repo = world.repo({
    "package.json": "{}",
    ".gitignore": "node_modules\n",
    "pnpm-workspace.yaml": "packages: [packages/*]\n",
    ...under("packages/zero", {
      "package.json": '{"name": "zero", "version": "1.0.0"}',
      "index.js": "module.exports = 0;\n",
    }),
    ...under("packages/sum", { ...DETECTED_SUM, "package.json": manifest }),
  });
  execaSync("pnpm", ["install", "--lockfile-only", "--offline"], { cwd: repo, env: world.env, extendEnv: false });
  world.git(repo, "add", "-A");
  world.git(repo, "commit", "-qm", "lock");
  const planted = { shell: `node -e 'require("fs").mkdirSync("node_modules/planted")'` };
  const real = write("sum.js", 'import zero from "zero";\nexport const sum = (a, b) => a + b + zero;\n');
  const run = await world.rehearse(join(repo, "packages/sum"), {
    builder: [planted, claim, wait, real, claim],
    oracle: [pass],
  });
  expect(run).toMatchObject({ outcome: "ship" });
  expect(world.git(repo, "diff", "--name-only", "main", run.branch)).toBe("packages/sum/sum.js");
  const setups = statusOf(run).checks.filter(({ kind, seat }) => kind === "setup" && !seat);
  expect(rows(setups)).toEqual(["setup base passed", ...Array(2).fill("setup claim not-needed")]);
  expect(
    existsSync(join(world.state, "work", run.run, "installs/.checks/files/packages/sum/node_modules/planted")),
  ).toBe(false);
});

test("a Python project ships with pytest, and a check whose paths are untouched is not needed", async ({
  shared: world,
}) => {
  const repo = world.repo({
    "api/calc.py": "def add(a, b):\n    return a - b\n",
    "api/test_calc.py": "from calc import add\n\ndef test_add():\n    assert add(1, 2) == 3\n",
    "web/index.html": "",
    ".muster/muster.yaml":
      "setup: null\nchecks:\n  api: { run: python3 -m pytest --junitxml=out.xml, folder: api, paths: [api], junit: out.xml }\n  web: { run: exit 1, paths: [web] }\n",
  });
  world.git(repo, "sparse-checkout", "set", "api", ".muster");
  const run = await world.rehearse(repo, {
    builder: [write("api/calc.py", "def add(a, b):\n    return a + b\n"), claim],
    oracle: [pass],
  });
  const { checks } = statusOf(run);
  expect([run.outcome, ...rows(checks)]).toEqual([
    "ship",
    "api base failed",
    "api claim passed",
    "web claim not-needed",
  ]);
  expect(checks[0].failures).toEqual(["test_calc > test_add"]);
});

test("a submodule, an LFS file, an ignored .env and a failing pre-commit hook", async ({ shared: world }) => {
  const secret = "tr0ub4dor-and-3";
  const library = world.repo({ "zero.txt": "0" }, "library");
  const check = `test "$(cat vendor/lib/zero.txt big.bin)" = 0large && . ./.env && echo "key $API_KEY" && node --test`;
  const repo = world.repo({
    ...SUM,
    ".gitignore": ".env\n",
    "check.sh": check,
    ".muster/muster.yaml": "copy: [.env]\nchecks: { test: sh check.sh }",
  });
  world.git(repo, "lfs", "install", "--local");
  world.git(repo, "lfs", "track", "*.bin");
  world.write(repo, { "big.bin": "large", ".env": `API_KEY=${secret}\n` });
  world.git(repo, "-c", "protocol.file.allow=always", "submodule", "add", "-q", library, "vendor/lib");
  world.git(repo, "add", "-A");
  world.git(repo, "commit", "-qm", "more");
  world.git(repo, "submodule", "deinit", "-f", "vendor/lib");
  world.write(repo, {
    ".git/hooks/pre-commit": "#!/bin/sh\necho first complaint\ngit diff --cached --name-only >&2\nexit 1\n",
  });

  const server = await world.serve();
  const run = await world.rehearse(repo, {
    builder: [{ shell: "cat .env" }, fix, { shell: "sh check.sh" }, claim],
    oracle: [pass],
  });
  expect(run).toMatchObject({ outcome: "ship" });
  expect(world.git(repo, "diff", "--name-only", "main", run.branch)).toBe("sum.js");
  const results = toolResults(world, run.run, "builder");
  expect([results[0], results[2]]).toEqual([
    expect.stringContaining("call-refused"),
    expect.stringContaining("key ••••••••"),
  ]);
  const logs = readdirSync(join(run.report, "checks")).map((name) =>
    readFileSync(join(run.report, "checks", name), "utf8"),
  );
  expect([...results, ...logs].join()).not.toContain(secret);

  const land = () => server.api(`/runs/${run.run}/land`, { commit: run.commit, message: "fix: add" });
  await expect(land()).rejects.toThrow("first complaint\nsum.js");
  expect((await server.api(`/launch?repo=${repo}`)).offeredChecks).toMatchObject([{ name: "pre-commit" }]);
  rmSync(join(repo, ".git/hooks/pre-commit"));
  await land();
  expect(world.git(repo, "show", "--name-only", "--format=%an")).toBe("Owner\n\nsum.js");

  rmSync(library, { recursive: true });
  rmSync(join(world.state, "submodules"), { recursive: true });
  await expect(server.launch(repo, SHIPS)).rejects.toThrow("The submodule vendor/lib cannot be fetched");
});

test("two runs at once serve on ports of their own, and an exclusive check runs alone", async ({ shared: world }) => {
  const both = new EventTarget();
  let arrived = 0;
  // The base's two servers are held open until both are listening.
  const ask = await service(async () =>
    ++arrived === 1 ? once(both, "up") : both.dispatchEvent(new Event("up")) || true,
  );
  const serves = `require("node:http").createServer().listen(process.env.PORT, () => process.exit(require("node:child_process").spawnSync("sh", ["ask.sh"]).status));`;
  const checks = "checks:\n  web: node serve.cjs\n  db: { run: node --test, exclusive: true }\n";
  const repo = world.repo({ ...SUM, "serve.cjs": serves, "ask.sh": ask(""), ".muster/muster.yaml": checks });
  await world.serve();
  const runs = await Promise.all([1, 2].map(() => world.rehearse(repo, SHIPS)));
  expect(runs.map(({ outcome }) => outcome)).toEqual(["ship", "ship"]);
  const all = runs.flatMap((run) => statusOf(run).checks);
  const overlaps = (a, b) => a !== b && a.startedAt < b.endedAt && b.startedAt < a.endedAt;
  expect(all.filter((a) => a.name === "db" && all.some((b) => overlaps(a, b)))).toEqual([]);
});

test("an excused failure lets a run ship, until a second test breaks", async ({ shared: world }) => {
  const tests = `${SUM_TESTS}test("is ancient", () => assert.fail());\n`;
  const repo = world.repo({ ...SUM, "test/sum.test.js": tests });
  const server = await world.serve();
  const id = await server.launch(repo, SHIPS);
  const { checks } = await server.until(id, (run) => run.claims[0]?.returnedBy && run);
  expect(checks[0].failures).toEqual(["adds two numbers", "is ancient"]);
  await expect(server.api(`/runs/${id}/excuse`, { check: "test", tests: ["adds zero"] })).rejects.toThrow(
    "on the base",
  );
  await server.api(`/runs/${id}/excuse`, { check: "test", tests: ["is ancient"] });
  expect(await server.need(id, "finished")).toMatchObject({ outcome: "ship" });

  world.write(repo, {
    ".muster/muster.yaml": "checks:\n  test: { run: node --test, retries: 0, excuse: [is ancient, adds zero] }\n",
  });
  const broken = await world.rehearse(repo, {
    builder: [write("sum.js", "export const sum = () => 3;\n"), claim],
    oracle: [pass],
  });
  expect(broken.codes).toContain("check-failed");
});

test("a flaky check costs no round, and a set-up that breaks by itself goes to the owner", async ({
  shared: world,
}) => {
  const [asked, broken] = [[], { now: false }];
  const ask = await service((path) => (path === "/setup" ? !broken.now : asked.push(path) !== 2));
  const repo = world.repo({
    ...SUM,
    "setup.sh": ask("setup"),
    "flaky.sh": ask("check"),
    ".muster/muster.yaml": "setup: sh setup.sh\nchecks: { test: sh flaky.sh }",
  });
  const server = await world.serve();
  const id = await server.launch(repo, { builder: [fix, { shell: "git push nowhere" }, claim], oracle: [pass] });
  const { call } = await server.need(id, "approval");
  await server.until(id, (run) => run.checks[0].endedAt);
  broken.now = true;
  await server.api(`/runs/${id}/calls/${call.id}/decision`, { decision: "deny" });
  const { check } = await server.need(id, "setup");
  broken.now = false;
  await server.api(`/runs/${id}/checks/${check.id}/rerun`, {});
  expect((await server.ended(id)).claims).toMatchObject([{ returnedBy: null }]);
  expect(readFileSync(join(world.state, "reports", id, "report.md"), "utf8")).toContain("is flaky");
});

test("a shallow clone's detached worktree ships, is previewed, and lands signed", async ({ shared: world }) => {
  const dev = `require("node:http").createServer((_, r) => r.end(require("node:fs").readFileSync("sum.js"))).listen(process.env.PORT);`;
  const origin = world.repo({ ...SUM, "dev.cjs": dev, ".muster/muster.yaml": "dev: node dev.cjs" });
  world.git(origin, "commit", "-q", "--allow-empty", "-m", "second");
  world.git(origin, "branch", "-m", "trunk");
  const [clone, repo, key] = ["clone", "linked", "key"].map((name) => join(world.dir, name));
  world.git(world.dir, "clone", "-q", "--depth=1", `file://${origin}`, clone);
  world.git(clone, "worktree", "add", "-q", "--detach", repo);
  execaSync("ssh-keygen", ["-q", "-t", "ed25519", "-N", "", "-f", key]);
  for (const setting of [
    ["gpg.format", "ssh"],
    ["user.signingKey", key],
    ["commit.gpgSign", "true"],
  ])
    world.git(clone, "config", ...setting);

  const server = await world.serve();
  const run = await world.rehearse(repo, SHIPS);
  await server.api(`/runs/${run.run}/preview`, {});
  const preview = async () => (await server.api(`/runs/${run.run}`)).preview;
  await expect.poll(preview).toMatchObject({ state: "ready" });
  const { url } = await preview();
  expect(await (await fetch(url)).text()).toBe(SUM_FIXED);
  await server.api(`/runs/${run.run}/land`, { commit: run.commit, message: "fix: add" });
  expect([readFileSync(join(repo, "sum.js"), "utf8"), world.git(repo, "cat-file", "commit", "HEAD")]).toEqual([
    SUM_FIXED,
    expect.stringContaining("SSH SIGNATURE"),
  ]);
  await expect(fetch(url)).rejects.toThrow();
});

test("an empty folder becomes a project, whose proposed checks count once the owner accepts them", async ({
  world,
}) => {
  const repo = join(world.dir, "new");
  mkdirSync(repo);
  const server = await world.serve([repo]);
  await server.api("/repositories", { path: repo });
  const builder = [
    ...Object.entries({ ...DETECTED_SUM, "sum.js": SUM_FIXED }).map(([path, text]) => write(path, text)),
    claim,
  ];
  const id = await server.launch(repo, { builder, oracle: [pass] });
  const { commit, proposes } = await server.need(id, "proposal");
  expect(proposes.checks).toMatchObject([{ name: "test", command: "npm test" }]);
  await server.api(`/runs/${id}/proposal/accept`, { commit });
  expect(await server.need(id, "finished")).toMatchObject({ outcome: "ship" });
  expect((await server.ended(id)).checks).toMatchObject([{ name: "test", status: "passed" }]);
});

test("a build does not prove a project whose tests no check runs, and its set-up may install git hooks", async ({
  shared: world,
}) => {
  const scripts = { prepare: "git config core.hooksPath .githooks", build: "node --check sum.js" };
  const manifest = (more) => JSON.stringify({ type: "module", scripts: { ...scripts, ...more } });
  const repo = world.repo({
    ...DETECTED_SUM,
    "package.json": manifest({}),
    ".muster/muster.yaml": "setup: npm run prepare\n",
  });
  const server = await world.serve();
  const builder = [fix, claim, wait, write("package.json", manifest({ test: "node --test" })), claim];
  const id = await server.launch(repo, { builder, oracle: [pass, wait, pass] });
  const held = await server.need(id, "unproven");
  expect(held.reasons).toMatchObject([{ code: "no-checks", detail: expect.stringContaining("test/sum.test.js") }]);
  expect(readFileSync(join(repo, ".git/config"), "utf8")).not.toContain("hooksPath");
  await server.api(`/runs/${id}/rework`, { commit: held.commit, note: "Add a test script" });
  const { commit } = await server.need(id, "proposal");
  await server.api(`/runs/${id}/proposal/accept`, { commit });
  expect(await server.need(id, "finished")).toMatchObject({ outcome: "ship" });
});

test("a bad copy entry and a missing toolchain are named before any agent starts, and a choice of copies is kept", async ({
  shared: world,
}) => {
  const repo = world.repo({ ...SUM, ".gitignore": ".env\n" });
  world.write(repo, { ".env": "A=1\n" });
  const server = await world.serve();
  const refusals = [
    [{ copy: [".env.local"] }, "does not exist"],
    [{ checks: [{ name: "a", command: "true", paths: ["."] }] }, "match no file"],
    [{ copy: ["../secrets"] }, "inside the repository"],
    [{ setup: "cd . && mix deps.get" }, "needs `mix`, which is not on PATH"],
  ];
  for (const [more, message] of refusals) await expect(server.launch(repo, SHIPS, more)).rejects.toThrow(message);
  expect(await server.api(`/launch?repo=${repo}`)).toMatchObject({ likelyCopies: [".env"], project: { copy: [] } });
  await server.launch(repo, SHIPS, { copy: [".env"] });
  expect((await server.api(`/launch?repo=${repo}`)).project.copy).toEqual([".env"]);
});

test("a claim that holds a copied secret is refused, and a check that edits files does not help the next", async ({
  shared: world,
}) => {
  const checks = `copy: [.env]\nchecks:\n  format: cp fixed.js sum.js\n  test: { run: node --test, retries: 0 }\n`;
  const leak = '. ./.env && echo "$API_KEY" > leak';
  const repo = world.repo({
    ...SUM,
    "fixed.js": SUM_FIXED,
    "leak.sh": leak,
    "db.txt": "postgres",
    ".gitignore": ".env\n",
    ".muster/muster.yaml": checks,
  });
  world.write(repo, { ".env": "DB_PASSWORD=postgres\nAPI_KEY=made-up-12345\n" });
  const run = await world.rehearse(repo, { builder: [{ shell: "sh leak.sh" }, claim, { shell: "rm leak" }, claim] });
  expect(toolResults(world, run.run, "builder")[1]).toContain("leak would commit a value");
  expect(rows(statusOf(run).checks).slice(-2)).toEqual(["format claim passed", "test claim failed"]);
});
