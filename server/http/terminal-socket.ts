// The terminals on the browser's socket: what a page may send to one, and the frames that it gets back.

import { isUtf8 } from "node:buffer";
import type { Socket } from "socket.io";
import { z } from "zod";
import type { BrowserFrame, ClientEvents, ServerEvents, TerminalFrame } from "../core/api/inputs";
import { type Engine, findRun } from "../engine/engine";
import { type Attachment, attachTerminal } from "../terminals/client";

type Browser = Socket<ClientEvents, ServerEvents>;

const Attach = z.object({
  view: z.string(),
  runId: z.string(),
  seat: z.string(),
  from: z.object({ epoch: z.string(), offset: z.int() }).optional(),
  direct: z.boolean().default(false),
});
const Size = z.object({ cols: z.int().min(2).max(500), rows: z.int().min(2).max(200) });
/** Bytes; more than an agent program draws for a keystroke. */
const SHORT_FRAME = 4096;

/** A device's rights can change at any time, so only the owner gets a direct line. */
export function serveTerminals(engine: Engine, browser: Browser, isOwner: boolean): void {
  const views = new Map<string, Attachment>();
  const handlers = clientHandlers(engine, browser, views, isOwner);
  for (const event of Object.keys(handlers) as (keyof ClientEvents)[]) browser.on(event, handlers[event]);
  browser.on("disconnect", () => [...views.keys()].forEach(handlers["terminal:detach"]));
}

function forBrowser(frame: TerminalFrame): BrowserFrame {
  if (frame.type !== "data" || frame.bytes.length > SHORT_FRAME || !isUtf8(frame.bytes)) return frame;
  return { type: "text", offset: frame.offset, text: Buffer.from(frame.bytes).toString() };
}

/** Everything that a browser may send. The access tests take their list of events from here. */
export function clientHandlers(
  engine: Engine,
  browser: Browser,
  views: Map<string, Attachment>,
  isOwner = false,
): ClientEvents {
  const detach = (view: string): void => {
    views.get(view)?.detach();
    views.delete(view);
  };
  return {
    "terminal:attach"(input) {
      const attach = Attach.safeParse(input).data;
      if (!attach || !findRun(engine, attach.runId)?.seats.some(({ id }) => id === attach.seat)) return;
      detach(attach.view);
      const origin = isOwner && attach.direct ? browser.handshake.headers.origin : undefined;
      views.set(
        attach.view,
        attachTerminal(engine.home, { ...attach, origin }, (frame) =>
          browser.emit("terminal", attach.view, forBrowser(frame)),
        ),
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
