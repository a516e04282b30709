import { expect } from "@playwright/test";
import { startNginx } from "../support/nginx";
import { pass, write } from "../support/projects";
import { button, expectAccessible, terminal, test } from "./test";

test("a phone is paired in Settings, decides through nginx, and is signed out when it is revoked", async ({
  page,
  browser,
  world,
  server,
}) => {
  const repo = world.repo({ "check.sh": "#!/bin/sh\n", ".muster/muster.yaml": "checks: { calm: ./check.sh }" });
  const builder = [write("page.html", "<h1>Hello</h1>\n"), { shell: "git push" }, { claim: { summary: "A page" } }];
  const id = await server.launch(repo, { builder, oracle: [pass] });
  const nginx = await startNginx(world, server.port);
  const viewport = { width: 390, height: 844 };
  const context = await browser.newContext({ viewport, isMobile: true, hasTouch: true, ignoreHTTPSErrors: true });
  try {
    await page.goto(await server.link("/settings/"));
    await page.getByLabel("Outside address").fill(nginx.origin);
    await button(page, "Use this").click();
    await button(page, "Pair a device").click();
    const code = await page.getByRole("region", { name: "Pairing code" }).locator("code").innerText();
    await expectAccessible(page);

    const phone = await context.newPage();
    await phone.goto(`${nginx.origin}/#pair=2222-2222-2222`);
    await expect(phone.getByText("This code is wrong, has been used, or has expired.")).toBeVisible();
    await phone.getByLabel("Pairing code").fill(code);
    await button(phone, "Pair").click();
    await expect(page.getByText("Phone is paired.")).toBeVisible();
    await expect(phone.getByRole("link", { name: "Morning" })).toBeVisible();
    await expect(phone.getByRole("link", { name: "New run" })).toHaveCount(0);
    const manifest = await context.request.get(
      nginx.origin + (await phone.locator("link[rel=manifest]").getAttribute("href")),
    );
    for (const { src } of (await manifest.json()).icons)
      expect((await context.request.get(nginx.origin + src)).headers()["content-type"]).toBe("image/png");

    await phone.goto(`${nginx.origin}/run/?id=${id}&tab=terminal&seat=builder`);
    await expect(terminal(phone, "builder")).toContainText("git push");
    await expect(phone.getByText("Read-only on this device")).toBeVisible();
    await server.need(id, "approval");
    await phone.getByRole("button", { name: /^Approve once/ }).click();
    const { claims } = await server.ended(id);
    await phone.goto(`${nginx.origin}/run/?id=${id}&tab=artifacts&at=${claims[0].commit}&path=page.html`);
    await expect(phone.getByText("No preview on this device")).toBeVisible();
    await expect(phone.locator("iframe")).toHaveCount(0);
    await phone.goto(`${nginx.origin}/audit/`);
    await expect(phone.getByText("Approved from Phone")).toBeVisible();

    await phone.goto(`${nginx.origin}/launch/`);
    await expect(phone.getByRole("main").getByText("Phone can read, decide, answer and land.")).toBeVisible();
    await page.getByLabel("Rights of Phone").selectOption("full");
    await expect(phone.getByLabel("Repository")).toBeVisible();
    await button(page, "Revoke").click();
    await expect(phone.getByText("This device is not paired")).toBeVisible();
  } finally {
    await context.close();
    await nginx.stop();
  }
});
