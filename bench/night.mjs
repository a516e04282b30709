// What a night of 100 queued runs, with 30 agents at once, leaves in the server, in the keeper and on the disk.
import { existsSync, lstatSync, readdirSync, readFileSync, rmSync } from "node:fs";
import { join, relative } from "node:path";
import { setTimeout as delay } from "node:timers/promises";
import { TALLY } from "../e2e/support/plans";
import { commandOf } from "../e2e/support/processes";
import { wait } from "../e2e/support/projects";
import { figure, inWorld, median, ratio, useStandIn } from "./figures.mjs";

const RUNS = Number(process.env.RUNS ?? 100);
const AGENTS = Number(process.env.AGENTS ?? 30);
const FIRST = 10;
/** What must grow with each run: its report, its conversations, its rows, and its commits with the ref that holds them. */
const RECORD =
  /^state\/(reports|private\/seats)\/|\/muster\.db$|\/\.git\/(objects|logs|refs\/muster\/landed)\/|^repo\/[^/]+\.n$/;

async function until(look) {
  for (const deadline = Date.now() + 3_600_000; !(await look()); await delay(1000))
    if (Date.now() > deadline) throw new Error(`An hour has passed before ${look} held.`);
}

function read(pid, name) {
  try {
    return readFileSync(`/proc/${pid}/${name}`, "utf8");
  } catch {
    return "";
  }
}

/** Whatever Muster starts has the world's folder in its environment. */
const processesOf = (world) =>
  readdirSync("/proc").filter((pid) => /^\d+$/.test(pid) && read(pid, "environ").includes(world.dir));

/** A folder counts too, so that empty ones show. */
function diskOf(world) {
  const bytes = { record: 0, other: 0 };
  for (const entry of readdirSync(world.dir, { recursive: true, withFileTypes: true })) {
    const path = join(entry.parentPath, entry.name);
    const kind = RECORD.test(relative(world.dir, path)) ? "record" : "other";
    bytes[kind] += lstatSync(path, { throwIfNoEntry: false })?.size ?? 0;
  }
  return { ...bytes, total: bytes.record + bytes.other };
}

/** Queues the runs, lets `atOnce` agents be at work together, and lands and archives them all. */
async function work(world, server, repo, count, atOnce) {
  world.write(world.state, { thinking: "" });
  const goals = Array.from({ length: count }, (_, index) => `Add number ${index}`);
  await server.api("/queue", { repo, goals, rehearsal: world.yaml({}), unattended: true });
  await until(async () => (await server.api("/queue")).load.agents >= atOnce);
  rmSync(join(world.state, "thinking"));
  await until(async () => (await server.api("/queue")).entries.every(({ state }) => state === "ended"));
  const { landed, left } = await server.api("/landings", {});
  if (landed.length !== count) throw new Error(`Only ${landed.length} of ${count} landed: ${JSON.stringify(left)}`);
  for (const id of landed) await server.api(`/runs/${id}/archive`, {});
}

/** After the same rest each time, in which Node gives back what it has freed. */
async function measure(world, pids) {
  await delay(30_000);
  const samples = [];
  for (; samples.length < 5; await delay(400))
    samples.push({
      megabytes: pids.map((pid) => (/VmRSS:\s*(\d+)/.exec(read(pid, "status"))[1] * 1024) / 1e6),
      descriptors: pids.map((pid) => readdirSync(`/proc/${pid}/fd`).length),
    });
  const middle = (name) => pids.map((_, index) => median(samples.map((sample) => sample[name][index])));
  return { megabytes: middle("megabytes"), descriptors: middle("descriptors"), disk: diskOf(world) };
}

function growth(name, [first, last], unit) {
  const sum = (values) => values.reduce((a, b) => a + b);
  const whole = ratio(`${name} after a night, against ten runs`, sum(last), sum(first), 1.2, unit);
  const parts = ["server", "keeper"].map((each, at) => `${each} ${Math.round(first[at])} to ${Math.round(last[at])}`);
  return { ...whole, detail: `${whole.detail} (${parts.join(", ")}); stand-ins that speak Pi's protocol` };
}

export async function night() {
  if (!existsSync("/proc/self/fd")) return [];
  return inWorld(async (world) => {
    useStandIn(world, "night-agent.mjs");
    const [server, repo] = [await world.serve(), world.repo(TALLY, "repo")];
    await server.api("/caps", { runs: AGENTS, agents: AGENTS });
    // The keeper exits with its last terminal, which would hide what it leaks. This run waits all night.
    const waiting = await server.launch(world.repo(TALLY, "other"), { builder: [wait] }, { goal: "Wait" });
    await server.need(waiting, "message");
    const pids = [`${server.child.pid}`, processesOf(world).find((pid) => commandOf(pid).includes("keeper.js"))];

    await work(world, server, repo, FIRST, Math.min(FIRST, AGENTS));
    const first = await measure(world, pids);
    await work(world, server, repo, RUNS - FIRST, Math.min(RUNS - FIRST, AGENTS));
    const last = await measure(world, pids);

    const processes = processesOf(world).filter(
      (pid) => !pids.includes(pid) && !read(pid, "environ").includes(waiting),
    );
    const refs = world.git(repo, "for-each-ref", "--format=%(refname)").split("\n");
    const needless = [
      ...refs.filter((ref) => ref !== "refs/heads/main" && !ref.startsWith("refs/muster/landed/")),
      ...world.git(repo, "worktree", "list").split("\n").slice(1),
    ];
    const disk = (name, kind) => ratio(name, last.disk[kind] / 1e6, first.disk[kind] / 1e6, 1.2, "MB");
    const total = disk("Disk after a night, against ten runs", "total");
    const perRun = Math.round((last.disk.record - first.disk.record) / (RUNS - FIRST));
    return [
      growth("Memory", [first.megabytes, last.megabytes], "MB"),
      growth("Descriptors", [first.descriptors, last.descriptors], "open"),
      { ...total, detail: `${total.detail}; each run's record takes ${perRun} bytes` },
      disk("That disk without the runs' records", "other"),
      figure("Processes left by a night", processes.length, 0, processes.map(commandOf).join("; ") || "none"),
      figure("Needless branches, refs and worktrees left by a night", needless.length, 0, needless.join(" ") || "none"),
    ];
  });
}
