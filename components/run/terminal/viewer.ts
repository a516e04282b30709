// One xterm attached to one seat's terminal. Bytes go from the socket to xterm, never through React.
import { type ISearchResultChangeEvent, SearchAddon } from "@xterm/addon-search";
import { Unicode11Addon } from "@xterm/addon-unicode11";
import { Terminal } from "@xterm/xterm";
import type { LiveSocket } from "@/components/client/live";
import type { BrowserFrame, TerminalAttach } from "@/server/core/api/inputs";
import type { Seat } from "@/server/core/model/run";
import { ignoreDeviceQueries } from "./device-queries";
import { type DirectLine, openLine } from "./direct-line";
import { keepSized } from "./sizing";
import { MATCH_COLOURS, TERMINAL_OPTIONS } from "./theme";

export type Status = "attaching" | "none" | "live" | "ended";

export type Viewer = {
  /** Attaches afresh if the seat may have a terminal other than the one shown. */
  follow(seat: Pick<Seat, "launches" | "state">): void;
  find(text: string, towards: "older" | "newer"): void;
  /** Gives the function that stops listening. */
  onFound(listener: (found: Found) => void): () => void;
  close(): void;
};

export type Found = ISearchResultChangeEvent;

type Options = {
  host: HTMLElement;
  socket: LiveSocket;
  runId: string;
  seat: string;
  readOnly: boolean;
  onStatus(status: Status): void;
};

/** Well below what the keeper sends before it waits for an acknowledgement. */
const ACK_BYTES = 16 * 1024;
/** The server hangs up on a message over its limit, so a paste goes in pieces of whole characters. */
const INPUT_PIECES = /[\s\S]{1,16384}/gu;
/** Ends an escape sequence in which the output was broken off; it would swallow the start of the next screen. */
const CANCEL = "\x18";

export function openViewer({ host, socket, runId, seat, readOnly, onStatus }: Options): Viewer {
  let view = "";
  let position: TerminalAttach["from"];
  let status: Status = "attaching";
  let launch: number | undefined;
  let acknowledged = 0;
  let closed = false;
  let line: DirectLine | undefined;
  /** Until a line fails, as it does where only the dashboard's port is forwarded. */
  let direct = true;

  const term = new Terminal(TERMINAL_OPTIONS);
  // Characters must be as wide here as in the keeper's emulator.
  term.loadAddon(new Unicode11Addon());
  term.unicode.activeVersion = "11";
  term.open(host);
  ignoreDeviceQueries(term);
  const search = new SearchAddon();
  term.loadAddon(search);
  const writable = () => !readOnly && status === "live" && socket.connected;
  const sizing = keepSized(term, host, writable, () => socket.emit("terminal:resize", view, term.cols, term.rows));

  term.onData((text) => {
    if (!writable()) return;
    for (const piece of text.match(INPUT_PIECES) ?? [])
      if (line) line.type(piece);
      else socket.emit("terminal:input", view, piece);
  });
  term.onKey(sizing.typed);
  term.attachCustomKeyEventHandler((event) => {
    // Tab and Esc belong to the agent, so the keyboard needs another way out.
    if (event.key !== "F6") return true;
    event.preventDefault();
    host.closest("[role=tabpanel]")?.querySelector<HTMLElement>("[aria-current=true]")?.focus();
    return false;
  });

  function setStatus(next: Status): void {
    status = next;
    if (next !== "live") closeLine();
    term.options.disableStdin = readOnly || next !== "live";
    onStatus(next);
  }

  /** xterm parses in the background; this waits for what was written before. */
  function inOrder(step: () => void): void {
    term.write("", () => closed || step());
  }

  /** Typing would otherwise send a message after each echo, just as that is being drawn. */
  function acknowledge(to: string, offset: number, step = ACK_BYTES): void {
    if (to !== view || !socket.connected || (step > 0 && offset - acknowledged < step)) return;
    acknowledged = offset;
    socket.emit("terminal:ack", to, offset);
  }

  function receive(to: string, frame: BrowserFrame): void {
    if (to !== view) return;
    switch (frame.type) {
      case "screen":
        position = { epoch: frame.epoch, offset: frame.offset };
        inOrder(() => {
          term.reset();
          sizing.show(frame.cols, frame.rows);
        });
        term.write(CANCEL + frame.screen, () => acknowledge(to, frame.offset, 0));
        setStatus(frame.live ? "live" : "ended");
        break;
      case "data":
      case "text":
        if (position) position = { ...position, offset: frame.offset };
        term.write(frame.type === "text" ? frame.text : new Uint8Array(frame.bytes), () =>
          acknowledge(to, frame.offset),
        );
        break;
      case "size":
        inOrder(() => sizing.show(frame.cols, frame.rows));
        break;
      case "line":
        line = openLine(frame.url, (each) => receive(to, each), attachThroughServer);
        break;
      case "exit":
        setStatus("ended");
        break;
      case "none":
        position = undefined;
        setStatus("none");
    }
  }

  function closeLine(): void {
    line?.close();
    line = undefined;
  }

  function attachThroughServer(): void {
    direct = false;
    attach();
  }

  function detach(): void {
    closeLine();
    if (view && socket.connected) socket.emit("terminal:detach", view);
  }

  function attach(): void {
    detach();
    view = crypto.randomUUID();
    acknowledged = position?.offset ?? 0;
    if (socket.connected) socket.emit("terminal:attach", { view, runId, seat, from: position, direct });
  }

  socket.on("terminal", receive);
  socket.on("connect", attach);

  return {
    follow({ launches }) {
      if (closed || (launches === launch && status === "live")) return;
      launch = launches;
      position = undefined;
      attach();
    },
    find(text, towards) {
      if (!text) search.clearDecorations();
      search[towards === "older" ? "findPrevious" : "findNext"](text, { decorations: MATCH_COLOURS });
      sizing.reveal();
    },
    onFound(listener) {
      const listening = search.onDidChangeResults(listener);
      return () => listening.dispose();
    },
    close() {
      closed = true;
      detach();
      socket.off("terminal", receive).off("connect", attach);
      sizing.dispose();
      term.dispose();
    },
  };
}
