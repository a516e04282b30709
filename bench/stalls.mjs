// The longest that the server keeps a request for /health waiting, while it is given each kind of huge input.
import { once } from "node:events";
import { Worker } from "node:worker_threads";
import { done, plan, TALLY, task } from "../e2e/support/plans";
import { pass } from "../e2e/support/projects";
import { figure, inWorld } from "./figures.mjs";

const TARGET_MS = 200;

/** It has a thread of its own, so that making the inputs is not counted. A message asks for the longest wait since the last. */
const POLLER = `
  const { parentPort, workerData: url } = require("node:worker_threads");
  let [longest, isAsked] = [0, false];
  parentPort.on("message", () => (isAsked = true));
  (async () => {
    for (;;) {
      const start = performance.now();
      await (await fetch(url)).text();
      longest = Math.max(longest, performance.now() - start);
      if (isAsked) parentPort.postMessage(longest);
      if (isAsked) [longest, isAsked] = [0, false];
      await new Promise((resolve) => setTimeout(resolve, 10));
    }
  })();`;

const lines = (count, line) => Array.from({ length: count }, (_, index) => line(index)).join("\n");
const nested = (depth, [open, close] = ["[", "]"]) => `${open.repeat(depth)}a${close.repeat(depth)}`;
const TEAM = "name: big\nagents:\n  builder: { mode: implement }\n";
const FACTORY = {
  ".muster/factories/rows/factory.yaml": "name: rows\ngoal: Do {{name}}\ninputs:\n  name: { type: string }\n",
};

/** Bad input may be refused; any other failure spoils the figure. */
const orRefused = (asking) =>
  asking.catch((error) => /^400 .*(more than|unknown|is missing)/.test(error.message) || Promise.reject(error));

function inputs(world, { api, launch, ended, origin, token }) {
  const repo = world.repo({ ...TALLY, ...FACTORY });
  const team = (source) => orRefused(api("/teams/check", { repo, source }));
  const launched = (asking) => orRefused(asking.then((id) => api(`/runs/${id}/stop`, {}).then(() => ended(id))));
  const planned = (text) => launched(launch(repo, { builder: [done] }, { plan: world.yaml(text) }));
  const rows = (table) => orRefused(api("/batches", { repo, factory: "rows", file: "rows.csv", table }));
  async function claim(files, shell, ...steps) {
    const script = { builder: [{ shell }, ...steps, done], oracle: [pass] };
    const run = await ended(await launch(world.repo({ ...TALLY, ...files }), script, { unattended: true }));
    if (run.claims.length === 0) throw new Error("The run made no claim.");
    for (const view of ["diff", "artifacts", "digest"]) await api(`/runs/${run.id}/${view}`);
  }
  const checked = (script, more = "") =>
    claim(
      {
        "loud.sh": `#!/bin/sh\ntest -f a.n || exit 0\n${script}\n`,
        ".muster/muster.yaml": `checks:\n  loud: { run: ./loud.sh, retries: 0${more} }\n`,
      },
      "echo 1 > a.n",
    );
  return {
    "30,000 keys": () => team(lines(30_000, (n) => `key${n}: 1`)),
    "9,000 agents": () => team(TEAM + lines(9000, (n) => `  agent${n}: { mode: explore }`)),
    "a room of 5,000 agents": () =>
      team(
        `${TEAM}${lines(5000, (n) => `  a${n}: { mode: explore }`)}\nrooms:\n  all:\n${lines(5000, (n) => `    - a${n}`)}`,
      ),
    "90,000 wrong values": () => team(`${TEAM}rooms:\n  all: [${"1,".repeat(90_000)}]`),
    "nested brackets in YAML": () => team(`${TEAM}rooms: ${nested(500_000)}`),
    "a line of 1.9 MB in YAML": () => team(`${TEAM}description: ${"word ".repeat(380_000)}`),
    "a rehearsal of 20,000 steps": () =>
      launched(launch(repo, `builder:\n${lines(20_000, (n) => `  - read: file${n}`)}`)),
    "nested brackets in JSON": () =>
      fetch(`${origin}/api/runs`, {
        ...{ method: "POST", headers: { authorization: `Bearer ${token}` } },
        body: nested(1_900_000).replace("a", "1"),
      }),
    "nested brackets in a plan": () =>
      planned(plan(task("T1", { Context: nested(400_000), "Depends On": `None ${"(".repeat(30_000)}` }))),
    "a plan of 100,000 lines": () => planned(`${plan(task("T1"))}\n${lines(100_000, (n) => `Remark ${n}.`)}`),
    "a table of 3 MB": () => rows(`name\n${"a\n".repeat(1_000_000)}`),
    "nested brackets in a command": () => claim({}, `echo ${nested(10_000, ["$(", ")"])}`, { shell: "echo 1 > a.n" }),
    "100 MB of a check's output": () => checked("yes 'not ok 1 - a test that fails' | head -c 100000000; exit 1"),
    "a JUnit file of 200,000 tests": () =>
      checked(
        `(echo '<testsuite>'; seq 200000 | sed 's|.*|<testcase name="test &"/>|'; echo '</testsuite>') > out.xml`,
        ", junit: out.xml",
      ),
    "a diff of 20,000 lines": () =>
      claim(
        {},
        `seq 10000 | sed 's|.*|export const f& = (a) => a + &;|' > big.js
        seq 10000 | sed 's|.*|test("t&", () => expect(f&(1)).toBe(&));|' > big.test.js`,
      ),
    "a diff of 2,000 files": () =>
      claim({}, `mkdir src; seq 2000 | sed 's|.*|export const f = &;|' | split -l 1 -a 4 - src/f; echo 1 > a.n`),
  };
}

export function stalls() {
  return inWorld(async (world) => {
    const server = await world.serve();
    const poller = new Worker(POLLER, { eval: true, workerData: `${server.origin}/api/health` });
    const longest = async () => (poller.postMessage(null) ?? (await once(poller, "message")))[0];
    try {
      const figures = [];
      for (const [name, give] of Object.entries(inputs(world, server))) {
        await longest();
        const start = performance.now();
        await give();
        const [ms, whole] = [await longest(), Math.round(performance.now() - start)];
        figures.push(figure(`The longest stall by ${name}, in ms`, ms, TARGET_MS, `${Math.round(ms)} of ${whole} ms`));
      }
      return figures;
    } finally {
      await poller.terminate();
    }
  });
}
