import { readFileSync } from "node:fs";
import { join } from "node:path";
import { expect, type Route } from "@playwright/test";
import { MINIMIST_FIXED, minimist, pass, wait, write } from "../support/projects";
import { addRemote, article, button, openTab, PUSH, shipLine, terminal, test } from "./test";

test("a pair fixes a real bug in minimist, from the launch form to the owner's branch", async ({
  page,
  world,
  server,
}) => {
  const repo = world.repo(minimist(), "minimist");
  const remote = addRemote(world, repo);
  const base = world.git(repo, "rev-parse", "HEAD");
  const script = world.yaml({
    builder: [
      // Pi shows only the last five lines of a command's output.
      { shell: "npm test | grep -E '^(not ok|# fail)'" },
      { shell: PUSH },
      { shell: PUSH },
      { claim: { summary: "fix: nothing was wrong\n\nAll tests pass." } },
      wait,
      write("index.js", MINIMIST_FIXED),
      { claim: { summary: "fix: parse a lone dash as a value" } },
    ],
    oracle: [pass],
  });

  await test.step("launch from the form", async () => {
    await page.goto(await server.link());
    await page.getByRole("navigation", { name: "Main" }).getByRole("link", { name: "New run" }).click();
    await page.getByLabel("Repository").fill(repo);
    await page.getByLabel("Goal").fill("Make the failing tests pass");
    await page.getByLabel("Rehearsal script").fill(script);
    await expect(button(page, "Add to queue")).toBeEnabled();
    const upload = new Promise<Route>((resolve) => page.route("**/api/attachments", resolve));
    await page.getByLabel("Goal").evaluate((field) => {
      const clipboardData = new DataTransfer();
      clipboardData.items.add(new File(["It crashed."], "crash log.txt"));
      field.dispatchEvent(new ClipboardEvent("paste", { clipboardData, bubbles: true }));
    });
    await expect(button(page, "Add to queue")).toBeDisabled();
    await (await upload).continue();
    await expect(button(page, "Remove crash-log.txt")).toBeVisible();
    await page.getByLabel("Check 1 timeout").fill("0");
    await page.reload();
    await expect(page.getByText("The timeout must be more than 0.")).toBeVisible();
    await page.getByLabel("Check 1 timeout").fill("600");
    await page.getByLabel("Repository").press("Enter");
    await expect(page.getByRole("radio", { name: "pair" })).toBeChecked();
    await expect(page.getByLabel("Check 1 command")).toHaveValue(/^npm (run )?test$/);
    await button(page, "Launch").dblclick();
    await expect(page.getByRole("heading", { name: "Make the failing tests pass" })).toBeVisible();
    expect((await server.api("/home")).runs).toMatchObject([{ goal: expect.stringContaining("[crash-log.txt]") }]);
  });

  await test.step("the builder's terminal shows the failing tests", async () => {
    await openTab(page, "Terminal");
    await expect(terminal(page, "builder")).toContainText(/not ok \d+.*# fail\s+5/);
  });

  await test.step("a push waits for a click, and passes unasked the second time", async () => {
    await expect(article(page, "builder wants to run a command")).toContainText(PUSH);
    await expect(page).toHaveTitle(/^\(1\) /);
    expect(world.git(remote, "branch")).toBe("");
    await page.setViewportSize({ width: 1280, height: 800 });
    const work = () => page.getByRole("region", { name: "Work", exact: true }).boundingBox();
    const before = await work();
    expect([before.y < 200, before.y + before.height <= 800]).toEqual([true, true]);
    await page.getByRole("separator", { name: "Width of the side" }).press("ArrowRight");
    expect((await work()).width).toBe(before.width + 24);
    await button(page, "Approve and remember").click();
    await openTab(page, "Calls");
    await expect(page.getByRole("list", { name: "Calls" }).getByRole("listitem").filter({ hasText: PUSH })).toHaveText([
      /Allowed by a grant/,
      /Approved by you/,
    ]);
  });

  await test.step("the false claim is sent back", async () => {
    const claim = article(page, "Claim 1");
    await expect(claim).toContainText("Sent back by the checks");
    await expect(claim).toContainText("All tests pass.");
    await expect(claim).toContainText("5 of 153");
    const id = new URL(page.url()).searchParams.get("id");
    const signal = await server.until(id, ({ deliveries }) =>
      deliveries.find(({ kind, state }) => kind === "signal" && state === "delivered"),
    );
    expect(signal.text).toContain("failed 5 of 153 tests");
  });

  await test.step("the true claim ships", async () => {
    await expect(shipLine(page)).toContainText("Ships");
    await expect(article(page, "Claim 2").getByRole("region", { name: "Verdict of oracle" })).toContainText("PASS");
    expect(world.git(repo, "rev-parse", "HEAD")).toBe(base);
  });

  await test.step("landing makes one commit, and pushes nothing", async () => {
    await button(page, "Land").click();
    await expect(page.getByLabel("Commit message")).toHaveValue(/^fix: parse a lone dash as a value/);
    await page.getByLabel("Commit message").fill("fix: accept a lone dash");
    await page.keyboard.press("Escape");
    await button(page, "Land").click();
    await button(page, "Land on main").click();
    await expect(shipLine(page)).toContainText("Landed");
    expect(world.git(repo, "log", "--format=%s", "main")).toBe("fix: accept a lone dash\nchore: start");
    expect(world.git(repo, "status", "--porcelain")).toBe("");
    expect(readFileSync(join(repo, "index.js"), "utf8")).toBe(MINIMIST_FIXED);
    expect(world.git(remote, "for-each-ref", "--format=%(refname) %(objectname)")).toBe(`refs/heads/backup ${base}`);
  });
});
