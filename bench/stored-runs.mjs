// What runs that are over cost: start-up, the server's memory, Home, the morning page, and `muster status`.
import { execa } from "execa";
import { landedCopy, store } from "../e2e/support/stored";
import { inWorld, median, ratio } from "./figures.mjs";

const [FEW, MANY] = [100, 10_000];
const ROUNDS = 5;
const UNITS = {
  "Start-up": "ms",
  "Server memory": "MB",
  "Home's answer": "kB",
  "The morning page's answer": "kB",
  "Lines of muster status": "lines",
  "muster status": "ms",
};

/** Every other run has not landed, and so still needs the owner. */
const yearOfUse = (copy) => ({ ...landedCopy(copy), ...(copy % 2 === 1 && { landed: undefined }) });
const kilobytes = (answer) => JSON.stringify(answer).length / 1000;

async function timed(work) {
  const start = performance.now();
  const result = await work();
  return [performance.now() - start, result];
}

async function round(world) {
  const [start, server] = await timed(() => world.serve());
  const home = await server.api("/home?limit=50");
  const morning = await server.api("/morning?since=2000-01-01T00:00:00Z");
  const [status, { exitCode, stdout: printed }] = await timed(() => world.muster(["status"]));
  if (home.runs.length < 50 || home.needs.length === 0 || exitCode !== 0)
    throw new Error("The stored runs were not listed.");
  const { stdout } = await execa("ps", ["-o", "rss=", "-p", `${server.child.pid}`]);
  server.child.kill();
  await server.child;
  return {
    "Start-up": start,
    "Server memory": (stdout * 1024) / 1e6,
    "Home's answer": kilobytes(home),
    "The morning page's answer": kilobytes(morning),
    "Lines of muster status": printed.split("\n").length,
    "muster status": status,
  };
}

export function storedRuns() {
  return inWorld((few) =>
    inWorld(async (many) => {
      store(few, 2, FEW, yearOfUse);
      store(many, 2, MANY, yearOfUse);
      const rounds = [];
      for (let count = 0; count <= ROUNDS; count++) rounds.push({ few: await round(few), many: await round(many) });
      // The first start migrates.
      const [first, ...later] = rounds;
      console.error(`  The first start took ${Math.round(first.many["Start-up"])} ms with ${MANY} runs.`);
      return Object.entries(UNITS).map(([name, unit]) => {
        const of = (size) => median(later.map((each) => each[size][name]));
        return ratio(`${name}, 10,000 ended runs against 100`, of("many"), of("few"), 1.2, unit);
      });
    }),
  );
}
