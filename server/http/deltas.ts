// Answers a page that says which answer it holds with what has changed since. The route and its rights are the usual ones.
import type { MiddlewareHandler } from "hono";
import { DELTA_HEADERS, type DeltaAnswer, deltaOf } from "../core/api/delta";
import { sha256 } from "../system/hash";

/** Room for the latest answers to a few pages of very large runs. A page whose answer was dropped is sent a whole one. */
const KEPT = { characters: 48_000_000, addresses: 500 };

type Sent = { version: string; text: string };

export function deltas(): MiddlewareHandler {
  /** By page and address, the one that was asked for last at the end. */
  const sent = new Map<string, Sent[]>();
  function keep(key: string, answers: Sent[]): void {
    sent.delete(key);
    let room = KEPT.characters;
    for (const [index, [other, kept]] of [...sent].reverse().entries()) {
      for (const { text } of kept) room -= text.length;
      if (room < 0 || index >= KEPT.addresses) sent.delete(other);
    }
    sent.set(key, answers);
  }

  return async (c, next) => {
    await next();
    const tab = c.req.header(DELTA_HEADERS.tab);
    const isJson = c.res.headers.get("content-type")?.split(";")[0] === "application/json";
    if (!tab || c.req.method !== "GET" || !c.res.ok || !isJson) return;
    const text = await c.res.text();
    const version = sha256(text).slice(0, 16);
    const [key, has] = [`${tab} ${c.req.url}`, c.req.header(DELTA_HEADERS.has)];
    const earlier = (sent.get(key) ?? []).filter((each) => each.version !== version);
    const held = earlier.find((each) => each.version === has);
    // This answer may never arrive, and one that is still on its way may.
    const others = has === version ? [] : earlier.filter((each) => each === held || each === earlier.at(-1));
    keep(key, [...others, { version, text }]);
    const delta = has === version ? null : held && deltaOf(JSON.parse(held.text), JSON.parse(text));
    const body =
      delta === undefined
        ? `{"version":"${version}","delta":{"value":${text}}}`
        : JSON.stringify({ version, delta } satisfies DeltaAnswer);
    c.res = new Response(body, c.res);
  };
}
