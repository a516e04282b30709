// The server's side of the keeper: starting it, and starting, watching and viewing its terminals.
import { spawn } from "node:child_process";
import { EventEmitter, once } from "node:events";
import { closeSync, openSync } from "node:fs";
import { readFile, rm } from "node:fs/promises";
import { connect } from "node:net";
import { join } from "node:path";
import { Mutex } from "async-mutex";
import type { TerminalAttach, TerminalFrame } from "../core/api/inputs";
import { workEnv } from "../system/environment";
import type { Home } from "../system/home";
import { installed } from "../system/install";
import { type FromKeeper, type LastScreen, type ProgramLaunch, receive, send, type ToKeeper } from "./wire";

export type TerminalId = { runId: string; seat: string };

type Link = {
  port: number;
  messages: EventEmitter<{ message: [FromKeeper] }>;
  closed: Promise<void>;
  send(message: ToKeeper): void;
  close(): void;
};

/** Null when no keeper is running. */
function link(home: Home): Promise<Link | null> {
  return new Promise((resolve) => {
    const socket = connect(home.keeperSocket).on("error", () => socket.destroy());
    const closed = new Promise<void>((done) => socket.on("close", () => done()));
    const messages: Link["messages"] = new EventEmitter();
    void closed.then(() => resolve(null));
    receive<FromKeeper>(socket, (message) => {
      if (message.type !== "hello") messages.emit("message", message);
      else resolve({ port: message.port, messages, closed, send: (m) => send(socket, m), close: () => socket.end() });
    });
  });
}

/** Output is garbage as soon as it is parsed, so a young generation of V8's usual 48 MB would hold little else. See also `dropOldest`. */
const SMALL_HEAP = ["--max-semi-space-size=2", "--expose-gc"];

const starting = new Mutex();

function linkOrStart(home: Home): Promise<Link> {
  return starting.runExclusive(async () => {
    const running = await link(home);
    if (running) return running;
    const log = openSync(home.log, "a");
    const args = [...SMALL_HEAP, installed("dist/keeper.js"), home.keeperSocket, home.agentSocket];
    const keeper = spawn(process.execPath, args, {
      cwd: home.root,
      env: { ...workEnv(), NODE_OPTIONS: "" },
      detached: true,
      stdio: ["ignore", "pipe", log],
    });
    closeSync(log);
    keeper.unref();
    if (keeper.stdout) await Promise.race([once(keeper.stdout, "data"), once(keeper, "exit")]);
    keeper.stdout?.destroy();
    const started = await link(home);
    if (!started) throw new Error(`The keeper did not start; see ${home.log}.`);
    return started;
  });
}

/** Sends a connection's first request; false if there is no such terminal. */
async function open(keeper: Link, request: ToKeeper): Promise<boolean> {
  keeper.send(request);
  const [answer]: FromKeeper[] = await Promise.race([once(keeper.messages, "message"), keeper.closed.then(() => [])]);
  if (answer?.type === "failed") throw new Error(answer.cause);
  return answer !== undefined;
}

const keyOf = ({ runId, seat }: TerminalId): string => `${runId}/${seat}`;
export const screenFile = (home: Home, { runId, seat }: TerminalId): string =>
  join(home.seatState(runId, seat), "screen.json");

/** `program` is given the address at which the agent reaches Muster. */
export async function startTerminal(
  home: Home,
  id: TerminalId,
  program: (url: string) => Promise<ProgramLaunch>,
): Promise<void> {
  const keeper = await linkOrStart(home);
  try {
    const record = screenFile(home, id);
    await rm(record, { force: true });
    await open(keeper, {
      type: "spawn",
      id: keyOf(id),
      program: await program(`http://127.0.0.1:${keeper.port}`),
      record,
    });
  } finally {
    keeper.close();
  }
}

/** Resolves when the terminal is gone, for whatever reason, and at once if there is none. */
export async function terminalGone(home: Home, id: TerminalId): Promise<void> {
  const keeper = await link(home);
  keeper?.send({ type: "watch", id: keyOf(id) });
  await keeper?.closed;
}

export function lastScreen(home: Home, id: TerminalId): Promise<LastScreen | null> {
  return readFile(screenFile(home, id), "utf8")
    .then((text): LastScreen => JSON.parse(text))
    .catch(() => null);
}

export type Attachment = { send(message: ToKeeper): void; detach(): void };

/** Shows a terminal live and then, or if it has already ended, its last screen. The page at `origin` gets a direct line. */
export function attachTerminal(
  home: Home,
  attach: Omit<TerminalAttach, "view"> & { origin?: string | undefined },
  emit: (frame: TerminalFrame) => void,
): Attachment {
  let detached = false;
  let live = false;
  const linked = link(home);
  void linked.then(async (keeper) => {
    keeper?.messages.on("message", (message) => {
      if (message.type === "running") live = true;
      else if (message.type !== "hello" && message.type !== "failed" && !detached) emit(message);
    });
    keeper?.send({ type: "attach", id: keyOf(attach), from: attach.from, origin: attach.origin });
    await keeper?.closed;
    const last = await lastScreen(home, attach);
    if (detached) return;
    if (!last) return emit({ type: live ? "exit" : "none" });
    emit({ type: "screen", epoch: "", offset: 0, cols: last.cols, rows: last.rows, screen: last.screen, live: false });
  });
  return {
    send: (message) => void linked.then((keeper) => keeper?.send(message)),
    detach() {
      detached = true;
      void linked.then((keeper) => keeper?.close());
    },
  };
}
