// The line from an agent's side to Muster. It uses node:http, whose requests neither time out nor follow a proxy setting.

import { randomUUID } from "node:crypto";
import { readFileSync } from "node:fs";
import { request } from "node:http";
import { setTimeout as delay } from "node:timers/promises";
import type { Effort, McpServer } from "../../core/model/team";
import type { GateAnswer, GateRequest, SeatReport } from "../runtime";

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
  /** A report that comes at every turn. It goes with the next call or report, if that follows soon. */
  note(report: SeatReport): void;
  reported(): Promise<void>;
  /** Asks the gate, which has all earlier reports before it decides. */
  gate(request: GateRequest, signal?: AbortSignal): Promise<GateAnswer>;
  /** Tells of a compaction, and gives what the model must be told again. */
  compacted(): Promise<string>;
};

const RETRY_MS = 250;
const NOTE_MS = 50;
const DISK_FULL = 507;
/** The keeper holds requests while the server is away, so repeated failures mean that the keeper is gone. */
const ATTEMPTS = 20;

export function connectSeat({ url, token }: SeatFile): SeatConnection {
  function post(path: string, body: object, signal?: AbortSignal): Promise<{ status: number; answer: string }> {
    const headers = { authorization: `Bearer ${token}`, "content-type": "application/json" };
    return new Promise((resolve, reject) => {
      request(`${url}/seat/${path}`, { method: "POST", headers, signal }, (response) => {
        let answer = "";
        response.setEncoding("utf8").on("data", (chunk: string) => (answer += chunk));
        response.on("error", reject).on("end", () => resolve({ status: response.statusCode ?? 0, answer }));
      })
        .on("error", reject)
        .end(JSON.stringify(body));
    });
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
  /** They stay here until the gate has answered, since a call can be broken off. Muster records each id once. */
  const noted = new Set<{ id: string; report: SeatReport }>();
  let flushing: NodeJS.Timeout | undefined;

  function flush(): Promise<void> {
    clearTimeout(flushing);
    for (const body of noted) queue = queue.then(() => ask<void>("report", body)).catch(() => {});
    noted.clear();
    return queue;
  }

  function note(report: SeatReport): void {
    if (noted.size === 0) flushing = setTimeout(flush, NOTE_MS);
    noted.add({ id: randomUUID(), report });
  }

  return {
    ask,
    note,
    reported: flush,
    compacted: async () => (await flush().then(() => ask<{ text: string }>("compacted", { id: randomUUID() }))).text,
    report(report) {
      note(report);
      return flush();
    },
    async gate(call, signal) {
      const [before, reports] = [queue, [...noted]];
      await before;
      const answer = await ask<GateAnswer>("gate", { ...call, reports }, signal);
      for (const body of reports) noted.delete(body);
      if (noted.size === 0) clearTimeout(flushing);
      return answer;
    },
  };
}
