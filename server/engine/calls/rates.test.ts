import { expect, test } from "vitest";
import { overRate } from "./rates";

test("a seat past its rate is refused with a signal, and holds no other seat back", () => {
  const engine = { rates: new Map() };
  const send = (seat) => overRate(engine, { runId: "run", seat }, "messages");
  expect(Array.from({ length: 600 }, () => send("a")).filter(Boolean)).toEqual([]);
  expect([send("a"), send("b")]).toEqual([expect.stringContaining("at most 600 messages in a minute"), null]);
});
