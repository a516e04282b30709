// Brings Muster's deliveries into the conversation: one batch at a time, confirmed by Pi's own event.

import { setTimeout as delay } from "node:timers/promises";
import type { ExtensionAPI, ExtensionContext } from "@earendil-works/pi-coding-agent";
import { Text } from "@earendil-works/pi-tui";
import type { SeatConnection } from "../../bridge/connection";
import type { Inbox } from "../../runtime";

const TYPE = "muster";
/** How often a batch is looked for that Pi took just as its turn ended, or dropped on Esc. */
const STRANDED_MS = 500;

function batchOf(message: { role: string }): Inbox["deliveries"] | undefined {
  const ours = "customType" in message && message.customType === TYPE && "details" in message;
  return ours ? (message.details as Inbox).deliveries : undefined;
}

const contentOf = (deliveries: Inbox["deliveries"]): string => deliveries.map(({ text }) => text).join("\n\n");

export function receiveDeliveries(pi: ExtensionAPI, muster: SeatConnection, isBrokenOff: () => boolean): void {
  const ended = new AbortController();
  const seen = new Set<string>();
  let settle = (): void => {};

  async function follow(context: ExtensionContext): Promise<void> {
    await muster.reported();
    const inbox = await muster.ask<Inbox>("inbox", {}, ended.signal);
    const deliveries = inbox.deliveries.filter(({ id }) => !seen.has(id));
    const known = inbox.deliveries.filter(({ id }) => seen.has(id)).map(({ id }) => id);
    if (known.length > 0) await muster.report({ type: "delivered", deliveries: known });
    if (deliveries.length === 0) return;
    while (isBrokenOff()) await delay(STRANDED_MS);
    const watch = setInterval(() => (ended.signal.aborted || context.isIdle()) && settle(), STRANDED_MS);
    await new Promise<void>((resolve) => {
      settle = resolve;
      const message = { customType: TYPE, content: contentOf(deliveries), display: true, details: { deliveries } };
      pi.sendMessage(message, { triggerTurn: true, deliverAs: "steer" });
    }).finally(() => clearInterval(watch));
  }

  // Pi would draw it as Markdown, which garbles a test's output.
  pi.registerMessageRenderer(TYPE, ({ content }, _options, theme) => {
    return new Text(String(content), 1, 1, (line) => theme.bg("customMessageBg", line));
  });

  pi.on("session_start", (_event, context) => {
    for (const entry of context.sessionManager.getEntries()) {
      for (const { id } of batchOf({ role: "custom", ...entry }) ?? []) seen.add(id);
    }
    void (async () => {
      while (!ended.signal.aborted) await follow(context).catch(() => delay(STRANDED_MS));
    })();
  });
  pi.on("session_shutdown", () => ended.abort());

  pi.on("message_end", ({ message }) => {
    const fresh = (batchOf(message) ?? []).map(({ id }) => id).filter((id) => !seen.has(id));
    if (fresh.length === 0) return;
    for (const id of fresh) seen.add(id);
    void muster.report({ type: "delivered", deliveries: fresh }).then(settle);
  });

  // A stranded batch is sent again, and then both copies may come through. The model reads each delivery once.
  pi.on("context", ({ messages }) => {
    const read = new Set<string>();
    return {
      messages: messages.flatMap((message) => {
        const batch = batchOf(message);
        if (!batch || message.role !== "custom") return [message];
        const fresh = batch.filter(({ id }) => !read.has(id) && read.add(id));
        return fresh.length > 0 ? [{ ...message, content: contentOf(fresh) }] : [];
      }),
    };
  });
}
