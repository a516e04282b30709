// From an issue to a merged pull request in the browser, on a real Gitea.

import { expect } from "@playwright/test";
import { startGitea } from "../support/gitea";
import { claim, fix, pass, SUM, wait } from "../support/projects";
import { article, button, expectAccessible, shipLine, test } from "./test";

test("the owner launches from an issue, renews a token, allows more rounds and sees the merge", async ({
  page,
  world,
}) => {
  const gitea = await startGitea();
  try {
    const repo = world.repo({ "sum.js": SUM["sum.js"], ".muster/muster.yaml": "checks:\n  test: grep -q + sum.js\n" });
    const hosted = await gitea.host(world, repo);
    const expiring = await gitea.owner.newToken();
    Object.assign(world.env, { GITEA_TOKEN: expiring.token, MUSTER_FORGE_SECONDS: "3600" });
    const issue = await hosted.issue("The sum <b>subtracts</b>", "1 and 2 should give 3.");
    const script = {
      builder: [fix, claim, wait, { claim: { summary: "Plus is what the issue asks for" } }],
      oracle: [pass, wait, pass],
    };
    const server = await world.serve([repo]);
    const status = page.getByRole("region", { name: "Pull request", exact: true });

    await page.goto(await server.link("/launch/"));
    await page.getByLabel("Issue", { exact: true }).fill(`#${issue}`);
    await page.getByLabel("Rehearsal script").fill(world.yaml(script));
    await page.getByLabel("Open a pull request").check();
    await page.getByLabel("Rounds before Muster asks you").fill("0");
    await page.getByText("Branches and remotes").click();
    await page.getByLabel("Branch", { exact: true }).fill("fix/{issue}");
    await button(page, "Launch").click();
    await expect(page.getByRole("heading", { level: 1 })).toHaveText("The sum <b>subtracts</b>");
    await expect(status).toContainText("Muster follows it. 0 of 0 rounds used.");
    const [pull] = await hosted.pulls();
    expect(pull.head.ref).toBe(`fix/${issue}`);

    await hosted.comment(pull.number, "Why plus?");
    await expiring.revoke();
    await button(page, "Look now").click();
    const refused = article(page, "The pull request cannot be followed");
    await expect(refused).toContainText("it has expired");
    await expectAccessible(page);
    await refused.getByLabel("New token").fill(gitea.owner.token);
    await refused.getByLabel("New token").press("Enter");
    await page.mouse.move(0, 0);
    await button(page, "Allow 3 more rounds").click();
    await expect(status).toContainText("Answered round 1");
    await expect(status).not.toContainText("expired");
    await expect(article(page, "Claim 1")).toContainText("Sent back by the pull request");
    expect((await hosted.comments(pull.number)).at(-1).body).toMatch(
      /Plus is what the issue asks for.*No file has changed/s,
    );

    await hosted.merge(pull.number, "squash");
    await button(page, "Look now").click();
    await expect(shipLine(page)).toContainText("Merged on the forge");
    await expect(button(page, "Land")).toBeHidden();
  } finally {
    await gitea.close();
  }
});
