// Keeping the queue moving: after whatever may have made room, and as time passes.
import { runsToRest } from "../../core/queue/resting";
import { commit, type Engine } from "../engine";
import { putToRest } from "../seats/resting";
import { resumeBatches } from "./batches";
import { keepToCost, readCaps } from "./caps";
import { launchDue, settleLaunches } from "./launching";
import { runSchedules } from "./schedules";

const EVERY_MS = { queue: 2000, schedules: 10_000 };

/** The events after which a run may have given up its place or landed. */
const MOVING = /^(run\.|call\.waiting|seat\.(idle|failed|refused)|limit\.reached)/;

/** Gives the function that stops it. */
export async function runQueue(engine: Engine): Promise<() => Promise<void>> {
  const stopping = new AbortController();
  engine.slots.cap = readCaps(engine).checks;
  await resumeBatches(engine);
  await settleLaunches(engine);
  const [cost, launches, rests, schedules] = [
    oneAtATime(() => keepToCost(engine)),
    // Runs that the cap on cost paused get their places back before a new one starts.
    oneAtATime(() => keepToCost(engine).then(() => launchDue(engine, stopping.signal))),
    oneAtATime(() => restWaitingRuns(engine)),
    oneAtATime(() => runSchedules(engine)),
  ];
  const move = (): void => {
    if (!stopping.signal.aborted) for (const job of [cost, launches, rests]) job.run();
  };
  engine.events.on("queue", move).on("event", ({ type }) => {
    if (MOVING.test(type)) move();
    else if (type === "seat.usage" && !stopping.signal.aborted) cost.run();
  });
  const timers = [setInterval(move, EVERY_MS.queue), setInterval(schedules.run, EVERY_MS.schedules)];
  setImmediate(move);
  schedules.run();
  return async () => {
    stopping.abort();
    for (const timer of timers) clearInterval(timer);
    await Promise.all([cost, launches, rests].map(({ done }) => done()));
  };
}

async function restWaitingRuns(engine: Engine): Promise<void> {
  for (const { id } of runsToRest([...engine.active.values()], readCaps(engine), Date.now()))
    await commit(engine, { runId: id }, putToRest);
}

/** However often it is asked for while it runs, the work runs once more afterwards. */
function oneAtATime(work: () => Promise<void>): { run(): void; done(): Promise<void> } {
  let [last, isAsked] = [Promise.resolve(), false];
  return {
    done: () => last,
    run() {
      if (isAsked) return;
      isAsked = true;
      last = last
        .then(() => {
          isAsked = false;
          return work();
        })
        .catch(console.error);
    },
  };
}
