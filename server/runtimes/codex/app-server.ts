// Starting Codex's app-server, and talking JSON-RPC to it.

import { spawn } from "node:child_process";
import { EventEmitter, once } from "node:events";
import WebSocket from "ws";
import { plain } from "../../core/text";
import { sha256 } from "../../system/hash";

export type AppServer = {
  url: string;
  call<Result>(method: string, params: object): Promise<Result>;
  /** Emits each notification, by its method. */
  events: EventEmitter;
  stop(): Promise<unknown>;
};

/** `onExit` is called if it ends by itself. */
export async function startAppServer(
  flags: string[],
  token: string,
  env: NodeJS.ProcessEnv,
  onExit: (error: Error) => void,
): Promise<AppServer> {
  const auth = ["--ws-auth", "capability-token", "--ws-token-sha256", sha256(token)];
  // In a session of its own, it is spared the terminal's Ctrl-C.
  const child = spawn("codex", [...flags, "app-server", "--listen", "ws://127.0.0.1:0", ...auth], {
    env,
    detached: true,
    stdio: ["ignore", "ignore", "pipe"],
  });
  let printed = "";
  const exited = (): void => onExit(new Error(`Codex's app-server ended:\n${plain(printed)}`));
  child.on("error", onExit).on("close", exited);
  const url = await new Promise<string>((resolve) => {
    child.stderr.on("data", (chunk: Buffer) => {
      printed = (printed + chunk).slice(-4000);
      const address = /(ws:\/\/127\.0\.0\.1:\d+)\s/.exec(plain(printed))?.[1];
      if (address) resolve(address);
    });
  });

  const socket = new WebSocket(url, { headers: { authorization: `Bearer ${token}` }, maxPayload: 0 });
  await once(socket, "open");
  const events = new EventEmitter().on("error", () => {});
  socket
    .on("error", () => {})
    .on("message", (data) => {
      const { id, method, params, ...answer } = JSON.parse(data.toString());
      events.emit(method ?? `answer/${id}`, params ?? answer);
    });
  let last = 0;
  async function call<Result>(method: string, params: object): Promise<Result> {
    const id = ++last;
    socket.send(JSON.stringify({ id, method, params }));
    const { result, error } = await new Promise<{ result: Result; error?: { message: string } }>((resolve) =>
      events.once(`answer/${id}`, resolve),
    );
    if (error) throw new Error(`Codex refused ${method}: ${error.message}`);
    return result;
  }
  await call("initialize", { clientInfo: { name: "muster", version: "1" } });
  socket.send(JSON.stringify({ method: "initialized" }));
  return {
    url,
    call,
    events,
    stop() {
      socket.terminate();
      child.off("close", exited).kill();
      return once(child, "exit");
    },
  };
}
