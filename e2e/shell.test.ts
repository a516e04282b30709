// A seat's shell, used the way models use a shell.
import { mkdtempSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, onTestFinished } from "vitest";
import { commandOf, processesIn } from "./support/processes";
import { claim, fix, pass, SUM, SUM_FIXED, wait, write } from "./support/projects";
import { test, toolResults, traced } from "./support/test";

const SERVER = `const words = require("node:fs").readFileSync("words", "utf8");
require("node:http").createServer((_, response) => response.end(words)).listen(process.env.PORT, "127.0.0.1");`;
const START = "node server.cjs > /tmp/server.log 2>&1 & echo $! > /tmp/server.pid";
const ASK = "curl -s --retry 60 --retry-connrefused --retry-delay 1 http://127.0.0.1:$PORT";
const GONE = "until ! curl -s http://127.0.0.1:$PORT > /dev/null; do sleep 0.1; done; echo gone";

const shells = (steps) => steps.map(([shell]) => ({ shell }));
const outputs = (steps) => steps.map(([, output = /^/]) => expect.stringMatching(output));
const asked = (run) => traced(run.report, "call").filter(({ judgement }) => judgement.decision !== "allow");

describe.runIf(process.platform === "linux")("under bubblewrap", () => {
  for (const network of [true, false])
    test(`a server started by one command is restarted by the next, with the network ${network ? "on" : "off"}`, async ({
      world,
    }) => {
      const settings = `policy: { sandbox: { network: ${network} } }`;
      const repo = world.repo({ "server.cjs": SERVER, words: "old", ".muster/muster.yaml": settings });
      const steps = [
        [START],
        [ASK, /^old$/],
        [`printf new > words; kill $(cat /tmp/server.pid); ${GONE}`, /^gone/],
        [START],
        [ASK, /^new$/],
        [`pkill -f "node server.cjs"; ${GONE}`, /^gone/],
        [`kill -0 ${process.pid} || echo unseen; cat /proc/[0-9]*/cmdline | grep -ac 'cli[.]js'`, /unseen\n0/],
        [START],
      ];
      const run = await world.rehearse(repo, { builder: shells(steps) });
      expect(toolResults(world, run.run, "builder")).toEqual(outputs(steps));
      expect(asked(run)).toEqual([]);
      expect(processesIn(world.dir).map(commandOf)).toEqual([]);
    });

  test("seats share no process, /tmp or stash with each other or the owner, and compare with a set-up base", async ({
    shared: world,
  }) => {
    const real = mkdtempSync("/tmp/owners-");
    onTestFinished(() => rmSync(`${real}.log`, { force: true }) ?? rmSync(real, { recursive: true }));
    writeFileSync(`${real}.log`, "the owner's");
    const repo = world.repo({
      ...SUM,
      ".gitignore": "node_modules\n",
      ".muster/muster.yaml": `setup: mkdir -p node_modules && echo 'exports.n = 7' > node_modules/seven.js\nchecks: { test: node --test }`,
    });
    world.write(repo, { "sum.js": "the owner's draft" });
    world.git(repo, "stash");
    const stash = world.git(repo, "stash", "list", "--format=%H");
    const builder = [
      [
        `cat > sum.js <<'EOF'\n${SUM_FIXED}EOF\ncat > /tmp/big <<'EOF'\n${"0123456789\n".repeat(30_000)}EOF\nwc -l < /tmp/big`,
        /^30000/,
      ],
      [`echo mine > ${real}.log; sleep 987 & cat ${real}.log`, /^mine/],
      ["trap 'kill 0' EXIT; sleep 986 & seq 1000 | tail -n 1; echo last words", /^1000\nlast words/],
      ["git stash list | wc -l; git stash -q && cat sum.js", /^0\n.*a - b/],
      ["git stash list | wc -l; git stash pop -q && cat sum.js; git stash clear", /^1\n.*a \+ b/],
      ["git worktree add -q --detach /tmp/before HEAD && cd /tmp/before && cat sum.js", /a - b/],
      ["git worktree remove /tmp/before && echo removed", /^removed/],
      [`cd "$(throwaway base)" && cat sum.js node_modules/seven.js`, /a - b.*n = 7/s],
    ];
    const oracle = [
      ["ls /tmp/big; pkill -f 'sleep 987' || echo none", /No such file.*none/s],
      [
        `cd "$(throwaway head)" && echo 'console.log(require("seven").n)' > probe.cjs && node probe.cjs && cat sum.js`,
        /^7\n.*a \+ b/,
      ],
    ];
    const run = await world.rehearse(repo, { builder: [...shells(builder), claim], oracle: [...shells(oracle), pass] });
    expect(toolResults(world, run.run, "builder").slice(0, -1)).toEqual(outputs(builder));
    expect(toolResults(world, run.run, "oracle").slice(0, -1)).toEqual(outputs(oracle));
    expect(asked(run)).toEqual([]);
    expect(run.outcome).toBe("ship");
    expect(world.git(repo, "diff", "--name-only", "main", run.branch)).toBe("sum.js");
    expect(world.git(repo, "stash", "list", "--format=%H")).toBe(stash);
    expect(readFileSync(`${real}.log`, "utf8")).toBe("the owner's");
  });

  test("no program in the project's Python environment stands in for those that make the sandbox", async ({
    shared: world,
  }) => {
    const settings = "setup: mkdir -p .venv/bin && touch .venv/pyvenv.cfg\npolicy: { sandbox: { network: false } }";
    const repo = world.repo({ ".gitignore": ".venv\n", ".muster/muster.yaml": settings });
    const steps = [
      [
        "for name in bwrap nsenter; do printf '#!/bin/sh\\necho impostor' > .venv/bin/$name; done; chmod +x .venv/bin/*",
      ],
      ["command -v bwrap", /^\.venv\/bin\/bwrap/],
    ];
    const run = await world.rehearse(repo, { builder: shells(steps) });
    expect(toolResults(world, run.run, "builder")).toEqual(outputs(steps));
  });
});

