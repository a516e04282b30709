import { readFileSync } from "node:fs";
import { join } from "node:path";
import { expect } from "@playwright/test";
import { does, done, plan, TALLY, task } from "../support/plans";
import { pass, wait, write } from "../support/projects";
import { article, button, openTab, shipLine, terminal, test } from "./test";

const FIRST_TWO = [
  task("T001", { Verify: "grep one notes.txt", "Must Not": "Shout" }),
  task("T002", { Verify: "grep two notes.txt" }),
];
const questions = [
  { question: "Where do notes go?", why: "It decides which files change.", suggested: ["In notes.txt", "In a wiki"] },
  { question: "How many notes?", why: "Each one is a task.", suggested: ["One"] },
];
// Whichever of the two merges second meets the conflict, so both know how to resolve it.
const notes = (word: string) => [write("notes.txt", `${word}\n`), done, wait, write("notes.txt", "one\ntwo\n"), done];

const SCRIPT = {
  planner: [
    { interview: { questions } },
    wait,
    { goal: { text: "notes.txt holds notes." } },
    wait,
    { goal: { text: "notes.txt holds two notes." } },
    wait,
    { plan: { markdown: plan(...FIRST_TWO) } },
  ],
  challenger: [{ verdict: { result: "WARN", summary: "Nothing adds to the tally" } }],
  "builder/T001": notes("one"),
  "builder/T002": notes("two"),
  "builder/T003": [done, wait, ...does("T003")],
  oracle: [pass, wait, pass],
};

test("a vague goal ships by way of an interview, an edited plan and parallel tasks", async ({
  page,
  world,
  server,
}) => {
  const repo = world.repo(TALLY);
  const graph = page.getByRole("list", { name: "Task graph" });

  await test.step("launch the planned team", async () => {
    await page.goto(await server.link("/launch/"));
    await page.getByLabel("Repository").fill(repo);
    await page.getByLabel("Goal").fill("Make the notes better");
    await page.getByLabel("Rehearsal script").fill(world.yaml(SCRIPT));
    await page.getByRole("radio", { name: "planned" }).check();
    await button(page, "Launch").click();
  });

  await test.step("answer by a suggestion and in one's own words, then confirm the goal", async () => {
    await expect(page.getByRole("radio", { name: "In notes.txt Recommended" })).toBeChecked();
    await page.getByRole("group", { name: "How many notes?" }).getByLabel("Your own answer").fill("Two");
    await openTab(page, "Map");
    await expect(page.getByRole("tabpanel").getByRole("img", { name: "planner waits on you" })).toBeVisible();
    await openTab(page, "Tasks");
    await page.reload();
    await expect(page.getByLabel("Your own answer").last()).toHaveValue("Two");
    await button(page, "Send answers").click();
    await page.getByLabel("Proposed goal").fill("notes.txt holds exactly two.");
    await button(page, "Send back with edits").click();
    await page.mouse.move(0, 0);
    await expect(page.getByLabel("Proposed goal")).toHaveValue("notes.txt holds two notes.");
    expect((await world.muster(["log", "--search", "exactly two"])).stdout).toContain("sent the goal back");
    await page.getByLabel("Proposed goal").fill("notes.txt holds two notes, and the tally grows.");
    await button(page, "Confirm goal").click();
  });

  await test.step("a faulty edit names its line, and a good one is approved", async () => {
    const card = article(page, "Approve the plan");
    await expect(card).toContainText("grep one notes.txt");
    await expect(card).toContainText(/Must Not.*Shout/);
    await expect(card).toContainText("Nothing adds to the tally");
    await button(page, "Edit the Markdown").click();
    await page.getByLabel("Plan as Markdown").fill(plan(...FIRST_TWO, task("T003", { "Depends On": "T009" })));
    await page.reload();
    await expect(card.getByRole("alert")).toContainText("Line 25: T003 depends on T009");
    await expect(button(page, "Approve edited plan")).toBeDisabled();
    await page.getByLabel("Plan as Markdown").fill(plan(...FIRST_TWO, task("T003")));
    await expect(card.getByRole("list", { name: "Planned tasks" })).toContainText("test -f T003.n");
    await button(page, "Approve edited plan").click();
    await page.mouse.move(0, 0);
  });

  await test.step("three tasks ship, after one conflict and one rejected claim", async () => {
    await expect(graph.getByRole("link")).toHaveCount(3);
    await expect(graph).toContainText("Done");
    await expect(shipLine(page)).toContainText("Ships");
    await expect(graph.getByRole("link")).toHaveText([/T001.*Done/, /T002.*Done/, /T003.*Done/]);
    const evidence = page.getByRole("region", { name: "Evidence", exact: true });
    await expect(evidence.getByText("Sent back with a conflict")).toHaveCount(1);
    await expect(evidence.getByText("Sent back by the checks")).toHaveCount(1);
    await expect(evidence.getByText("reused", { exact: true }).first()).toBeVisible();
    await expect(page.getByRole("tabpanel")).toContainText("and the tally grows");
    const branch = world.git(repo, "branch", "--list", "muster/*", "--format=%(refname:short)");
    expect(world.git(repo, "show", `${branch}:notes.txt`)).toBe("one\ntwo");
    const { id } = await server.ended(branch.replace("muster/", ""));
    expect(readFileSync(join(world.state, "reports", id, "report.html"), "utf8")).toMatch(
      /First goal.*notes better.*Confirmed goal.*tally grows.*How many notes\?.*Two.*Replaced by the owner/s,
    );
  });

  await test.step("a task has an address, which shows its own changes", async () => {
    await graph.getByRole("link", { name: "T003" }).click();
    await page.reload();
    const detail = page.getByRole("region", { name: "Task T003" });
    await expect(detail).toContainText("1 file");
    await expect(detail.getByRole("link", { name: "builder-T003" })).toBeVisible();
  });

  await test.step("every terminal is in the grid, and one is enlarged and searched", async () => {
    await openTab(page, "Terminal");
    await page.getByRole("navigation", { name: "Seats" }).getByRole("link", { name: "All", exact: true }).click();
    const grid = page.getByRole("list", { name: "Terminals" });
    await expect(grid.getByRole("link", { name: /^builder-/ })).toHaveCount(3);
    // No frame passes between the two clicks, as on a busy machine. The second must act on what the first opened.
    await grid.getByRole("link", { name: "builder-T003" }).evaluate(async (tile: HTMLElement) => {
      tile.click();
      await Promise.resolve();
      document.querySelector<HTMLElement>("a[aria-label=Enlarge]")?.click();
    });
    await expect(page).toHaveURL(/seat=builder-T003.*wide=1/);
    await expect(page.getByRole("region", { name: "Team", exact: true })).toBeHidden();
    await expect(terminal(page, "builder-T003")).toContainText("claim");
    await page.getByLabel("Search the terminal").fill("<kickoff");
    await expect(page.getByRole("search")).toContainText("1 of 1");
    await expect(terminal(page, "builder-T003")).toContainText("<kickoff");
    await openTab(page, "Tasks");
    await graph.getByRole("link", { name: "T001" }).click();
    await expect(page).toHaveURL(/task=T001.*wide=1/);
  });
});
