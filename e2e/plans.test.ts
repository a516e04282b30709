import { once } from "node:events";
import { readFileSync, rmSync } from "node:fs";
import { createServer } from "node:http";
import { join } from "node:path";
import { expect } from "vitest";
import { sealManifest } from "../server/engine/delivery/report";
import { sha256 } from "../server/system/hash";
import { does, done, plan, planFile, TALLY, task } from "./support/plans";
import { pass, wait, write } from "./support/projects";
import { test, toolResults, traced } from "./support/test";

const read = (report, name) => readFileSync(join(report, name), "utf8");
const passes = [pass, wait, pass];

test("tasks start from the merge of those before them, and a conflict goes back to its author", async ({
  shared: world,
}) => {
  const repo = world.repo(TALLY);
  const tasks = [
    task("T001", { Verify: "grep one notes.txt" }),
    task("T002", { Verify: "grep two notes.txt" }),
    task("T003", { Type: "readonly", Files: "read-only", "Depends On": "T001, T002", Verify: "", Output: "The notes" }),
  ];
  const resolves = [wait, done, write("notes.txt", "one\ntwo\n"), done];
  const run = await world.rehearse(
    repo,
    {
      "builder/T001": [
        { discover: { text: "Notes are <plain> text" } },
        write("notes.txt", "one\n"),
        done,
        ...resolves,
      ],
      "builder/T002": [write("notes.txt", "two\n"), done, ...resolves],
      "builder/T003": [write("notes.txt", "spoilt"), { read: "notes.txt" }, { claim: { summary: "One and two" } }],
      oracle: passes,
    },
    ...["--plan", planFile(world, ...tasks)],
  );

  expect(run).toMatchObject({ outcome: "ship", exitCode: 0 });
  expect(world.git(repo, "show", `${run.branch}:notes.txt`)).toBe("one\ntwo");
  const [conflict, ...others] = traced(run.report, "delivery").filter(({ text }) => text.includes("merge-conflict"));
  expect([conflict.text, others]).toEqual([expect.stringContaining("<conflict>notes.txt"), []]);
  expect(toolResults(world, run.run, conflict.seat).join()).toContain("markers of a conflict are still in notes.txt");
  expect(toolResults(world, run.run, "builder-T003").slice(0, 2)).toEqual([
    expect.stringContaining("call-refused"),
    "one\ntwo\n",
  ]);
  expect(read(run.report, "kickoffs/builder-T003.md")).toContain("Notes are <plain> text");
  expect(read(run.report, "plan.md")).toBe(plan(...tasks));
  expect(read(run.report, "rounds.md")).toContain("it conflicts with the completed tasks");
  expect(JSON.parse(read(run.report, "work-graph.json")).tasks.map(({ state }) => state)).toEqual([
    "done",
    "done",
    "done",
  ]);
  expect(traced(run.report, "seat.started").map(({ text }) => text)).not.toContain("builder was started");
});

test("a task that deletes a test of an earlier task holds the run for the owner", async ({ shared: world }) => {
  const tasks = [task("T001", { Verify: "" }), task("T002", { "Depends On": "T001", Verify: "" })];
  const script = {
    "builder/T001": [write("test/limit.test.js", 'test("keeps the limit", () => assert(total() < 10));\n'), done],
    "builder/T002": [{ shell: "rm test/limit.test.js" }, ...does("T002")],
    oracle: [pass],
  };
  expect((await world.rehearse(world.repo(TALLY), script, "--plan", planFile(world, ...tasks))).reasons).toEqual([
    { code: "checks-weakened", detail: expect.stringContaining('"keeps the limit" is gone') },
  ]);
});

