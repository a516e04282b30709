// Vitest's `test`, with a world for each.
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { test as base } from "vitest";
import { makeWorld, type World } from "./world";

type Fixtures = {
  world: World;
  /**
   * A world on a server that the file's tests share, since starting one is a third of a short run. It is for tests that
   * change no variable, setting or file of the home folder, leave the server running, and look only at their own runs.
   */
  shared: World;
  host: { world: World; server: Awaited<ReturnType<World["serve"]>> };
};

export const test = base.extend<Fixtures>({
  host: [
    // biome-ignore lint/correctness/noEmptyPattern: Vitest reads a fixture's needs from this pattern
    async ({}, use) => {
      const world = makeWorld();
      await use({ world, server: await world.serve() });
      await world.dispose();
    },
    { scope: "file" },
  ],
  shared: async ({ host }, use) => {
    const world = makeWorld({ host: host.world });
    Object.freeze(world.env);
    await use(Object.assign(world, { serve: async () => host.server }));
    await host.server.stopRuns();
  },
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
