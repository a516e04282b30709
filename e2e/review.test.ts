import { on, once } from "node:events";
import {
  appendFileSync,
  closeSync,
  openSync,
  readdirSync,
  readFileSync,
  rmSync,
  statSync,
  writeFileSync,
} from "node:fs";
import { createServer } from "node:http";
import { join } from "node:path";
import { json } from "node:stream/consumers";
import { Ajv2020 } from "ajv/dist/2020";
import addFormats from "ajv-formats";
import { expect } from "vitest";
import { parse } from "yaml";
import { verifyFiles } from "../server/engine/checks/verify";
import { PULL_REQUEST, useGitHub } from "./support/github";
import { does, done, planFile, TALLY, task } from "./support/plans";
import { fix, pass, SUM, SUM_TESTS, wait, write } from "./support/projects";
import { test } from "./support/test";
import { ROOT } from "./support/world";

const MARKUP = "<img src=x onerror=alert(1)> [a](https://x.invalid) @all \x1b[31mred ```";
const schema = (name) => JSON.parse(readFileSync(join(ROOT, "dist/schemas", `${name}.json`), "utf8"));
const ajv = addFormats(new Ajv2020({ strict: false, addUsedSchema: false, code: { optimize: false } }));
function faultsIn(value, against) {
  return ajv.validate(against, value) ? null : ajv.errorsText();
}
function commitOnMain(world, repo, files) {
  world.write(repo, files);
  world.git(repo, "add", "-A");
  world.git(repo, "commit", "-qm", "feat: meanwhile");
  return world.git(repo, "rev-parse", "HEAD");
}

