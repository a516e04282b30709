import { existsSync } from "node:fs";
import { join } from "node:path";
import { expect } from "@playwright/test";
import { does, TALLY } from "../support/plans";
import { processesIn } from "../support/processes";
import { pass } from "../support/projects";
import { article, button, expectAccessible, openTab, PUSH, shipLine, terminal, test } from "./test";

const team = (prompt) =>
  `name: pair\nagents:\n  builder: { mode: implement }\n  oracle: { mode: oracle, prompt: ${prompt} }\n`;

test("a paused run outlasts its server, resumes with a changed team, and two tabs decide one call once", async ({
  page,
  context,
  world,
  server,
  watch,
}) => {
  const repo = world.repo({ ...TALLY, ".muster/teams/pair.yaml": team("Be kind") });
  const id = await watch({ builder: [{ shell: PUSH }, ...does("a")], oracle: [pass] }, repo);
  await expect(article(page, "builder wants to run a command")).toBeVisible();
  await button(page, "Pause").click();
  await expect(shipLine(page)).toContainText("Paused");

  world.write(repo, { ".muster/teams/pair.yaml": team("Be strict") });
  server.child.kill("SIGKILL");
  await expect(page.getByRole("alert", { name: "Disconnected" })).toBeVisible();
  const second = await world.serve();
  await page.waitForURL(`${second.origin}/run/?id=${id}`);
  await expect(shipLine(page)).toContainText("Paused");
  await button(page, "Resume").click();
  await expect(page.getByRole("list", { name: "Changed fields" })).toHaveText(
    /^team.agents.oracle.prompt− Be kind\+ Be strict$/,
  );
  await page.getByLabel("With the current files").check();

  // A change made while the dialog is open is shown before it is used.
  world.write(repo, { ".muster/teams/pair.yaml": team("Be exact") });
  await button(page, "Resume run").click();
  await expect(page.getByRole("dialog")).toContainText(/changed again.*Be exact/);
  await button(page, "Resume run").click();
  await expect(button(page, "Pause")).toBeVisible();

  // Each tab's decision is held back until both are on their way.
  const other = await context.newPage();
  await other.goto(page.url());
  const held = [];
  await context.route("**/decision", (route) => held.push(route) === 2 && held.map((each) => each.continue()));
  const statuses = [page, other].map(async (tab) => (await tab.waitForResponse("**/decision")).status());
  await button(page, "Approve once").click();
  await button(other, "Deny").click();
  const answers = await Promise.all(statuses);
  expect([...answers].sort()).toEqual([200, 409]);
  const [first, late, holds] =
    answers[0] === 200 ? ([page, other, "approved"] as const) : ([other, page, "denied"] as const);
  await expect(late.getByText("already settled").locator("..")).toContainText(`It was ${holds}.`);
  await expect(late.getByRole("main").getByRole("alert")).toHaveCount(0);
  await expect(first.getByText("already settled")).toBeHidden();
  await other.close();

  await expect(shipLine(page)).toContainText("Ships");
  expect((await second.ended(id)).team.agents.oracle.prompt).toBe("Be exact");
  const frees = page.getByText(/archiving frees \d+ [kM]B/);
  await expect(frees).toBeVisible();
  await button(page, "Archive").click();
  await expect(page.getByText("Archived", { exact: true })).toBeVisible();
  await expect(frees).toBeHidden();
  expect(existsSync(join(world.state, "work", id))).toBe(false);
});

test("a command that hangs is listed with a Stop, which lets its agent go on, and the run's Stop ends all the rest", async ({
  page,
  server,
  watch,
}) => {
  const serves = `cd test && node -e 'console.log("up", 6 * 7); setTimeout(() => {}, 2e5)'`;
  const id = await watch({
    builder: ["sleep 900 &", "echo 3 passed; sleep 901", PUSH, serves].map((shell) => ({ shell })),
  });
  const running = page.getByRole("region", { name: "Running" }).getByRole("listitem");
  await expect(running).toHaveText([/^sleep 900 &Stopbuilder, in the background · \d+s/, /^echo 3 passed/]);
  await expectAccessible(page);
  await button(page, "Stop echo 3 passed; sleep 901").click();
  await expect(article(page, "builder wants to run a command")).toBeVisible();
  await expect(running).toHaveCount(1);

  await button(page, "Deny").click();
  await openTab(page, "Terminal");
  const screen = terminal(page, "builder");
  await expect(screen).toContainText("up 42");
  // The sandbox numbers its processes anew, so the program is found by its folder.
  const folder = join((await server.api(`/runs/${id}`)).run.seats[0].worktree, "test");
  expect(processesIn(folder)).not.toEqual([]);

  await button(page, "Stop").click();
  await button(page, "Stop run").click();
  await expect(shipLine(page)).toContainText("Stopped");
  await expect.poll(() => processesIn(folder)).toEqual([]);
  await page.reload();
  await expect(page.getByText("Last screen, read-only")).toBeVisible();
  await expect(screen).toContainText("up 42");
});
