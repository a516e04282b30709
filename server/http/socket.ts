// The browser's live line: numbered events, and terminals.

import { isUtf8 } from "node:buffer";
import type { Server as HttpServer } from "node:http";
import { Server, type Socket } from "socket.io";
import { z } from "zod";
import type { BrowserFrame, ClientEvents, ServerEvents, TerminalFrame } from "../core/api/inputs";
import { LIMITS } from "../core/limits";
import type { RunEvent } from "../core/model/event";
import { noteUse } from "../engine/devices";
import type { Engine } from "../engine/engine";
import { findRun } from "../engine/engine";
import { eventsAfter } from "../engine/runs/views";
import { type Attachment, attachTerminal } from "../terminals/client";
import { type Caller, findCaller, findSide } from "./callers";
import { maySend } from "./device-rights";

type Browser = Socket<ClientEvents, ServerEvents>;

const Auth = z.object({ token: z.string(), after: z.int().nullish() });
const Attach = z.object({
  view: z.string(),
  runId: z.string(),
  seat: z.string(),
  from: z.object({ epoch: z.string(), offset: z.int() }).optional(),
});
const Size = z.object({ cols: z.int().min(2).max(500), rows: z.int().min(2).max(200) });
/** Bytes; more than an agent program draws for a keystroke. */
const SHORT_FRAME = 4096;

/** As things stand now: a device may have been revoked, or given other rights, since it connected. */
export function callerOf(engine: Engine, port: number, { handshake }: Pick<Socket, "handshake">): Caller | null {
  return findCaller(
    engine,
    findSide(engine, port, handshake.headers),
    Auth.safeParse(handshake.auth).data?.token ?? "",
  );
}

/** A socket that lets in only the dashboard's own page, signed in as the owner or as a device. */
export function signedSocket(engine: Engine, http: HttpServer, port: number): Server<ClientEvents, ServerEvents> {
  const io = new Server<ClientEvents, ServerEvents>(http, {
    transports: ["websocket"],
    serveClient: false,
    maxHttpBufferSize: LIMITS.request,
    allowRequest: ({ headers }, answer) => answer(null, findSide(engine, port, headers) !== null),
  });
  return io.use((browser, next) => next(callerOf(engine, port, browser) ? undefined : new Error("unauthorized")));
}

export function serveSocket(engine: Engine, http: HttpServer, port: number): Server<ClientEvents, ServerEvents> {
  const io = signedSocket(engine, http, port);
  engine.events.on("grants", () => io.emit("grants"));
  engine.events.on("queue", () => io.emit("queue"));
  io.on("connection", (browser) => {
    holdToRights(engine, port, browser);
    followEvents(engine, browser);
    serveTerminals(engine, browser);
  });
  engine.events.on("devices", () => {
    for (const browser of io.sockets.sockets.values()) if (!callerOf(engine, port, browser)) browser.disconnect(true);
    io.emit("devices");
  });
  return io;
}

/** What a device may not send is dropped. */
function holdToRights(engine: Engine, port: number, browser: Browser): void {
  if (callerOf(engine, port, browser)?.device === null) return;
  browser.use(([event], next) => {
    const device = callerOf(engine, port, browser)?.device;
    if (!device) return;
    noteUse(engine, device);
    if (maySend(device.rights, event)) next();
  });
}

/** What was missed is replayed first. */
function followEvents(engine: Engine, browser: Browser): void {
  const last = Auth.parse(browser.handshake.auth).after;
  let sent = 0;
  while (typeof last === "number") {
    const missed = eventsAfter(engine, sent || last);
    if (missed.length === 0) break;
    for (const event of missed) browser.emit("event", event);
    sent = missed.at(-1)?.seq ?? sent;
  }
  // An event is stored before it is announced, so it may have been among those.
  const onEvent = (event: RunEvent): void => void (event.seq > sent && browser.emit("event", event));
  engine.events.on("event", onEvent);
  browser.on("disconnect", () => engine.events.off("event", onEvent));
}

function serveTerminals(engine: Engine, browser: Browser): void {
  const views = new Map<string, Attachment>();
  const handlers = clientHandlers(engine, browser, views);
  for (const event of Object.keys(handlers) as (keyof ClientEvents)[]) browser.on(event, handlers[event]);
  browser.on("disconnect", () => [...views.keys()].forEach(handlers["terminal:detach"]));
}

function forBrowser(frame: TerminalFrame): BrowserFrame {
  if (frame.type !== "data" || frame.bytes.length > SHORT_FRAME || !isUtf8(frame.bytes)) return frame;
  return { type: "text", offset: frame.offset, text: Buffer.from(frame.bytes).toString() };
}

/** Everything that a browser may send. The access tests take their list of events from here. */
export function clientHandlers(engine: Engine, browser: Browser, views: Map<string, Attachment>): ClientEvents {
  const detach = (view: string): void => {
    views.get(view)?.detach();
    views.delete(view);
  };
  return {
    "terminal:attach"(input) {
      const attach = Attach.safeParse(input).data;
      if (!attach || !findRun(engine, attach.runId)?.seats.some(({ id }) => id === attach.seat)) return;
      detach(attach.view);
      views.set(
        attach.view,
        attachTerminal(engine.home, attach, (frame) => browser.emit("terminal", attach.view, forBrowser(frame))),
      );
    },
    "terminal:detach": detach,
    "terminal:ack"(view, offset) {
      if (Number.isInteger(offset)) views.get(view)?.send({ type: "ack", offset });
    },
    "terminal:input"(view, text) {
      if (typeof text === "string") views.get(view)?.send({ type: "input", text });
    },
    "terminal:resize"(view, cols, rows) {
      const size = Size.safeParse({ cols, rows }).data;
      if (size) views.get(view)?.send({ type: "resize", ...size });
    },
  };
}
