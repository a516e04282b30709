// The line from an agent's side to Muster. It uses node:http, whose requests neither time out nor follow a proxy setting.

import { randomUUID } from "node:crypto";
import { readFileSync } from "node:fs";
import { type IncomingMessage, request } from "node:http";
import { text } from "node:stream/consumers";
import { setTimeout as delay } from "node:timers/promises";
import type { Effort, McpServer } from "../../core/model/team";
import type { SeatReport } from "../runtime";

/** Written by the server at each launch, and named by $MUSTER_SEAT. */
export type SeatFile = {
  url: string;
  token: string;
  rehearsal: boolean;
  tools: { name: string; description: string; parameters: object }[];
  mcp: Record<string, McpServer>;
  /** The seat's private folder. */
  state: string;
  model: string | undefined;
  effort: Effort | undefined;
  compactAt: number | undefined;
  /** The model's window in tokens, for a program that must be told its limit in those. */
  window?: number | undefined;
};

export function readSeatFile(): SeatFile {
  return JSON.parse(readFileSync(process.env.MUSTER_SEAT ?? "", "utf8"));
}

export type SeatConnection = {
  /** Waits for the answer however long it takes, and asks again if the line drops. */
  ask<Answer>(path: string, body: object, signal?: AbortSignal): Promise<Answer>;
  /** Reports arrive in order. The promise is of this one and all before it. */
  report(report: SeatReport): Promise<void>;
  reported(): Promise<void>;
  /** Tells of a compaction, and gives what the model must be told again. */
  compacted(): Promise<string>;
};

const RETRY_MS = 250;
const DISK_FULL = 507;
/** The keeper holds requests while the server is away, so repeated failures mean that the keeper is gone. */
const ATTEMPTS = 20;

export function connectSeat({ url, token }: SeatFile): SeatConnection {
  async function post(path: string, body: object, signal?: AbortSignal): Promise<{ status: number; answer: string }> {
    const headers = { authorization: `Bearer ${token}`, "content-type": "application/json" };
    const response = await new Promise<IncomingMessage>((resolve, reject) => {
      request(`${url}/seat/${path}`, { method: "POST", headers, signal }, resolve)
        .on("error", reject)
        .end(JSON.stringify(body));
    });
    return { status: response.statusCode ?? 0, answer: await text(response) };
  }

  async function ask<Answer>(path: string, body: object, signal?: AbortSignal): Promise<Answer> {
    for (let attempt = 1; ; attempt++) {
      const { status, answer } = await post(path, body, signal).catch((error: unknown) => ({
        status: 0,
        answer: String(error),
      }));
      if (status === 200) return JSON.parse(answer);
      if (status === DISK_FULL) attempt = 0;
      if (attempt === ATTEMPTS || (status >= 400 && status < 500)) throw new Error(`Muster did not answer: ${answer}`);
      await delay(RETRY_MS, undefined, { signal });
    }
  }

  let queue = Promise.resolve();
  return {
    ask,
    reported: () => queue,
    compacted: async () => (await queue.then(() => ask<{ text: string }>("compacted", { id: randomUUID() }))).text,
    report(report) {
      const id = randomUUID();
      queue = queue.then(() => ask<void>("report", { id, report })).catch(() => {});
      return queue;
    },
  };
}
