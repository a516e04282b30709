// The one address that agents are given. It passes their requests to the server unread, and holds them while the
// server is away. Every request carries an id, so sending one again is safe.
import {
  type ClientRequest,
  createServer,
  type IncomingMessage,
  request,
  type Server,
  type ServerResponse,
} from "node:http";
import { LIMITS } from "../core/limits";

const RETRY_MS = 200;

export function createRelay(socketPath: string): Server {
  return createServer((incoming, outgoing) => {
    const chunks: Buffer[] = [];
    let size = 0;
    incoming.on("data", (chunk: Buffer) => {
      size += chunk.length;
      if (size <= LIMITS.agentRequest) chunks.push(chunk);
      else if (!outgoing.headersSent) outgoing.writeHead(413, { connection: "close" }).end("The request is too large.");
    });
    incoming.on("end", () => {
      if (!outgoing.headersSent) forward(socketPath, incoming, Buffer.concat(chunks), outgoing);
    });
  });
}

function forward(socketPath: string, incoming: IncomingMessage, body: Buffer, outgoing: ServerResponse): void {
  let sent: ClientRequest | undefined;
  let isGone = false;
  outgoing.on("close", () => {
    isGone = true;
    if (!outgoing.writableFinished) sent?.destroy();
  });
  const { method, url: path, headers } = incoming;
  const attempt = (): void => {
    if (isGone) return;
    sent = request({ socketPath, method, path, headers }, (answer) => {
      outgoing.writeHead(answer.statusCode ?? 502, answer.headers);
      answer.on("error", () => outgoing.destroy()).pipe(outgoing);
    })
      .on("error", () => (outgoing.headersSent ? outgoing.destroy() : setTimeout(attempt, RETRY_MS)))
      .end(body);
  };
  attempt();
}
