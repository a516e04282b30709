import { expect } from "@playwright/test";
import { drive } from "../support/driven";
import { claim, fix, pass, SUM, wait } from "../support/projects";
import { useProvider } from "../support/provider";
import { article, button, openTab, shipLine, terminal, test } from "./test";

/** An open question keeps the run, and so both terminals, alive. */
const ask = { send: { to: "owner", context: "It adds.", ask: "Is that all?" } };

test("a Claude Code builder and a Codex oracle are launched from the form, each in its own terminal", async ({
  page,
  world,
  server,
}) => {
  await page.goto(await server.link("/launch/"));
  await page.getByLabel("Repository").fill(world.repo(SUM));
  await page.getByLabel("Goal").fill("Fix the bug");
  await expect(page.getByRole("region", { name: "Agent programs" })).toContainText("claude auth login");
  await page
    .getByLabel("Rehearsal script")
    .fill(world.yaml({ builder: [fix, claim, wait], oracle: [ask, { say: "Asked the owner." }, pass] }));
  await page.getByLabel("Runtime of builder").selectOption("Claude Code");
  await page.getByLabel("Runtime of oracle").selectOption("Codex");
  await page.getByLabel("Compute profile").selectOption("medium");
  await page.getByLabel("Turns").fill("77");
  await expect(page.getByRole("region", { name: "Resolves to" })).toContainText(/Codex.*medium effort.*2 agents/);
  await button(page, "Launch").click();

  await openTab(page, "Terminal");
  await expect(terminal(page, "builder")).toContainText("sum.js");
  await expect(page.getByRole("region", { name: "Usage" })).toContainText(/of 77.*of 4h/);
  await expect(page.getByRole("link", { name: /^builder.*Claude Code/ })).toBeVisible();
  await page.getByRole("link", { name: /^oracle.*Codex/ }).click();
  await expect(terminal(page, "oracle")).toContainText(/Asked the owner.*Ask Codex/);

  await page.getByLabel("Reply to oracle").fill("Yes.");
  await button(page, "Send reply").click();
  await expect(shipLine(page)).toContainText("oracle gave PASS");
});

test("the form replaces a runtime that is not ready, and has a second vendor review until that is refused", async ({
  page,
  world,
  server,
}) => {
  world.write(world.home, { ".codex/config.toml": 'model_provider = "mock"\n' });
  await page.goto(await server.link("/launch/"));
  await page.getByLabel("Repository").fill(world.repo(SUM));
  await page.getByLabel("Goal").fill("Fix the bug");
  await expect(page.getByLabel("Runtime of builder")).toHaveValue("codex");
  await page.getByLabel("Model of builder").selectOption("Another, by name…");
  await page.getByLabel("Name of the model of builder").pressSequentially("deepseek");
  await expect(page.getByRole("region", { name: "Resolves to" })).toContainText("Codex · deepseek");

  await useProvider(world, (_request, response) => response.end());
  await button(page, "Check again").click();
  await page.getByLabel("Runtime of builder").selectOption("Pi");
  await page.getByLabel("Model of builder").selectOption("mock/local");
  await expect(page.getByLabel("Runtime of oracle")).toHaveValue("codex");
  await expect(page.getByText("Your code goes to two vendors")).toBeInViewport();
  await button(page, "Add a fallback for builder").click();
  await page.getByLabel("Runtime of fallback 1 for builder").selectOption("Codex");
  await expect(page.getByRole("region", { name: "Resolves to" })).toContainText(/mock\/local.*then Codex.*oracleCodex/);

  await page.getByLabel("A second vendor reviews").uncheck();
  await expect.poll(async () => (await server.api("/settings")).secondVendor).toBe("never");
  await page.reload();
  await expect(page.getByLabel("A second vendor reviews")).not.toBeChecked();
  await expect(page.getByLabel("Runtime of oracle")).toHaveValue("pi");
  await expect(page.getByLabel("Runtime of fallback 1 for builder")).toHaveValue("codex");
});

test("a limit on turns pauses the run, and raising it resumes", async ({ page, world, server }) => {
  const script = { builder: [{ shell: "ls" }, { shell: "ls test" }, fix, claim], oracle: [pass] };
  const id = await server.launch(world.repo(SUM), script, { budget: { turns: 2 } });
  await page.goto(await server.link(`/run/?id=${id}`));
  const card = article(page, "The run is paused at its limit on turns");
  await expect(card).toContainText("of a limit of 2 turns");
  await expect(page.getByRole("link", { name: /^builder.*Paused at a limit/ })).toBeVisible();

  const usage = page.getByRole("region", { name: "Usage" });
  await usage.getByRole("button", { name: "Change limits" }).click();
  await page.getByLabel("Minutes").fill("90");
  await page.reload();
  await usage.getByRole("button", { name: "Change limits" }).click();
  await button(page, "Save limits").click();
  await expect(usage).toContainText("of 1h 30m");

  await card.getByLabel("New limit").fill("1");
  await button(page, "Raise and resume").click();
  await expect(card.getByRole("alert")).toContainText("used already");
  await card.getByLabel("New limit").fill("50");
  await button(page, "Raise and resume").click();
  await expect(shipLine(page)).toContainText("Ships");
  await expect(usage).toContainText("of 50");
});

test("a provider that is busy is named with its words, can be tried at once, and can be left for another program", async ({
  page,
  world,
}) => {
  const agent = await drive(world, "claude", {
    prepare: () => Object.assign(world.env, { CLAUDE_CODE_MAX_RETRIES: "0" }),
  });
  const error = { type: "api_error", message: "Down for repair. Try again in 4 min." };
  (await agent.asked()).response.writeHead(503, { "content-type": "application/json" }).end(JSON.stringify({ error }));
  await page.goto(await agent.server.link(`/run/?id=${agent.id}`));
  const notice = page.getByRole("note").filter({ hasText: "The provider of builder is busy or out of reach." });
  await expect(notice).toContainText(/keeps trying for an hour.*Down for repair/);
  await button(page, "Try now").click();
  await agent.asked();
  await expect(notice).toBeHidden();

  agent.speakWith("pi");
  await button(page, "Switch the program of builder").click();
  await expect(page.getByLabel("Runtime of the next program")).toHaveValue("pi");
  await button(page, "Switch").click();
  await (await agent.asked()).reply(agent.shell("true"));
  await openTab(page, "Timeline");
  await expect(page.getByRole("region", { name: "Who wrote what" })).toContainText(
    /Claude Code.*owner switched.*on Pi/,
  );
});
