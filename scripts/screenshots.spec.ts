// `npm run screenshots`: plays the demo in a throw-away home, and takes the README's pictures.
import { join } from "node:path";
import { expect } from "@playwright/test";
import { button, openTab, shipLine, test } from "../e2e/browser/test";
import { ROOT } from "../e2e/support/world";

test("the README's screenshots", async ({ page, world }) => {
  const server = await world.serve(["demo"]);
  const take = (name) => page.screenshot({ path: join(ROOT, "docs", `${name}.png`) });
  await page.goto(await server.link(`/run/?id=${server.run}`));
  await expect(page.getByRole("log", { name: "Conversation of builder" })).toContainText("git push");
  await expect(button(page, "Deny")).toBeVisible();
  await take("screenshot");

  const { call } = await server.need(server.run, "approval");
  await server.api(`/runs/${server.run}/calls/${call.id}/decision`, { decision: "deny" });
  await server.ended(server.run);
  await page.emulateMedia({ colorScheme: "dark" });
  await openTab(page, "Changes");
  await expect(shipLine(page)).toContainText("Ships");
  await expect(page.getByRole("tabpanel")).toContainText("split.js");
  await page.getByRole("tab", { name: "Changes" }).blur();
  await take("review");
});
