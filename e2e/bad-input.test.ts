import { once } from "node:events";
import { existsSync, mkdirSync, readdirSync, readFileSync } from "node:fs";
import { createServer } from "node:net";
import { join } from "node:path";
import { describe, expect } from "vitest";
import { SHIPS, SUM } from "./support/projects";
import { useProvider } from "./support/provider";
import { test } from "./support/test";

function expectNothingMade(world, repo) {
  expect(world.git(repo, "for-each-ref", "--format=%(refname)")).toBe("refs/heads/main");
  expect(world.git(repo, "worktree", "list").split("\n")).toHaveLength(1);
  expect(existsSync(join(world.state, "work")) ? readdirSync(join(world.state, "work")) : []).toEqual([]);
}

describe("refused with exit code 2, the cause and the fix", () => {
  test("a folder that is not a git repository", async ({ world }) => {
    expect(await world.rehearse(world.home, SHIPS)).toMatchObject({
      exitCode: 2,
      error: `${world.home} is not a git repository.`,
      fix: expect.stringContaining("git init"),
    });
    expect(await world.muster([world.home, "--no-open"])).toMatchObject({ exitCode: 2 });
  });

  test("a repository with no commits", async ({ shared: world }) => {
    const repo = join(world.dir, "empty");
    mkdirSync(repo);
    world.git(repo, "init", "-q");
    const { exitCode, stderr } = await world.rehearse(repo, SHIPS);
    expect([exitCode, stderr]).toEqual([2, expect.stringMatching(/has no commits.*\n.*git commit/)]);
  });

  test("a port that is in use", async ({ world }) => {
    const taken = createServer().listen(0, "127.0.0.1");
    await once(taken, "listening");
    const { port } = taken.address();
    const { exitCode, stderr } = await world.muster([world.repo(SUM), "--port", String(port), "--no-open"]);
    taken.close();
    expect([exitCode, stderr]).toEqual([2, expect.stringMatching(`Port ${port} is already in use.*\n.*--port`)]);
  });

  test.for([
    [".muster/muster.yaml", "setup: 'true'\nchecks:\n  test: [npm\n", /muster\.yaml:[34]/],
    [".muster/muster.yaml", "checks:\n  test: npm test\nsetpu: npm ci\n", /muster\.yaml:3.*setpu/],
    [".muster/teams/pair.yaml", "name: pair\nagents:\n  builder:\n    mode: build\n", /pair\.yaml:4.*implement/s],
  ])("a broken %s, with its line", async ([path, text, message], { world }) => {
    const repo = world.repo({ ...SUM, [path]: text });
    expect(await world.rehearse(repo, SHIPS)).toMatchObject({ exitCode: 2, stderr: expect.stringMatching(message) });
    expectNothingMade(world, repo);
  });

  test("a rehearsal with an unknown step", async ({ shared: world }) => {
    const { exitCode, error } = await world.rehearse(world.repo(SUM), "builder:\n  - say: hi\n  - shel: ls\n");
    expect([exitCode, error]).toEqual([2, expect.stringMatching(/\.yaml:3.*shel/)]);
  });

  test("an agent program that is missing", async ({ world }) => {
    world.env.MUSTER_PI = join(world.dir, "no-such-pi");
    const repo = world.repo(SUM);
    expect(await world.rehearse(repo, SHIPS)).toMatchObject({
      exitCode: 2,
      error: expect.stringMatching(/pi is missing/),
    });
    expectNothingMade(world, repo);
  });

  test("no model, with the way to add one", async ({ world }) => {
    const { exitCode, stderr } = await world.muster(["run", world.repo(SUM), "--goal", "Fix it"]);
    expect([exitCode, stderr]).toEqual([2, expect.stringMatching(/no model.*\/login.*muster demo/s)]);
  });

  test.for([["run"], ["run", "--goal", "x", "--nope"], ["--port", "http"]])("the usage %s", async (args, { world }) => {
    expect(await world.muster(args)).toMatchObject({
      exitCode: 2,
      stdout: "",
      stderr: expect.stringMatching(/^error: /),
    });
  });
});

describe("an unattended run ends, and says why,", () => {
  test("when the set-up fails", async ({ world }) => {
    const repo = world.repo({ ...SUM, ".muster/muster.yaml": "setup: echo no such package; exit 3\n" });
    const run = await world.rehearse(repo, SHIPS);
    expect(run).toMatchObject({
      outcome: "no-ship",
      stderr: expect.stringMatching(/exited with 3.*no such package.*Correct `setup`/s),
    });
    expectNothingMade(world, repo);
  });

  test("when a check hangs", async ({ shared: world }) => {
    const repo = world.repo({ ...SUM, ".muster/muster.yaml": "checks:\n  test: { run: sleep 600, timeout: 0.2 }\n" });
    const { reasons } = await world.rehearse(repo, SHIPS);
    expect(reasons[0]).toEqual({ code: "check-failed", detail: expect.stringMatching(/timed out.*raise its timeout/) });
  });

  test("when the agent program exits", async ({ world }) => {
    world.write(world.dir, { pi: "#!/bin/sh\necho cannot find module; exit 7\n" });
    world.env.MUSTER_PI = join(world.dir, "pi");
    const repo = world.repo(SUM);
    const run = await world.rehearse(repo, SHIPS);
    expect(run).toMatchObject({
      exitCode: 1,
      stderr: expect.stringMatching(/exited with code 7.*cannot find module/s),
    });
    expectNothingMade(world, repo);
  });

  test("when the provider refuses the agent", async ({ world }) => {
    await useProvider(world, (_, response) =>
      response.writeHead(401).end(JSON.stringify({ error: { message: "Incorrect API key" } })),
    );
    const { exitCode, stderr } = await world.muster(["run", world.repo(SUM), "--goal", "Fix it", "--unattended"]);
    expect([exitCode, stderr]).toEqual([1, expect.stringMatching(/refused builder.*Incorrect API key.*\/login/s)]);
  });
});

test("files saved with a BOM, CRLF and other letter case mean the same, and a dirty checkout is left alone", async ({
  shared: world,
}) => {
  const saved = (text) => `\uFEFF\r\n${text.replaceAll("\n", "\r\n")}\r\n`;
  const repo = world.repo({ ...SUM, ".muster/muster.yaml": saved("Checks:\n  test: node --test\n") });
  const team = world.yaml(saved("name: two\nagents:\n  builder: {mode: Implement}\n  oracle: {Mode: ORACLE}\n"));
  const script = saved(readFileSync(world.yaml(SHIPS), "utf8").replace("builder", "Builder"));
  world.write(repo, { "sum.js": "half an edit", "notes.txt": "mine" });
  world.git(repo, "add", "notes.txt");
  const before = world.git(repo, "status", "--porcelain=v2", "--branch");

  const run = await world.rehearse(repo, script, "--team", team);
  expect(run.outcome).toBe("ship");
  expect(world.git(repo, "diff", "--name-only", "main", run.branch)).toBe("sum.js");
  expect(world.git(repo, "status", "--porcelain=v2", "--branch")).toBe(before);
  expect(readFileSync(join(repo, "sum.js"), "utf8")).toBe("half an edit");
});
