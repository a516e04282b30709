// What a repository of 50,000 files adds to a launch and to a claim, against what git alone takes.
import { appendFileSync } from "node:fs";
import { join } from "node:path";
import { setTimeout as delay } from "node:timers/promises";
import { execa } from "execa";
import { done } from "../e2e/support/plans";
import { wait, withoutOracle } from "../e2e/support/projects";
import { inWorld, median, ratio } from "./figures.mjs";

const FILES = 50_000;
const [LAUNCHES, CLAIMS] = [3, 3];
/** An agent takes at least this long to make or rework a claim. */
const WORK_MS = 5000;

const pathOf = (file) => `packages/p${file % 50}/src/d${Math.floor(file / 50) % 40}/f${file}.js`;
const textOf = (file) => `export const value${file} = ${file};\n`.repeat(40);
const seconds = (from, to) => (Date.parse(to) - Date.parse(from)) / 1000;

export function bigRepository() {
  return inWorld(async (world) => {
    const files = Object.fromEntries(Array.from({ length: FILES }, (_, file) => [pathOf(file), textOf(file)]));
    const repo = world.repo({ ...files, ".muster/muster.yaml": "checks:\n  test: test -d packages\n" });
    const sh = async (cwd, line) =>
      (await execa("sh", ["-ec", line], { cwd, env: world.env, extendEnv: false })).durationMs / 1000;
    // A commit of so many files starts a repacking in the background.
    await sh(repo, "while [ -e .git/gc.pid ]; do sleep 1; done; git config gc.auto 0; git gc -q");
    const [work, checks] = ["work", "checks"].map((name) => join(world.dir, name));
    await sh(repo, "git worktree add -q --detach ../checks");
    const edit = { shell: `echo '// more' >> ${pathOf(7)}` };
    const builder = [wait, ...Array.from({ length: CLAIMS }, () => [edit, done, wait]).flat()];
    const server = await world.serve();
    const [launches, adds, claims, commits] = [[], [], [], []];

    for (let round = 0; round < LAUNCHES; round++) {
      await sh(repo, "sync");
      adds.push(await sh(repo, "git worktree add -q --detach ../work"));
      await sh(repo, "sync");
      const asked = new Date().toISOString();
      const ask = { send: { to: "owner", ask: "Shall I?" } };
      const id = await server.launch(repo, { builder: [ask, ...builder] }, { team: withoutOracle(world) });
      await server.need(id, "message");
      const { events } = await server.api(`/runs/${id}/events?after=0`);
      launches.push(seconds(asked, events.find(({ type }) => type === "delivery.confirmed").at));

      for (let count = 0; count < CLAIMS; count++) {
        await delay(WORK_MS);
        appendFileSync(join(work, pathOf(7)), "// more\n");
        commits.push(
          await sh(work, `git add -A; git commit -qm more; git -C '${checks}' checkout -q "$(git rev-parse HEAD)"`),
        );
        await server.api(`/runs/${id}/messages`, { to: "builder", context: "Go on." });
        const isResult = (run) => (check) => check.claim && check.claim === run.claims[count]?.id && check.endedAt;
        const check = await server.until(id, (run) => run.checks.find(isResult(run)));
        if (check.status !== "passed") throw new Error(`The check ${check.note}.`);
        const call = (await server.api(`/runs/${id}/calls`)).find(({ tool }) => tool === "claim");
        claims.push(seconds(call.at, check.startedAt));
      }
      await server.api(`/runs/${id}/stop`, {});
      await server.api(`/runs/${id}/archive`, {});
      await sh(repo, "git worktree remove ../work");
    }
    return [
      ratio("With 50,000 files: launch to kickoff, against git worktree add", median(launches), median(adds), 2, "s"),
      ratio(
        "With 50,000 files: claim to check, against add, commit and checkout",
        median(claims),
        median(commits),
        3,
        "s",
      ),
    ];
  });
}