test("a signed report is proved again, and one that drops a ruling fails even with new hashes", async ({
  shared: world,
}) => {
  const rule = { verdict: { ...pass.verdict, rulings: "intended" } };
  const script = {
    "builder/T001": [write("quiet.js", "export const quiet = Boolean(process.env.CI);\n"), ...does("T001")],
    oracle: [rule, wait, rule],
  };
  const { report, outcome } = await world.rehearse(world.repo(TALLY), script, "--plan", planFile(world, task("T001")));
  expect(outcome).toBe("ship");
  const verify = async (...flags) => JSON.parse((await world.muster(["verify", report, "--json", ...flags])).stdout);
  world.write(world.dir, { "owner.pub": (await world.muster(["key", world.dir])).stdout });
  expect(await verify("--signer", join(world.dir, "owner.pub"))).toMatchObject({
    ok: true,
    signer: { thisMachine: true },
    checks: [{ met: true }, { name: "verify T001", met: true }],
    findings: [{ kind: "product-cheat", unanswered: false }],
  });

  const status = read(report, "status.json").replaceAll('"intended"', '"cheat"');
  const manifest = { ...JSON.parse(read(report, "run-manifest.json")), seal: "" };
  const reseal = () =>
    world.write(report, { "run-manifest.json": sealManifest(`${JSON.stringify(manifest, null, 2)}\n`) });
  world.write(report, { "status.json": status });
  manifest.files["status.json"] = sha256(status);
  reseal();
  expect(await verify()).toMatchObject({
    ok: false,
    checks: [],
    faults: [expect.stringContaining("after it was signed")],
  });
  rmSync(join(report, "attestation.dsse.json"));
  delete manifest.files["attestation.dsse.json"];
  reseal();
  expect(await verify()).toMatchObject({ ok: false, signer: null, faults: [expect.stringContaining("no ruling on")] });
});

test("a check that was failing holds no task back, and what the whole still lacks becomes a task", async ({
  shared: world,
}) => {
  const repo = world.repo({ ...TALLY, "big.n": "50\n" });
  const run = await world.rehearse(
    repo,
    { "builder/T001": [done, wait, ...does("T001")], "builder/R1": [{ shell: "rm big.n" }, done], oracle: [pass] },
    ...["--plan", planFile(world, task("T001", { Verify: "test -f T001.n && true\ntrue" }))],
  );

  expect(run.outcome).toBe("ship");
  expect(traced(run.report, "claim.returned")).toHaveLength(2);
  expect(read(run.report, "kickoffs/builder-R1.md")).toContain("./tally.sh");
});

test("a chief hands out tasks in a batch, a builder splits one, and the owner decides and unblocks", async ({
  shared: world,
}) => {
  const server = await world.serve();
  const tasks = [
    task("T001", { Type: "decision", Agent: "owner", Verify: "" }),
    task("T002", { "Depends On": "T001", Verify: "test -f half.n -a -f T003.n" }),
  ];
  const script = {
    chief: [
      { plan: { markdown: plan(task("T009", { Verify: "git push" })) } },
      { plan: { markdown: plan(...tasks) } },
      { handover: {} },
    ],
    "builder/T002": [
      write("half.n", "1\n"),
      { send: { to: "oracle", context: "Hello" } },
      { send: { to: "#build", context: "Half is done" } },
      { split: { markdown: plan(task("T003")) } },
    ],
    "builder/T003": [{ blocked: { reason: "Which number?" } }, wait, ...does("T003")],
    oracle: [pass],
  };
  const id = await server.launch(world.repo(TALLY), script, { team: "crew" });

  expect(await server.need(id, "task")).toMatchObject({ why: "decision", task: { id: "T001" } });
  await server.api(`/runs/${id}/tasks/T001/decision`, { answer: "Use small numbers" });
  expect(await server.need(id, "task")).toMatchObject({ why: "blocked", detail: "Which number?" });
  await server.until(id, ({ seats }) => seats.find((seat) => seat.id === "builder-T003").state === "idle");
  await server.api(`/runs/${id}/tasks/T003/retry`, { note: "One" });

  expect(await server.need(id, "finished")).toMatchObject({ outcome: "ship" });
  const run = await server.ended(id);
  expect(toolResults(world, id, "chief")[0]).toContain("would not pass the gate");
  expect(toolResults(world, id, "builder-T002")[1]).toContain("rules do not let builder-T002 address oracle");
  expect(run.deliveries.filter(({ kind }) => kind === "message").map(({ seat }) => seat)).toEqual(["chief"]);
  const { text } = run.deliveries.find(({ seat, kind }) => seat === "builder-T003" && kind === "kickoff");
  expect(text).toMatch(/Half is done.*Use small numbers/s);
  expect(run.seats.find((seat) => seat.id === "scout").launches).toBe(0);
});

