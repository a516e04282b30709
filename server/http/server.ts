// Starting and stopping the server: the lock, the store, the engine, and its listeners.

import { randomUUID } from "node:crypto";
import { once } from "node:events";
import { rmSync, writeFileSync } from "node:fs";
import { createServer, type Server } from "node:http";
import type { AddressInfo } from "node:net";
import { setFlagsFromString } from "node:v8";
import { getRequestListener } from "@hono/node-server";
import { messageOf, Problem } from "../core/errors";
import { outsideAddress } from "../engine/devices";
import { createEngine, type Engine } from "../engine/engine";
import { forgeInterval, watchForges } from "../engine/forge/watching";
import { isDigestAwaited, sendDailyDigests } from "../engine/morning/daily-digest";
import { holdBatches } from "../engine/queue/batches";
import { runQueue } from "../engine/queue/queue";
import { willLaunch } from "../engine/queue/standing";
import { reconcileRuns } from "../engine/reconcile";
import { recordDiskUse } from "../engine/runs/disk";
import { holdObjects } from "../engine/runs/holding";
import { callBack } from "../engine/webhook";
import { checkDatabase } from "../store/checking";
import { openStore } from "../store/database";
import { importFiles, upgradeRuns } from "../store/format-3";
import { takeLock } from "../store/lock";
import { assertReadable } from "../store/migrate";
import type { Home } from "../system/home";
import { workerSettings } from "../workers/settings";
import { frameApp } from "./frames";
import { bringBrowsers } from "./moved";
import { ownerApp } from "./owner-app";
import { seatApp } from "./seat-app";
import { ownerToken } from "./sign-in";
import { newCode, type Site } from "./site";
import { serveSocket } from "./socket";

const DEFAULT_PORT = 4747;
/** A transient server that nobody has used for this long exits by itself. */
const IDLE_MS = 30_000;

/** A `transient` server was started by `muster run`, and exits once nobody uses it. */
export type ServerOptions = { dir: string; port: number | undefined; transient: boolean };

/** What the command line reads from `home.address` to find the server. */
export type ServerAddress = { port: number; pid: number; instance: string; transient: boolean };

export type RunningServer = { engine: Engine; stop(): void; stopped: Promise<void> };

/** Null if another server has this state folder. */
export async function startServer(
  home: Home,
  { dir, port: wanted, transient }: ServerOptions,
): Promise<RunningServer | null> {
  // Under load the young heap would grow to 48 MB and stay there, and the old one to four times what it holds.
  setFlagsFromString("--semi-space-growth-factor=1 --heap-growing-percent=25");
  assertReadable(home.database);
  const workers = workerSettings();
  const lookEveryMs = forgeInterval();
  const unlock = takeLock(home.lock);
  if (!unlock) return null;
  const { wasDamaged, noteClosed } = checkDatabase(home.database);
  const store = await openStore(home.database, (tables) => upgradeRuns(tables, home));
  await importFiles(store, home);
  const engine = createEngine(home, store, ownerToken(home), workers);
  if (wasDamaged) await holdBatches(engine);
  // The owner's proxy leads to the usual port.
  const dashboard = await listen(wanted ?? (transient && !outsideAddress(engine) ? 0 : undefined));
  const { port } = dashboard.address() as AddressInfo;
  const frames = await listen(0);
  const { port: framePort } = frames.address() as AddressInfo;
  frames.on("request", getRequestListener(frameApp(engine, framePort, port).fetch));

  const forges = watchForges(engine, lookEveryMs);
  const stopping = new AbortController();
  let requests = 0;
  let browserExpectedUntil = 0;
  const inUse = (): boolean =>
    io.sockets.sockets.size > 0 ||
    Date.now() < Math.max(browserExpectedUntil, site.pairing?.until ?? 0) ||
    engine.active.size > 0 ||
    isDigestAwaited(engine) ||
    forges.isNeeded() ||
    willLaunch(engine);
  const site: Site = {
    port,
    framePort,
    instance: randomUUID(),
    dir,
    codes: new Set(),
    pairing: null,
    expectBrowser() {
      browserExpectedUntil = Date.now() + 2 * IDLE_MS;
    },
    release() {
      const exiting = transient && requests <= 1 && !inUse();
      if (exiting) setImmediate(() => stopping.abort());
      return exiting;
    },
  };
  const idle = setInterval(() => requests === 0 && site.release(), IDLE_MS);
  const answer = getRequestListener(ownerApp(engine, site).fetch);
  dashboard.on("request", (request, response) => {
    requests++;
    response.on("close", () => {
      requests--;
      idle.refresh();
    });
    void answer(request, response);
  });
  const io = serveSocket(engine, dashboard, port);

  const stopBringing = bringBrowsers(engine, io, port, () => newCode(site));
  for (const left of [home.agentSocket, home.parts()]) rmSync(left, { recursive: true, force: true });
  const seats = createServer(getRequestListener(seatApp(engine).fetch)).listen(home.agentSocket);
  await once(seats, "listening");
  holdObjects(engine);
  const stopCounting = recordDiskUse(engine);
  const stopQueue = await runQueue(engine);
  const stopReconciling = reconcileRuns(engine);
  const stopCalling = callBack(engine, `http://127.0.0.1:${port}`);
  const stopDigests = sendDailyDigests(engine, `http://127.0.0.1:${port}`);
  writeFileSync(
    home.address,
    JSON.stringify({ port, pid: process.pid, instance: site.instance, transient } satisfies ServerAddress),
  );

  const stopped = once(stopping.signal, "abort").then(async () => {
    clearInterval(idle);
    rmSync(home.address, { force: true });
    seats.close().closeAllConnections();
    frames.close().closeAllConnections();
    stopCalling();
    stopCounting();
    stopDigests();
    stopBringing();
    void io.close();
    await stopQueue();
    await forges.stop();
    await stopReconciling();
    await engine.writing.acquire();
    await engine.store.close();
    await noteClosed();
    dashboard.closeAllConnections();
    unlock();
  });
  return { engine, stop: () => stopping.abort(), stopped };
}

/** With no port given: the usual one if it is free, or else any. */
async function listen(port: number | undefined): Promise<Server> {
  // A server that closes an idle connection can cut off the request that a busy client is just sending on it.
  const server = createServer({ keepAliveTimeout: 0 }).listen(port ?? DEFAULT_PORT, "127.0.0.1");
  try {
    await once(server, "listening");
    return server;
  } catch (error) {
    if (port === undefined) return listen(0);
    const taken = error instanceof Error && "code" in error && error.code === "EADDRINUSE";
    const cause = taken
      ? `Port ${port} is already in use by another program.`
      : `Muster cannot listen on port ${port}: ${messageOf(error)}`;
    throw new Problem(cause, "Choose another with --port, or leave --port out to get a free one.");
  }
}
