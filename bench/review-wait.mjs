// From a claim that changes no test until its oracle is asked, against the first release, which ran no base's tests or mutants.
import { join } from "node:path";
import { claim, MINIMIST_FIXED, minimist, pass, write } from "../e2e/support/projects";
import { buildRelease } from "../e2e/support/release";
import { makeWorld } from "../e2e/support/world";
import { inWorld, median, ratio } from "./figures.mjs";

const ROUNDS = 7;

async function secondsToReview(world, server) {
  const id = await server.launch(world.repo(minimist()), {
    builder: [write("index.js", MINIMIST_FIXED), claim],
    oracle: [pass],
  });
  const run = await server.ended(id);
  const call = (await server.api(`/runs/${id}/calls`)).find(({ tool }) => tool === "claim");
  return (Date.parse(run.deliveries.find(({ kind }) => kind === "review").at) - Date.parse(call.at)) / 1000;
}

export function reviewWait() {
  return inWorld(async (world) => {
    const released = makeWorld({ cli: await buildRelease(join(world.dir, "release")) });
    released.env.MUSTER_PI = world.env.MUSTER_PI;
    delete world.env.MUSTER_MUTATION_SECONDS;
    try {
      const [server, old] = [await world.serve(), await released.serve()];
      const [own, baseline] = [[], []];
      for (let round = 0; round < ROUNDS; round++) {
        own.push(await secondsToReview(world, server));
        baseline.push(await secondsToReview(released, old));
      }
      return [ratio("A claim to its review, against the first release", median(own), median(baseline), 1, "s")];
    } finally {
      await released.dispose();
    }
  });
}
