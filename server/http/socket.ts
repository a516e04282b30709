// The browser's live line: numbered events, and terminals.

import type { Server as HttpServer } from "node:http";
import { Server, type Socket } from "socket.io";
import { z } from "zod";
import type { ClientEvents, ServerEvents } from "../core/api/inputs";
import { LIMITS } from "../core/limits";
import type { RunEvent } from "../core/model/event";
import { noteUse } from "../engine/devices";
import type { Engine } from "../engine/engine";
import { eventsAfter } from "../engine/runs/views";
import { type Caller, findCaller, findSide } from "./callers";
import { maySend } from "./device-rights";
import { serveTerminals } from "./terminal-socket";

type Browser = Socket<ClientEvents, ServerEvents>;

const Auth = z.object({ token: z.string(), after: z.int().nullish() });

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
    serveTerminals(engine, browser, callerOf(engine, port, browser)?.device === null);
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
