import { existsSync, readFileSync, renameSync } from "node:fs";
import { join } from "node:path";
import { expect } from "vitest";
import { drive } from "./support/driven";
import { SUM_FIXED } from "./support/projects";
import { test } from "./support/test";

test("work outlasts git gc, a stale lock, a moved repository and archiving, and what does not land is named", async ({
  world,
}) => {
  const project = "setup: echo made > made.txt\nchecks: { test: node --test }";
  const files = { ".gitignore": "*.local\n", ".muster/muster.yaml": project };
  const { server, id, repo, asked, after, shell, mcp } = await drive(world, "pi", { files });
  const claim = mcp("muster", "claim", { summary: "fix: add" });
  // The team has no oracle.
  async function overridden() {
    const { claims } = await server.until(id, (run) => run.checks.every(({ endedAt }) => endedAt) && run);
    await server.api(`/runs/${id}/override`, { commit: claims.at(-1).commit, reason: "I have read it" });
    return server.ended(id);
  }
  let request = await after(
    await asked(),
    shell("mkdir web && (cd web && git init -q && echo 1 > app.js) && echo mine > notes.local"),
  );
  const { worktree } = (await server.api(`/runs/${id}`)).run.seats[0];
  world.write(worktree, { "sum.js": SUM_FIXED });
  world.git(repo, "gc", "--quiet", "--prune=now");
  world.write(world.git(worktree, "rev-parse", "--absolute-git-dir"), { "index.lock": "" });

  renameSync(repo, `${repo} moved`);
  await request.reply(claim);
  const cause = `The repository is no longer at ${repo}.`;
  expect(await server.api("/faults")).toMatchObject([{ error: cause }]);
  await expect(server.api(`/runs/${id}/diff`)).rejects.toThrow(cause);
  renameSync(`${repo} moved`, repo);
  request = await asked();
  expect(request.body).toContain("notes.local: git ignores it");
  await request.reply({ say: "Done." });
  const { branch, claims } = await overridden();
  expect(world.git(repo, "diff", "--name-only", "main", branch).split("\n")).toEqual(["sum.js", "web/app.js"]);
  expect(claims[0].leftOut.map(({ path }) => path)).toEqual(["notes.local", "web/.git/"]);

  world.write(worktree, { "late.js": "late\n" });
  expect((await server.api(`/runs/${id}/landing`)).unclaimed).toMatchObject([{ files: ["late.js"] }]);
  const { stdout } = await world.muster(["archive"]);
  const [{ ref, folder }] = (await server.api(`/runs/${id}`)).run.saved;
  expect(stdout).toContain(ref);
  expect(readFileSync(join(folder, "notes.local"), "utf8")).toBe("mine\n");
  expect(existsSync(worktree)).toBe(false);
  expect(world.git(repo, "for-each-ref", "refs/muster/held")).toBe("");

  await server.api(`/runs/${id}/follow-up`, { text: "Take the late edit too" });
  request = await after(await asked(), shell("cat late.js notes.local && git -C web rev-parse --git-dir"));
  expect(request.body).toContain(String.raw`late\nmine\n.git`);
  expect(request.body).toContain("work-restored");
  await (await after(request, claim)).reply({ say: "Done." });
  await overridden();

  world.write(worktree, { "later.js": "later\n" });
  expect((await world.muster(["land"])).stdout).toContain("later.js: changed, and in no claim");
  expect(world.git(repo, "show", "--name-only", "--format=", "main").split("\n")).toEqual([
    "late.js",
    "sum.js",
    "web/app.js",
  ]);
});