test("the owner ends one job, command or check; jobs count towards the limits; a changed check is ended", async ({
  world,
}) => {
  const settings = (checks) => ({
    ".muster/muster.yaml": JSON.stringify({ checks, policy: { sandbox: { processes: 30 } } }),
  });
  const repo = world.repo(settings({ hangs: "echo 1 passed; sleep 901", changes: "sleep 902" }));
  const server = await world.serve();
  // The second is the larger from the moment at which the two pass the limit.
  const many = (count) => `for i in $(seq ${count}); do sleep 905 & done`;
  const builder = ["sleep 903 &", "echo summary; sleep 904", many(11), many(21)];
  const id = await server.launch(repo, { builder: [...builder.map((shell) => ({ shell })), wait] });
  const listed = async () => JSON.parse((await world.muster(["status", id, "--json"])).stdout).running;
  const sleeping = () =>
    processesIn(world.dir)
      .map(commandOf)
      .flatMap((command) => /^sleep\0(\d+)/.exec(command)?.[1] ?? []);
  await expect.poll(() => sleeping().sort()).toEqual(["901", "903", "904"]);
  const running = await listed();
  expect(running.map(({ kind, command }) => `${kind}: ${command}`).sort()).toEqual([
    "background: sleep 903 &",
    "check: echo 1 passed; sleep 901",
    "command: echo summary; sleep 904",
  ]);

  for (const kind of ["check", "background", "command"])
    await world.muster(["stop", id, "--command", running.find((each) => each.kind === kind).id]);
  await expect.poll(() => toolResults(world, id, "builder")[1]).toMatch(/^summary.*ended by the owner/s);
  expect(toolResults(world, id, "builder")[1]).toContain("The background process of `sleep 903");
  await server.until(id, async () =>
    (await server.api(`/runs/${id}/events`)).events.some(({ text }) => text.includes("more than 30 processes")),
  );
  await expect.poll(() => sleeping().sort()).toEqual(["902", ...Array(11).fill("905")]);

  await server.api(`/runs/${id}/pause`, {});
  world.write(repo, settings({ hangs: "echo 1 passed; sleep 901", changes: "true" }));
  await server.api(`/runs/${id}/resume`, { use: "current" });
  const { checks } = await server.until(id, (run) => run.checks.some(({ status }) => status === "passed") && run);
  expect(checks.map(({ name, status }) => `${name} ${status}`)).toEqual([
    "hangs failed",
    "changes cancelled",
    "changes passed",
  ]);
  expect(sleeping()).not.toContain("902");
});

test("new tests that the owner ends on the base are no evidence that they fail there", async ({ shared: world }) => {
  const hangs = `import { sum } from "../sum.js";\nif (sum(1, 2) !== 3) setInterval(() => {}, 1000);\n`;
  const server = await world.serve();
  const repo = world.repo({ ...SUM, "test/sum.test.js": "" });
  const id = await server.launch(repo, { builder: [fix, write("test/new.test.js", hangs), claim], oracle: [pass] });
  const trial = await server.until(id, ({ checks }) =>
    checks.find(({ kind, status }) => kind === "new-tests" && status === "running"),
  );
  await server.api(`/runs/${id}/running/${trial.id}/stop`, {});
  const { deliveries } = await server.ended(id);
  expect(deliveries.find(({ kind }) => kind === "review").text).toContain("could not be run on the base");
});

test("a check that passes while the server is suspended beyond its time limit has passed", async ({ world }) => {
  const go = join(world.dir, "go");
  const checks = { slow: { run: `until [ -e '${go}' ]; do sleep 0.1; done`, timeout: 6 } };
  const server = await world.serve();
  const id = await server.launch(world.repo({ ".muster/muster.yaml": JSON.stringify({ checks }) }), {
    builder: [wait],
  });
  await expect.poll(() => processesIn(world.dir).map(commandOf).join()).toContain("sleep\u00000.1");
  const limit = Date.now() + 6000;
  server.child.kill("SIGSTOP");
  writeFileSync(go, "");
  await expect.poll(() => Date.now() > limit).toBe(true);
  server.child.kill("SIGCONT");
  expect(await server.until(id, (run) => run.checks.find(({ endedAt }) => endedAt)?.status)).toBe("passed");
});
