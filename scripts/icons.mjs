// Draws the home screen's icons from public/icon.svg. They fill their square, since each system cuts its own corners.
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { chromium } from "@playwright/test";
import { root } from "./steps.mjs";
import { systemChromium } from "./test-tools.mjs";

const svg = readFileSync(join(root, "public/icon.svg"), "utf8").replace(/ rx="\d+"/, "");
const browser = await chromium.launch({ executablePath: systemChromium() });
const page = await browser.newPage();
await page.setContent(`<body style="margin: 0; display: grid">${svg}</body>`);
for (const size of [180, 192, 512]) {
  await page.setViewportSize({ width: size, height: size });
  await page.screenshot({ path: join(root, `public/icon-${size}.png`) });
}
await browser.close();
