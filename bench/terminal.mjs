// Typing and a flood of output, in the dashboard and in ttyd: the same shell, size, browser and observer.
import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { setTimeout as delay } from "node:timers/promises";
import { chromium } from "@playwright/test";
import { SUM, wait } from "../e2e/support/projects";
import { systemChromium } from "../scripts/test-tools.mjs";
import { inWorld, median, percentile, ratio } from "./figures.mjs";
import { serveTtyd } from "./ttyd.mjs";

const SHELL = "#!/bin/sh\nPS1='ready> ' exec bash --norc --noprofile\n";
const CAT = { bytes: 50_000_000, rounds: 3 };
const TYPING = { rounds: 8, keys: 40 };
const FRAME_MS = 1000 / 60;
const PATIENCE_MS = 60_000;

/** Gives the text of its last line. */
function writeLog(file) {
  const lines = [];
  for (let size = 0; size < CAT.bytes; size += lines.at(-1).length)
    lines.push(`${lines.length} compiled src/module-${lines.length % 977}.ts ${"=".repeat(lines.length % 61)} ok\n`);
  writeFileSync(file, `${lines.join("")}the-last-line\n`);
  return "the-last-line";
}

/** Runs in the page. `shown` is to give the time from the next key until the terminal's rows hold `text`. */
function observe([text, patience]) {
  const rows = document.querySelector(".xterm-rows");
  if (rows.textContent.includes(text)) throw new Error(`"${text}" is shown already.`);
  let pressed;
  addEventListener("keydown", ({ timeStamp }) => (pressed = timeStamp), { capture: true, once: true });
  window.shown = new Promise((resolve, reject) => {
    const limit = setTimeout(() => reject(new Error(`"${text}" was not shown: ${rows.textContent}`)), patience);
    new MutationObserver((_, observer) => {
      if (pressed === undefined || !rows.textContent.includes(text)) return;
      resolve(performance.now() - pressed);
      observer.disconnect();
      clearTimeout(limit);
    }).observe(rows, { childList: true, characterData: true, subtree: true });
  });
}

async function timeKey(page, key, text) {
  await page.evaluate(observe, [text, PATIENCE_MS]);
  // Otherwise each key would fall at the same point between two frames.
  await delay(Math.random() * FRAME_MS);
  await page.keyboard.press(key);
  return page.evaluate(() => window.shown);
}

async function run(page, command, text) {
  await page.keyboard.insertText(command);
  return timeKey(page, "Enter", text);
}

let clears = 0;

async function clear(page) {
  await page.keyboard.press("Control+u");
  // The sum keeps the command's own echo from passing for its output.
  await run(page, `clear; echo clear$((${++clears}))`, `clear${clears}`);
}

async function echoes(page) {
  await clear(page);
  const times = [];
  for (let typed = "x"; typed.length <= TYPING.keys; typed += "x") times.push(await timeKey(page, "x", typed));
  return times;
}

async function open(browser, url) {
  const page = await browser.newPage({ viewport: { width: 1440, height: 900 }, reducedMotion: "reduce" });
  await page.goto(url);
  await page.locator(".xterm-rows", { hasText: "ready>" }).waitFor();
  await page.locator(".xterm-screen").click();
  return page;
}

async function sizeOf(page) {
  await clear(page);
  await run(page, "echo size $(stty size) end$((1))", "end1");
  const [, rows, cols] = /size\s(\d+)\s(\d+)/.exec(await page.locator(".xterm-rows").textContent());
  return `${cols}×${rows}`;
}

async function compare(world, browser, ttyd) {
  const log = join(world.dir, "build.log");
  const lastLine = writeLog(log);
  const [server, repo] = [await world.serve(), world.repo(SUM)];
  async function openSeat() {
    const id = await server.launch(repo, { builder: [wait] }, { team: "solo" });
    return open(browser, await server.link(`/run/?id=${id}&tab=terminal&seat=builder&wide=1`));
  }
  const [own, other, baseline] = [await openSeat(), await openSeat(), await open(browser, ttyd.url)];

  /** A notice on the run's page can change the room that its terminal has. */
  async function matchSize() {
    const size = await sizeOf(own);
    await baseline.evaluate(([cols, rows]) => window.term.resize(cols, rows), size.split("×").map(Number));
    if ((await sizeOf(baseline)) !== size) throw new Error(`ttyd did not take the size ${size}.`);
  }
  async function cat(page) {
    await clear(page);
    return run(page, `cat '${log}'`, lastLine);
  }

  const times = { quiet: [], flooded: [], ttyd: [], cat: [], ttydCat: [] };
  for (let round = 0; round < CAT.rounds; round++) {
    await matchSize();
    times.cat.push(await cat(own));
    times.ttydCat.push(await cat(baseline));
  }
  for (let round = 0; round < TYPING.rounds; round++) {
    await matchSize();
    times.ttyd.push(...(await echoes(baseline)));
    times.quiet.push(...(await echoes(own)));
    await run(other, `while cat '${log}'; do :; done`, "compiled");
    times.flooded.push(...(await echoes(own)));
    await timeKey(other, "Control+c", "ready>");
    await clear(other);
  }
  return [
    ratio("Keystroke to echo, median, against ttyd", median(times.quiet), median(times.ttyd), 1.2, "ms"),
    ratio(
      "Keystroke to echo, 99th percentile, beside a flood against quiet",
      percentile(times.flooded, 99),
      percentile(times.quiet, 99),
      1.5,
      "ms",
    ),
    ratio("cat of 50 MB, against ttyd", median(times.cat), median(times.ttydCat), 0.5, "ms"),
  ];
}

export function terminal() {
  return inWorld(async (world) => {
    world.write(world.dir, { shell: SHELL });
    world.env.MUSTER_PI = join(world.dir, "shell");
    const ttyd = await serveTtyd(world, world.env.MUSTER_PI);
    let browser;
    try {
      const args = ["--disable-gpu", "--disable-software-rasterizer"];
      browser = await chromium.launch({ executablePath: systemChromium(), args });
      return await compare(world, browser, ttyd);
    } finally {
      await browser?.close();
      await ttyd.close();
    }
  });
}
