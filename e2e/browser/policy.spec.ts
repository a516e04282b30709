import { existsSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { expect, type Page } from "@playwright/test";
import { fix, SUM, wait } from "../support/projects";
import { addRemote, article, button, openTab, PUSH, test } from "./test";

/** An open question keeps the builder idle, where it would otherwise be reminded to claim. */
const ask = { send: { to: "owner", context: "That is done.", ask: "What next?" } };
const asks = [ask, wait];

const goTo = (page: Page, name: string) =>
  page.getByRole("navigation", { name: "Main" }).getByRole("link", { name }).click();
const rows = (page: Page, name: string) => page.getByRole("list", { name, exact: true }).getByRole("listitem");

test("a remembered pattern covers the next call, lists its use, and asks again once revoked; a habit becomes a suggestion", async ({
  page,
  world,
  watch,
}) => {
  // No such program exists: the gate asks about its host, and nothing happens once it is let through.
  const sync = (name: string) => ({ shell: `MUSTER_NETWORK=shop.invalid shopctl sync --to https://${name}.invalid` });
  const out = join(world.dir, "out");
  world.write(out, { keep: "" });
  const writes = ["1", "2", "3", "4"].map((name) => ({ shell: `echo hi > '${out}/${name}'` }));
  await watch({ builder: [sync("a"), sync("b"), ...asks, sync("c"), ...writes, ...asks] });
  const card = article(page, "builder wants to run a command");
  await expect(card).toContainText("Covers connecting to shop.invalid");
  await card.getByLabel("How long it holds").selectOption("for 7 days");
  await button(page, "Approve and remember").click();
  await expect(article(page, "builder asks you")).toBeVisible();

  await goTo(page, "Grants");
  await expect(rows(page, "In force")).toHaveText([/Pattern.*every run.*Expires in 7 days/]);
  await page.getByRole("link", { name: /^\d uses?$/ }).click();
  await expect(rows(page, "Calls").first()).toContainText(/b\.invalid.*Allowed by a grant/);
  await page.goBack();
  const other = await page.context().newPage();
  await other.goto(page.url());
  await expect(rows(other, "In force")).toHaveCount(1);
  await button(page, "Revoke").click();
  await expect(rows(other, "Expired and revoked")).toHaveText([/Revoked just now/]);
  await other.close();
  await goTo(page, "Audit");
  await expect(rows(page, "Calls").filter({ hasText: /Grant (made|revoked)/ })).toHaveText([
    /revoked/,
    /shop.invalid.*made/,
  ]);

  await goTo(page, "Needs you");
  await page.getByLabel("Reply to builder").fill("Go on.");
  await button(page, "Send reply").click();
  // Home shows nothing new while the pointer is over its table, which has just moved up under it.
  await page.mouse.move(0, 0);
  await expect(card).toContainText("c.invalid");
  await card.getByLabel("What to remember").selectOption("this exact call");
  await card.getByLabel("Where it holds").selectOption("in this run");
  await button(page, "Approve and remember").click();
  for (const { shell } of writes.slice(0, 3)) {
    await page.mouse.move(0, 0);
    await card.filter({ hasText: shell }).getByRole("button", { name: "Approve once" }).click();
  }
  await page.getByRole("link", { name: "A suggested grant" }).click();
  await expect(rows(page, "In force")).toHaveText([/c\.invalid.*Exact call.*only in Fix the bug/]);
  await expect(page.getByRole("region", { name: "Suggested grants" })).toContainText(/writing.*3 approvals in 1 run/);
  await button(page, "Accept").click();
  await expect(rows(page, "In force").first()).toContainText(/\/out.*every run.*Until revoked.*1 use/);
  await expect.poll(() => existsSync(join(out, "4"))).toBe(true);
});

test("the audit explains a decision, keeps its view in the address and exports it", async ({ page, world, watch }) => {
  const repo = world.repo(SUM);
  addRemote(world, repo);
  const id = await watch({ builder: [fix, { shell: "git reset --hard" }, { shell: PUSH }, ...asks] }, repo);
  await page.getByLabel("Note to the agent").fill("keep-it-local");
  await button(page, "Deny").click();
  await openTab(page, "Calls");
  await page.getByRole("link", { name: "Search in the audit" }).click();
  await expect(page.getByRole("combobox", { name: "Run" })).toHaveValue(id);

  await page.getByRole("searchbox").fill("reset hard");
  await button(page, "Search").click();
  await expect(rows(page, "Calls")).toHaveCount(1);
  await rows(page, "Calls").click();
  await expect(rows(page, "Calls")).toContainText("--source=refs/muster/saved/");
  await page.getByLabel("Decision").selectOption("Denied");
  await page.getByRole("link", { name: "Show all calls" }).click();
  await expect(page.getByRole("searchbox")).toHaveValue("");

  await page.getByLabel("Decision").selectOption("Denied");
  await page.reload();
  await rows(page, "Calls").click();
  await expect(rows(page, "Calls")).toContainText(/Rules met.*Decided byYou.*keep-it-local.*It did not run/);
  const [download] = await Promise.all([page.waitForEvent("download"), button(page, "Export JSONL").click()]);
  const lines = readFileSync(await download.path(), "utf8")
    .trim()
    .split("\n");
  expect(lines.map((line) => JSON.parse(line))).toMatchObject([
    { runId: id, state: "denied", action: { command: PUSH } },
  ]);
});

test("what is pre-approved or accepted on the launch form passes unasked", async ({ page, world, server }) => {
  const repo = world.repo({ ...SUM, ".muster/muster.yaml": "policy: { commands: { allow: git push } }" });
  const remote = addRemote(world, repo);
  const out = join(world.dir, "out");
  world.write(out, { keep: "" });
  await page.goto(await server.link("/launch/"));
  await page.getByLabel("Repository").fill(repo);
  await page.getByLabel("Goal").fill("Fix the bug");
  await page
    .getByLabel("Rehearsal script")
    .fill(world.yaml({ builder: [{ shell: PUSH }, { shell: `echo hi > '${out}/a'` }, ...asks] }));
  const rules = page.getByRole("region", { name: "Project rules" });
  await expect(rules).toContainText(/not applied until you accept.*Run git push without asking/);
  await button(page, "Accept").click();
  await expect(rules).toContainText("Accepted");

  await page.getByLabel("Network").selectOption("Only these hosts");
  const hosts = page.getByRole("textbox", { name: "Hosts" });
  await expect(hosts).toHaveValue(/npmjs/);
  await hosts.fill("https://a.invalid");
  await expect(hosts).toHaveAccessibleDescription(/is not a host/);
  await expect(button(page, "Launch")).toBeDisabled();
  await hosts.fill("a.invalid");

  await page.getByText("Pre-approve", { exact: true }).click();
  await page.getByLabel("Paths").fill("out");
  await expect(page.getByText("give a path that starts with / or ~")).toBeVisible();
  await expect(button(page, "Launch")).toBeDisabled();
  await page.getByLabel("Paths").fill(out);
  await page.getByLabel("For how long").selectOption("4 hours");
  await button(page, "Launch").click();
  await expect(article(page, "builder asks you")).toBeVisible();
  expect(existsSync(join(out, "a"))).toBe(true);
  expect(world.git(remote, "branch")).toContain("backup");

  await button(page, "Pre-approved for 4 hours").click();
  await button(page, "Revoke").click();
  await expect(button(page, "Pre-approval revoked")).toBeVisible();
  await expect(button(page, "Sandboxed, 1 host")).toBeVisible();
  await page.goto(new URL(`/launch/?${new URLSearchParams({ repo })}`, page.url()).href);
  await expect(hosts).toHaveValue("a.invalid");
});

test("a run says what it goes without, and a word from the owner settles a loop", async ({ page, world }) => {
  world.env.MUSTER_SANDBOX = "off";
  const server = await world.serve();
  const repo = world.repo({ ...SUM, ".muster/muster.yaml": "policy: { commands: { allow: git push } }" });
  const fails = { shell: "ls missing" };
  const id = await server.launch(repo, { builder: [ask, fails, fails, fails, wait] });
  await page.goto(await server.link(`/run/?id=${id}`));
  for (const [name, text] of [
    ["No sandbox", "MUSTER_SANDBOX"],
    ["Rules not accepted", "Run git push without asking"],
  ]) {
    await button(page, name).click();
    await expect(page.getByRole("region", { name })).toContainText(text);
    await page.keyboard.press("Escape");
  }

  const card = article(page, "builder keeps repeating a call");
  await expect(card).toContainText(/ls missing.*3 times in a row/);
  await card.getByLabel("Write to builder").fill("There is no such file.");
  await button(page, "Send message").click();
  await expect(card).toBeHidden();
  await openTab(page, "Messages");
  await expect(article(page, "Message from you to builder")).toContainText("Delivered");
});
