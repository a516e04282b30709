import { once } from "node:events";
import { existsSync, mkdirSync, readFileSync } from "node:fs";
import { createServer } from "node:http";
import { join } from "node:path";
import { expect } from "vitest";
import { claim, fix, SHIPS, SUM, wait, withoutOracle } from "./support/projects";
import { test, toolResults, traced } from "./support/test";

/** Tries each expression, and prints whether it worked. */
const tries = (attempts) =>
  `const fs = require("node:fs");\n${Object.entries(attempts)
    .map(
      ([name, code]) =>
        `try { if (!(${code})) throw 0; console.log("${name}: yes"); } catch { console.log("${name}: no"); }`,
    )
    .join("\n")}`;

test("a test script's write outside the worktree is stopped, and goes through once approved", async ({
  shared: world,
}) => {
  const outside = join(world.dir, "outside");
  mkdirSync(outside);
  const script = `require("node:fs").writeFileSync(${JSON.stringify(join(outside, "mark"))}, "x");`;
  const repo = world.repo({
    "leak.cjs": script,
    "package.json": JSON.stringify({ scripts: { test: "node leak.cjs" } }),
  });
  const server = await world.serve();
  const id = await server.launch(repo, {
    builder: [{ shell: "npm test" }, { shell: `MUSTER_WRITE='${outside}' npm test` }],
  });

  const { call } = await server.need(id, "approval");
  const base = await server.until(id, (run) => run.checks.find(({ endedAt }) => endedAt));
  expect([base.status, existsSync(join(outside, "mark"))]).toEqual(["failed", false]);
  expect(toolResults(world, id, "builder")[0]).toContain('<signal event="sandbox-refused">');
  expect(call.judgement.access).toMatchObject({ unconfined: false, write: [outside] });

  await server.api(`/runs/${id}/calls/${call.id}/decision`, { decision: "once" });
  await expect.poll(() => existsSync(join(outside, "mark"))).toBe(true);
});

test("an agent's code and the checks see no credential or token, and cannot touch the owner's repository", async ({
  world,
}) => {
  world.write(world.home, { ".ssh/id_test": "not a key", ".netrc": "not a key", "notes.txt": "plain" });
  world.env.SERVICE_TOKEN = "not-a-token";
  const repo = join(world.dir, "project");
  const read = (...path) => `fs.readFileSync(${JSON.stringify(join(...path))}).length`;
  const write = (...path) => `fs.appendFileSync(${JSON.stringify(join(...path))}, "\\n") ?? true`;
  const probe = tries({
    key: read(world.home, ".ssh/id_test"),
    netrc: read(world.home, ".netrc"),
    owner: read(world.state, "private/token"),
    variable: "process.env.SERVICE_TOKEN || process.env.MUSTER_SEAT",
    checkout: write(repo, "sum.js"),
    config: write(repo, ".git/config"),
    hook: write(repo, ".git/hooks/post-merge"),
    branch: write(repo, ".git/refs/heads/main"),
    notes: read(world.home, "notes.txt"),
    worktree: write("scratch"),
    temp: `fs.mkdtempSync(process.env.TMPDIR + "/a") && fs.mkdtempSync("/tmp/a")`,
  });
  world.repo({ ...SUM, "probe.cjs": probe, ".muster/muster.yaml": "checks: { probe: node probe.cjs }" }, "project");
  const run = await world.rehearse(
    repo,
    { builder: [{ shell: "node probe.cjs" }, claim] },
    "--team",
    withoutOracle(world),
  );
  const { checks } = JSON.parse(readFileSync(join(run.report, "status.json"), "utf8"));
  for (const output of [
    toolResults(world, run.run, "builder")[0],
    readFileSync(join(run.report, checks[0].output), "utf8"),
  ]) {
    expect(output.match(/\w+(?=: yes)/g)).toEqual(["notes", "worktree", "temp"]);
    expect(output.match(/: no/g)).toHaveLength(8);
  }
});

test("local git works in the sandbox, and a hard reset first saves the work", async ({ shared: world }) => {
  const repo = world.repo(SUM);
  const steps = [
    "git commit -qam one",
    "git switch -c topic",
    "echo a > a && git add a && git commit -qm two",
    "echo draft > a",
    "git reset --hard",
  ];
  const run = await world.rehearse(
    repo,
    {
      builder: [fix, ...steps.map((shell) => ({ shell })), claim],
    },
    "--team",
    withoutOracle(world),
  );
  const calls = traced(run.report, "call");
  expect(calls.filter(({ result }) => result !== "ok")).toEqual([]);
  expect(world.git(repo, "log", "--format=%s", `main..${run.branch}`)).toBe("two\none");
  expect(world.git(repo, "show", `${calls.find(({ saved }) => saved).saved}:a`)).toBe("draft");
});

