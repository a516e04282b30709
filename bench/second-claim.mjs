// From a later claim to its check's result, on a project with over 500 packages, against the test command by itself.
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { setTimeout as delay } from "node:timers/promises";
import { execa } from "execa";
import { done } from "../e2e/support/plans";
import { wait, write } from "../e2e/support/projects";
import { inWorld, median, ratio } from "./figures.mjs";

const ROUNDS = 11;
/** An agent takes at least this long to rework a claim. */
const REWORK_MS = 5000;

const TEST_FILE =
  'const { sum } = require("../sum");\ntest.each([1, 2, 3])("adds %i", (n) => expect(sum(n, 1)).toBe(n + 1));\n';
const PROJECT = {
  "package.json": JSON.stringify({
    scripts: { test: "jest --no-cache" },
    devDependencies: {
      jest: "29.7.0",
      eslint: "8.57.1",
      webpack: "5.97.1",
      express: "4.21.2",
      "@babel/preset-env": "7.26.0",
    },
  }),
  ".gitignore": "node_modules\n",
  ".muster/muster.yaml": "setup: npm ci --ignore-scripts --no-audit --no-fund\nchecks:\n  test: npm test\n",
  "sum.js": "exports.sum = (a, b) => a + b;\n",
  ...Object.fromEntries(Array.from({ length: 10 }, (_, index) => [`test/sum-${index}.test.js`, TEST_FILE])),
};

export function secondClaim() {
  return inWorld(async (world) => {
    world.env.npm_config_registry = (await execa("npm", ["config", "get", "registry"])).stdout;
    if (process.env.NODE_EXTRA_CA_CERTS) world.env.NODE_EXTRA_CA_CERTS = process.env.NODE_EXTRA_CA_CERTS;
    const repo = world.repo(PROJECT);
    const npm = (...args) => execa("npm", args, { cwd: repo, env: { ...world.env, CI: "true" }, extendEnv: false });
    await npm("install", "--ignore-scripts", "--no-audit", "--no-fund");
    const packages = Object.keys(JSON.parse(readFileSync(join(repo, "package-lock.json"), "utf8")).packages).length - 1;
    if (packages <= 500) throw new Error(`The project has only ${packages} packages.`);
    world.git(repo, "add", "-A");
    world.git(repo, "commit", "-qm", "chore: lock");

    const server = await world.serve();
    const builder = Array.from({ length: ROUNDS + 1 }, (_, round) => [
      write("note.txt", `${round}\n`),
      done,
      wait,
    ]).flat();
    const team = world.yaml({ name: "one", agents: { builder: { mode: "implement" } } });
    const id = await server.launch(repo, { builder }, { team });
    const [own, baseline] = [[], []];
    for (let round = 0; round <= ROUNDS; round++) {
      const isResult = (run) => (check) =>
        check.kind === "check" && check.claim === run.claims[round]?.id && check.endedAt;
      const check = await server.until(id, (run) => run.checks.find(isResult(run)));
      if (check.status !== "passed") throw new Error(`The check ${check.note}.`);
      const call = (await server.api(`/runs/${id}/calls`)).find(({ tool }) => tool === "claim");
      if (round > 0) own.push((Date.parse(check.endedAt) - Date.parse(call.at)) / 1000);
      if (round === ROUNDS) break;
      await delay(REWORK_MS);
      baseline.push((await npm("test")).durationMs / 1000);
      await server.api(`/runs/${id}/messages`, { to: "builder", context: "Once more." });
    }
    return [
      ratio(
        "A second claim to its check's result, against the bare test command",
        median(own),
        median(baseline),
        1.2,
        "s",
      ),
    ];
  });
}
