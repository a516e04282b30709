// What the benchmarks share: a throw-away world, percentiles, and the form of a figure.
import { join } from "node:path";
import { pathToFileURL } from "node:url";
import { makeWorld, ROOT } from "../e2e/support/world";

export async function inWorld(measure) {
  const world = makeWorld();
  try {
    return await measure(world);
  } finally {
    await world.dispose();
  }
}

/** Has this program of bench/ take Pi's place. */
export function useStandIn(world, name) {
  const script = pathToFileURL(join(ROOT, "bench", name));
  world.write(world.dir, { [name]: `#!/usr/bin/env node\nimport ${JSON.stringify(script)};\n` });
  world.env.MUSTER_PI = join(world.dir, name);
}

export function percentile(values, percent) {
  return values.toSorted((a, b) => a - b)[Math.min(values.length - 1, Math.floor((values.length * percent) / 100))];
}

export const median = (values) => percentile(values, 50);

const rounded = (value) => Number(value.toPrecision(3));

export function figure(name, value, target, detail) {
  return { name, value: rounded(value), target, met: value <= target, detail };
}

/** `own` against `baseline`, both in `unit`. */
export function ratio(name, own, baseline, target, unit) {
  return figure(name, own / baseline, target, `${rounded(own)} ${unit} against ${rounded(baseline)} ${unit}`);
}

/** The percentage of `items` for which `isCounted` holds. */
export function share(name, items, isCounted, target) {
  const count = items.filter(isCounted).length;
  return figure(`${name}, in %`, (100 * count) / (items.length || 1), target, `${count} of ${items.length}`);
}
