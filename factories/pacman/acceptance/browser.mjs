// Drives headless Chromium or Chrome over its debugging pipe, so that a project needs no package for it.
import { spawn } from "node:child_process";
import { existsSync, mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { delimiter, join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";

const NAMES = ["chromium-headless-shell", "google-chrome", "google-chrome-stable", "chromium", "chromium-browser"];
const MAC_APPS = ["Google Chrome", "Chromium"].map((app) => `/Applications/${app}.app/Contents/MacOS/${app}`);

export const WINDOW = { width: 1000, height: 800 };

const FLAGS = [
  "--headless",
  "--remote-debugging-pipe",
  // Its own sandbox cannot start inside Muster's. It opens only the project's page, whose server runs with the same rights.
  "--no-sandbox",
  "--disable-gpu",
  "--disable-software-rasterizer",
  "--disable-dev-shm-usage",
  "--disable-background-networking",
  "--disable-component-update",
  "--disable-sync",
  "--no-first-run",
  "--no-proxy-server",
  "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1",
  "--use-mock-keychain",
  "--password-store=basic",
  "--force-color-profile=srgb",
  "--mute-audio",
];

const KEY_CODES = { Enter: 13, ArrowLeft: 37, ArrowUp: 38, ArrowRight: 39, ArrowDown: 40 };

/** As long as a quick finger: a game that looks at the keys once a frame sees it. */
const TAP_MS = 60;

function findBrowser() {
  const { CHROME, PATH = "" } = process.env;
  const onPath = (name) => PATH.split(delimiter).map((folder) => join(folder, name));
  const found = (CHROME ? [CHROME, ...onPath(CHROME)] : [...NAMES.flatMap(onPath), ...MAC_APPS]).find(existsSync);
  if (found) return found;
  const why = CHROME ? `$CHROME is ${CHROME}, which does not exist` : "neither Chromium nor Chrome is installed";
  throw new Error(`No browser: ${why}. Install one, or set $CHROME to its program. This is no fault of the game.`);
}

/** Starts a program that ends, with all that it started, when this one does. `ended` gives its last words. */
export function startOwned(program, args, env, pipes = []) {
  const stdio = ["ignore", "pipe", "pipe", ...pipes];
  const child = spawn(program, args, { env: { ...process.env, ...env }, stdio, detached: true });
  let said = "";
  const keep = (text) => {
    said = `${said}${text}`.slice(-600);
  };
  child.stdout.on("data", keep);
  child.stderr.on("data", keep);
  child.on("error", keep);
  process.on("exit", () => {
    try {
      process.kill(-child.pid, "SIGKILL");
    } catch {
      // It has ended already.
    }
  });
  return { child, ended: new Promise((resolve) => child.on("close", () => resolve(said.trim()))) };
}

/** Chrome keeps a socket in its temporary folder, and an agent's $TMPDIR can be too long a path for one. */
function scratchFolder() {
  try {
    return mkdtempSync("/tmp/play-");
  } catch {
    return mkdtempSync(join(tmpdir(), "play-"));
  }
}

function connect(onEvent) {
  const program = findBrowser();
  const folder = scratchFolder();
  const env = { TMPDIR: folder, XDG_CONFIG_HOME: folder, XDG_CACHE_HOME: folder };
  const { child, ended } = startOwned(program, [...FLAGS, `--user-data-dir=${folder}`], env, ["pipe", "pipe"]);
  process.on("exit", () => rmSync(folder, { recursive: true, force: true, maxRetries: 5 }));
  const [, , , input, output] = child.stdio;
  // A broken pipe means that the browser has ended, which `ended` reports with the reason.
  for (const pipe of [input, output]) pipe.on("error", () => {});

  const waiting = new Map();
  let partial = "";
  output.setEncoding("utf8").on("data", (text) => {
    const messages = `${partial}${text}`.split("\0");
    partial = messages.pop();
    for (const message of messages.map((each) => JSON.parse(each))) (waiting.get(message.id) ?? onEvent)(message);
  });

  let lastId = 0;
  return async (method, params = {}, sessionId = undefined) => {
    const id = ++lastId;
    const answer = new Promise((resolve) => waiting.set(id, resolve));
    input.write(`${JSON.stringify({ id, method, params, sessionId })}\0`);
    const gone = ended.then((said) => ({ error: { message: `${program} ended: ${said}` } }));
    const { result, error } = await Promise.race([answer, gone]);
    waiting.delete(id);
    if (error) throw new Error(error.message);
    return result;
  };
}

const describeThrow = ({ exception, text }) => exception?.description ?? text;

function errorIn({ method, params }) {
  if (method === "Runtime.exceptionThrown") return describeThrow(params.exceptionDetails);
  if (method === "Runtime.consoleAPICalled" && params.type === "error") {
    return params.args.map(({ value, description }) => description ?? value).join(" ");
  }
  if (method !== "Log.entryAdded") return undefined;
  const { level, text, url = "" } = params.entry;
  return level === "error" && !url.endsWith("/favicon.ico") ? `${text} ${url}` : undefined;
}

export async function openPage() {
  const errors = new Set();
  let onLoad = () => {};
  const send = connect((event) => {
    if (event.method === "Page.loadEventFired") onLoad();
    const error = errorIn(event);
    if (error) errors.add(error);
  });
  const { product } = await send("Browser.getVersion");
  const { targetId } = await send("Target.createTarget", { url: "about:blank" });
  const { sessionId } = await send("Target.attachToTarget", { targetId, flatten: true });
  const ask = (method, params) => send(method, params, sessionId);
  await Promise.all(["Page", "Runtime", "Log"].map((domain) => ask(`${domain}.enable`)));
  await ask("Emulation.setDeviceMetricsOverride", { ...WINDOW, deviceScaleFactor: 1, mobile: false });

  function keyEvent(type, key) {
    const code = key in KEY_CODES ? key : `Key${key.toUpperCase()}`;
    const windowsVirtualKeyCode = KEY_CODES[key] ?? key.toUpperCase().charCodeAt(0);
    return ask("Input.dispatchKeyEvent", { type, key, code, windowsVirtualKeyCode });
  }

  async function holding(key, meanwhile) {
    await keyEvent("keyDown", key);
    try {
      return await meanwhile();
    } finally {
      await keyEvent("keyUp", key);
    }
  }

  return {
    product,
    errors,
    holding,
    tap: (key) => holding(key, () => sleep(TAP_MS)),
    async visit(url) {
      const loaded = new Promise((resolve) => {
        onLoad = resolve;
      });
      const { errorText } = await ask("Page.navigate", { url });
      if (errorText) throw new Error(`${url} did not load: ${errorText}`);
      await loaded;
    },
    async evaluate(expression) {
      const { result, exceptionDetails } = await ask("Runtime.evaluate", { expression, returnByValue: true });
      if (exceptionDetails) throw new Error(describeThrow(exceptionDetails));
      return result.value;
    },
    async screenshot() {
      const { data } = await ask("Page.captureScreenshot", { format: "png", optimizeForSpeed: true });
      return Buffer.from(data, "base64");
    },
  };
}