test("a report can be verified, keeps markup as text, and the API answers as it is described", async ({ world }) => {
  const repo = world.repo(SUM);
  const hub = useGitHub(world, repo);
  const server = await world.serve();
  const tests = `${SUM_TESTS.replace("adds zero", "keeps a number")}test("adds ten", () => assert.equal(sum(5, 10), 15));\n`;
  const evidence = ["sum.js:1", "sum.js:99", "gone.js", "check: test", "I ran it"];
  const builder = [
    fix,
    write("test/sum.test.js", tests),
    write("<b>page.html", "<script>fetch('/')</script>"),
    { claim: { summary: `fix: ${MARKUP}`, evidence } },
  ];
  const oracle = [{ verdict: { result: "PASS", summary: MARKUP } }];
  const id = await server.launch(repo, { builder, oracle }, { goal: MARKUP });
  const run = await server.ended(id);
  const { commit } = run.claims[0];
  expect(run.claims[0].testChanges).toEqual({ added: ["adds ten"], removed: [] });
  const references = (await server.api(`/runs/${id}/references`))[run.claims[0].id];
  expect(references.map(({ kind }) => kind)).toEqual(["file", "missing", "missing", "check", "words"]);

  const page = await server.api(`/runs/${id}/file?${new URLSearchParams({ at: commit, path: "<b>page.html" })}`);
  expect(new URL(page.url).origin).not.toBe(server.origin);
  expect((await fetch(page.url)).headers.get("content-security-policy")).toContain("sandbox allow-scripts");
  expect((await fetch(page.url.replace(commit, run.base))).status).toBe(403);
  await expect(server.api(`/runs/${id}/file?at=report&path=../../private/token`)).rejects.toThrow("404");

  // Whoever is reading the report keeps a whole one, and whoever hears of the pull request gets the new one.
  const report = join(world.state, "reports", id);
  const read = (name) => readFileSync(join(report, name), "utf8");
  const [earlier, reading] = [read("report.html"), openSync(join(report, "report.html"), "r")];
  const published = world.muster(["pr"]);
  await expect.poll(async () => (await server.api(`/runs/${id}`)).run.pullRequest, { interval: 1 }).toBeTruthy();
  expect((await server.api(`/runs/${id}/file?at=report&path=report.html`)).text).toContain(PULL_REQUEST);
  expect((await published).stdout).toBe(PULL_REQUEST);
  expect(readFileSync(reading, "utf8")).toBe(earlier);
  closeSync(reading);
  expect(world.git(hub.remote, "for-each-ref", "--format=%(refname:short) %(tree) %(authorname)")).toBe(
    `muster/${id} ${world.git(repo, "rev-parse", `${commit}^{tree}`)} Owner`,
  );
  expect(world.git(repo, "rev-parse", "main")).toBe(run.base);
  const { args, body } = hub.asked();
  expect(args.slice(0, 4)).toEqual(["pr", "create", `--head=muster/${id}`, "--base=main"]);
  expect(body).toContain("3 passed, 0 failed; 1 new, 0 removed");
  expect(body.replace(/^(`{4})text\n.*?\n\1$/gms, "")).not.toMatch(/<img|@all|x\.invalid/);
  await server.api(`/runs/${id}/pull-request`, { commit, title: "My own" });
  expect(hub.asked().args).toEqual(["pr", "edit", PULL_REQUEST, "--title=My own", "--body-file=-"]);
  await server.api(`/runs/${id}/pull-request`, { commit });
  expect(hub.asked().args).toEqual(["pr", "edit", PULL_REQUEST, "--body-file=-"]);

  const api = schema("openapi");
  for (const [path, { get }] of Object.entries<{ get }>(api.paths)) {
    const answer = get?.responses[200].content["application/json"];
    if (!answer || /\/(runtimes|file|output|\{id\})$/.test(path)) continue;
    const value = await server.api(
      `${path.slice(4).replace("{run}", id).replace("{seat}", "builder")}?${new URLSearchParams({ repo })}`,
    );
    expect([path, faultsIn(value, { ...answer.schema, components: api.components })]).toEqual([path, null]);
  }

  for (const name of ["status", "run-manifest"])
    expect(faultsIn(JSON.parse(read(`${name}.json`)), schema(name))).toBeNull();
  expect(read("report.html")).toContain("&lt;img src=x");
  expect(`${read("report.html")}${body}${args}`).not.toContain("\x1b");
  expect(read("report.html")).not.toMatch(/<(img|script|b>)/);

  expect(await world.muster(["verify", report])).toMatchObject({
    exitCode: 0,
    stdout: expect.stringContaining("passed 3 tests"),
  });
  for (const name of readdirSync(report, { recursive: true }).filter((each) => statSync(join(report, each)).isFile())) {
    const original = readFileSync(join(report, name));
    appendFileSync(join(report, name), "\n");
    expect((await verifyFiles(report)).faults).toEqual([`${name} was changed.`]);
    writeFileSync(join(report, name), original);
  }
  expect(await world.muster(["verify", report, world.repo(TALLY)])).toMatchObject({
    exitCode: 1,
    stdout: expect.stringContaining("does not have the commit"),
  });
  rmSync(join(report, "goal.md"));
  expect(await world.muster(["verify", report, repo])).toMatchObject({
    exitCode: 1,
    stdout: expect.stringContaining("goal.md is missing"),
  });
});

test("a denial's secret is masked in the report, a review reaches the author, and an update is proved again, with its conflicts resolved", async ({
  world,
}) => {
  const repo = world.repo(TALLY);
  const { remote } = useGitHub(world, repo);
  const server = await world.serve();
  const builder = [{ shell: "git push" }, ...does("a"), wait, ...does("a", 2), wait, ...does("a", 3)];
  const id = await server.launch(repo, { builder, oracle: [pass, wait, pass, wait, pass, wait, pass] });
  const head = async () => (await server.ended(id)).claims.at(-1).commit;
  const denial = { decision: "deny", note: "Use password=hunter2hunter2" };
  await server.api(`/runs/${id}/calls/${(await server.need(id, "approval")).call.id}/decision`, denial);
  await server.ended(id);
  // The oracle's brief quotes the note too.
  expect(readFileSync(join(world.state, "reports", id, "trace.jsonl"), "utf8")).not.toContain("hunter2");

  const comments = [{ path: "a.n", line: 1, side: "new", code: "1", text: "Make it two" }];
  await server.api(`/runs/${id}/review`, { at: await head(), comments });
  expect(world.git(repo, "show", `${await head()}:a.n`)).toBe("2");
  await expect(server.api(`/runs/${id}/update`, { commit: await head() })).rejects.toThrow("up to date");
  await server.api(`/runs/${id}/update`, { commit: await head(), ifBehind: true });

  const first = commitOnMain(world, repo, { "b.n": "1\n" });
  expect(await server.api(`/runs/${id}/target`)).toEqual({ target: "main", behind: 1 });
  expect((await world.muster(["update"])).exitCode).toBe(0);
  expect(await server.ended(id)).toMatchObject({ base: first, verdicts: { length: 3 } });

  const publish = async () => server.api(`/runs/${id}/pull-request`, { commit: await head() });
  await publish();
  world.git(repo, "reset", "-q", "--hard", "HEAD~");
  expect(await server.api(`/runs/${id}/target`)).toEqual({ target: "main", behind: 0, dropped: 1 });
  await expect(publish()).rejects.toThrow("main was rewritten");

  const second = commitOnMain(world, repo, { "a.n": "5\n" });
  await server.api(`/runs/${id}/update`, { commit: await head() });
  expect((await server.api(`/runs/${id}/landing`)).obstacle.error).toContain("yet to resolve the conflicts with main");
  const updated = await server.ended(id);
  expect(updated).toMatchObject({ base: second, nextBase: null });
  expect(updated.claims.at(-2).base).toBe(first);
  await publish();
  expect(world.git(remote, "rev-parse", `muster/${id}^@`)).toBe(second);
  await server.api(`/runs/${id}/land`, { commit: await head(), message: "feat: three" });
  expect(world.git(repo, "show", "--format=", "--name-only", "main")).toBe("a.n");
  expect(readFileSync(join(repo, "a.n"), "utf8")).toBe("3\n");
});

test("a follow-up goes on from a landing that came after an update and an amend", async ({ shared: world }) => {
  const repo = world.repo(TALLY);
  const server = await world.serve();
  const builder = [...does("a"), wait, ...does("c")];
  const id = await server.launch(repo, { builder, oracle: [pass, wait, pass, wait, pass] });
  const head = async () => (await server.ended(id)).claims.at(-1).commit;
  const commit = await head();
  commitOnMain(world, repo, { "b.n": "1\n", "key.txt": "private\n" });
  await server.api(`/runs/${id}/update`, { commit });
  const updated = await head();
  world.git(repo, "rm", "-q", "key.txt");
  world.git(repo, "commit", "-q", "--amend", "--no-edit");
  await server.api(`/runs/${id}/land`, { commit: updated, message: "feat: a" });
  await server.api(`/runs/${id}/follow-up`, { text: "Add c", unattended: true });
  await server.api(`/runs/${id}/land`, { commit: await head(), message: "feat: c" });
  expect(world.git(repo, "diff", "--name-only", "main~2", "main")).toBe("a.n\nc.n");
});

test("a file that the owner takes off the target between two tries at an update stays off", async ({ world }) => {
  const repo = world.repo(TALLY);
  const { remote } = useGitHub(world, repo);
  const server = await world.serve();
  const builder = [...does("a"), wait, { shell: "git push" }, ...does("a", 3)];
  const id = await server.launch(repo, { builder, oracle: [pass, wait, pass] });
  const head = async () => (await server.ended(id)).claims.at(-1).commit;
  const first = await head();
  commitOnMain(world, repo, { "a.n": "5\n", "key.txt": "private\n" });
  await server.api(`/runs/${id}/update`, { commit: first });
  await server.need(id, "approval");
  await server.api(`/runs/${id}/stop`, {});
  world.git(repo, "rm", "-q", "key.txt");
  world.git(repo, "commit", "-q", "--amend", "--no-edit");
  await server.api(`/runs/${id}/update`, { commit: first });
  const commit = await head();
  await server.api(`/runs/${id}/pull-request`, { commit });
  expect(world.git(remote, "log", "--full-history", `muster/${id}`, "--", "key.txt")).toBe("");
  await server.api(`/runs/${id}/land`, { commit, message: "feat: three" });
  expect(world.git(repo, "show", "--format=", "--name-only", "main")).toBe("a.n");
});

test("the run's branch catches up with a claim that was recorded just before a crash", async ({ world }) => {
  const repo = world.repo(TALLY);
  const first = await world.serve();
  const id = await first.launch(repo, { builder: does("a"), oracle: [{ send: { to: "owner", ask: "Why?" } }, wait] });
  await first.need(id, "message");
  const { run } = await first.api(`/runs/${id}`);
  first.child.kill("SIGKILL");
  await first.child;
  world.git(repo, "update-ref", `refs/heads/${run.branch}`, run.base);
  await world.serve();
  await expect.poll(() => world.git(repo, "rev-parse", run.branch)).toBe(run.claims[0].commit);
});

test("the webhook hears again of a limit that is reached again", async ({ world }) => {
  const heard = [];
  const hook = createServer(async (request, response) => {
    heard.push(...(await json(request)).needs.map(({ kind }) => kind));
    response.end();
  }).listen(0, "127.0.0.1");
  await once(hook, "listening");
  const server = await world.serve();
  await server.api("/settings", { webhook: `http://127.0.0.1:${hook.address().port}/`, afterSeconds: 0 });
  const builder = Array.from({ length: 8 }, (_, count) => write("a.n", `${count}\n`));
  const id = await server.launch(world.repo(TALLY), { builder }, { budget: { turns: 2 } });
  await expect.poll(() => heard).toEqual(["limit"]);
  await server.api(`/runs/${id}/limits`, { seat: null, measure: "turns", limit: 4 });
  await expect.poll(() => heard).toEqual(["limit", "limit"]);
  hook.close().closeAllConnections();
});

test("a plan's conflict with its target becomes a task, and a merge that fails the checks does not ship", async ({
  shared: world,
}) => {
  const repo = world.repo(TALLY);
  const server = await world.serve();
  const script = {
    "builder/T1": does("T1"),
    "builder/R1": [write("T1.n", "2\n"), done],
    "oracle/T1": [pass],
    "oracle/R1": [pass],
    oracle: [pass, wait, pass],
  };
  const id = await server.launch(repo, script, { plan: planFile(world, task("T1")), unattended: true });
  const update = async () => server.api(`/runs/${id}/update`, { commit: (await server.need(id, "finished")).commit });
  await server.ended(id);
  const base = commitOnMain(world, repo, { "T1.n": "4\n" });
  await update();
  expect(await server.ended(id)).toMatchObject({ base, tasks: [{ id: "T1" }, { id: "R1" }] });

  commitOnMain(world, repo, { "big.n": "9\n" });
  await update();
  await server.until(id, ({ checks }) => checks.some(({ claim, status }) => claim && status === "failed"));
  expect((await server.api(`/runs/${id}/landing`)).obstacle.error).toContain("does not ship");
});

test("the webhook hears once of what waits, and says why it failed", async ({ world }) => {
  const hook = createServer().listen(0, "127.0.0.1");
  await once(hook, "listening");
  const requests = on(hook, "request");
  const heard = async (status = 200) => {
    const [request, response] = (await requests.next()).value;
    const payload = { ...(await json(request)), authorization: request.headers.authorization };
    response.writeHead(status).end();
    return payload;
  };
  const server = await world.serve();
  await expect(server.api("/settings", { webhook: "file:///x" })).rejects.toThrow("starts with https://");
  const address = (password) => `http://me:${password}@127.0.0.1:${hook.address().port}/`;
  await server.api("/settings", { webhook: address("p%40ss"), afterSeconds: 0 });
  expect((await server.api("/settings")).webhook).toBe(address("****"));
  await Promise.all([expect(server.api("/settings/test", {})).rejects.toThrow("status 500"), heard(500)]);

  const builder = [
    { shell: "git push '<!channel>'" },
    write("a.n", "1\n2\n"),
    { send: { to: "owner", ask: "Which?", evidence: ["a.n:2"] } },
    write("a.n", "3\n"),
    wait,
  ];
  const id = await server.launch(world.repo(TALLY), { builder });
  await heard(404);
  await expect.poll(async () => (await server.api("/settings")).failure).toContain("404");
  await server.api("/settings", { webhook: `${address("****")}corrected`, afterSeconds: 0 });
  expect(await heard()).toMatchObject({
    authorization: `Basic ${btoa("me:p@ss")}`,
    content: expect.stringContaining("\\<!channel\\>"),
    text: expect.stringContaining("&lt;!channel&gt;"),
    needs: [{ run: id, kind: "approval" }],
  });
  const denial = { decision: "deny", note: "Use password=hunter2hunter2" };
  await server.api(`/runs/${id}/calls/${(await server.need(id, "approval")).call.id}/decision`, denial);
  expect((await heard()).needs).toMatchObject([{ kind: "message" }]);
  expect((await server.api("/audit?state=denied")).entries[0].note).toBe("Use password=••••••••••••••");

  const { messages } = await server.until(id, (run) => run.seats[0].state === "idle" && run);
  const [{ at, line }] = (await server.api(`/runs/${id}/references`))[messages[0].id];
  expect([line, (await server.api(`/runs/${id}/file?at=${at}&path=a.n`)).text]).toEqual([2, "1\n2\n"]);

  const secret = await server.launch(world.repo(TALLY), { builder }, { goal: "Acquire Initech", storeBodies: false });
  const told = await heard();
  expect(told.needs[0].run).toBe(`private-${secret.slice(-6)}`);
  expect(JSON.stringify(told)).not.toMatch(/initech/i);
  hook.close().closeAllConnections();
});

test("the shipped schemas take Muster's own files, and refuse a wrong one", () => {
  const yaml = (path) => parse(readFileSync(join(ROOT, path), "utf8"));
  const within = (folder, name) => readdirSync(join(ROOT, folder)).map((file) => [`${folder}/${file}`, name]);
  const files = [
    ...within("teams", "team"),
    ...within("specialists", "specialist"),
    [".muster/muster.yaml", "muster"],
    ["demo/rehearsal.yaml", "rehearsal"],
  ];
  for (const [path, name] of files) expect([path, faultsIn(yaml(path), schema(name))]).toEqual([path, null]);
  expect(
    faultsIn(
      { checks: { a: "true", b: { run: "x", paths: "src" } }, copy: ".env", policy: { commands: { deny: "x" } } },
      schema("muster"),
    ),
  ).toBeNull();
  expect(faultsIn({ name: "x", agents: { a: { mode: "boss" } } }, schema("team"))).toContain("mode");
});
