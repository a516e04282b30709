import { join } from "node:path";
import { expect } from "@playwright/test";
import { SUM, SUM_FIXED, wait, write } from "../support/projects";
import { addRemote, article, button, openTab, PUSH, terminal, test } from "./test";

/** An open question keeps the builder idle, where it would otherwise be reminded to claim. */
const asks = [{ send: { to: "owner", context: "There are two ways.", ask: "Which one?" } }, wait];

test("a call denied from Home does not run, and the agent receives the note", async ({ page, world, watch }) => {
  const repo = world.repo(SUM);
  const remote = addRemote(world, repo);
  await watch({ builder: [{ shell: PUSH }, ...asks] }, repo);
  await page.getByRole("link", { name: "Needs you" }).click();
  await expect(page.getByRole("table", { name: "Runs" })).toContainText("Needs you");
  await page.getByLabel("Note to the agent").fill("keep-it-local");
  await button(page, "Deny").click();

  await expect(article(page, "builder asks you")).toBeVisible();
  await page.getByRole("table", { name: "Runs" }).getByRole("link").click();
  await openTab(page, "Terminal");
  const screen = terminal(page, "builder");
  await expect(screen).toContainText("ctrl+o to expand");
  await screen.click();
  await page.keyboard.press("Control+o");
  await expect(screen).toContainText("keep-it-local");
  expect(world.git(remote, "branch")).toBe("");
});

test("the agent gets what the owner types in its terminal, across a reload, and writes or answers in the feed", async ({
  page,
  watch,
}) => {
  await watch({ builder: [...asks, { say: "Heard you." }] });
  await openTab(page, "Terminal");
  const screen = terminal(page, "builder");
  await expect(screen).toContainText("Waiting.");
  await screen.click();
  await page.keyboard.type("typed-before");
  await expect(screen).toContainText("typed-before");

  // As where only the dashboard's port is forwarded.
  let refused = 0;
  await page.routeWebSocket(/muster-terminal/, (line) => line.close({ code: 4000 + ++refused }));
  await page.reload();
  await expect(screen).toContainText("typed-before");
  expect(refused).toBeGreaterThan(0);
  await expect(screen).toContainText("Waiting.");
  await screen.click();
  await page.keyboard.type("-and-after\n");
  await expect(screen).toContainText("Heard you.");
  await expect(screen).toContainText("typed-before-and-after");

  await openTab(page, "Messages");
  await page.getByLabel("Context").fill("mind-the-negatives");
  await button(page, "Send").click();
  await expect(article(page, "Message from you to builder")).toContainText("Delivered");
  await openTab(page, "Terminal");
  await expect(terminal(page, "builder")).toContainText("mind-the-negatives");

  await openTab(page, "Messages");
  await page.getByLabel("Reply to builder").fill("The simpler one.");
  await button(page, "Send reply").click();
  await expect(article(page, "Message from builder to you")).toContainText("Answered");
  await expect(article(page, "Message from you to builder").last()).toContainText("Delivered");

  await openTab(page, "Conversation");
  const conversation = page.getByRole("log", { name: "Conversation of builder" });
  await expect(conversation).toContainText(/Typed in the terminal.*typed-before-and-after.*Heard you/);
  await page.getByLabel("Steer builder").fill("and-the-zeros");
  await button(page, "Send").click();
  await expect(conversation.getByText("and-the-zeros")).toBeInViewport();
  await page.getByLabel("Search the conversation").fill("SENT TO OWNER");
  await page.getByRole("region", { name: "Matches" }).getByRole("button").click();
  await expect(conversation.getByText("Sent to owner as")).toBeInViewport();
});

test("a paste that is larger than a request may be reaches the program whole", async ({ page, world }) => {
  const paste = "a😀 ".repeat(800_000);
  const compare = `head -c ${Buffer.byteLength(paste)} | cmp - '${world.dir}/paste' && echo whole`;
  world.write(world.dir, { paste, program: `#!/bin/sh\nstty raw -echo; echo listening; ${compare}; exec cat\n` });
  world.env.MUSTER_PI = join(world.dir, "program");
  const server = await world.serve();
  await page.goto(await server.link(`/run/?id=${await server.launch(world.repo(SUM), { builder: [wait] })}`));
  await openTab(page, "Terminal");
  const screen = terminal(page, "builder");
  await expect(screen).toContainText("listening");
  await screen.locator("textarea").evaluate((field, text) => {
    const clipboardData = new DataTransfer();
    clipboardData.setData("text/plain", text);
    field.dispatchEvent(new ClipboardEvent("paste", { clipboardData }));
  }, paste);
  await expect(screen).toContainText("whole");
});

test("a check shows its output as it runs, and runs again by click", async ({ page, world, watch }) => {
  const command = `cat '${world.dir}/said'; until test -e '${world.dir}/go'; do sleep 0.1; done`;
  world.write(world.dir, { said: "first time\n" });
  const repo = world.repo({ ...SUM, ".muster/muster.yaml": JSON.stringify({ checks: { slow: command } }) });
  await watch({ builder: asks }, repo);
  const base = article(page, "Base");
  const output = page.getByRole("log", { name: "Output of slow" });
  await base.getByRole("link", { name: "slow" }).click();
  await expect(output).toContainText("first time");
  world.write(world.dir, { said: "second time\n", go: "" });

  await base.getByRole("button", { name: "Run again" }).click();
  await expect(output).toContainText("second time");
  await expect(base).toContainText("slow passed");
  await page.getByRole("link", { name: "Attempt 1" }).click();
  await expect(output).toContainText("first time");
});

test("the diff shows a worktree's edits, and then the claimed commit, and HTML that an agent wrote stays text", async ({
  page,
  watch,
}) => {
  const html = "<img src=x data-agent onerror=document.write(1)>";
  await watch({
    builder: [
      write("sum.js", `${SUM_FIXED}// ${html}\n`),
      { send: { to: "owner", context: html, evidence: [html] } },
      ...asks,
      { claim: { summary: html } },
    ],
    oracle: [{ verdict: { result: "PASS", summary: html } }],
  });
  await openTab(page, "Changes");
  const changes = page.getByRole("tabpanel", { name: "Changes" });
  await expect(changes).toContainText(SUM_FIXED.trim());
  await expect(changes.getByRole("option")).toHaveText(["Worktree of builder"]);

  await page.getByLabel("Reply to builder").fill("Go on.");
  await button(page, "Send reply").click();
  await expect(changes.getByRole("option", { selected: true })).toContainText("Whole run");
  await expect(changes).toContainText("a - b");
  await expect(changes).toContainText(SUM_FIXED.trim());

  await expect(page.getByRole("region", { name: "Verdict of oracle" })).toContainText(html);
  for (const name of ["Messages", "Changes"]) {
    await openTab(page, name);
    await expect(page.getByRole("tabpanel", { name })).toContainText(html);
    await expect(page.locator("[data-agent]")).toHaveCount(0);
  }
});
