// Runs each benchmark, or those that are named, and prints the figures. docs/performance.md gives the method.

import { parseArgs } from "node:util";
import { decisions } from "./decisions.mjs";
import { memory } from "./memory.mjs";
import { opening } from "./opening.mjs";
import { rehearsal } from "./rehearsal.mjs";
import { secondClaim } from "./second-claim.mjs";
import { terminal } from "./terminal.mjs";

/** Each gives a list of figures. */
const BENCHMARKS = { terminal, rehearsal, decisions, opening, "second-claim": secondClaim, memory };

const { values, positionals } = parseArgs({ options: { json: { type: "boolean" } }, allowPositionals: true });
const unknown = positionals.find((name) => !Object.hasOwn(BENCHMARKS, name));
if (unknown) throw new Error(`There is no benchmark "${unknown}". Use: ${Object.keys(BENCHMARKS).join(", ")}.`);

const figures = [];
for (const [name, measure] of Object.entries(BENCHMARKS)) {
  if (positionals.length > 0 && !positionals.includes(name)) continue;
  console.error(`Measuring ${name}…`);
  figures.push(...(await measure()));
}
if (values.json) console.log(JSON.stringify(figures.map(({ detail, ...figure }) => figure)));
else console.table(Object.fromEntries(figures.map(({ name, ...rest }) => [name, rest])));
