// The project's game in a page: its levels, its state and its screen.
import { existsSync, mkdirSync, writeFileSync } from "node:fs";
import { createServer } from "node:net";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { startOwned } from "./browser.mjs";
import { demand, demandShape } from "./contract.mjs";
import { readTiles } from "./picture.mjs";

/** Several times what the brief allows, since checks share a machine with agents at work. */
const PATIENCE_MS = 4000;
const SERVER_MS = 10_000;

/** Gives the first truthy result of `look`, or undefined once the time is up. */
async function poll(look, milliseconds) {
  for (const end = Date.now() + milliseconds; ; await sleep(25)) {
    const isLast = Date.now() > end;
    const found = await look();
    if (found || isLast) return found || undefined;
  }
}

function freePort() {
  return new Promise((resolve) => {
    const server = createServer().listen(0, "127.0.0.1", () => {
      const { port } = server.address();
      server.close(() => resolve(port));
    });
  });
}

export async function serveProject() {
  // Without this, npm would start whatever project it finds in a folder above.
  demand(existsSync("package.json"), "There is no page: this folder has no package.json.");
  const port = process.env.PORT || `${await freePort()}`;
  const url = `http://127.0.0.1:${port}/`;
  const get = () => fetch(url, { signal: AbortSignal.timeout(SERVER_MS) }).catch(() => undefined);
  demand(!(await get()), `Something else answers on ${url}. Stop it, or run this with an empty PORT.`);
  let lastWords;
  startOwned("npm", ["start"], { PORT: port, npm_config_update_notifier: "false" }).ended.then((said) => {
    lastWords = said;
  });
  const response = await poll(() => {
    demand(lastWords === undefined, `\`npm start\` ended without serving a page: ${lastWords}`);
    return get();
  }, SERVER_MS);
  demand(response, `\`npm start\` served nothing on ${url} within ${SERVER_MS / 1000} s.`);
  demand(response.ok, `There is no page: ${url} answers with ${response.status}.`);
  return url;
}

/** `shots` is a folder in which to keep the screenshots, if any. */
export function gameIn(page, url, { players, shots }) {
  const read = () => page.evaluate("window.game?.state?.()");

  /** Waits for a state that `holds`. `otherwise` says, of the last one, what is wrong. */
  async function until(holds, otherwise, milliseconds = PATIENCE_MS) {
    let state;
    const found = await poll(async () => {
      state = await read();
      return holds(state);
    }, milliseconds);
    if (!found) throw new Error(otherwise(state));
    return state;
  }

  async function press(key, phase) {
    await page.tap(key);
    return until(
      (state) => state.phase === phase,
      (state) => `After the key ${key}, the phase is "${state.phase}" and should be "${phase}".`,
    );
  }

  return {
    read,
    until,
    press,
    holding: page.holding,
    /** Without rows, the game's own first level. */
    async open(rows) {
      await page.visit(rows ? `${url}?level=${encodeURIComponent(rows.join("/"))}` : url);
      const state = await until(Boolean, () => "The page loaded, but has no window.game.state().", PATIENCE_MS / 2);
      demandShape(state, players);
      demand(state.phase === "ready", `The game opens in the phase "${state.phase}", and should wait in "ready".`);
      return state;
    },
    /** Pauses, so that the state and the screen are of one moment, and hands both to `judge`. */
    async look(name, judge) {
      demand(await page.evaluate("scrollX + scrollY === 0"), "The keys scroll the page.");
      await press("p", "paused");
      const state = await read();
      const png = await page.screenshot();
      if (shots) {
        mkdirSync(shots, { recursive: true });
        writeFileSync(join(shots, `${name}.png`), png);
      }
      await press("p", "playing");
      judge(readTiles(png, state.board), state);
    },
  };
}
