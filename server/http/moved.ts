// Bringing open browsers along when the server comes back on another port.
import { readFileSync, rmSync, writeFileSync } from "node:fs";
import { createServer } from "node:http";
import type { Server } from "socket.io";
import type { Engine } from "../engine/engine";
import type { Home } from "../system/home";
import { callerOf, signedSocket } from "./socket";

/** A tab in the background tries to reconnect about once a minute. */
const WAIT_MS = 120_000;

/**
 * Notes the port while browsers use it. If the last server ended with some on another port, and that port is free, it
 * is held for a while to tell them where to go. Gives the function that ends both.
 */
export function bringBrowsers(engine: Engine, io: Server, port: number, newCode: () => string): () => void {
  const { home } = engine;
  const last = notedPort(home);
  let stopped = false;
  const note = (): void => {
    try {
      if (io.sockets.sockets.size > 0) writeFileSync(home.browsers, String(port));
      else if (!stopped) rmSync(home.browsers, { force: true });
    } catch (error) {
      console.error(error);
    }
  };
  io.on("connection", (browser) => {
    note();
    browser.on("disconnect", note);
  });
  const http = createServer((_, response) => response.writeHead(503).end("Muster has moved. Run `muster open`.")).on(
    "error",
    () => {},
  );
  const old = last && last !== port ? signedSocket(engine, http.listen(last, "127.0.0.1"), last) : null;
  old?.on("connection", (browser) => {
    // The code gives the owner's token, so no device may have it.
    if (last && callerOf(engine, last, browser)?.device === null) browser.emit("moved", { port, code: newCode() });
    else browser.disconnect(true);
  });
  const close = (): void => void old?.close().catch(() => {});
  setTimeout(close, WAIT_MS).unref();
  return () => {
    stopped = true;
    close();
  };
}

function notedPort(home: Home): number | null {
  try {
    return Number(readFileSync(home.browsers, "utf8")) || null;
  } catch {
    return null;
  }
}
