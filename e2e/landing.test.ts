import { existsSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { expect } from "vitest";
import { claim, pass, SHIPS, SUM, SUM_FIXED } from "./support/projects";
import { test } from "./support/test";

async function finished(world, repo, script = SHIPS) {
  const server = await world.serve();
  const id = await server.launch(repo, script, { unattended: true });
  await server.ended(id);
  const { commit, message } = await server.api(`/runs/${id}/landing`);
  return { server, id, commit, message, land: () => server.api(`/runs/${id}/land`, { commit, message }) };
}

test("no hook runs before a landing, which spares uncommitted work, names a conflict, makes one commit and pushes nothing", async ({
  shared: world,
}) => {
  const repo = world.repo(SUM);
  world.git(world.dir, "init", "-q", "--bare", "origin.git");
  world.git(repo, "remote", "add", "origin", join(world.dir, "origin.git"));
  const mark = join(world.dir, "hook ran");
  for (const hook of ["pre-commit", "post-checkout", "reference-transaction", "post-commit"]) {
    world.write(repo, { [`.git/hooks/${hook}`]: `#!/bin/sh\ntouch '${mark}'\n` });
  }
  const { id, land } = await finished(world, repo);
  expect(existsSync(mark)).toBe(false);

  world.write(repo, { "sum.js": "mine\n" });
  await expect(land()).rejects.toThrow(/overwrite your uncommitted changes to sum\.js/);
  world.git(repo, "commit", "-qam", "fix: my way");
  await expect(land()).rejects.toThrow(/conflicts with main in sum\.js/);
  expect(readFileSync(join(repo, "sum.js"), "utf8")).toBe("mine\n");
  expect(world.git(repo, "status", "--porcelain")).toBe("");

  world.git(repo, "reset", "-q", "--hard", "HEAD~");
  world.write(repo, { "later.txt": "committed meanwhile" });
  world.git(repo, "add", "-A");
  world.git(repo, "commit", "-qm", "docs: later");
  world.write(repo, { "later.txt": "not committed" });

  await land();
  expect(world.git(repo, "log", "-2", "--format=%an %s")).toBe(
    "Owner fix: add instead of subtracting\nOwner docs: later",
  );
  expect(readFileSync(join(repo, "sum.js"), "utf8")).toBe(SUM_FIXED);
  expect(world.git(repo, "status", "--porcelain")).toBe(" M later.txt");
  expect(world.git(repo, "ls-remote", "origin")).toBe("");
  expect(existsSync(join(world.state, "work", id))).toBe(false);
  await expect(land()).rejects.toThrow("already landed");
});

test("a run that does not ship lands only after an override, which the report shows", async ({ shared: world }) => {
  const repo = world.repo(SUM);
  const script = { builder: [{ write: { path: "notes.md", content: "x" } }, claim], oracle: [pass] };
  const { server, id, commit, land } = await finished(world, repo, script);
  await expect(land()).rejects.toThrow("does not ship");
  await server.api(`/runs/${id}/override`, { commit, reason: "The test is wrong" });
  await land();
  expect(readFileSync(join(world.state, "reports", id, "report.md"), "utf8")).toContain("The test is wrong");
});
