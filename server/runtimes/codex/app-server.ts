// Starting Codex's app-server, and talking JSON-RPC to it.

import { spawn } from "node:child_process";
import { EventEmitter, once } from "node:events";
import { createMessageConnection, Disposable, Event, type MessageConnection } from "vscode-jsonrpc/node";
import WebSocket from "ws";
import { messageOf } from "../../core/errors";
import { plain } from "../../core/text";
import { sha256 } from "../../system/hash";

export type AppServer = {
  url: string;
  call<Result>(method: string, params: object): Promise<Result>;
  /** Emits each notification, by its method. */
  events: EventEmitter;
  stop(): Promise<unknown>;
};

/** Starting a thread waits for its MCP servers, which can take a minute on a busy machine. */
const ANSWER_MS = 120_000;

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
  const connection = connectOver(socket.on("error", () => {}));
  connection.onNotification((method, params) => void events.emit(method, params));
  // Codex puts its questions to every client. They are for its own interface to answer, so this one stays silent.
  connection.onRequest(() => new Promise(() => {}));
  connection.listen();
  function call<Result>(method: string, params: object): Promise<Result> {
    return new Promise((resolve, reject) => {
      const late = setTimeout(
        () => reject(new Error(`Codex did not answer ${method} in ${ANSWER_MS / 1000} s.`)),
        ANSWER_MS,
      );
      connection
        .sendRequest<Result>(method, params)
        .then(resolve, (error) => reject(new Error(`Codex refused ${method}: ${messageOf(error)}`)))
        .finally(() => clearTimeout(late));
    });
  }
  await call("initialize", { clientInfo: { name: "muster", version: "1" } });
  await connection.sendNotification("initialized");
  return {
    url,
    call,
    events,
    stop() {
      connection.dispose();
      socket.terminate();
      child.off("close", exited).kill();
      return once(child, "exit");
    },
  };
}

/** Each frame of the socket is one message. If the socket fails, the app-server has ended, which `onExit` reports. */
function connectOver(socket: WebSocket): MessageConnection {
  const quiet = { onError: Event.None, onClose: Event.None, onPartialMessage: Event.None, dispose() {} };
  return createMessageConnection(
    {
      ...quiet,
      listen(take) {
        socket.on("message", (data) => take(JSON.parse(data.toString())));
        return Disposable.create(() => socket.removeAllListeners("message"));
      },
    },
    { ...quiet, write: async (message) => socket.send(JSON.stringify(message)), end() {} },
  );
}