test("a bad plan is refused with its line before anything starts", async ({ shared: world }) => {
  const repo = world.repo(TALLY);
  const file = planFile(world, task("T001", { "Depends On": "T001" }));
  expect(await world.rehearse(repo, {}, "--plan", file)).toMatchObject({
    exitCode: 2,
    error: expect.stringContaining("plan.md:6: "),
  });
  expect(world.git(repo, "branch", "--list", "muster*")).toBe("");
});

test("a long plan runs few checks, none twice on one tree, and repairs a Verify command that only the whole shows broken", async ({
  shared: world,
}) => {
  const ids = ["T001", "T002", "T003", "T004", "T005"];
  const tasks = [...ids.map((id) => task(id)), task("T006", { "Depends On": ids.slice(1).join(", ") })];
  const script = {
    ...Object.fromEntries(ids.map((id) => [`builder/${id}`, does(id)])),
    "builder/T006": [{ shell: "rm T001.n" }, ...does("T006")],
    "builder/R1": does("T001"),
    oracle: [pass],
  };
  const repo = world.repo(TALLY);
  // This profile takes one task at a time.
  const run = await world.rehearse(repo, script, "--profile", "low", "--plan", planFile(world, ...tasks));
  expect(run.outcome).toBe("ship");
  expect(read(run.report, "kickoffs/builder-R1.md")).toContain("test -f T001.n");
  const { checks, claims } = JSON.parse(read(run.report, "status.json"));
  const late = claims.find((claim) => claim.task === "T006");
  expect(checks.filter(({ claim }) => claim === late.id).map(({ name }) => name)).toEqual(["verify T006", "tally"]);
  const passed = checks.filter(({ status, sameAs }) => status === "passed" && !sameAs);
  const runs = passed.map(({ command, commit }) => `${command} on ${commit}`);
  expect(runs).toEqual([...new Set(runs)]);
  const whole = checks.filter(({ claim }) => claim === claims.at(-1).id);
  expect(whole.map(({ status }) => status)).toEqual(Array(7).fill("passed"));
});

test("two tasks' checks run side by side, and one that fails beside another is run again alone", async ({
  shared: world,
}) => {
  const meeting = await startMeeting();
  const check = `test -f T001.n -o -f T002.n || exit 0\nnode -e 'fetch("${meeting}").then(({ ok }) => process.exit(ok ? 0 : 1))'`;
  const repo = world.repo({ ...TALLY, "tally.sh": `#!/bin/sh\n${check}\n` });
  const script = { "builder/T001": does("T001"), "builder/T002": does("T002"), oracle: [pass] };
  const run = await world.rehearse(repo, script, "--plan", planFile(world, task("T001"), task("T002")));
  expect(run.outcome).toBe("ship");
  expect([traced(run.report, "check.queued").length, traced(run.report, "claim.returned")]).toEqual([1, []]);
});

/** Holds its first caller until a second has come, and refuses the second. Later ones pass. */
async function startMeeting() {
  const callers = [];
  const server = createServer((_request, response) => {
    callers.push(response);
    if (callers.length === 2) response.writeHead(409).end(() => callers[0].end());
    else if (callers.length > 2) response.end();
  });
  await once(server.listen(0, "127.0.0.1").unref(), "listening");
  return `http://127.0.0.1:${server.address().port}`;
}
