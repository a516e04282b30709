import { readFileSync } from "node:fs";
import { expect } from "@playwright/test";
import { PULL_REQUEST, useGitHub } from "../support/github";
import { claim, fix, pass, SUM, SUM_TESTS, wait, write } from "../support/projects";
import { article, button, expectAccessible, openTab, shipLine, test } from "./test";

const MARKUP = "<img src=x data-agent> \x1b[31mred";
const NOTES = `# Notes\n\n${MARKUP}\n\n![far](https://x.invalid/a.png) ![near](dot.svg) [run](javascript:alert(1)) [page](page.html)\n`;
const PAGE = "<body><script>try { parent.document.title } catch { document.write('Walled off') }</script>";
const BULK = `mkdir bulk && seq -f 'export const n%g = 1;' 5000 > bulk/long.js && seq -s, 5000 > bulk/wide.js && printf 'a\\0b' > bulk/blob.bin && printf '\\357\\273\\277caf\\351' > docs/old.log`;

const builder = [
  fix,
  write("test/sum.test.js", SUM_TESTS.replace("adds zero", "keeps a number")),
  write("docs/notes.md", NOTES),
  write("docs/page.html", PAGE),
  write(
    "docs/dot.svg",
    '<svg xmlns="http://www.w3.org/2000/svg" width="16" height="16"><circle cx="8" cy="8" r="8" fill="teal"/></svg>',
  ),
  write("docs/<b>é\x1b.json", '{"sum":[1,2]}'),
  { shell: BULK },
  { send: { to: "owner", context: MARKUP, urgency: "low" } },
  {
    send: {
      to: "owner",
      context: "The sign was wrong.",
      ask: "Is that all?",
      evidence: ["bulk/long.js:4321", "gone.js", "sum.js:2"],
    },
  },
  wait,
  { claim: { ...claim.claim, evidence: ["sum.js:1", "check: test"] } },
  wait,
  write("sum.js", "export const sum = (left, right) => left + right;\n"),
  claim,
];

