// What the server and the keeper say to each other, and its framing: two lengths, a JSON head, raw bytes.
import type { Socket } from "node:net";
import type { TerminalAttach, TerminalFrame } from "../core/api/inputs";

export type ProgramLaunch = { file: string; args: string[]; cwd: string; env: Record<string, string> };

/** A connection serves one terminal, and closes when that has ended. `record` is the file for its `LastScreen`. */
export type ToKeeper =
  | { type: "spawn"; id: string; program: ProgramLaunch; record: string }
  | { type: "watch"; id: string }
  /** With the `origin` of a page, the frames go to it on a direct line. */
  | { type: "attach"; id: string; from: TerminalAttach["from"]; origin?: string | undefined }
  | { type: "ack"; offset: number }
  | { type: "input"; text: string }
  | { type: "resize"; cols: number; rows: number };

export type FromKeeper =
  { type: "hello"; port: number } | { type: "running" } | { type: "failed"; cause: string } | TerminalFrame;

export type LastScreen = { cols: number; rows: number; screen: string; text: string; exit: string };

/** Where the address of each direct line starts. */
export const LINE_PATH = "/muster-terminal/";

const PREFIX = 8;

export function send(socket: Socket, message: ToKeeper | FromKeeper): void {
  const bytes = "bytes" in message ? message.bytes : new Uint8Array();
  const head = Buffer.from(JSON.stringify({ ...message, bytes: undefined }));
  const prefix = Buffer.alloc(PREFIX);
  prefix.writeUInt32BE(head.length, 0);
  prefix.writeUInt32BE(bytes.length, 4);
  if (socket.writable) socket.write(Buffer.concat([prefix, head, bytes]));
}

export function receive<Message>(socket: Socket, handle: (message: Message) => void): void {
  let held: Buffer = Buffer.alloc(0);
  socket.on("data", (chunk: Buffer) => {
    held = held.length > 0 ? Buffer.concat([held, chunk]) : chunk;
    while (held.length >= PREFIX) {
      const headEnd = PREFIX + held.readUInt32BE(0);
      const end = headEnd + held.readUInt32BE(4);
      if (held.length < end) return;
      const head = JSON.parse(held.toString("utf8", PREFIX, headEnd));
      const bytes = held.subarray(headEnd, end);
      held = held.subarray(end);
      handle(bytes.length > 0 ? { ...head, bytes } : head);
    }
  });
}
