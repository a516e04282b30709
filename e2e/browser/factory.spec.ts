import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect } from "@playwright/test";
import { does } from "../support/plans";
import { pass } from "../support/projects";
import { button, expectAccessible, shipLine, test } from "./test";

const SCRIPT = { builder: does("a"), oracle: [pass] };

test("a shipped run is saved as a factory, run with other inputs, and run as a batch in stages", async ({
  page,
  world,
  server,
}) => {
  const repo = world.repo({ ".muster/muster.yaml": "checks:\n  small: { run: test 7 -le 9, retries: 0 }\n" });
  const useScript = async () => {
    await page.getByText("Options").click();
    await page.getByLabel("Rehearsal script").fill(world.yaml(SCRIPT));
    await page.getByLabel("Unattended").check();
  };
  const id = await server.launch(repo, SCRIPT, { goal: "Make 7 boxes", budget: { cost: 2 } });
  await page.goto(await server.link(`/run/?id=${id}`));

  await test.step("save", async () => {
    await button(page, "Save as factory").click();
    await page.getByLabel("Name", { exact: true }).fill("boxes");
    await page.getByLabel("Words of input 1").fill("7");
    await page.getByLabel("Name of input 1").fill("count");
    await page.getByLabel("Type of input 1").selectOption("integer");
    await expect(page.getByRole("list", { name: "Files" })).toContainText("test {{count}} -le 9");
    await button(page, "Save factory").click();
  });

  await test.step("prepare, and run with another input", async () => {
    await page.getByLabel("count", { exact: true }).fill("many");
    await expect(page.getByText('"count" must be a whole number')).toBeVisible();
    await page.getByLabel("count", { exact: true }).fill("3");
    await expect(page.getByText("up to $2")).toBeVisible();
    await useScript();
    await button(page, "Prepare").click();
    await expect(page.getByRole("region", { name: "Prepared" })).toContainText("test '3' -le 9");
    await button(page, "Launch").click();
    await expect(page.getByRole("heading", { name: "Make 3 boxes" })).toBeVisible();
    await expect(shipLine(page)).toContainText("Ships");
    await page.getByRole("link", { name: "boxes", exact: true }).click();
    await expect(page.getByRole("region", { name: "History" })).toContainText("Ship rate100%");
  });

  await test.step("a failing row holds the next stage back, until it is run again", async () => {
    const start = async (text) => {
      await page
        .getByLabel("Or run it over a table")
        .setInputFiles({ name: "rows.csv", mimeType: "text/csv", buffer: Buffer.from(text) });
      await button(page, "Start batch").click();
    };
    await useScript();
    await start("count\n1\nx\n");
    await expect(page.getByRole("form", { name: "Batch" })).toContainText('row 3: "count" must be a whole number');
    await expectAccessible(page);
    await start("\uFEFFBoxes, by size\r\nCount;Note\r\n12;too many\r\n;\r\n2;\r\n");
    const status = page.getByRole("status", { name: "Batch" });
    await expect(status).toContainText("Held back 0 of 2 rows shipped, and 1 failed");
    await expect(page.getByRole("rowgroup", { name: "Stage 2" })).toContainText("Waiting");
    await expectAccessible(page);
    await page.getByRole("link", { name: "Needs you" }).click();
    await expect(page.getByText("The batch of rows.csv for boxes is held back.")).toBeVisible();
    await page.keyboard.press("ControlOrMeta+k");
    await page.getByRole("combobox", { name: "Jump to" }).fill("boxes");
    await expect(page.getByRole("option", { name: "boxes Factory" })).toBeVisible();
    await page.getByRole("option", { name: /^rows\.csv/ }).click();
    await expect(status).toBeVisible();
    const file = join(repo, ".muster/factories/boxes/factory.yaml");
    writeFileSync(file, readFileSync(file, "utf8").replaceAll("count", "size"));
    await page.reload();
    await button(page, "Run again").click();
    await expect(page.getByLabel("size", { exact: true })).toHaveValue("12");
    await page.getByLabel("size", { exact: true }).fill("9");
    await button(page, "Run row").click();
    await expect(status).toContainText("Shipped 2 of 2 rows shipped");
  });
});

test("opened on a folder that is no repository, Factories and Teams ask for one", async ({ page, world, server }) => {
  const repo = world.repo({ "a.txt": "" });
  for (const place of ["factories", "teams"]) {
    await page.goto(await server.link(`/${place}/`));
    await expect(page.getByText(`Open a repository above to see the ${place}`)).toBeVisible();
    await expect(page.getByText("is not a git repository")).toBeVisible();
    await page.getByLabel("Repository", { exact: true }).fill(repo);
    await button(page, "Open").click();
    await expect(page.getByText("built in").first()).toBeVisible();
  }
});