test("the owner reads the evidence, reviews the work, updates it and opens a pull request", async ({ page, world }) => {
  const repo = world.repo(SUM);
  const hub = useGitHub(world, repo);
  const server = await world.serve();
  const id = await server.launch(
    repo,
    { builder, oracle: [pass, wait, pass, wait, pass] },
    { goal: `Fix the sum ${MARKUP}` },
  );
  await page.goto(await server.link(`/run/?id=${id}&tab=messages`));
  const panel = page.getByRole("tabpanel");
  const file = (name: string) => panel.getByRole("region", { name });
  const pick = (name: string) => panel.getByRole("navigation", { name: "Files" }).getByRole("link", { name }).click();

  await test.step("messages are filtered by their address, and evidence leads to its line", async () => {
    await panel.getByRole("button", { name: "Open ASKs 1" }).click();
    await page.reload();
    await expect(panel.getByRole("article")).toHaveCount(1);
    await expect(panel).toContainText("gone.js There is no such file");
    await expect(panel).toContainText("sum.js:2 That file ends at line 1");
    await panel.getByRole("link", { name: "bulk/long.js:4321" }).click();
    await expect(panel.locator("[aria-current=location]")).toContainText("const n4321");
    await expect(panel.locator("[aria-current=location]")).toBeInViewport();
    await page.goBack();
    await panel.getByRole("button", { name: "Reply" }).click();
    await panel.getByLabel("Reply to builder").fill("That is all.");
    await panel.getByRole("button", { name: "Send reply" }).click();
    await panel.getByRole("link", { name: "Clear the filters" }).click();
    await expect(panel.getByRole("listitem").filter({ hasText: "Is that all?" }).getByRole("article")).toHaveCount(2);
    await expect(shipLine(page)).toContainText("Ships");
    await expect(article(page, "Claim 1").getByRole("list", { name: "Tests" })).toHaveText(
      "2 passed0 failed0 new0 removed",
    );
    await expect(page.locator("[data-agent]")).toHaveCount(0);
    await expectAccessible(page);
  });

  await test.step("a comment made by keyboard outlives a reload, and a huge diff is drawn in part", async () => {
    await openTab(page, "Changes");
    await expect(file("blob.bin")).toContainText("A binary or very large file");
    await expect(file("wide.js")).toContainText("more characters");
    await expect(file("docs/<b>é")).toContainText("U+001B.json");
    await pick("sum.js");
    await file("sum.js").getByRole("button", { name: "Comment on removed line 1" }).press("ArrowDown");
    await page.keyboard.press("Enter");
    await page.keyboard.type("Name them left and right");
    await page.reload();
    await expect(file("sum.js")).toContainText("Name them left and right");
    await expectAccessible(page);
    await pick("long.js");
    await file("long.js").getByRole("button", { name: "Show more" }).click();
    await expect(file("long.js")).toContainText("4,001 lines left");
    await openTab(page, "Timeline");
    await expect(panel.getByRole("row", { name: /^builder/ })).toContainText("no cost");
    await expectAccessible(page);
  });

  await test.step("the review goes to the author, and the target is merged in", async () => {
    await openTab(page, "Changes");
    await button(page, "Review · 1 comment").click();
    world.git(repo, "commit", "-q", "--allow-empty", "-m", "feat: meanwhile");
    await button(page, "Send review").click();
    await expect(file("sum.js")).toContainText("left + right");
    await expect(button(page, "Review")).toBeVisible();
    const run = await server.until(id, (now) => now.closed && now.verdicts.length === 2 && now);
    expect(run.followUps[0].text).toContain(
      "sum.js:1\n> export const sum = (a, b) => a + b;\nName them left and right",
    );
    await expect(shipLine(page)).toContainText("1 commit behind main");
    await button(page, "Update").click();
    await expect(shipLine(page)).not.toContainText("behind");
    await server.until(id, (now) => now.closed && now.verdicts.length === 3);
  });

  await test.step("a pull request shows its text first, and its link afterwards", async () => {
    await button(page, "Pull request").click();
    await expect(page.getByRole("dialog")).toContainText("2 passed, 0 failed");
    await expectAccessible(page);
    await button(page, "Push and open").click();
    await expect(shipLine(page).getByRole("link")).toHaveAttribute("href", PULL_REQUEST);
    expect(hub.asked().args).toContain(`--head=muster/${id}`);
  });

  await test.step("artifacts are previewed without running or loading anything of the agent's", async () => {
    await page.getByRole("link", { name: "Report", exact: true }).click();
    const [saved] = await Promise.all([page.waitForEvent("download"), button(page, "Download").click()]);
    expect(readFileSync(await saved.path(), "utf8")).toBe(
      readFileSync(`${world.state}/reports/${id}/report.html`, "utf8"),
    );
    await pick("old.log");
    await expect(file("Preview")).toContainText("caf");
    const [exact] = await Promise.all([page.waitForEvent("download"), button(page, "Download").click()]);
    expect(readFileSync(await exact.path(), "hex")).toBe("efbbbf636166e9");
    await pick("notes.md");
    await expect(file("Preview")).toContainText("<img src=x data-agent> red");
    await expect(file("Preview").getByRole("img")).toHaveAttribute("src", /^data:image/);
    await expect(file("Preview").getByRole("link")).toHaveText(["Preview", "Source", "page"]);
    await expectAccessible(page);
    await file("Preview").getByRole("link", { name: "page" }).click();
    await expect(page.frameLocator("iframe[sandbox=allow-scripts]").getByText("Walled off")).toBeVisible();
  });

  await test.step("a view fits a phone, and says when it has failed or the server is away", async () => {
    await page.setViewportSize({ width: 375, height: 800 });
    await page.goto(`${server.origin}/run/?id=${id}&tab=artifacts&at=report&path=gone.md`);
    await expect(panel.getByRole("alert")).toContainText("There is no file gone.md");
    expect(await page.getByRole("main").evaluate((main) => main.scrollWidth)).toBeLessThanOrEqual(375);
    await server.close();
    await openTab(page, "Timeline");
    await expect(panel).toContainText("Not connected");
  });
});
