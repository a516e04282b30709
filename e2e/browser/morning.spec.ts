import { expect } from "@playwright/test";
import { done } from "../support/plans";
import { pass, wait, write } from "../support/projects";
import { article, button, expectAccessible, test } from "./test";

test("goals are queued in the evening and landed by keyboard in the morning, but for those that break another", async ({
  page,
  world,
  server,
}) => {
  const repo = world.repo({
    "check.sh": '#!/bin/sh\n[ -e red ] && exit 1\n[ -e cat ] && [ -e dog ] && { echo "They fight"; exit 1; }\nexit 0\n',
    ".muster/muster.yaml": "checks: { calm: { run: ./check.sh, retries: 0 } }",
  });
  const script = (...builder) => world.yaml({ builder, oracle: [pass, wait, pass] });
  const row = (goal) => page.getByRole("listitem", { name: goal, exact: true }).first();
  const runOf = async (goal) => (await server.api("/queue")).entries.find((entry) => entry.goal === goal).run;

  await test.step("the evening", async () => {
    await page.goto(await server.link("/queue/"));
    await button(page, "Pause queue").click();
    await button(page, "Change caps").click();
    await page.getByLabel("Runs at once").fill("0");
    await expect(page.getByText("give a whole number from 1 to 100")).toBeVisible();
    await page.getByLabel("Runs at once").fill("1");
    await button(page, "Save").click();
    await page.getByRole("link", { name: "Add goals" }).first().click();
    await page.getByLabel("Goals", { exact: true }).fill("- Fish\n- Mistake");
    await page.reload();
    await page.getByLabel("Repository").fill(repo);
    await page.getByText("Rehearsal", { exact: true }).click();
    await page.getByLabel("Rehearsal script").fill(script({ shell: "cat ~/.ssh/id_rsa" }, write("fish", "a\n"), done));
    await expectAccessible(page);
    await button(page, "Add to queue").click();
    await row("Mistake").getByRole("button", { name: "Remove" }).click();
    const others = {
      Cat: script(write("cat", "a\n"), done),
      Dog: script(write("dog", "a\n"), done, wait, { shell: "mv dog puppy" }, done),
      Kitten: script(write("cat", "b\n"), done),
    };
    for (const [goal, rehearsal] of Object.entries(others)) await server.api("/queue", { repo, goal, rehearsal });
    await row("Cat").getByRole("button", { name: "Move to the top" }).click();
    await button(page, "Resume queue").click();
    await expect(row("Kitten")).toContainText("Waits for a place: the cap is 1 run at once.");
    await expect(page.getByRole("region", { name: "Ended" }).getByRole("link")).toHaveText([
      "Kitten",
      "Dog",
      "Fish",
      "Cat",
    ]);
  });

  const left = article(page, "Proved alone, but left by Land all");
  await test.step("the morning", async () => {
    await page.getByRole("link", { name: "Morning" }).first().click();
    await expect(article(page, "Fish")).toContainText(
      /feat: do the task.*1 file \+1 −0.*calm passed.*oracle gave PASS.*id_rsa was denied/s,
    );
    for (const key of "jjcs") await page.keyboard.press(key);
    await expect(article(page, "Fish").getByRole("region", { name: "fish" })).toContainText("+a");
    await expect(button(page, "Land 3 of 4")).toBeVisible();
    await expectAccessible(page);
    await page.keyboard.press("Shift+L");
    await button(page, "Prove and land 3 runs").press("Enter");
    await expect(page.getByRole("dialog")).toBeHidden();
    expect(world.git(repo, "log", "--format=", "--name-only", "-1")).toBe("cat");
    await expect(article(page, "Cat")).toContainText("Landed on main");
    await page.reload();
    await expect(left).toHaveText([/the check "calm".*They fight/, /conflicts with main in cat/]);
  });

  const [dog, kitten, fish] = await Promise.all(["Dog", "Kitten", "Fish"].map(runOf));
  await left.first().getByRole("button", { name: "Send back" }).click();
  await expect(left).toHaveCount(1);
  await server.until(dog, ({ closed, claims }) => closed && claims.length === 3);

  const landAll = async () => JSON.parse((await world.muster(["land", "--all", "--json"])).stdout);
  const conflict = { run: kitten, reasons: [{ code: "conflict" }] };
  const blocked = (run) => ({ run, reasons: [{ code: "target-failing" }] });
  world.write(repo, { red: "" });
  world.git(repo, "add", "red");
  world.git(repo, "commit", "-qm", "chore: break the check");
  expect(await landAll()).toMatchObject({ landed: [], left: [conflict, blocked(fish), blocked(dog)] });
  world.git(repo, "revert", "--no-edit", "HEAD");
  expect(await landAll()).toMatchObject({ landed: [fish, dog], left: [conflict] });
  expect(world.git(repo, "ls-files", ":!.muster")).toBe("cat\ncheck.sh\nfish\npuppy");
});
