// The command line's way to the server of this state folder.
import { readFile } from "node:fs/promises";
import { type IncomingMessage, request } from "node:http";
import { json } from "node:stream/consumers";
import type { ApiError } from "../core/api/views";
import { Problem } from "../core/errors";
import type { ServerAddress } from "../http/server";
import type { Home } from "../system/home";

export type Client = ServerAddress & {
  /** A GET, or with a body a POST. Throws `ServerGone` if the connection fails. */
  call<Answer>(path: string, body?: object, command?: string, signal?: AbortSignal): Promise<Answer>;
};

export class ServerGone extends Error {}

const HEALTH_MS = 10_000;

/** Null if no server is running. */
export async function findServer(home: Home): Promise<Client | null> {
  try {
    const address: ServerAddress = JSON.parse(await readFile(home.address, "utf8"));
    const health = await send<{ instance: string }>(
      address.port,
      "/api/health",
      {},
      undefined,
      AbortSignal.timeout(HEALTH_MS),
    );
    if (health.instance !== address.instance) return null;
    const authorization = `Bearer ${(await readFile(home.token, "utf8")).trim()}`;
    return {
      ...address,
      call: (path, body, command, signal) =>
        send(address.port, path, { authorization, ...(command && { "idempotency-key": command }) }, body, signal),
    };
  } catch {
    return null;
  }
}

/** `page` is the path and query to open. `dir` becomes the launch form's folder. */
export async function signInLink(server: Client, page: string, dir?: string): Promise<string> {
  const { code } = await server.call<{ code: string }>("/api/links", { dir });
  return `http://127.0.0.1:${server.port}${page}#code=${code}`;
}

export function runPage(id: string): string {
  return `/run/?id=${id}`;
}

/** With node:http, since `fetch` gives up on an answer after five minutes. */
async function send<Answer>(
  port: number,
  path: string,
  headers: Record<string, string>,
  body?: object,
  signal?: AbortSignal,
): Promise<Answer> {
  const options = { host: "127.0.0.1", port, path, method: body ? "POST" : "GET", headers, agent: false, signal };
  const [status, answer] = await new Promise<IncomingMessage>((resolve, reject) => {
    request(options, resolve)
      .on("error", reject)
      .end(body && JSON.stringify(body));
  })
    .then(async (response) => [response.statusCode ?? 0, await json(response)] as const)
    .catch((error: Error) => {
      const cause = `The server went away before it had answered (${error.message}).`;
      throw new ServerGone(`${cause} What it had done is kept; run the command again for the rest.`);
    });
  if (status === 200) return answer as Answer;
  const { error, fix } = answer as ApiError;
  throw status !== 500 ? new Problem(error, fix) : new Error(error);
}
