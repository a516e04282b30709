import { expect } from "@playwright/test";
import { claim, pass, SUM, SUM_TESTS, wait, write } from "../support/projects";
import { article, button, expectAccessible, openTab, shipLine, test } from "./test";

test("findings show what each test expected, with the oracle's rulings, and ship once the owner accepts the rest", async ({
  page,
  world,
  watch,
}) => {
  const builder = [
    write("sum.js", "export const sum = (a, b) => a + b + 1;\n"),
    write("test/sum.test.js", SUM_TESTS.replace("0), 1)", "0), 2)").replace("3)", "4 , '<b>sum</b>')")),
    claim,
    wait,
  ];
  await watch({ builder, oracle: [{ verdict: { ...pass.verdict, rulings: "intended" } }] }, world.repo(SUM));
  const findings = article(page, "Claim 1").getByRole("list", { name: "Findings" }).getByRole("listitem");
  await expect(findings).toHaveText([
    /Needs you.*"adds two numbers" failed on the base.*Before.*sum\(1, 2\), 3.*Now.*<b>sum<\/b>/,
    /Ruled intended by oracle.*"adds zero" passed on the base.*Before.*sum\(1, 0\), 1.*Now.*sum\(1, 0\), 2/,
  ]);
  await expect(shipLine(page)).toContainText("Waits for you: The work weakens the checks in 1 place");
  await expect(shipLine(page).locator("[aria-current=step]").first()).toContainText("findings");

  await openTab(page, "Changes");
  const onLines = page
    .getByRole("region", { name: "test/sum.test.js" })
    .getByRole("complementary", { name: "Finding" });
  await expect(onLines).toHaveText([/Ruled intended.*adds zero/, /Needs you.*adds two numbers/]);
  await expectAccessible(page);

  await page.getByRole("button", { name: "Accept changes" }).click();
  await expect(button(page, "Land")).toBeVisible();
  await expect(findings.first()).toContainText("Accepted by you");
});
