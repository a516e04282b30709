// `muster` and `muster demo`: serve the dashboard, or use the server that is already running.
import { existsSync } from "node:fs";
import { resolve } from "node:path";
import { setTimeout as delay } from "node:timers/promises";
import open from "open";
import { Problem } from "../core/errors";
import { plural } from "../core/text";
import { type RunningServer, type ServerOptions, startServer } from "../http/server";
import { type Home, openHome } from "../system/home";
import { isBlank } from "../workspace/habits";
import { openRepository } from "../workspace/repository";
import { type Client, findServer, runPage, signInLink } from "./client";

export type ServeFlags = { port?: number; open: boolean };

export async function serve(given: string | undefined, flags: ServeFlags): Promise<void> {
  if (given !== undefined && !(existsSync(given) && (await isBlank(given)))) await openRepository(given);
  const dir = resolve(given ?? ".");
  const { client, own } = await startOrFind(openHome(), { dir, port: flags.port, transient: false });
  if (!own && flags.port) console.log(`--port is not used, since the process ${client.pid} serves this state folder.`);
  await show(await signInLink(client, "/", dir), own, flags);
  if (own) await untilSignalled(own);
}

export async function demo(flags: ServeFlags): Promise<void> {
  const dir = resolve(".");
  const { client, own } = await startOrFind(openHome(), { dir, port: flags.port, transient: false });
  const { id } = await client.call<{ id: string }>("/api/demo", {});
  console.log("The demo is a rehearsal: real agents, git and checks, with a script in place of the model.");
  console.log("Approve or deny the builder's push, then watch Muster catch its false claim.\n");
  await show(await signInLink(client, runPage(id), dir), own, flags);
  if (own) await untilSignalled(own, () => client.call(`/api/runs/${id}/stop`, {}));
}

/** The server that `muster run` starts for itself. */
export async function serveTransient(dir: string): Promise<void> {
  const own = await startServer(openHome(), { dir, port: undefined, transient: true });
  if (own) await untilSignalled(own);
}

const FIND_ATTEMPTS = 100;

async function startOrFind(home: Home, options: ServerOptions): Promise<{ client: Client; own: RunningServer | null }> {
  let own: RunningServer | null = null;
  // Another server may hold the lock while it is still starting, or already stopping.
  for (let attempt = 0; attempt < FIND_ATTEMPTS; attempt++) {
    own ??= await startServer(home, options);
    const client = await findServer(home);
    if (client) return { client, own };
    await delay(100);
  }
  throw new Problem(
    `Another Muster holds ${home.root}, but does not answer.`,
    "End that one, or set MUSTER_HOME to another folder.",
  );
}

async function show(link: string, own: RunningServer | null, flags: ServeFlags): Promise<void> {
  console.log(
    `Muster is ${own ? "running" : "already running"}. Open this link, which signs one browser in:\n\n  ${link}\n`,
  );
  if (flags.open)
    await open(link).then(
      (browser) => browser.on("error", () => {}),
      () => {},
    );
}

async function untilSignalled(server: RunningServer, first?: () => Promise<unknown>): Promise<void> {
  for (const signal of ["SIGINT", "SIGTERM", "SIGHUP"]) {
    process.once(signal, () => void Promise.resolve(first?.()).catch(console.error).finally(server.stop));
  }
  await server.stopped;
  const going = [...server.engine.active.values()].filter((run) => !run.endedAt).length;
  if (going > 0)
    console.log(
      `\nThe agents of ${plural(going, "run")} keep their terminals and wait. Run \`muster\` to go on, or to stop them.`,
    );
}
