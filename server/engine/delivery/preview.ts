// A preview: the project's `dev` command, serving a clean checkout of the run's head commit. It lasts as long as the server.

import { connect } from "node:net";
import { join } from "node:path";
import { setTimeout as delay } from "node:timers/promises";
import type { Preview } from "../../core/api/views";
import { messageOf, Problem } from "../../core/errors";
import type { Run } from "../../core/model/run";
import { headCommit } from "../../core/proof/head";
import { plain, short } from "../../core/text";
import { freePort } from "../../system/ports";
import { endTree } from "../../system/process-tree";
import { completeCheckout } from "../../workspace/checks/setup";
import { readLog, runCommand } from "../../workspace/command";
import { processTreeOf, removeTemp } from "../../workspace/run-place";
import { confine } from "../../workspace/sandbox/confine";
import { endServices, startServices } from "../../workspace/services/services";
import { addWorktree, removeWorktree } from "../../workspace/worktrees";
import { commit, type Engine, exclusively, runOf } from "../engine";

export const PREVIEW = ".preview";
const LIFE_SECONDS = 8 * 3600;

/** Replaces the preview that is running, if one is. */
export function startPreview(engine: Engine, runId: string): Promise<void> {
  return exclusively(engine, `${runId}/preview`, async () => {
    const run = runOf(engine, runId);
    if (!run.project.dev)
      throw new Problem(
        "The project has no `dev` command.",
        "Add one to .muster/muster.yaml, and launch again.",
        "conflict",
      );
    await end(engine, run);
    const port = await freePort();
    const view: Preview = { commit: headCommit(run), url: `http://localhost:${port}/`, state: "starting", output: "" };
    const abort = new AbortController();
    const done = serve(engine, run, view, port, abort.signal)
      .finally(() => endServices(engine.home, withNetwork(run), PREVIEW))
      .catch(messageOf)
      .then(async (output) => {
        Object.assign(view, { state: "failed", output });
        if (!abort.signal.aborted) await announce(engine, run, `The preview of ${short(view.commit)} has ended`);
        abort.abort();
      });
    const stop = (): Promise<void> => {
      abort.abort();
      return done;
    };
    engine.previews.set(runId, { view, stop });
    await announce(engine, run, `A preview of ${short(view.commit)} is starting`);
  });
}

export function stopPreview(engine: Engine, runId: string): Promise<void> {
  return exclusively(engine, `${runId}/preview`, async () => {
    const run = runOf(engine, runId);
    const wasRunning = engine.previews.has(runId);
    if (run.project.dev) await end(engine, run);
    if (wasRunning) await announce(engine, run, "The preview was stopped");
  });
}

/** It also ends one that an earlier server left behind. */
async function end(engine: Engine, run: Run): Promise<void> {
  await engine.previews.get(run.id)?.stop();
  engine.previews.delete(run.id);
  await endTree(processTreeOf(engine.home, run, "/preview"));
  await endServices(engine.home, withNetwork(run), PREVIEW);
  await removeWorktree(run.repo, engine.home.checkout(run.id, "preview"));
  await removeTemp(engine.home, run, PREVIEW);
}

/** The owner's browser must reach it, so it has the machine's network whatever the project says. */
function withNetwork(run: Run): Run {
  const { policy } = run.project;
  return { ...run, project: { ...run.project, policy: { ...policy, sandbox: { ...policy.sandbox, network: true } } } };
}

function announce(engine: Engine, run: Run, text: string): Promise<Run> {
  return commit(engine, { runId: run.id }, () => ({ event: { type: "preview.changed", text } }));
}

/** Resolves, with its last output, when it has ended. */
async function serve(engine: Engine, run: Run, view: Preview, port: number, signal: AbortSignal): Promise<string> {
  const { setup, dev, folder } = run.project;
  const checkout = engine.home.checkout(run.id, "preview");
  await completeCheckout(engine.home, run, await addWorktree(run.repo, checkout, view.commit), view.commit);
  const command = setup ? `(\n${setup}\n) || exit\n${dev}` : `${dev}`;
  const seat = { id: PREVIEW, worktree: checkout, mode: "implement" } as const;
  const online = withNetwork(run);
  await startServices(engine.home, online, { seat: PREVIEW, worktree: checkout }, signal);
  const argv = await confine(engine.home, online, {
    command,
    folder,
    seat,
    access: null,
    seconds: 2 * LIFE_SECONDS,
  });
  const log = join(engine.home.work(run.id), "preview.log");
  void (async () => {
    while (!signal.aborted && !(await answers(port))) await delay(200);
    if (signal.aborted) return;
    view.state = "ready";
    await announce(engine, run, `The preview of ${short(view.commit)} is at ${view.url}`);
  })().catch(console.error);
  const { note } = await runCommand(
    {
      argv,
      cwd: checkout,
      env: { PORT: String(port), CI: "" },
      log,
      timeoutSeconds: LIFE_SECONDS,
      tree: processTreeOf(engine.home, run, "/preview"),
    },
    signal,
  );
  return `${plain((await readLog(log, 0, 4000)).text).trim()}\n[The command ${note ?? "ended"}]`.trim();
}

function answers(port: number): Promise<boolean> {
  return new Promise((resolve) => {
    const socket = connect({ port, host: "localhost", autoSelectFamily: true }, () =>
      resolve(Boolean(socket.destroy())),
    );
    socket.on("error", () => resolve(false));
  });
}
