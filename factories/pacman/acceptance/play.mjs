// Plays the game of the project in the current folder, in a real browser, and prints TAP.
// Usage: node play.mjs [--players 2] [--shots FOLDER]
import { setTimeout as sleep } from "node:timers/promises";
import { parseArgs } from "node:util";
import { openPage } from "./browser.mjs";
import { demand, KEYS } from "./contract.mjs";
import { gameIn, serveProject } from "./game.mjs";
import { SCENES } from "./scenes.mjs";

/** A page in an endless loop never answers, so every step races against this. */
const LIMIT_SECONDS = 40;

const { values } = parseArgs({ options: { players: { type: "string", default: "2" }, shots: { type: "string" } } });
const players = Number(values.players);
if (!KEYS[players - 1]) {
  console.log(`Bail out! --players must be from 1 to ${KEYS.length}.`);
  process.exit(2);
}
for (const signal of ["SIGINT", "SIGTERM", "SIGHUP"]) process.on(signal, () => process.exit(1));

const late = sleep(LIMIT_SECONDS * 1000, `The check's ${LIMIT_SECONDS} s are over: the page hangs, or is very slow.`);
const results = [];

/** A step that cannot be reached fails, so that the count of tests never changes. Gives why later ones cannot be. */
async function play(steps, obstacle) {
  let blocked = obstacle;
  for (const [name, step] of steps) {
    const problem = blocked ?? (await Promise.race([late, step().then(() => undefined, String)]));
    results.push(!problem);
    console.log(`${problem ? "not ok" : "ok"} ${results.length} - ${name}`);
    if (!problem) continue;
    console.log(`  ---\n  message: ${JSON.stringify(problem.replace(/^Error: /, ""))}\n  ...`);
    blocked ??= `Not tried, since ${results.length} failed.`;
  }
  return blocked;
}

let page;
const game = {};
const demandNoErrors = async () => demand(page.errors.size === 0, [...page.errors].slice(0, 3).join("\n"));

console.log("TAP version 13");
const obstacle = await play(
  Object.entries({
    async "a browser starts"() {
      page = await openPage();
      console.log(`# ${page.product}`);
    },
    async "npm start serves a page"() {
      Object.assign(game, gameIn(page, await serveProject(), { players, shots: values.shots }));
    },
    async "the page loads without errors, and tells its state"() {
      // An error on the page explains a missing state better than the missing state does.
      await game.open().finally(demandNoErrors);
    },
  }),
);
for (const scene of SCENES) await play(scene(game, players), obstacle);
await play([["nothing went wrong on the page during play", demandNoErrors]], obstacle);

const passed = results.filter(Boolean).length;
const summary = `1..${results.length}\n# tests ${results.length}\n# pass ${passed}\n# fail ${results.length - passed}\n`;
process.stdout.write(summary, () => process.exit(passed === results.length ? 0 : 1));
