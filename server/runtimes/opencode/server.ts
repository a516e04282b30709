// OpenCode's server: starting it on loopback behind a password, calling it, and following its events.
import { spawn } from "node:child_process";
import { EventEmitter, once } from "node:events";
import { type IncomingMessage, request } from "node:http";
import { createInterface } from "node:readline";
import { text } from "node:stream/consumers";
import { plain } from "../../core/text";
import { freePort } from "../../system/ports";
import type { Events } from "./wire";

export const PROGRAM = "opencode";

export type OpenCodeServer = {
  url: string;
  events: EventEmitter<Events>;
  get<Answer>(path: string): Promise<Answer>;
  post<Answer>(path: string, body?: object): Promise<Answer>;
};

/** Each of these routes uses one of the two copies of the services that `holdPlugins` is about. */
const SERVICE_ROUTES = ["/api/reference", "/file?path=."];
const HOLD_MS = 60_000;

/**
 * Beside its usual loader of plugins, OpenCode has one in services that start on first use, and again after an hour
 * without any. That would run, outside the sandbox, a plugin that a script has written since the launch. So the
 * services are started before the agent works, and are kept in use.
 */
export async function holdPlugins(server: OpenCodeServer): Promise<void> {
  const use = (): Promise<unknown> => Promise.all(SERVICE_ROUTES.map(server.get));
  await use();
  setInterval(use, HOLD_MS);
}

/** Resolves once the server has loaded its settings and plugins. `env` holds its user name and password. */
export async function startServer(env: NodeJS.ProcessEnv, fail: (error: Error) => void): Promise<OpenCodeServer> {
  const port = await freePort();
  const url = `http://127.0.0.1:${port}`;
  const auth = `${env.OPENCODE_SERVER_USERNAME}:${env.OPENCODE_SERVER_PASSWORD}`;
  const args = ["serve", "--hostname", "127.0.0.1", "--port", String(port), "--no-mdns"];
  const child = spawn(PROGRAM, args, { env, stdio: ["ignore", "pipe", "pipe"] });
  let printed = "";
  process.on("exit", () => child.kill("SIGKILL"));
  child.on("error", fail).on("exit", () => fail(new Error(`OpenCode's server has ended.\n${plain(printed)}`)));
  await new Promise<void>((resolve) => {
    for (const stream of [child.stdout, child.stderr])
      stream.on("data", (chunk: Buffer) => {
        printed = (printed + chunk).slice(-2000);
        if (printed.includes(`listening on ${url}`)) resolve();
      });
  });

  async function open(method: string, path: string, body?: object): Promise<IncomingMessage> {
    const sent = request(url + path, { method, auth, agent: false, headers: { "content-type": "application/json" } });
    const [response] = (await once(sent.end(JSON.stringify(body)), "response")) as [IncomingMessage];
    if ((response.statusCode ?? 0) < 300) return response;
    throw new Error(`OpenCode refused ${method} ${path}: ${await text(response)}`);
  }
  const read = async (response: IncomingMessage) => JSON.parse((await text(response)) || "null");

  const events = new EventEmitter<Events>();
  createInterface(await open("GET", "/event"))
    .on("line", (line) => {
      if (!line.startsWith("data:")) return;
      const { type, properties } = JSON.parse(line.slice("data:".length));
      events.emit(type as keyof Events, properties);
    })
    // It would load its plugins and the worktree's settings anew, with nobody to confirm the gate.
    .on("close", () => fail(new Error("OpenCode dropped its settings to load them again, so Muster ended it.")));
  return {
    url,
    events,
    get: (path) => open("GET", path).then(read),
    post: (path, body = {}) => open("POST", path, body).then(read),
  };
}
