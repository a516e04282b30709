// Temporal's dev server on loopback, workers for it, and a check that a test can hold in the middle.
import { EventEmitter, on, once } from "node:events";
import { mkdtempSync, rmSync } from "node:fs";
import { createServer } from "node:http";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { execa } from "execa";
import { temporalTools } from "../../scripts/test-tools.mjs";
import { freePort } from "../../server/system/ports";

const { cli, sdk } = temporalTools();

async function printed(child, pattern) {
  let text = "";
  for await (const [chunk] of on(child.stdout, "data", { close: ["close"] })) {
    text += chunk;
    if (pattern.test(text)) return;
  }
  throw new Error(`${text}${(await child).stderr}`);
}

/** Gives the function that ends it. */
export async function startTemporal(port) {
  const dir = mkdtempSync(join(tmpdir(), "temporal-"));
  const ports = ["--port", port, "--http-port", await freePort(), "--metrics-port", await freePort()].map(String);
  const child = execa(cli, ["server", "start-dev", "--headless", "--ip", "127.0.0.1", ...ports], {
    env: { HOME: dir, TMPDIR: dir },
    extendEnv: false,
    reject: false,
  });
  await printed(child, /Server:/);
  return async () => {
    child.kill("SIGKILL");
    await child;
    rmSync(dir, { recursive: true, force: true });
  };
}

/** Points the world at this port and at a new remote, which it gives. */
export function useTemporal(world, port, queue) {
  const remote = join(world.dir, "remote.git");
  world.git(world.dir, "init", "-q", "--bare", remote);
  Object.assign(world.env, {
    NODE_PATH: sdk,
    MUSTER_TEMPORAL_ADDRESS: `127.0.0.1:${port}`,
    MUSTER_TEMPORAL_QUEUE: queue,
    MUSTER_TEMPORAL_REMOTE: remote,
  });
  return remote;
}

/** Each has a state folder of its own, as on another machine. */
export async function startWorker(world, name, ...flags) {
  const env = { ...world.env, MUSTER_HOME: join(world.dir, name) };
  const child = world.muster(["worker", "--name", name, ...flags], { env });
  await printed(child, /is listening/);
  return { child };
}

/** `command` waits until the test ends the response that `next` gives. That response closes if the command is ended. */
export async function holdingPoint() {
  const arrivals = new EventEmitter();
  const waiting = on(arrivals, "held");
  const server = createServer((_, response) => arrivals.emit("held", response)).listen(0, "127.0.0.1");
  await once(server, "listening");
  return {
    command: `node -e 'http.get("http://127.0.0.1:${server.address().port}", { agent: false }, (r) => r.resume())'`,
    next: async () => (await waiting.next()).value[0],
    close: () => server.close().closeAllConnections(),
  };
}
