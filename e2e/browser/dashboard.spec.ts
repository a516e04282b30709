import { readFileSync } from "node:fs";
import { join } from "node:path";
import { expect, type Locator, type Page } from "@playwright/test";
import { planFile, task } from "../support/plans";
import { claim, fix, pass, SUM, SUM_FIXED, wait } from "../support/projects";
import { article, button, expectAccessible, shipLine, test } from "./test";

/** No such program exists: the gate asks about its host, and nothing happens once it is let through. */
const sync = (name: string) => ({ shell: `MUSTER_NETWORK=shop.invalid shopctl sync --to https://${name}.invalid` });
const asks = [{ send: { to: "owner", ask: "What next?" } }, wait];

async function tabTo(page: Page, target: Locator): Promise<void> {
  await expect(target).toBeEnabled();
  while (!(await target.evaluate((element) => element === document.activeElement))) await page.keyboard.press("Tab");
}

async function jump(page: Page, words: string): Promise<void> {
  await page.keyboard.press("Control+k");
  await expect(page.getByRole("combobox", { name: "Jump to" })).toBeFocused();
  await page.keyboard.type(words);
  await expect(page.getByRole("dialog").getByRole("option", { selected: true })).toContainText(words);
  await page.keyboard.press("Enter");
}

test("a run goes from launch to landing by keyboard alone", async ({ page, world }) => {
  const repo = world.repo(SUM);
  const server = await world.serve([repo]);
  const { keyboard } = page;
  await page.goto(await server.link());
  await expect(page.getByText("No runs yet")).toBeVisible();
  await keyboard.press("n");
  await expect(page.getByLabel("Goal")).toBeFocused();
  await keyboard.insertText("Fix <b>the</b> bug");
  await expect(page.getByRole("radio", { name: "pair" })).toBeChecked();
  await tabTo(page, page.getByLabel("Rehearsal script"));
  await keyboard.insertText(world.yaml({ builder: [sync("a"), sync("b"), fix, claim], oracle: [pass] }));
  await expectAccessible(page);
  await keyboard.press("Enter");

  const card = article(page, "builder wants to run a command");
  await expect(card).toContainText("a.invalid");
  await expectAccessible(page);
  // No "a" approves here: not before the card has the focus, not when it is held, and not in the note.
  await keyboard.down("a");
  await keyboard.press("j");
  await keyboard.down("a");
  await keyboard.up("a");
  await keyboard.type("dnot that one\n");
  await expect(card).toContainText("b.invalid");
  await keyboard.type("aj");
  await jump(page, "Approve once");
  await expect(shipLine(page)).toContainText("Ships");
  const { entries } = await server.api("/audit?q=shopctl");
  expect(entries).toMatchObject([{ state: "allowed" }, { state: "denied", note: "not that one" }]);

  await jump(page, "ready to land");
  await expect(page.locator(":focus")).toContainText(/Fix <b>the<\/b> bug.*Ready to land/);
  await expectAccessible(page);
  await keyboard.press("l");
  await tabTo(page, button(page, "Land on main"));
  await keyboard.press("Enter");
  await expect(page.getByRole("table", { name: "Runs" })).toContainText("Landed");
  expect(readFileSync(join(repo, "sum.js"), "utf8")).toBe(SUM_FIXED);
});

