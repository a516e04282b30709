// The keeper: a detached process that owns the terminals, so that agents outlive a restart of the server.
// Usage: keeper KEEPER_SOCKET AGENT_SOCKET. It exits when its last terminal and connection have ended.
import { once } from "node:events";
import { rmSync } from "node:fs";
import { type AddressInfo, createServer, type Socket } from "node:net";
import type { TerminalFrame } from "../core/api/inputs";
import { messageOf } from "../core/errors";
import { serveLines } from "./direct";
import type { Typing } from "./pacing";
import { createRelay } from "./relay";
import { Terminal } from "./terminal";
import { attachViewer, type Viewer } from "./viewer";
import { receive, send, type ToKeeper } from "./wire";

/** How long a new keeper waits for the server that started it. */
const FIRST_CONNECTION_MS = 30_000;

const [keeperSocket = "", agentSocket = ""] = process.argv.slice(2);
const terminals = new Map<string, Terminal>();
const connections = new Set<Socket>();
const typing: Typing = { into: null, at: -Infinity };

function exitIfUnused(): void {
  if (terminals.size > 0 || connections.size > 0) return;
  control.close();
  process.exit(0);
}

function spawn({ id, program, record }: Extract<ToKeeper, { type: "spawn" }>): Terminal {
  const terminal = terminals.get(id) ?? new Terminal(program, record, typing);
  terminals.set(id, terminal);
  return terminal.once("exit", () => {
    terminals.delete(id);
    exitIfUnused();
  });
}

function serve(socket: Socket): void {
  let terminal: Terminal | undefined;
  let viewer: Viewer | undefined;
  let line: { close(): void } | undefined;
  const hangUp = (): void => void socket.end();

  function follow(found: Terminal | undefined): void {
    terminal = found?.once("exit", hangUp);
    if (found) send(socket, { type: "running" });
    else hangUp();
  }

  function attach(shown: Terminal, { id, from, origin }: Extract<ToKeeper, { type: "attach" }>): void {
    const onOpen = (emit: (frame: TerminalFrame) => void) => {
      if (terminals.get(id) === shown) viewer = attachViewer(shown, from, emit);
      return (typed: string) => shown.type(typed);
    };
    if (origin === undefined) return void onOpen((frame) => send(socket, frame));
    const offered = offerLine({ origin, onOpen });
    line = offered;
    send(socket, { type: "line", url: offered.url });
  }

  function handle(message: ToKeeper): void {
    if (message.type === "ack") viewer?.ack(message.offset);
    else if (message.type === "input") terminal?.type(message.text);
    else if (message.type === "resize") terminal?.resize(message.cols, message.rows);
    else follow(message.type === "spawn" ? spawn(message) : terminals.get(message.id));
    if (message.type === "attach" && terminal) attach(terminal, message);
  }

  connections.add(socket);
  socket.on("error", () => socket.destroy());
  socket.on("close", () => {
    viewer?.dispose();
    line?.close();
    terminal?.off("exit", hangUp);
    connections.delete(socket);
    exitIfUnused();
  });
  receive<ToKeeper>(socket, (message) => {
    try {
      handle(message);
    } catch (error) {
      send(socket, { type: "failed", cause: messageOf(error) });
    }
  });
  send(socket, { type: "hello", port: (relay.address() as AddressInfo).port });
}

const offerLine = await serveLines();
const relay = createRelay(agentSocket).listen(0, "127.0.0.1");
await once(relay, "listening");
rmSync(keeperSocket, { force: true });
const control = createServer(serve).listen(keeperSocket);
await once(control, "listening");
process.stdout.end("ready\n");
setTimeout(exitIfUnused, FIRST_CONNECTION_MS);
