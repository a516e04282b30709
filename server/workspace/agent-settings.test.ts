import { existsSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { expect } from "vitest";
import { test } from "../../e2e/support/test";
import { resetAgentSettings } from "./agent-settings";
import { addWorktree } from "./worktrees";

test("a program that starts in a subfolder gets the base's settings there and above, and nothing else changes", async ({
  world,
}) => {
  const repo = world.repo({ "apps/web/opencode.json": "base" });
  const worktree = await addWorktree(repo, join(world.dir, "seat"), "HEAD");
  const planted = ["apps/web/.gemini/settings.json", "apps/.opencode/plugin/a.js", ".mcp.json", "test/.mcp.json"];
  world.write(worktree.path, Object.fromEntries([...planted, "apps/web/opencode.json"].map((path) => [path, "own"])));
  await resetAgentSettings(worktree, "HEAD", "apps/web");
  expect(planted.filter((path) => existsSync(join(worktree.path, path)))).toEqual(["test/.mcp.json"]);
  expect(readFileSync(join(worktree.path, "apps/web/opencode.json"), "utf8")).toBe("base");
});