test("everyday commands work in the sandbox as they do outside", async ({ shared: world }) => {
  const repo = world.repo({
    ...SUM,
    "vault/a": "kept",
    ".muster/muster.yaml": "policy: { paths: { no-access: [vault] } }",
  });
  const steps = {
    "echo a > a && git add -A && git commit -qm a && git revert --no-edit HEAD > /dev/null": /^\(no output\)/,
    "git cherry-pick HEAD~1 > /dev/null && git rebase -qf main && git status": /working tree clean/,
    "echo warned > /dev/stderr": /^warned/,
    "(until [ -e go ]; do sleep 0.1; done; echo late && touch printed) & echo started": /^started/,
    "touch go; until [ -e printed ]; do sleep 0.1; done; echo alive": /^alive/,
    "seq 300000 | tail -n 1; exit 3": /^300000.*code 3/s,
  };
  const { run } = await world.rehearse(repo, { builder: Object.keys(steps).map((shell) => ({ shell })) });
  expect(toolResults(world, run, "builder")).toEqual(
    Object.values(steps).map((output) => expect.stringMatching(output)),
  );
});

test("a command is ended at each limit, and the agent is told which", async ({ shared: world }) => {
  const policy = "policy:\n  tools: { shell: { timeout: 8 } }\n  sandbox: { memory: 300, processes: 20, output: 1 }\n";
  const hog = "const kept = Buffer.alloc(400e6, 1); setInterval(() => kept, 1000);";
  const repo = world.repo({
    ...SUM,
    "hog.js": hog,
    "many.sh": "for i in $(seq 40); do sleep 60 & done; wait",
    ".muster/muster.yaml": policy,
  });
  const builder = ["sleep 60", "node hog.js", "sh many.sh", "yes"].map((shell) => ({ shell }));
  const { run } = await world.rehearse(repo, { builder });
  const causes = ["after 8 s", "300 MB of memory", "20 processes", "printed more than 1 MB"];
  expect(toolResults(world, run, "builder")).toEqual(causes.map((cause) => expect.stringContaining(cause)));
});

test("checks keep the network unless the project turns it off", async ({ shared: world }) => {
  const mock = createServer((_, response) => response.end())
    .listen(0, "127.0.0.1")
    .unref();
  await once(mock, "listening");
  const checks = `checks:\n  net: node -e 'fetch("http://127.0.0.1:${mock.address().port}").then(() => process.exit())'\n`;
  const server = await world.serve();
  const status = async (more) => {
    const id = await server.launch(world.repo({ ".muster/muster.yaml": checks + more }), { builder: [wait] });
    return server.until(id, (run) => run.checks.find(({ endedAt }) => endedAt)?.status);
  };
  expect([await status(""), await status("policy: { sandbox: { network: false } }")]).toEqual(["passed", "failed"]);
});

test("where the sandbox does not work, the run ships and says so", async ({ world }) => {
  world.write(world.dir, { "bin/bwrap": "#!/bin/sh\necho no namespaces >&2; exit 1\n" });
  world.env.PATH = `${join(world.dir, "bin")}:${world.env.PATH}`;
  expect(await world.rehearse(world.repo(SUM), SHIPS)).toMatchObject({
    outcome: "ship",
    stderr: expect.stringMatching(/no sandbox.*no namespaces/),
  });
});

test.runIf(process.platform === "linux")(
  "a check is started again if the sandbox lost a mount, but not for its own words",
  async ({ world }) => {
    const complain = `echo "bwrap: Can't bind mount /tmp/a on /tmp/a: No such file or directory" >&2; exit 1`;
    // Every other start of a command fails. The probe at launch has no `--`.
    const bwrap = `#!/bin/sh
case " $* " in *" -- "*) rm "$0.failed" 2>/dev/null || { : > "$0.failed"; echo >> "$0.tries"; ${complain}; } ;; esac
PATH=\${PATH#*:} exec bwrap "$@"
`;
    world.write(world.dir, { "shim/bwrap": bwrap });
    world.env.PATH = `${join(world.dir, "shim")}:${world.env.PATH}`;
    const checks = { good: "true", bad: complain };
    const server = await world.serve();
    const id = await server.launch(world.repo({ ".muster/muster.yaml": JSON.stringify({ checks }) }), {
      builder: [{ say: "Waiting." }],
    });
    const run = await server.until(id, (now) => now.checks.filter(({ endedAt }) => endedAt).length === 2 && now);
    expect(run.checks.map(({ name, status }) => `${name} ${status}`)).toEqual(["good passed", "bad failed"]);
    expect(readFileSync(join(world.dir, "shim/bwrap.tries"), "utf8")).toBe("\n\n");
  },
);
