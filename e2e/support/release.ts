// The first release of Muster, built from this clone's history with the packages that are installed now.
import { mkdirSync, symlinkSync } from "node:fs";
import { join } from "node:path";
import { execa, execaSync } from "execa";
import { done, planFile, TALLY, task } from "./plans";
import { pass, wait, write } from "./projects";
import { ROOT } from "./world";

const RELEASE = "50feab7";

/** A shallow clone, or a copy of the files, does not have it. */
export const hasRelease = !execaSync("git", ["cat-file", "-e", `${RELEASE}^{commit}`], { cwd: ROOT, reject: false })
  .failed;

/** Builds its server in a few seconds, and gives the path of its command. */
export async function buildRelease(folder) {
  mkdirSync(folder);
  await execa("git", ["archive", RELEASE], { cwd: ROOT }).pipe("tar", ["-x", "-C", folder]);
  symlinkSync(join(ROOT, "node_modules"), join(folder, "node_modules"));
  const inFolder = execa({
    cwd: folder,
    env: { PRISMA_SCHEMA_ENGINE_BINARY: join(folder, "package.json"), CHECKPOINT_DISABLE: "1" },
  });
  await inFolder(process.execPath, ["node_modules/prisma/build/index.js", "generate"]);
  await inFolder(process.execPath, ["-e", 'import("./scripts/bundles.mjs").then((each) => each.bundleMuster())']);
  return join(folder, "dist/cli.js");
}

const noting = (text) => [write("notes.txt", `${text}\n`), done];
/** A call that waits for the owner, and would do no harm. */
const held = { shell: "git push nowhere" };

/**
 * Gives a server runs of every kind, a grant and a batch. Each of `runtimes` has a run that waits for an approval,
 * and so does the batch's first row. Gives the runs' ids.
 */
export async function fill(world, server, runtimes) {
  const factory = "name: note\ngoal: Note {{word}}\ninputs:\n  word: string\n";
  const repo = world.repo({ ...TALLY, ".muster/factories/note/factory.yaml": factory });
  const launch = (goal, builder, more = {}) => server.launch(repo, { builder, oracle: [pass] }, { goal, ...more });
  const decide = async (id, input) =>
    server.api(`/runs/${id}/calls/${(await server.need(id, "approval")).call.id}/decision`, input);

  const landed = await launch("Landed", [{ shell: "git push granted" }, ...noting("landed")]);
  await decide(landed, { decision: "remember" });
  await server.api(`/runs/${landed}/land`, { commit: (await server.need(landed, "finished")).commit, message: "Note" });
  const ids = {
    landed,
    ended: await launch("Ended", noting("ended")),
    failed: await launch("Failed", [write("big.n", "99\n"), done], { unattended: true }),
    planned: await launch("Planned", [write("T001.n", "1\n"), done], {
      plan: planFile(world, task("T001")),
      unattended: true,
    }),
    unapproved: await launch("Unapproved", [write("T001.n", "1\n"), done], { plan: planFile(world, task("T001")) }),
  };
  for (const id of [ids.ended, ids.failed, ids.planned]) await server.ended(id);
  await server.need(ids.unapproved, "plan");

  const asks = [{ send: { to: "owner", ask: "Is it hush-hush?" } }, wait, ...noting("asked")];
  const asking = await launch("Asking", asks, { storeBodies: false });
  const waiting = [];
  for (const runtime of runtimes)
    waiting.push(
      await launch(`Waiting on ${runtime}`, [held, ...noting(runtime)], { agents: { builder: { runtime } } }),
    );
  const rehearsal = world.yaml({ builder: [held, ...noting("row")], oracle: [pass] });
  const batch = await server.api("/batches", {
    repo,
    factory: "note",
    rehearsal,
    file: "rows.csv",
    table: "word\na\nb\n",
  });
  waiting.push(batch.rows[0].run);
  for (const id of waiting) await server.need(id, "approval");
  await server.need(asking, "message");
  await server.until(asking, ({ seats }) => seats[0].state === "idle");
  return { ...ids, asking, waiting, batch: batch.id };
}
