// `muster worker`: run the checks that a server sends through Temporal.
import { existsSync } from "node:fs";
import { hostname } from "node:os";
import { resolve } from "node:path";
import { Problem } from "../core/errors";
import { plain } from "../core/text";
import { takeLock } from "../store/lock";
import { openHome } from "../system/home";
import { runWorker } from "../workers/listen";
import { temporalSettings } from "../workers/settings";
import { openWorker } from "../workers/worker";
import { probeSandbox } from "../workspace/sandbox/probe";

export type WorkerFlags = { remote: string; name?: string; copy?: string; jobs: number };

export async function worker({ remote, name = hostname(), copy, jobs }: WorkerFlags): Promise<void> {
  const temporal = temporalSettings();
  if (!temporal)
    throw new Problem("A worker needs a Temporal server.", "Set MUSTER_TEMPORAL_ADDRESS to its HOST:PORT.");
  if (copy && !existsSync(copy))
    throw new Problem(`There is no folder ${resolve(copy)}.`, "Give --copy the folder with this machine's own files.");
  const sandbox = await probeSandbox();
  if (sandbox.kind === null && process.env.MUSTER_SANDBOX !== "off")
    throw new Problem(sandbox.cause, `${sandbox.fix} Or set MUSTER_SANDBOX=off, to run agents' code unconfined.`);
  const home = openHome();
  const unlock = takeLock(home.workerLock);
  if (!unlock) throw new Problem(`Another worker has ${home.root}.`, "Raise its --jobs, or set another MUSTER_HOME.");
  const { carryOut, clear } = await openWorker(home, {
    name,
    remote: existsSync(remote) ? resolve(remote) : remote,
    copies: copy && resolve(copy),
    sandbox,
  });
  await runWorker(temporal, {
    name,
    jobs,
    ready: () => console.log(`The worker ${name} is listening on the queue "${temporal.queue}".`),
    async carryOut(...order) {
      const result = await carryOut(...order);
      if (result.kind === "fault") console.error(plain(`${result.error} ${result.fix}`));
      return result;
    },
  });
  await clear();
  unlock();
}
