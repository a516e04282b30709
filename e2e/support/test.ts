// Vitest's `test`, with a world of its own for each.
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { test as base } from "vitest";
import { makeWorld, type World } from "./world";

export const test = base.extend<{ world: World }>({
  // biome-ignore lint/correctness/noEmptyPattern: Vitest reads a fixture's needs from this pattern
  world: async ({}, use) => {
    const world = makeWorld();
    await use(world);
    await world.dispose();
  },
});

/** The entries of a report's trace that have this type. */
export function traced(report, type) {
  const lines = readFileSync(join(report, "trace.jsonl"), "utf8").trim().split("\n");
  return lines.map((line) => JSON.parse(line)).flatMap((entry) => (entry.type === type ? [entry[type] ?? entry] : []));
}

/** What each of a Pi seat's tool calls gave its model, from Pi's own record of the conversation. */
export function toolResults(world, run, seat) {
  const lines = readFileSync(join(world.state, "private/seats", run, seat, "session.jsonl"), "utf8")
    .trim()
    .split("\n");
  return lines
    .map((line) => JSON.parse(line).message)
    .flatMap((message) => (message?.role === "toolResult" ? [message.content[0].text] : []));
}
