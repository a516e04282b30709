// The server that a command uses: the running one, or one of its own that exits when the command is done.
import { spawn } from "node:child_process";
import { closeSync, openSync, readFileSync } from "node:fs";
import { resolve } from "node:path";
import { setTimeout as delay } from "node:timers/promises";
import { Problem } from "../core/errors";
import { type Home, openHome } from "../system/home";
import { installed } from "../system/install";
import { type Client, findServer } from "./client";

const POLL_MS = 100;

export async function withServer<Result>(work: (server: Client) => Promise<Result>): Promise<Result> {
  const home = openHome();
  const server = (await findServer(home)) ?? (await startOwnServer(home, resolve(".")));
  return work(server).finally(() => releaseServer(server));
}

export async function serverBack(home: Home, signal?: AbortSignal): Promise<Client> {
  for (;;) {
    signal?.throwIfAborted();
    const server = await findServer(home);
    if (server) return server;
    await delay(POLL_MS);
  }
}

export async function startOwnServer(home: Home, dir: string): Promise<Client> {
  for (;;) {
    const log = openSync(home.log, "a");
    const logged = readFileSync(home.log).length;
    const child = spawn(process.execPath, [installed("dist/cli.js"), "serve-transient", dir], {
      cwd: home.root,
      env: { ...process.env, MUSTER_HOME: home.root },
      detached: true,
      stdio: ["ignore", log, log],
    });
    closeSync(log);
    child.unref();
    do {
      await delay(POLL_MS);
      const server = await findServer(home);
      if (server) return server;
    } while (child.exitCode === null && child.signalCode === null);
    // With 0 it found the lock taken, by a server that is starting or stopping.
    if (child.exitCode !== 0)
      throw new Problem(
        `The server did not start:\n${readFileSync(home.log).subarray(logged).toString().trim()}`,
        `See ${home.log}.`,
      );
  }
}

/** If the server agrees to exit, waits until it has. */
export async function releaseServer(server: Client): Promise<void> {
  const { exiting } = await server.call<{ exiting: boolean }>("/api/release", {}).catch(() => ({ exiting: false }));
  for (let poll = 0; exiting && poll < 500 && isRunning(server.pid); poll++) await delay(20);
}

function isRunning(pid: number): boolean {
  try {
    return process.kill(pid, 0);
  } catch {
    return false;
  }
}
