import { existsSync, rmSync } from "node:fs";
import { join } from "node:path";
import { expect } from "vitest";
import { test } from "../../e2e/support/test";
import { addWorktree, removeWorktreesIn } from "./worktrees";

test("the worktrees that a crash left in a folder are removed, even half removed ones, and no others", async ({
  world,
}) => {
  const repo = world.repo({ "a.txt": "a\n" });
  const [whole, half, own] = ["run/whole", "run/half", "run-of-mine"].map((name) => join(world.dir, name));
  for (const path of [whole, half, own]) await addWorktree(repo, path, "main");
  rmSync(half, { recursive: true });

  await removeWorktreesIn(repo, join(world.dir, "run"));
  expect(world.git(repo, "worktree", "list", "--porcelain").match(/(?<=^worktree ).*/gm)).toEqual([repo, own]);
  expect(existsSync(whole)).toBe(false);
});
