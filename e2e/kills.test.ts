// Kills the server at random points of a day's work. KILLS=200 tries that many points, and SEED chooses other ones.
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { execa } from "execa";
import fc from "fast-check";
import { afterAll, beforeAll, expect, onTestFinished } from "vitest";
import { startGitea } from "./support/gitea";
import { killableServer, watchGit } from "./support/killer";
import { does, done, planFile, TALLY, task } from "./support/plans";
import { processesIn } from "./support/processes";
import { claim, pass, SUM, SUM_FIXED, SUM_TESTS, wait, write } from "./support/projects";
import { test, traced } from "./support/test";

const KILLS = Number(process.env.KILLS ?? 6);
const MOST_IN_A_SCENARIO = 50;

/**
 * While the agents work, a beat is an event. The other stages do much between two events, so there it is a git command.
 * `beats` is about as many as the stage has, and `ms` about the time between two.
 */
const STAGES = [
  { name: "the queue", beats: 80, ms: 20, startsOver: true },
  { name: "the work", beats: 240, ms: 150, startsOver: false },
  { name: "the pull request", beats: 30, ms: 100, startsOver: true },
  { name: "Land all, before any run has landed", beats: 125, ms: 20, startsOver: true },
  { name: "Land all, once one has", beats: 180, ms: 20, startsOver: true },
  { name: "Land all, once two have", beats: 20, ms: 20, startsOver: true },
];
/** The stages take their kills in this order, round and round. */
const TURNS = [0, 1, 2, 3, 4, 5, 1, 1, 2, 1, 3, 1];

const count = Math.ceil(KILLS / MOST_IN_A_SCENARIO);
const chance = fc.noBias(fc.nat(999)).map((value) => value / 1000);
const draws = fc.sample(fc.tuple(chance, chance), { seed: Number(process.env.SEED ?? 7), numRuns: KILLS });
const scenarios = Array.from({ length: count }, (_, scenario) => {
  const own = draws.filter((_, index) => index % count === scenario);
  const stages = STAGES.map((stage, index) => {
    const points = own
      .filter((_, turn) => TURNS[turn % TURNS.length] === index)
      .map(([beat, ms]) => ({ beat: Math.floor(beat * stage.beats), ms: ms * stage.ms }));
    return { ...stage, points: points.toSorted((a, b) => a.beat - b.beat) };
  });
  return { stages };
});

let gitea: Awaited<ReturnType<typeof startGitea>>;
beforeAll(async () => {
  gitea = await startGitea();
});
afterAll(() => gitea.close());

