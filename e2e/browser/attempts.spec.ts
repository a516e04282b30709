import { readFileSync } from "node:fs";
import { join } from "node:path";
import { expect } from "@playwright/test";
import { claim, fix, pass, SUM, SUM_TESTS, wait, write } from "../support/projects";
import { button, expectAccessible, shipLine, test } from "./test";

const NEGATIVE = `${SUM_TESTS}test("adds a negative number", () => assert.equal(sum(1, -2), -1));\n`;
const LONGER = "export function sum(a, b) {\n  return a + b;\n}\n";

test("attempts are ranked by proof and compared, and the one that the owner picks is reviewed and lands", async ({
  page,
  world,
  server,
}) => {
  const repo = world.repo(SUM);
  const script = world.yaml({
    builder: [write("sum.js", "export const sum = (a, b) => a + Math.abs(b);\n"), claim],
    "builder-2": [write("sum.js", LONGER), write("test/sum.test.js", NEGATIVE), claim],
    // It waits for the owner until the others have claimed, and then looks for their work.
    "builder-3": [
      { send: { to: "owner", ask: "May I start?" } },
      wait,
      { shell: "git log --all --format=%an > authors" },
      fix,
      claim,
    ],
    oracle: [{ verdict: { result: "FAIL", summary: "Too wordy" } }, wait, pass, wait, pass],
  });
  await page.goto(await server.link(`/launch/?repo=${encodeURIComponent(repo)}`));
  await page.getByLabel("Goal").fill("Fix the sum");
  await page.getByLabel("Rehearsal script").fill(script);
  await page.getByLabel("Attempts").selectOption("3");
  await expect(page.getByLabel("Runtime of builder-3")).toHaveValue("pi");
  await button(page, "Launch").click();

  await expect(shipLine(page)).toContainText(/Ships.*attempt 1 of 3, which has rank 2, since the oracle refused/);
  const id = new URL(page.url()).searchParams.get("id");
  const cells = (name) => page.getByRole("row", { name: new RegExp(`^${name}`) }).getByRole("cell");
  await expect(cells("State")).toHaveText([/oracle gave PASS/, /oracle gave FAIL.*Too wordy/, /Not finished/]);
  await expect(cells("Rank").nth(1)).toContainText("Attempt 2 is above attempt 1 by the others' tests");
  await expect(cells("The others' tests").first()).toHaveText(/fails those of attempt 2.*adds a negative number/);
  await expect(cells("Size").nth(1)).toHaveText("4 lines of code and 1 of tests, in 2 files");
  await expect(cells("Changes")).toHaveText([/Math\.abs/, /return a \+ b/, /matches the base/]);
  await expectAccessible(page);

  await button(page, "Pick attempt 3").click();
  await button(page, "Pick this attempt").click();
  await expect(shipLine(page)).toContainText(/Not proved yet.*The owner chose attempt 3 of 3/);
  await page.getByRole("region", { name: "Needs you" }).getByRole("textbox").fill("Yes");
  await page.keyboard.press("Control+Enter");
  await expect(shipLine(page)).toContainText("Ships");
  const { claims, verdicts } = await server.ended(id);
  const commitOf = (number) => claims.find(({ attempt }) => attempt === number).commit;
  expect(verdicts.map(({ commit }) => commit)).toEqual([2, 1, 3].map(commitOf));
  expect(world.git(repo, "show", `${commitOf(3)}:authors`)).toBe("Owner");

  expect((await world.muster(["pick", id, "1"])).stdout).toContain("Attempt 1 is proved already");
  const { report } = await server.api(`/runs/${id}`);
  const read = (name) => readFileSync(join(report, name), "utf8");
  expect(JSON.parse(read("run-manifest.json")).commit).toBe(commitOf(1));
  expect(read("report.md")).toContain("The owner chose attempt 1 of 3.");
  expect(world.git(repo, "rev-parse", `muster/${id}`)).toBe(commitOf(1));

  await server.api(`/runs/${id}/pick`, { attempt: 3 });
  await server.api(`/runs/${id}/land`, { commit: commitOf(3), message: "fix: add" });
  expect(world.git(repo, "diff", "main", commitOf(3))).toBe("");
  for (const number of [1, 2]) expect(world.git(repo, "for-each-ref", "--contains", commitOf(number))).not.toBe("");
  expect((await world.muster(["attempts", id])).stdout).toMatch(
    /Attempt 3 \(chosen\), by builder-3 on pi: oracle gave PASS/,
  );
});
