import { existsSync } from "node:fs";
import { join } from "node:path";
import { expect } from "@playwright/test";
import { button, test } from "./test";

test("another tool's agents become a team only once the owner accepts it", async ({ page, world }) => {
  const repo = world.repo({ ".claude/agents/critic.md": "---\ntools: Read\n---\nFind faults." }, "shop");
  const server = await world.serve([repo]);
  await page.goto(await server.link("/teams/"));
  await page.getByRole("link", { name: "From another tool" }).click();
  await button(page, "Read").click();
  await expect(page.getByText("is read-only by its tools")).toBeVisible();
  expect(world.git(repo, "status", "--porcelain")).toBe("");
  await button(page, "Accept").click();
  await expect(page.getByText("Saved as")).toBeVisible();
  expect(existsSync(join(repo, ".muster/teams/shop-claude.yaml"))).toBe(true);
});
