import { expect } from "@playwright/test";
import { landedCopy, store } from "../support/stored";
import { expectAccessible, test } from "./test";

test("Home shows the runs a page at a time, while needs, the palette and the audit cover them all", async ({
  world,
  page,
}) => {
  store(world, 2, 60, landedCopy);
  const server = await world.serve();
  await page.goto(await server.link());
  const pager = page.getByRole("navigation", { name: "Pages of runs" });
  const goals = page.getByRole("table", { name: "Runs" }).getByRole("link");
  await expect(pager).toContainText("1–50 of 61 runs");
  await expect(goals).toHaveCount(50);
  await expect(
    page.getByRole("region", { name: "Needs you" }).getByRole("link", { name: "Add a", exact: true }),
  ).toBeVisible();
  await expectAccessible(page);

  await pager.getByRole("link", { name: "Older" }).click();
  await expect(goals).toHaveCount(11);
  await page.reload();
  await expect(goals.first()).toHaveText("Goal number 10");
  await pager.getByRole("link", { name: "Newer" }).click();
  await expect(goals.first()).toHaveText("Goal number 60");

  await page.getByLabel("Search runs").fill("NUMBER 57 goal");
  await expect(goals).toHaveText(["Goal number 57"]);
  await page.getByLabel("Search runs").fill("");
  await page.getByLabel("Status").selectOption("ship");
  await page.reload();
  await expect(goals).toHaveText(["Add a"]);

  await page.keyboard.press("ControlOrMeta+k");
  await page.getByRole("combobox", { name: "Jump to" }).fill("Goal number 7");
  await expect(page.getByRole("option", { name: /^Goal number 7\b/ })).toBeVisible();
  await page.goto(await server.link("/audit/"));
  await expect(page.getByRole("combobox", { name: "Run" }).getByRole("option")).toHaveCount(62);
});