test("similar requests notify once and are approved together on a phone, but not one that came later", async ({
  page,
  context,
  world,
  server,
}) => {
  const titles: string[] = [];
  await context.exposeFunction("notified", (title: string) => titles.push(title));
  // A browser with no screen has every tab in front, and shows no notification.
  await context.addInitScript(`
    document.hasFocus = () => false;
    window.Notification = class extends EventTarget {
      static permission = "granted";
      static requestPermission = async () => "granted";
      constructor(title) { super(); notified(title); window.shown = this; }
      close() {}
    };`);
  await page.setViewportSize({ width: 375, height: 700 });
  await page.goto(await server.link("/settings/"));
  await page.getByRole("switch", { name: "Desktop notifications" }).click();
  await page.mouse.move(0, 0);
  await expect(page.getByText("No webhook is set.")).toBeVisible();
  await expectAccessible(page);
  const second = await context.newPage();
  await second.goto(server.origin);
  await expect(second.getByText("No runs yet")).toBeVisible();

  const script = { "builder/T001": [sync("a"), ...asks], "builder/T002": [sync("b"), sync("c"), ...asks] };
  const id = await server.launch(world.repo(SUM), script, { plan: planFile(world, task("T001"), task("T002")) });
  await expect.poll(() => titles).toEqual([expect.stringContaining("waits for approval")]);
  await button(second, "Approve plan").click();
  await expect(second.getByRole("article").filter({ hasText: "a.invalid" })).toBeVisible();
  await expect(second.getByRole("article").filter({ hasText: "b.invalid" })).toBeVisible();
  await expect.poll(() => titles.slice(1)).toEqual([expect.stringContaining("shopctl sync")]);
  await second.close();

  await page.evaluate(`shown.dispatchEvent(new Event("click"))`);
  await expect(page).toHaveURL(new RegExp(id));
  const group = article(page, "2 similar requests");
  await expect(group).toContainText("a.invalid");
  await expect(group).toContainText("b.invalid");
  const waiting = async () => (await server.api(`/runs/${id}`)).run.calls;
  const b = (await waiting()).find(({ action }) => action.command.includes("b.invalid"));
  await server.api(`/runs/${id}/calls/${b.id}/decision`, { decision: "once" });
  await expect(page.getByRole("article").filter({ hasText: "c.invalid" })).not.toContainText("a.invalid");
  await page.getByRole("button", { name: "Group with 1 like request" }).first().click();
  for (const part of [page.getByRole("navigation", { name: "Main" }), group])
    expect(await part.evaluate((box) => box.getBoundingClientRect().left + box.scrollWidth)).toBeLessThanOrEqual(375);
  await button(page, "Approve both once").click();
  await expect.poll(waiting).toEqual([]);
  expect(titles.filter((title) => title.includes("shopctl"))).toHaveLength(1);
});

test("the teams editor marks an error in place, keeps unsaved text, and saves comments", async ({ page, world }) => {
  const repo = world.repo(SUM);
  const server = await world.serve([repo]);
  await page.goto(await server.link("/teams/?team=pair"));
  await button(page, "Copy to this project").click();
  const editor = page.getByLabel("Team as YAML");
  await expect(editor).toHaveValue(/name: my-pair/);
  const source = (mode: string) => `# Ours.\nname: duo\nagents:\n  scout:\n    mode: ${mode} # for now\n`;
  await editor.fill(source("wander"));
  await expect(page.getByRole("alert").filter({ hasText: "Line 5" })).toContainText("wander");
  await expect(button(page, "Save")).toBeDisabled();
  await expectAccessible(page);

  await page.getByRole("link", { name: "Grants" }).click();
  await expect(page.getByText("No grant is in force")).toBeVisible();
  await page.getByRole("link", { name: "Teams" }).click();
  await expect(editor).toHaveValue(source("wander"));
  await editor.fill(source("implement"));
  await expect(page.getByRole("region", { name: "Topology" })).toContainText("scout");
  // A save that is answered late leaves the owner where they have gone since.
  await page.route("**/api/teams", async (route) => {
    await button(page, "New team").click();
    await route.continue();
  });
  await button(page, "Save").click();
  const duo = page.getByRole("link", { name: /^duo/ });
  await expect
    .poll(() => duo.evaluateAll((links) => links.map((link) => link.getAttribute("href"))))
    .toEqual([expect.stringContaining("duo.yaml")]);
  await expect(editor).toHaveValue(/name: my-team/);
  await duo.click();
  await page.getByRole("link", { name: "Use in a run" }).click();
  await expect(page.getByRole("radio", { name: "duo" })).toBeChecked();
  await page.getByRole("heading", { name: "New run" }).click();
  await page.keyboard.press("n");
  await expect(page.getByRole("radio", { name: "pair" })).toBeChecked();
  await expect(page.getByLabel("Goal")).toBeEmpty();
  expect(readFileSync(join(repo, ".muster/teams/duo.yaml"), "utf8")).toBe(source("implement"));
});
