import { expect } from "@playwright/test";
import { TALLY } from "../support/plans";
import { pass, SHIPS, SUM, SUM_TESTS } from "../support/projects";
import { article, button, expectAccessible, openTab, shipLine, test } from "./test";

const PROJECT = {
  ...SUM,
  ".gitignore": ".env\n",
  ".muster/muster.yaml":
    "dev: node serve.js\nchecks:\n  test: test -f .env && node --test\ncontext:\n  layers:\n    - { name: money, text: Round to cents., keywords: BUG }\n    - { name: deploy, text: Use the staging server., keywords: release }\n",
  "test/sum.test.js": `${SUM_TESTS}test("rounds to cents", () => assert.fail());\n`,
  "serve.js": `import { createServer } from "node:http";
import { sum } from "./sum.js";
createServer((_, response) => response.end("1 + 2 = " + sum(1, 2))).listen(process.env.PORT, "127.0.0.1");
`,
};

test("a project with an ignored .env and an old failure ships, and can be previewed", async ({
  page,
  world,
  server,
}) => {
  const repo = world.repo(PROJECT);
  world.write(repo, { ".env": "GREETING=made-up-value\n" });
  // The builder claims only once it is answered, which leaves time to excuse the test.
  const builder = [{ send: { to: "owner", ask: "May I start?" } }, { say: "Waiting." }, ...SHIPS.builder];
  await page.goto(await server.link("/launch/"));
  await page.getByLabel("Repository").fill(repo);
  await page.getByLabel("Goal").fill("Fix the bug");
  await page.getByLabel("Rehearsal script").fill(world.yaml({ ...SHIPS, builder }));
  await page.getByRole("checkbox", { name: ".env" }).check();
  await button(page, "Launch").click();

  await openTab(page, "Context");
  const layers = page.getByRole("list", { name: "Layers" }).getByRole("listitem");
  await expect(layers.filter({ hasText: "money" })).toContainText(/Included.*Round to cents.*the keyword "BUG"/s);
  await expect(layers.filter({ hasText: "deploy" })).toContainText(/Left out.*none of its keywords/s);

  const base = article(page, "Base");
  await base.getByRole("checkbox", { name: "rounds to cents" }).check();
  await button(page, "Save excuses").click();
  await expect(base).toContainText("rounds to cents · excused");
  const inbox = page.getByRole("region", { name: "Needs you" });
  await inbox.getByRole("textbox").fill("Yes");
  await inbox.getByRole("textbox").press("Control+Enter");
  await expect(shipLine(page)).toContainText(/Ships.*test failed only 1 excused test/);

  await button(page, "Start preview").click();
  const opened = page.context().waitForEvent("page");
  await page.getByRole("region", { name: "Preview" }).getByRole("link").click();
  await expect((await opened).getByText("1 + 2 = 3")).toBeVisible();
  await button(page, "Stop preview").click();
  await expect(button(page, "Start preview")).toBeVisible();
});

test("an unattended run that ended on an old failure and a blocker ships once both are settled", async ({
  page,
  world,
  server,
}) => {
  const repo = world.repo({ ...SUM, "test/sum.test.js": PROJECT["test/sum.test.js"] });
  const builder = [{ send: { to: "owner", blocker: "Which rounding do you want?" } }, ...SHIPS.builder];
  const id = await server.launch(repo, { ...SHIPS, builder }, { unattended: true });
  await server.ended(id);
  await page.goto(await server.link(`/run/?id=${id}`));
  await expect(article(page, "1 test failed before the work")).toContainText("rounds to cents");
  await expectAccessible(page);
  await article(page, "builder is blocked").getByRole("textbox").fill("None");
  await button(page, "Send reply").click();
  await button(page, "Excuse 1 test").click();
  await expect(shipLine(page)).toContainText(/Ships.*oracle gave PASS/);
});

test("a run from another base that changes nothing shows why, and offers no landing", async ({
  page,
  world,
  server,
}) => {
  const repo = world.repo(TALLY);
  world.git(repo, "branch", "release");
  world.git(repo, "commit", "-q", "--allow-empty", "-m", "chore: later");
  const script = {
    builder: [{ claim: { summary: "Cannot reproduce\n\nThe tally holds for every input that I tried." } }],
    oracle: [pass],
  };
  await page.goto(await server.link("/launch/"));
  await page.getByLabel("Repository").fill(repo);
  await page.getByLabel("Base", { exact: true }).fill("release");
  await expect(page.getByText(/Starts from release.*chore: start/)).toBeVisible();
  await page.getByLabel("Goal").fill("Fix the bug");
  await page.getByLabel("Rehearsal script").fill(world.yaml(script));
  await button(page, "Launch").click();
  await expect(shipLine(page)).toContainText(/Nothing was changed.*The tally holds/s);
  await expect(shipLine(page).getByRole("button")).toHaveCount(0);
  await page.getByRole("link", { name: "Muster" }).first().click();
  await expect(article(page, "Nothing was changed")).toContainText("Cannot reproduce");
});