/** Its run needs the owner for a plan, an approval and a question, and has a claim sent back. */
const planned = (mark) => ({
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
/** The tally has room for one of these beside the plan, and not for two. */
const large = (name) => ({ builder: does(name, 6), oracle: [pass] });
/** The oracle must rule on the changed test, and the owner on the removed one. */
const RULED = {
  builder: [
    write("sum.js", "export const sum = (a, b) => a + 2 * b;\n"),
    write("test/sum.test.js", SUM_TESTS.replace("3)", "5)").replace(/test\("adds zero.*\n/, "")),
    claim,
  ],
  oracle: [{ verdict: { ...pass.verdict, rulings: "intended" } }],
};

test.for(scenarios)(
  "nothing is lost or doubled, wherever the server is killed (%#)",
  { timeout: 240_000 + 20_000 * Math.min(KILLS, MOST_IN_A_SCENARIO) },
  async ({ stages }, { world, annotate }) => {
    const [repo, hostedRepo] = [world.repo(TALLY), world.repo({ ...SUM, "sum.js": SUM_FIXED })];
    const hosted = await gitea.host(world, hostedRepo);
    const server = await killableServer(world, stages);
    const { api } = server;
    onTestFinished(
      await watchGit(world, (command) => {
        if (server.stage()?.name.startsWith("Land all") && command.includes(" merge --ff-only ")) server.nextStage();
        else if (server.stage()?.startsOver) server.beat();
      }),
    );
    const mark = join(world.dir, "mark");
    const flags = ["--plan", planFile(world, task("T001"), task("T002")), "--rehearse", world.yaml(planned(mark))];
    const command = world.muster(["run", repo, "--goal", "Count", ...flags, "--json"]);
    await expect.poll(async () => (await api("/home")).runs).toHaveLength(1);
    const [{ id: plan }] = (await api("/home")).runs;
    const runOf = async (id) => (await api(`/runs/${id}`)).run;

    /** Answers the run's needs until it has ended, or needs its weakened checks accepted. */
    async function attend(id) {
      for (let after = 0; ; ) {
        const { events, result } = await api(`/runs/${id}/events?after=${after}`);
        for (const _ of events) server.beat();
        if (result) return;
        after = events.at(-1)?.seq ?? after;
        for (const need of (await api("/home")).needs.filter(({ runId }) => runId === id)) {
          const { kind, call, message } = need;
          if (kind === "plan") await api(`/runs/${id}/plan/approve`, { plan: need.plan.id });
          else if (kind === "approval") await api(`/runs/${id}/calls/${call.id}/decision`, { decision: "once" });
          else if (kind === "message") {
            if ((await runOf(id)).seats.find((seat) => seat.id === message.from).state === "idle")
              await api(`/runs/${id}/messages`, { to: message.from, context: "The-answer", replyTo: message.id });
          } else if (kind === "weakened") {
            if ((await runOf(id)).verdicts.length > 0) return;
          } else if (need.outcome !== "ship") throw new Error(`The run needs the owner: ${JSON.stringify(need)}`);
        }
      }
    }

    async function own() {
      server.nextStage();
      await api("/queue", { repo: hostedRepo, goal: "Double", rehearsal: world.yaml(RULED), pr: {} }, "ruled");
      for (const goal of ["cat", "dog"]) await api("/queue", { repo, goal, rehearsal: world.yaml(large(goal)) }, goal);
      const queued = async () => (await api("/queue")).entries.flatMap(({ run }) => run ?? []);
      await expect.poll(queued, { timeout: 400_000 }).toHaveLength(3);
      const [ruled, ...rivals] = await queued();

      server.nextStage();
      await Promise.all([plan, ruled, ...rivals].map(attend));
      const result = JSON.parse((await command).stdout);

      server.nextStage();
      await api(`/runs/${ruled}/accept`, { commit: (await runOf(ruled)).claims.at(-1).commit });
      for (let after = 0, page = null; !page?.result; after = page.events.at(-1)?.seq ?? after)
        page = await api(`/runs/${ruled}/events?after=${after}`);

      server.nextStage();
      const { left } = await api("/landings", {});
      server.nextStage();
      return { ruled, rivals, result, left };
    }
    const [kills, { ruled, rivals, result, left }] = await Promise.all([server.kill(), own()]);
    const tally = [...new Set(kills)].map((name) => `${kills.filter((each) => each === name).length} in ${name}`);
    await annotate(`Kills: ${tally.join("; ")}`);

    const ids = [plan, ruled, ...rivals];
    const runs = await Promise.all(ids.map(runOf));
    expect((await api("/home")).runs.map(({ id }) => id).sort()).toEqual(ids.toSorted());
    expect((await api("/queue")).entries).toMatchObject(Array(3).fill({ state: "ended", outcome: "ship" }));
    expect(runs.flatMap(({ seats }) => seats).filter(({ launches }) => launches > 1)).toEqual([]);
    expect(runs.map(({ verdicts }) => verdicts.length)).toEqual([3, 1, 1, 1]);

    const [run, withRuling] = runs;
    expect(result.outcome).toBe("ship");
    expect(readFileSync(mark, "utf8")).toBe("once\n");
    expect([run.messages.length, run.discoveries.length]).toEqual([2, 1]);
    const conversation = readFileSync(join(world.state, "private/seats", plan, "builder-T001/session.jsonl"), "utf8");
    expect(conversation.split("\n").filter((line) => line.includes("The-answer"))).toHaveLength(1);
    const claims = run.claims.filter(({ scope }) => scope === "task").map(({ task }) => task);
    expect(claims.sort()).toEqual(["T001", "T002", "T002"]);
    const decided = traced(result.report, "call").filter(({ decider }) => decider === "owner");
    expect(decided).toMatchObject([{ result: "ok" }]);
    const subjects = world.git(repo, "log", "--no-merges", "--format=%s", `${run.base}..${result.branch}`).split("\n");
    expect(subjects.sort()).toEqual(["feat: do the task", "feat: do the task", "feat: my own commit"]);

    expect(withRuling.verdicts[0].rulings).toMatchObject([{ ruling: "intended" }]);
    expect(withRuling.acceptedFindings).toHaveLength(1);
    const pulls = await hosted.pulls();
    expect(pulls).toMatchObject([{ state: "open", body: expect.stringMatching(/ruled intended/i) }]);
    expect(withRuling.pullRequest.number).toBe(pulls[0].number);
    world.git(hostedRepo, "fetch", "-q", "origin", withRuling.branch);
    expect(world.git(hostedRepo, "rev-list", "main..FETCH_HEAD")).toBe(withRuling.pullRequest.pushed);
    expect(world.git(hostedRepo, "diff", "FETCH_HEAD", withRuling.branch, "--")).toBe("");

    expect(left).toMatchObject([{ run: expect.toBeOneOf(rivals), reasons: [{ code: "check-failed" }] }]);
    const landed = runs.flatMap(({ landed }) => landed?.commit ?? []);
    expect(landed).toHaveLength(2);
    const commits = world.git(repo, "rev-list", `${run.base}..main`).split("\n");
    expect(commits.toSorted()).toEqual(landed.toSorted());
    expect(world.git(repo, "reflog", "--format=%H", "main").split("\n")).toEqual([...commits, run.base]);
    expect(world.git(repo, "status", "--porcelain")).toBe("");
    expect(world.git(repo, "diff", "--name-only", result.branch, "main", "--")).toMatch(/^(cat|dog)\.n$/);
    for (const commit of commits) {
      world.git(repo, "checkout", "-q", commit);
      await execa("sh", ["tally.sh"], { cwd: repo });
    }

    for (const id of ids) await api(`/runs/${id}/archive`, {});
    const refs = (each) => world.git(each, "for-each-ref", "--format=%(refname)", "refs/heads", "refs/muster/held");
    expect(refs(repo)).toBe(`refs/heads/main\nrefs/heads/muster/${left[0].run}`);
    expect(refs(hostedRepo)).toBe(`refs/heads/main\nrefs/heads/${withRuling.branch}`);
    for (const each of [repo, hostedRepo]) expect(world.git(each, "worktree", "list")).not.toContain("\n");
    expect(processesIn(join(world.state, "work"))).toEqual([]);
  },
);
