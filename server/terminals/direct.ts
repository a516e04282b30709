// Direct lines between the owner's page and a terminal, so that an echo need not pass through the server. The server still
// decides who gets one: a line needs a pass that the server asked for, and lasts only as long as the server's attachment.
import { randomBytes } from "node:crypto";
import { once } from "node:events";
import { createServer } from "node:http";
import type { AddressInfo } from "node:net";
import { type WebSocket, WebSocketServer } from "ws";
import type { TerminalFrame } from "../core/api/inputs";
import { LIMITS } from "../core/limits";
import { LINE_PATH } from "./wire";

/** `origin` is that of the page. `onOpen` gets the way to send it frames, and gives what to do with its typing. */
type Offer = { origin: string; onOpen(emit: (frame: TerminalFrame) => void): (typed: string) => void };

/** The page opens `url`, which works once. */
export type Lines = (offer: Offer) => { url: string; close(): void };

const ON_PURPOSE = 1000;

export async function serveLines(): Promise<Lines> {
  const offers = new Map<string, { origin: string; open(line: WebSocket): void }>();
  const sockets = new WebSocketServer({ noServer: true, clientTracking: false, maxPayload: LIMITS.request });
  const http = createServer((_, response) => response.writeHead(404).end()).listen(0, "127.0.0.1");
  await once(http, "listening");
  const host = `127.0.0.1:${(http.address() as AddressInfo).port}`;
  http.on("upgrade", (request, socket, head) => {
    const { url = "", headers } = request;
    const offer = offers.get(url);
    if (!offer || headers.origin !== offer.origin || headers.host !== host) return void socket.destroy();
    offers.delete(url);
    sockets.handleUpgrade(request, socket, head, offer.open);
  });

  return ({ origin, onOpen }) => {
    const pass = LINE_PATH + randomBytes(32).toString("base64url");
    let opened: WebSocket | undefined;
    offers.set(pass, {
      origin,
      open(line) {
        opened = line.on("error", () => line.terminate());
        const type = onOpen((frame) => line.send(encoded(frame)));
        // A page can go on sending until it has answered the closing.
        line.on("message", (text) => line.readyState === line.OPEN && type(text.toString()));
      },
    });
    return {
      url: `ws://${host}${pass}`,
      close() {
        offers.delete(pass);
        opened?.close(ON_PURPOSE);
      },
    };
  };
}

/** Output goes as its offset in eight bytes, and then its bytes. Any other frame goes as JSON. */
function encoded(frame: TerminalFrame): Buffer | string {
  if (frame.type !== "data") return JSON.stringify(frame);
  const message = Buffer.allocUnsafe(8 + frame.bytes.length);
  message.writeDoubleBE(frame.offset);
  message.set(frame.bytes, 8);
  return message;
}
