// Runs each benchmark, or those that are named, and prints the figures. docs/performance.md gives the method.
import { bigRepository } from "./big-repository.mjs";
import { cheats } from "./cheats.mjs";
import { decisions } from "./decisions.mjs";
import { eventBytes } from "./event-bytes.mjs";
import { history } from "./history.mjs";
import { memory } from "./memory.mjs";
import { night } from "./night.mjs";
import { opening } from "./opening.mjs";
import { plan } from "./plan.mjs";
import { rehearsal } from "./rehearsal.mjs";
import { reviewWait } from "./review-wait.mjs";
import { secondClaim } from "./second-claim.mjs";
import { stalls } from "./stalls.mjs";
import { storedRuns } from "./stored-runs.mjs";
import { terminal } from "./terminal.mjs";

/** Each gives a list of figures. */
const BENCHMARKS = {
  terminal,
  rehearsal,
  decisions,
  opening,
  "second-claim": secondClaim,
  "review-wait": reviewWait,
  memory,
  night,
  plan,
  "big-repository": bigRepository,
  "stored-runs": storedRuns,
  stalls,
  "event-bytes": eventBytes,
  cheats,
  history,
};
const NAMES = Object.keys(BENCHMARKS);

const words = process.argv.slice(2);
const named = words.filter((word) => word !== "--json");
const unknown = named.find((word) => !NAMES.includes(word));
if (unknown !== undefined)
  throw new Error(`"${unknown}" is no benchmark or flag. Usage: npm run bench -- [--json] [${NAMES.join("|")}]…`);

const figures = [];
for (const [name, measure] of Object.entries(BENCHMARKS)) {
  if (named.length > 0 && !named.includes(name)) continue;
  console.error(`Measuring ${name}…`);
  for (const figure of await measure()) {
    // The JSON has no place for the raw figures, or for saying that stand-ins were used.
    console.error(`  ${figure.name}: ${figure.detail}`);
    figures.push(figure);
  }
}
if (words.includes("--json")) console.log(JSON.stringify(figures.map(({ detail, ...figure }) => figure)));
else console.table(Object.fromEntries(figures.map(({ name, ...rest }) => [name, rest])));
