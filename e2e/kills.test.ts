// Kills the server at random points of a run. KILLS=100 tries a hundred points, and SEED chooses other ones.
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { setTimeout as delay } from "node:timers/promises";
import fc from "fast-check";
import { expect } from "vitest";
import { does, done, planFile, TALLY, task } from "./support/plans";
import { pass, wait } from "./support/projects";
import { test, traced } from "./support/test";

const KILLS = Number(process.env.KILLS ?? 5);
const PER_RUN = Math.min(KILLS, 10);
/** About as many as the run has, up to its landing. */
const EVENTS = 145;

const point = fc.record({ event: fc.noBias(fc.integer({ min: 1, max: EVENTS })), ms: fc.noBias(fc.nat(150)) });
const runs = fc.sample(fc.array(point, { minLength: PER_RUN, maxLength: PER_RUN }), {
  seed: Number(process.env.SEED ?? 7),
  numRuns: Math.ceil(KILLS / PER_RUN),
});

test.for(runs.map((points) => ({ points: points.toSorted((a, b) => a.event - b.event) })))(
  "a run ships with nothing lost or repeated, wherever the server is killed (%#)",
  async ({ points }, { world }) => {
    const repo = world.repo(TALLY);
    const mark = join(world.dir, "mark");
    const script = world.yaml({
      "builder/T001": [
        { shell: `echo once >> '${mark}'` },
        { send: { to: "owner", ask: "Which number?" } },
        wait,
        { shell: "echo 1 > own.n && git add own.n && git commit -qm 'feat: my own commit'" },
        ...does("T001"),
      ],
      "builder/T002": [done, wait, { discover: { text: "It needs a file" } }, ...does("T002")],
      oracle: [pass],
    });
    const plan = planFile(world, task("T001"), task("T002"));
    let server = world.serve();
    await server;
    const command = world.muster(["run", repo, "--goal", "Count", "--plan", plan, "--rehearse", script, "--json"]);

    /** Asks again, with the same key, if the server dies before it has answered. */
    async function api(path, body?) {
      for (;;) {
        const asked = server;
        try {
          return await (await asked).api(path, body, { "idempotency-key": path });
        } catch (error) {
          if (asked === server) throw error;
        }
      }
    }
    await expect.poll(async () => (await api("/home")).runs).toHaveLength(1);
    const [{ id }] = (await api("/home")).runs;

    async function kill() {
      for (const { event, ms } of points) {
        await api(`/runs/${id}/events?after=${event}`);
        await delay(ms);
        const { child } = await server;
        child.kill("SIGKILL");
        server = child.then(() => world.serve());
      }
    }
    async function own() {
      for (let after = 0; ; ) {
        const { events } = await api(`/runs/${id}/events?after=${after}`);
        after = events.at(-1)?.seq ?? after;
        for (const { kind, plan, call, message, commit, outcome } of (await api("/home")).needs) {
          if (kind === "plan") await api(`/runs/${id}/plan/approve`, { plan: plan.id });
          else if (kind === "approval") await api(`/runs/${id}/calls/${call.id}/decision`, { decision: "once" });
          else if (kind === "message") {
            const { run } = await api(`/runs/${id}`);
            if (run.seats.find((seat) => seat.id === message.from).state === "idle")
              await api(`/runs/${id}/messages`, { to: message.from, context: "The-answer", replyTo: message.id });
          } else if (outcome === "ship") return api(`/runs/${id}/land`, { commit, message: "feat: count" });
          else throw new Error(`The run needs the owner: ${JSON.stringify((await api("/home")).needs)}`);
        }
      }
    }
    await Promise.all([kill(), own()]);

    const { outcome, report, branch } = JSON.parse((await command).stdout);
    const { run } = await api(`/runs/${id}`);
    expect([outcome, readFileSync(mark, "utf8"), run.messages.length, run.discoveries.length]).toEqual([
      "ship",
      "once\n",
      2,
      1,
    ]);
    expect(run.seats.map(({ launches }) => launches).filter((count) => count > 1)).toEqual([]);
    const conversation = readFileSync(join(world.state, "private/seats", id, "builder-T001/session.jsonl"), "utf8");
    expect(conversation.split("\n").filter((line) => line.includes("The-answer"))).toHaveLength(1);
    const claims = run.claims.filter(({ scope }) => scope === "task").map(({ task }) => task);
    expect([claims.sort(), run.verdicts.length]).toEqual([["T001", "T002", "T002"], 3]);
    expect(traced(report, "call").filter(({ decider }) => decider === "owner")).toMatchObject([{ result: "ok" }]);
    const subjects = world.git(repo, "log", "--no-merges", "--format=%s", `main~..${branch}`).split("\n");
    expect(subjects.sort()).toEqual(["feat: do the task", "feat: do the task", "feat: my own commit"]);
    expect(world.git(repo, "log", "--format=%s", "main")).toBe("feat: count\nchore: start");
    expect(world.git(repo, "rev-parse", "main^{tree}")).toBe(world.git(repo, "rev-parse", `${branch}^{tree}`));
  },
);
