// The time of a gate decision with 30 agents, against that with one. Clients that speak a seat's protocol make the calls.
import { randomUUID } from "node:crypto";
import { existsSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { setTimeout as delay } from "node:timers/promises";
import { does, planFile, TALLY, task } from "../e2e/support/plans";
import { connectSeat } from "../server/runtimes/bridge/connection";
import { inWorld, percentile, ratio } from "./figures.mjs";

const ROUNDS = 4;
const CALLS_PER_ROUND = 150;
/** A model that answers once a second is a quick one. */
const MEAN_PAUSE_MS = 1000;
/** The pause makes no difference to an agent that is alone. */
const LONE_PAUSE_MS = 30;

/** It stands in a seat's terminal, and leaves the talking to this process. */
const IDLE_PROGRAM = '#!/bin/sh\n[ "$1" = --version ] && exec echo 0.74.2\nexec cat\n';

async function seatsOf(world, count) {
  world.write(world.dir, { "idle-pi": IDLE_PROGRAM });
  world.env.MUSTER_PI = join(world.dir, "idle-pi");
  const server = await world.serve();
  await server.api("/caps", { agents: count });
  const ids = Array.from({ length: count }, (_, index) => `T${index + 1}`);
  const team = world.yaml({ name: "many", agents: { builder: { mode: "implement" } }, limits: { parallel: count } });
  const more = { team, plan: planFile(world, ...ids.map((each) => task(each))), unattended: true };
  const id = await server.launch(world.repo(TALLY), { builder: does("none") }, more);
  return Promise.all(
    ids.map(async (each) => {
      const file = join(world.state, "private/seats", id, `builder-${each}/seat.json`);
      while (!existsSync(join(file, "../role.md"))) await delay(100);
      const muster = connectSeat(JSON.parse(readFileSync(file, "utf8")));
      await muster.report({ type: "ready", model: null });
      const { deliveries } = await muster.ask("inbox", {});
      await muster.report({ type: "delivered", deliveries: deliveries.map((delivery) => delivery.id) });
      await muster.report({ type: "working" });
      muster.ask("inbox", {}).catch(() => {});
      return muster;
    }),
  );
}

/** Each turn is what an agent sends: its usage, the call, and the result. Gives the time of each decision. */
async function work(seats, pauseMs) {
  const times = [];
  await Promise.all(
    seats.map(async (muster) => {
      for (let call = 0; call < CALLS_PER_ROUND / seats.length; call++) {
        await delay(2 * pauseMs * Math.random());
        const id = randomUUID();
        await muster.report({ type: "usage", model: "script", turns: 1, tokens: 0, cost: null });
        const from = performance.now();
        const { allow } = await muster.ask("gate", {
          id,
          tool: "bash",
          input: { command: `git status && grep -rn ${id} . | head` },
        });
        times.push(performance.now() - from);
        if (!allow) throw new Error("The gate refused a harmless call.");
        await muster.report({ type: "result", call: id, ok: true });
      }
    }),
  );
  return times;
}

export function decisions() {
  return inWorld((crowded) =>
    inWorld(async (quiet) => {
      const [many, one] = [await seatsOf(crowded, 30), await seatsOf(quiet, 1)];
      const [own, baseline] = [[], []];
      // The first round only warms both servers up.
      for (let round = 0; round <= ROUNDS; round++) {
        const times = [await work(many, MEAN_PAUSE_MS), await work(one, LONE_PAUSE_MS)];
        if (round > 0) [own, baseline].forEach((list, index) => void list.push(...times[index]));
      }
      return [
        ratio(
          "A gate decision, 99th percentile, 30 agents against one",
          percentile(own, 99),
          percentile(baseline, 99),
          3,
          "ms",
        ),
      ];
    }),
  );
}
