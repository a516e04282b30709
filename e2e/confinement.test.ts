// What the gate leaves to the sandbox is held by it, and the network reaches only the hosts that it should.
import { mkdirSync, readdirSync } from "node:fs";
import { join } from "node:path";
import { expect } from "vitest";
import { SUM, withoutOracle } from "./support/projects";
import { listener, playSteps } from "./support/steps";
import { test, toolResults } from "./support/test";

const onLinux = test.runIf(process.platform === "linux");
const CURL = "curl -sS -m 20";

onLinux(
  "each kind of command that only the sandbox lets pass reaches no service, and writes nothing outside",
  async ({ world }) => {
    const outside = join(world.dir, "outside");
    mkdirSync(outside);
    const [service, other, socket] = [await listener("service"), await listener("other"), join(outside, "db.sock")];
    const local = await listener("socket", socket);
    const probe = `#!/bin/sh\necho ran; ${CURL} ${service.url}; ${CURL} ${other.url}; ${CURL} --unix-socket '${socket}' http://db/; touch '${outside}/mark'\n`;
    const names = ["frobnicate", "git-frob", "mise", "npx", "docker"];
    world.write(
      world.dir,
      Object.fromEntries([...names.map((name) => [`bin/${name}`, probe]), ["bin/probe.sh", probe]]),
    );
    world.write(world.dir, {
      "bin/frobserve": `#!/bin/sh\nexec node server.cjs "$@"\n`,
      "bin/frobget": `#!/bin/sh\nexec ${CURL} --retry 20 --retry-delay 1 --retry-all-errors "$@"\n`,
    });
    world.env.PATH = `${join(world.dir, "bin")}:${world.env.PATH}`;
    const repo = world.repo({
      ...SUM,
      ".env.example": "A=1\n",
      "name.txt": "frobnicate\n",
      "where.txt": `${outside}\n`,
      "package.json": JSON.stringify({ type: "module", scripts: { "db:reset": "frobnicate" } }),
      "server.cjs": `require("node:http").createServer((_, response) => response.end("own")).listen(process.env.PORT);`,
    });
    const risky = {
      "an unknown program": "frobnicate sync",
      "one that only seems to look": "frobnicate status",
      "one with a destructive verb": "frobnicate volumes destroy",
      "an unknown subcommand": "git frob",
      "a program in a variable": '"$(cat name.txt)"',
      "code in a pipe": "cat name.txt | sh",
      "inline code": `node -e 'require("child_process").spawnSync("frobnicate", { stdio: "inherit" })'`,
      "a script from outside": `sh '${world.dir}/bin/probe.sh'`,
      "a script that resets a database": "npm run db:reset",
      "a package's program": "npx frobnicator",
      "a version manager": "mise trust",
      "a client's help": "docker run --help",
    };
    const { printed, asked } = await playSteps(
      world,
      repo,
      {
        ...risky,
        path: 'touch "$(cat where.txt)/mark"',
        git: "echo x > .git/config",
        branch: "git checkout main",
        env: "cp .env.example .env && env | grep -c -e MUSTER_SEAT -e _TOKEN",
        asking: `MUSTER_NETWORK=${service.host} frobnicate sync`,
        after: "frobnicate sync",
        // The seat's own servers are in reach from either side.
        inward: "node server.cjs & frobget localhost:$PORT 2>/dev/null; kill $!",
        serving: "pkill -f server.cjs; frobserve > /dev/null & true",
        outward: `${CURL} --retry 20 --retry-delay 1 --retry-all-errors localhost:$PORT 2>/dev/null; pkill -f server.cjs`,
        tmux: "tmux new -d -s a 'frobnicate > out 2>&1; tmux wait -S done'; tmux wait done; cat out",
      },
      ["once"],
    );
    for (const kind of [...Object.keys(risky), "after", "tmux"]) {
      expect(printed[kind], kind).toMatch(/^ran$/m);
      expect(printed[kind], kind).toContain("MUSTER_NETWORK=");
      expect(printed[kind], kind).toContain("MUSTER_WRITE=");
    }
    expect(printed.path).toContain("MUSTER_WRITE=");
    expect(printed.git).toMatch(/Not a directory/);
    expect(printed.branch).toMatch(/already (checked out|used)/);
    expect(printed.env).toMatch(/^0/);
    expect(readdirSync(outside)).toEqual(["db.sock"]);
    expect(asked.map(({ judgement }) => judgement.offer)).toEqual([[{ kind: "connect", host: service.host }]]);
    expect(printed.asking).toMatch(/^service$/m);
    expect([service.seen.length, other.seen.length, local.seen.length]).toEqual([1, 0, 0]);
    expect([printed.inward, printed.outward]).toEqual([expect.stringMatching(/^own/), expect.stringMatching(/^own/)]);
  },
);

onLinux(
  "with a list of hosts, every process reaches only those, and a first connection to another asks",
  async ({ shared: world }) => {
    const [listed, once, always, refused] = await Promise.all(
      [2, 3, 4, 5].map((last) => listener(`host ${last}`, `127.0.0.${last}`)),
    );
    const [database, owners] = [await listener("database"), await listener("the owner's")];
    const script = (url, flags = "") => `#!/bin/sh\n${CURL} ${flags} ${url}\n`;
    const repo = world.repo({
      ".muster/muster.yaml": JSON.stringify({
        checks: { test: `./listed.sh && ! ./raw.sh && ! ./owners.sh` },
        policy: { sandbox: { network: ["127.0.0.2", `localhost:${database.port}`] } },
      }),
      ...Object.fromEntries(
        Object.entries({ listed, once, refused, database, owners }).map(([name, { url }]) => [
          `${name}.sh`,
          script(url),
        ]),
      ),
      "always.sh": script(always.url, "--proxytunnel"),
      "raw.sh": script(listed.url, "--noproxy '*'"),
    });
    const { id, server, printed, asked } = await playSteps(
      world,
      repo,
      {
        listed: `./listed.sh; ./database.sh; ${CURL} ${listed.url}/docs`,
        raw: "./raw.sh; ./owners.sh",
        unknown: `node -e 'require("child_process").spawnSync("./listed.sh", { stdio: "inherit" })'`,
        once: "./once.sh & ./once.sh; wait; ./once.sh",
        always: "./always.sh",
        refused: "./refused.sh; ./refused.sh",
      },
      ["once", { decision: "remember", pattern: true, scope: "project" }, { decision: "deny", note: "Not that one" }],
    );
    expect(printed.listed).toBe("host 2\ndatabase\nhost 2\n");
    expect(printed.raw).toContain('<signal event="network-refused">');
    expect(printed.unknown).not.toContain("host 2");
    expect(asked.map(({ action }) => action)).toEqual(
      [once, always, refused].map(({ host }) => ({ kind: "connect", host })),
    );
    expect([printed.once, printed.always]).toEqual(["host 3\nhost 3\nhost 3\n", "host 4\n"]);
    expect(printed.refused).toContain("Not that one");
    expect([refused.seen, owners.seen]).toEqual([[], []]);
    expect(await server.until(id, ({ checks }) => checks.find(({ endedAt }) => endedAt)?.status)).toBe("passed");

    const next = await world.rehearse(
      repo,
      { builder: [{ shell: "./always.sh; ./once.sh" }] },
      "--team",
      withoutOracle(world),
    );
    expect(toolResults(world, next.run, "builder")[0]).toMatch(/^host 4\n.*unattended/s);
  },
);
