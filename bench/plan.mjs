// How many checks a plan of one-file tasks costs.
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { planFile, TALLY, task } from "../e2e/support/plans";
import { figure, inWorld, useStandIn } from "./figures.mjs";

const SIZES = (process.env.TASKS ?? "20,200").split(",").map(Number);

function checksFor(size) {
  return inWorld(async (world) => {
    useStandIn(world, "plan-agent.mjs");
    const tasks = Array.from({ length: size }, (_, index) => task(`T${String(index + 1).padStart(3, "0")}`));
    const start = performance.now();
    const run = await world.rehearse(world.repo(TALLY), {}, "--plan", planFile(world, ...tasks));
    const seconds = Math.round((performance.now() - start) / 1000);
    if (run.outcome !== "ship") throw new Error(`The plan did not ship: ${JSON.stringify(run.reasons ?? run)}`);
    const { checks, claims } = JSON.parse(readFileSync(join(run.report, "status.json"), "utf8"));
    const whole = checks.filter(({ claim, status }) => claim === claims.at(-1).id && status === "passed");
    if (whole.length !== size + 1) throw new Error(`The whole has ${whole.length} checks.`);
    const ran = checks.filter(({ startedAt, sameAs }) => startedAt && !sameAs).length;
    const merges = claims.filter(({ scope }) => scope === "merge").length;
    const detail = `${ran} checks ran, and ${checks.length - ran} were spared; ${merges} merges; ${seconds} s`;
    return figure(`Checks for each task, with ${size} tasks`, ran / size, 6, detail);
  });
}

export async function plan() {
  const figures = [];
  for (const size of SIZES) figures.push(await checksFor(size));
  return figures;
}
