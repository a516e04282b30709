// A seat's terminal, as a browser would see it and type into it.
import headless from "@xterm/headless";
import { io } from "socket.io-client";
import { onTestFinished } from "vitest";

export function openTerminal(server, runId, seat) {
  const socket = io(server.origin, { transports: ["websocket"], auth: { token: server.token }, forceNew: true });
  const terminal = new headless.Terminal({ cols: 100, rows: 30, allowProposedApi: true });
  onTestFinished(() => void socket.close());
  socket.emit("terminal:attach", { view: "v", runId, seat });
  socket.on("terminal", (_view, { screen, bytes, text, offset }) => {
    const acknowledge = () => socket.emit("terminal:ack", "v", offset);
    if (screen !== undefined) terminal.write(`\x1bc${screen}`, acknowledge);
    if (bytes || text) terminal.write(text ?? new Uint8Array(bytes), acknowledge);
  });
  return {
    type: (text) => socket.emit("terminal:input", "v", text),
    text() {
      const buffer = terminal.buffer.active;
      return Array.from({ length: buffer.length }, (_, row) => buffer.getLine(row).translateToString(true)).join("\n");
    },
  };
}
