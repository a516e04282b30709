// What runs that are over cost: start-up, the server's memory, the first page of Home, and `muster status`.
import { execa } from "execa";
import { landedCopy, store } from "../e2e/support/stored";
import { inWorld, median, ratio } from "./figures.mjs";

const [FEW, MANY] = [1000, 5000];
const ROUNDS = 5;
const UNITS = { "Start-up": "ms", "Server memory": "MB", "GET /home": "ms", "muster status": "ms" };

async function timed(work) {
  const start = performance.now();
  const result = await work();
  return [performance.now() - start, result];
}

async function round(world) {
  const [start, server] = await timed(() => world.serve());
  const [home, { runs }] = await timed(() => server.api("/home?limit=50"));
  const [status, { exitCode }] = await timed(() => world.muster(["status"]));
  if (runs.length < 50 || exitCode !== 0) throw new Error("The stored runs were not listed.");
  const { stdout } = await execa("ps", ["-o", "rss=", "-p", `${server.child.pid}`]);
  server.child.kill();
  await server.child;
  return { "Start-up": start, "Server memory": (stdout * 1024) / 1e6, "GET /home": home, "muster status": status };
}

export function storedRuns() {
  return inWorld((few) =>
    inWorld(async (many) => {
      store(few, 2, FEW, landedCopy);
      store(many, 2, MANY, landedCopy);
      const rounds = [];
      for (let count = 0; count <= ROUNDS; count++) rounds.push({ few: await round(few), many: await round(many) });
      // The first start migrates.
      const [first, ...later] = rounds;
      console.error(`  The first start took ${Math.round(first.many["Start-up"])} ms with ${MANY} runs.`);
      return Object.entries(UNITS).map(([name, unit]) => {
        const of = (size) => median(later.map((each) => each[size][name]));
        return ratio(`${name}, 5,000 stored runs against 1,000`, of("many"), of("few"), 1.2, unit);
      });
    }),
  );
}
