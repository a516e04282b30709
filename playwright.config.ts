import { defineConfig } from "@playwright/test";
import { systemChromium } from "./scripts/test-tools.mjs";

export default defineConfig({
  testDir: process.env.npm_lifecycle_event === "screenshots" ? "scripts" : "e2e/browser",
  outputDir: "test-results/browser",
  reporter: [["list"], ["json", { outputFile: "test-results/playwright.json" }]],
  // Tests wait on events; these limits only end one that would never finish.
  timeout: 180_000,
  expect: { timeout: 90_000 },
  forbidOnly: true,
  workers: 2,
  use: {
    viewport: { width: 1440, height: 900 },
    // With no graphics card, emulating one and redrawing a spinner take more of the processor than the page does.
    contextOptions: { reducedMotion: "reduce" },
    launchOptions: { executablePath: systemChromium(), args: ["--disable-gpu", "--disable-software-rasterizer"] },
  },
});
