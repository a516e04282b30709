// `muster run`: launch a run, follow it to its end, and print the result.
import { spawn } from "node:child_process";
import { randomUUID } from "node:crypto";
import { closeSync, existsSync, openSync, readFileSync } from "node:fs";
import { resolve } from "node:path";
import { setTimeout as delay } from "node:timers/promises";
import type { LaunchInput, RunResult, RunView } from "../core/api";
import type { RunEvent } from "../core/change";
import { Problem } from "../core/errors";
import { plain, short } from "../core/text";
import { type Home, openHome } from "../system/home";
import { installed } from "../system/install";
import { isTeamPath } from "../teams/team-file";
import { type Client, findServer, runPage, ServerGone, signInLink } from "./client";

export type RunFlags = { goal: string; team: string; rehearse?: string; unattended?: boolean; json?: boolean };

/** The events worth a line of progress. */
const SHOWN =
  /^(run\.(launched|stopped|overridden)|seat\.(started|failed|refused|reminded)|call\.(waiting|denied)|check\.(passed|failed|timed-out)|claim\.|verdict\.|message\.)/;

const POLL_MS = 100;

/** Gives the exit code. */
export async function run(dir: string, flags: RunFlags): Promise<number> {
  const home = openHome();
  const input: LaunchInput = {
    repo: resolve(dir),
    goal: flags.goal,
    team: isTeamPath(flags.team) ? pathFrom(dir, flags.team) : flags.team,
    rehearsal: flags.rehearse === undefined ? undefined : pathFrom(dir, flags.rehearse),
    unattended: flags.unattended,
  };
  const interrupted = new Promise((resolve) => {
    for (const signal of ["SIGINT", "SIGTERM", "SIGHUP"]) process.once(signal, resolve);
  });
  let server = (await findServer(home)) ?? (await startOwnServer(home, input.repo));

  /** Waits out a restart. Only a server that a `muster run` started is ever replaced. */
  async function persist<Answer>(ask: () => Promise<Answer>): Promise<Answer> {
    for (;;) {
      try {
        return await ask();
      } catch (error) {
        if (!(error instanceof ServerGone)) throw error;
        if (!server.transient) console.error("The server has gone away. Waiting for it to come back…");
        server = server.transient ? await startOwnServer(home, input.repo) : await serverBack(home);
      }
    }
  }

  try {
    const command = randomUUID();
    const { id } = await persist(() => server.call<{ id: string }>("/api/runs", input, command));
    interrupted.then(() => persist(() => server.call(`/api/runs/${id}/stop`, {}))).catch(() => {});
    if (flags.rehearse) console.error("This is a rehearsal: a script stands in for the model.");
    if (!flags.unattended)
      console.error(`Watch and approve at ${await persist(() => signInLink(server, runPage(id)))}`);

    for (let after = 0; ; ) {
      const page = await persist(() =>
        server.call<{ events: RunEvent[]; result: RunResult | null }>(`/api/runs/${id}/events?after=${after}`),
      );
      for (const { type, text } of page.events) if (SHOWN.test(type)) console.error(plain(text));
      after = page.events.at(-1)?.seq ?? after;
      if (!page.result) continue;
      const { run: ended } = await persist(() => server.call<RunView>(`/api/runs/${id}`));
      for (const { trouble } of ended.seats)
        if (trouble) console.error(plain([trouble.output, trouble.fix].filter(Boolean).join("\n")));
      console.log(flags.json ? JSON.stringify(page.result) : plain(describe(page.result)));
      return page.result.outcome === "ship" || page.result.outcome === "answered" ? 0 : 1;
    }
  } finally {
    await release(server);
  }
}

/** A relative path is taken from the current folder or, if it is only there, from the repository. */
function pathFrom(dir: string, path: string): string {
  return !existsSync(path) && existsSync(resolve(dir, path)) ? resolve(dir, path) : resolve(path);
}

function describe({ outcome, reasons, branch, commit, report }: RunResult): string {
  const why = reasons.map(({ code, detail }) => `  ${code}: ${detail}`);
  return ["", `${outcome}: ${short(commit)} on ${branch}`, ...why, `Report: ${report}`].join("\n");
}

async function serverBack(home: Home): Promise<Client> {
  for (;;) {
    const server = await findServer(home);
    if (server) return server;
    await delay(POLL_MS);
  }
}

async function startOwnServer(home: Home, dir: string): Promise<Client> {
  for (;;) {
    const log = openSync(home.log, "a");
    const logged = readFileSync(home.log).length;
    const child = spawn(process.execPath, [installed("dist/cli.js"), "serve-transient", dir], {
      cwd: home.root,
      env: { ...process.env, MUSTER_HOME: home.root },
      detached: true,
      stdio: ["ignore", log, log],
    });
    closeSync(log);
    child.unref();
    do {
      await delay(POLL_MS);
      const server = await findServer(home);
      if (server) return server;
    } while (child.exitCode === null && child.signalCode === null);
    // With 0 it found the lock taken, by a server that is starting or stopping.
    if (child.exitCode !== 0)
      throw new Problem(
        `The server did not start:\n${readFileSync(home.log).subarray(logged).toString().trim()}`,
        `See ${home.log}.`,
      );
  }
}

/** If the server agrees to exit, waits until it has. */
async function release(server: Client): Promise<void> {
  const { exiting } = await server.call<{ exiting: boolean }>("/api/release", {}).catch(() => ({ exiting: false }));
  for (let poll = 0; exiting && poll < 500 && isRunning(server.pid); poll++) await delay(20);
}

function isRunning(pid: number): boolean {
  try {
    return process.kill(pid, 0);
  } catch {
    return false;
  }
}
