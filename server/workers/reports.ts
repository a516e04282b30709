// Sending a worker's checks and their output to the server, within what one Temporal workflow can hold.

import { setTimeout as delay } from "node:timers/promises";
import type { Check } from "../core/model/evidence";
import { isPending } from "../core/proof/standing";
import type { Home } from "../system/home";
import type { CheckRunner } from "../workspace/checks/execute";
import { logOf } from "../workspace/checks/logs";
import { readLog } from "../workspace/command";
import type { WorkspaceRun } from "../workspace/run-place";
import type { Send } from "./listen";

/** A history holds 50 MB, and one message 2 MB. Past `all`, only the `tail` of each check is sent. */
const BYTES = { all: 20_000_000, tail: 256_000, message: 350_000 };
/** A workflow takes 10,000 messages, so each makes the pause before the next a little longer. */
const PAUSE_MS = { first: 200, growth: 5 };

const GAP = "\n[Muster: the output is too long for a worker to send; only its end follows]\n";

export async function reportWhile(
  home: Home,
  run: WorkspaceRun,
  worker: string,
  send: Send,
  start: (save: CheckRunner["save"]) => Promise<void>,
): Promise<void> {
  const told = new Map<string, { last: Check | null; read: number; at: number }>();
  const spent = { bytes: 0, messages: 0 };

  async function report(check: Check, log: string): Promise<void> {
    const { last, read, at } = told.get(check.id) ?? { last: null, read: 0, at: 0 };
    const room = Math.max(BYTES.all - spent.bytes, isPending(check) ? 0 : BYTES.tail);
    const { text, next, skipped } = room > 0 ? await readLog(log, read, room) : { text: "", next: read, skipped: 0 };
    const bytes = Buffer.from(skipped > 0 ? GAP + text : text);
    if (last === check && bytes.length === 0) return;
    for (let from = 0; from === 0 || from < bytes.length; from += BYTES.message) {
      // The server takes no more output for a check that has ended.
      const standing = from + BYTES.message < bytes.length ? ({ status: "running", endedAt: null } as const) : {};
      const base64 = bytes.subarray(from, from + BYTES.message).toString("base64");
      await send({ check: { ...check, ...standing, seat: null, worker }, at: at + from, base64 });
      spent.messages++;
    }
    spent.bytes += bytes.length;
    told.set(check.id, { last: check, read: next, at: at + bytes.length });
  }

  const checks = new Map<string, Check>();
  const work = start(async (check) => {
    checks.set(check.id, check);
    return check;
  });
  let isOver = false;
  const over = Promise.allSettled([work]).then(() => {
    isOver = true;
  });
  try {
    for (let isLast = false; !isLast; ) {
      await Promise.race([over, delay(PAUSE_MS.first + PAUSE_MS.growth * spent.messages)]);
      isLast = isOver;
      if (isLast) await work;
      const setupsFirst = [...checks.values()].sort((a, b) => Number(b.kind === "setup") - Number(a.kind === "setup"));
      for (const check of setupsFirst) await report(check, logOf(home, run, check));
    }
  } finally {
    await over;
  }
}
