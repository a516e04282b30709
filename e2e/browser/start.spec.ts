import { expect } from "@playwright/test";
import { SUM } from "../support/projects";
import { article, button, shipLine, test } from "./test";

test("with no model, the form says how to add one and offers the demo, which ships", async ({
  page,
  world,
  server,
}) => {
  await page.goto(await server.link("/launch/"));
  await page.getByLabel("Repository").fill(world.repo(SUM));
  await page.getByLabel("Goal").fill("Fix the bug");
  await expect(page.getByText("Add a model, or name a rehearsal script")).toBeVisible();
  await expect(button(page, "Launch")).toBeDisabled();

  await button(page, "Try the demo").click();
  await button(page, "Approve once").click();
  await expect(article(page, "Claim 1")).toContainText("Sent back by the checks");
  await expect(shipLine(page)).toContainText("Ships");
  await page.getByRole("link", { name: "Needs you" }).click();
  await expect(article(page, "Ready to land")).toContainText(/fix: .*\d files? \+\d/);
});

test("the form names a folder that is no repository, warns of uncommitted changes, and suggests a team", async ({
  page,
  world,
  server,
}) => {
  await page.goto(await server.link("/launch/"));
  const form = page.getByRole("form", { name: "New run" });
  await page.getByLabel("Goal").fill("Fix the bug");
  await page.getByLabel("Rehearsal script").fill(world.yaml({}));
  await page.getByLabel("Repository").fill(world.home);
  await expect(form.getByRole("alert").filter({ hasText: world.home })).toContainText(/not .*git repository/);
  await expect(button(page, "Launch")).toBeDisabled();

  const repo = world.repo(SUM);
  world.write(repo, { "sum.js": "// unfinished\n" });
  await page.getByLabel("Repository").fill(repo);
  await expect(form).toContainText("The run starts from the last commit");
  await expect(form.getByRole("alert")).toHaveCount(0);
  await expect(button(page, "Launch")).toBeEnabled();

  await page.getByLabel("Goal").fill("Migrate the API from REST to GraphQL");
  await expect(page.getByRole("region", { name: "Suggestion" })).toContainText("Plan first · planned team · high");
  await expect(page.getByRole("radio", { name: "pair" })).toBeChecked();
  await button(page, "Apply").click();
  await expect(page.getByRole("radio", { name: "planned" })).toBeChecked();
  await expect(page.getByLabel("Compute profile")).toHaveValue("high");
  await expect(button(page, "Applied")).toBeDisabled();
});

test("a browser is signed out until it opens a fresh link, and a link works once", async ({
  page,
  browser,
  server,
}) => {
  const signedOut = "This browser is not signed in";
  await page.goto(server.origin);
  await expect(page.getByText(signedOut)).toBeVisible();

  const link = await server.link();
  await page.goto(link);
  await expect(page.getByText("No runs yet")).toBeVisible();
  await expect(page).toHaveURL(`${server.origin}/`);

  const other = await browser.newPage();
  await other.goto(link);
  await expect(other.getByText(signedOut)).toBeVisible();
  await other.close();
});
