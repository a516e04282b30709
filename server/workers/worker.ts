// What `muster worker` does with an order: fetch its commits, and run its checks as the server would.

import { existsSync } from "node:fs";
import { mkdir, readdir, symlink } from "node:fs/promises";
import { dirname, join, resolve } from "node:path";
import { Mutex } from "async-mutex";
import { messageOf, Problem } from "../core/errors";
import { now } from "../core/model/items";
import { CheckSpec } from "../core/model/project";
import type { Sandbox } from "../core/model/run";
import { assertRoom } from "../system/disk";
import type { Home } from "../system/home";
import { endTree, markOf } from "../system/process-tree";
import { removeTree } from "../system/remove";
import { checkCommit } from "../workspace/checks/check-commit";
import { laneSeat } from "../workspace/checks/execute";
import { shelfOf } from "../workspace/checks/setup";
import { createSlots } from "../workspace/checks/slots";
import { git } from "../workspace/git";
import { spareInstall } from "../workspace/installs";
import { mutateClaim } from "../workspace/mutation/mutate-claim";
import { inSpareTime } from "../workspace/mutation/spare-time";
import { fetchSubmodules } from "../workspace/submodules";
import { assertToolchains } from "../workspace/toolchains";
import { fetchCommits, withoutCredentials } from "./commits";
import type { Listener, Send } from "./listen";
import { type Order, type Result, SealedOrder } from "./protocol";
import { reportWhile } from "./reports";

/** `copies` is a folder with this machine's own versions of the files under `copy`. */
export type WorkerOptions = { name: string; remote: string; copies: string | undefined; sandbox: Sandbox };

/** A worker is not told when a run ends, so it keeps the run's install for this long after each order. */
const KEPT_MS = 60 * 60_000;
/** Sets its folders apart from those of a server with the same state folder. */
const PREFIX = "worker-";

/** Call it only while holding the worker's lock: it clears away what an earlier worker left. */
export async function openWorker(
  home: Home,
  { name, remote, copies, sandbox }: WorkerOptions,
): Promise<Pick<Listener, "carryOut"> & { clear(): Promise<void> }> {
  const repo = home.workerRepo;
  const everything = { id: repo, since: new Date(0).toISOString() };
  const [slots, fetching] = [createSlots(), new Mutex()];
  const runs = new Map<string, { turn: Mutex; expiry: NodeJS.Timeout }>();

  async function clear(): Promise<void> {
    await endTree(everything);
    for (const folder of [home.work(""), home.report(""), repo]) {
      const isLeft = (entry: string): boolean => (folder === repo ? entry !== ".git" : entry.startsWith(PREFIX));
      for (const entry of (await readdir(folder).catch(() => [])).filter(isLeft)) await removeTree(join(folder, entry));
    }
  }

  /** An order that has been withdrawn may still be ending when the run's next one comes. */
  function inTurn(id: string, work: () => Promise<void>): Promise<void> {
    const turn = runs.get(id)?.turn ?? new Mutex();
    async function forget(): Promise<void> {
      await turn.runExclusive(() => removeTree(home.work(id))).catch(console.error);
      if (!turn.isLocked() && runs.get(id)?.turn === turn) runs.delete(id);
    }
    const { expiry = setTimeout(forget, KEPT_MS).unref() } = runs.get(id) ?? {};
    runs.set(id, { turn, expiry: expiry.refresh() });
    return turn.runExclusive(work).finally(() => expiry.refresh());
  }

  async function obtain(order: Order, signal: AbortSignal): Promise<void> {
    assertRoom(home.root);
    if (!existsSync(join(repo, ".git/HEAD"))) {
      await mkdir(repo, { recursive: true });
      await git(repo, ["init", "--quiet", `--object-format=${order.base.length > 40 ? "sha256" : "sha1"}`]);
    }
    // A submodule's address may be relative to it. Checks can read it, so it has no password.
    await git(repo, ["config", "remote.origin.url", /^https?:/.test(remote) ? withoutCredentials(remote) : remote]);
    await fetchCommits(repo, remote, order, signal);
    for (const path of order.project.copy) {
      // A folder's entry may end in a slash, which a link's name cannot.
      const link = resolve(repo, path);
      if (existsSync(link)) continue;
      await mkdir(dirname(link), { recursive: true });
      await symlink(join(copies ?? "", path), link);
    }
  }

  async function carryOut(order: Order, send: Send, signal: AbortSignal): Promise<Result> {
    const { base, commit, checks, project, mutants } = order;
    const lacking = project.copy.filter((path) => !copies || !existsSync(join(copies, path)));
    if (lacking.length > 0) return { kind: "declined", why: `a worker has no ${lacking.join(" or ")} of its own` };
    await fetching.runExclusive(() => obtain(order, signal));
    const verifying = (mutants?.tests ?? checks).filter(({ kind }) => kind === "verify");
    const specs = [...project.checks, ...verifying.map(({ name, command }) => CheckSpec.parse({ name, command }))];
    try {
      await assertToolchains(repo, commit, { ...project, checks: specs.map((spec) => ({ ...spec, paths: [] })) });
      const parent = { repo, store: repo, base, mirrors: home.mirrors };
      for (const at of new Set([base, commit])) await fetching.runExclusive(() => fetchSubmodules(parent, at));
    } catch (error) {
      if (!(error instanceof Problem)) throw error;
      return { kind: "declined", why: `a worker lacks something. ${error.message.replace(/\.$/, "")}` };
    }
    // Whoever can write to the queue must not be able to open this machine's sandbox.
    const policy = { ...project.policy, sandbox: { ...project.policy.sandbox, writable: [], readable: [], env: [] } };
    const id = PREFIX + order.run;
    await inTurn(id, async () => {
      const run = {
        id,
        repo,
        folder: "",
        base,
        project: { ...project, policy },
        sandbox,
        factory: null,
        startedAt: now(),
      };
      try {
        await reportWhile(home, run, name, send, async (save) => {
          const [check] = checks;
          if (mutants && check) {
            const { tests, from, cap } = mutants;
            const whenFree = inSpareTime(slots, project, tests, signal);
            return mutateClaim({ home, cap, save, whenFree }, run, { check, tests, base: from }, signal);
          }
          await checkCommit({ home, slots, save }, run, checks, signal);
          await spareInstall(shelfOf(home, run, laneSeat()), signal);
        });
      } finally {
        await removeTree(home.report(id));
      }
    });
    return { kind: "done" };
  }

  await clear();
  Object.assign(process.env, markOf(everything));
  return {
    clear,
    async carryOut(given, send, signal) {
      const order = SealedOrder.safeParse(given).data;
      const fault = (cause: string, fix: string): Result => ({
        kind: "fault",
        error: `The worker ${name} ${cause}`,
        fix,
      });
      if (!order) return fault("cannot read what it was sent.", "Give it the server's version of Muster.");
      return carryOut(order, send, signal).catch((error: unknown) => {
        signal.throwIfAborted();
        return error instanceof Problem && error.kind !== "no-room"
          ? fault(error.message, error.fix)
          : fault(`cannot run checks: ${messageOf(error)}`, "Put that right on its machine.");
      });
    },
  };
}
