// Each seat and each check has its own copy of the project's services, with a real PostgreSQL.
import { existsSync, readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { execaSync } from "execa";
import { expect } from "vitest";
import { postgresFolder } from "../scripts/test-tools.mjs";
import { claim, wait, write } from "./support/projects";
import { playSteps } from "./support/steps";
import { test, toolResults } from "./support/test";

const running = (world) => execaSync("pgrep", ["-fa", `${world.state}/tmp/.*service-`], { reject: false }).stdout;
const sql = (text) => `psql "$DATABASE_URL" -qAtc "${text}"`;

test.runIf(process.platform === "linux")(
  "two seats and each check have a PostgreSQL of their own, which ends with them after a crash",
  async ({ world }) => {
    world.env.PATH = `${postgresFolder()}:${world.env.PATH}`;
    // Making the cluster takes seconds, so the copies start from one that the first of them makes.
    const made = '"$XDG_CACHE_HOME/cluster"';
    const first = `mkdir -p "$XDG_CACHE_HOME"; flock ${made}.lock sh -c '[ -d "$0" ] || initdb -N -A trust -U app --no-locale "$0"' ${made}`;
    const isFresh = `${sql("insert into notes values ('check')")} && [ "$(${sql("select count(*) from notes")})" = 1 ]`;
    const repo = world.repo({
      ".muster/muster.yaml": JSON.stringify({
        services: {
          db: {
            run: `${first}; cp -a ${made} "$DIR/data" && exec postgres -F -D "$DIR/data" -p $PORT -k ""`,
            ready: "pg_isready -h 127.0.0.1 -p $PORT",
          },
        },
        env: { DATABASE_URL: "postgres://app@127.0.0.1:$DB_PORT/postgres", NOTE: "it's `text` $(too)" },
        setup: sql("create table notes (note text)"),
        checks: { one: isFresh, two: isFresh },
        teardown: `${sql("select 'served until the end'")} >> "$XDG_CACHE_HOME/teardowns"`,
      }),
    });
    const notes = (seat) => ({
      shell: `${sql(`insert into notes values ('${seat}')`)}; ${sql("select * from notes")}; echo "$NOTE"`,
    });
    const asks = { send: { to: "owner", ask: "Shall I?" } };
    let server = await world.serve();
    const id = await server.launch(repo, {
      builder: [notes("builder"), write("a.txt", "a\n"), claim, wait, { shell: sql("select * from notes") }, asks],
      oracle: [notes("oracle"), asks],
    });
    await server.need(id, "message");
    const { run } = await server.api(`/runs/${id}`);
    expect(run.checks.filter(({ kind }) => kind === "check").map(({ status }) => status)).toEqual(
      Array(4).fill("passed"),
    );
    for (const seat of ["builder", "oracle"])
      expect(toolResults(world, id, seat)[0]).toBe(`${seat}\nit's \`text\` $(too)\n`);

    server.child.kill("SIGKILL");
    await server.child;
    server = await world.serve();
    await server.api(`/runs/${id}/messages`, { to: "builder", context: "Look again." });
    await server.until(id, ({ messages }) => messages.some(({ from }) => from === "builder"));
    expect(toolResults(world, id, "builder")[3]).toBe("builder\n");
    expect(running(world)).toContain("postgres");

    await server.api(`/runs/${id}/stop`, {});
    expect(running(world)).toBe("");
    const cache = readdirSync(join(world.state, "caches")).find((name) => name !== "npmrc");
    expect(readFileSync(join(world.state, "caches", cache, "cache/teardowns"), "utf8")).toBe(
      "served until the end\n".repeat(6),
    );
  },
);

test.runIf(process.platform === "linux")(
  "a service works behind a list of hosts, is started again if it ends, and leaves the sandbox only once accepted",
  async ({ shared: world }) => {
    const serve = (name) =>
      `node -e 'require("http").createServer((q, r) => { r.end("${name}\\n"); if (q.url == "/quit") setImmediate(process.exit); }).listen(process.env.PORT)'`;
    const marker = join(world.dir, "torn-down");
    const repo = world.repo({
      ".muster/muster.yaml": JSON.stringify({
        services: {
          web: serve("web"),
          "the-host": { run: serve("host"), teardown: `touch '${marker}'`, sandbox: false },
        },
        checks: {},
        policy: { sandbox: { network: [] } },
      }),
    });
    const server = await world.serve();
    const { trouble } = await server.need(await server.launch(repo, { builder: [wait] }), "trouble");
    expect(trouble).toMatchObject({
      cause: expect.stringContaining("not accepted"),
      fix: expect.stringContaining("policy accept"),
    });
    await server.stopRuns();

    await world.muster(["policy", "accept", repo], { input: "y\n" });
    const both = "curl -sS localhost:$WEB_PORT localhost:$THE_HOST_PORT";
    const quit = "curl -s localhost:$WEB_PORT/quit; while curl -s localhost:$WEB_PORT; do :; done";
    const { printed } = await playSteps(world, repo, { both, quit, next: "true", again: both });
    expect(printed.both).toBe("web\nhost\n");
    expect(printed.again).toMatch(/^web\nhost\n/);
    await server.stopRuns();
    expect(existsSync(marker)).toBe(true);
  },
);
