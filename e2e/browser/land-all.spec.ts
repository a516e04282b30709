import { expect } from "@playwright/test";
import { done } from "../support/plans";
import { pass, wait, write } from "../support/projects";
import { article, button, test } from "./test";

test("runs land together, and those that conflict or break another are left, and can be sent back", async ({
  page,
  world,
  server,
}) => {
  const repo = world.repo({
    "check.sh": '#!/bin/sh\n[ -e red ] && exit 1\n[ -e cat ] && [ -e dog ] && { echo "They fight"; exit 1; }\nexit 0\n',
    ".muster/muster.yaml": "checks: { calm: { run: ./check.sh, retries: 0 } }",
  });
  const work = {
    Cat: [write("cat", "a\n"), done],
    Dog: [write("dog", "a\n"), done, wait, { shell: "mv dog puppy" }, done],
    Kitten: [write("cat", "b\n"), done],
    Fish: [write("fish", "a\n"), done],
  };
  const ids = {};
  for (const [goal, builder] of Object.entries(work)) {
    ids[goal] = await server.launch(repo, { builder, oracle: [pass, wait, pass] }, { goal });
    await server.ended(ids[goal]);
  }
  await page.goto(await server.link());
  await button(page, "Land all 4").click();
  await button(page, "Prove and land 4 runs").click();
  await expect(page.getByRole("dialog")).toBeHidden();
  expect(world.git(repo, "log", "--format=", "--name-only", "-2")).toBe("fish\ncat");

  await page.reload();
  const left = article(page, "Proved alone, but left by Land all");
  await expect(left).toHaveText([/the check "calm".*They fight/, /conflicts with main in cat/]);
  await left.first().getByRole("button", { name: "Send back" }).click();
  await page.mouse.move(0, 0);
  await expect(left).toHaveCount(1);
  await server.until(ids.Dog, ({ closed, claims }) => closed && claims.length === 3);

  const landAll = async () => JSON.parse((await world.muster(["land", "--all", "--json"])).stdout);
  const conflict = { run: ids.Kitten, reasons: [{ code: "conflict" }] };
  world.write(repo, { red: "" });
  world.git(repo, "add", "red");
  world.git(repo, "commit", "-qm", "chore: break the check");
  expect(await landAll()).toMatchObject({
    landed: [],
    left: [conflict, { run: ids.Dog, reasons: [{ code: "target-failing" }] }],
  });
  world.git(repo, "revert", "--no-edit", "HEAD");
  expect(await landAll()).toMatchObject({ landed: [ids.Dog], left: [conflict] });
  expect(world.git(repo, "ls-files", ":!.muster")).toBe("cat\ncheck.sh\nfish\npuppy");
});
