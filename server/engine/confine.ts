// Turning a command into a run of the launcher, with the sandbox, access and limits that it is due.

import { randomUUID } from "node:crypto";
import { mkdirSync, writeFileSync } from "node:fs";
import { homedir } from "node:os";
import { delimiter, dirname, join } from "node:path";
import { launcherNotices, outputCut } from "../context/signals";
import type { CallAccess } from "../core/call";
import { newId } from "../core/items";
import type { Run, Seat } from "../core/run";
import { changesWork } from "../core/team";
import { shellQuote } from "../core/text";
import { type Place, realPlace } from "../policy/place";
import { secretValues } from "../policy/secrets";
import type { Runtime } from "../runtimes/runtime";
import { installed } from "../system/install";
import { removeTree } from "../system/remove";
import { copiedSecrets } from "../workspace/copied-secrets";
import { boundsOf } from "../workspace/sandbox/bounds";
import { bubblewrap } from "../workspace/sandbox/bubblewrap";
import { cacheEnv } from "../workspace/sandbox/caches";
import { seatbelt } from "../workspace/sandbox/seatbelt";
import type { Ticket } from "../workspace/sandbox/ticket";
import { openWorktree } from "../workspace/worktrees";
import type { Engine } from "./engine";

export function placeOf(
  { home }: Engine,
  run: Run,
  { id, worktree, mode }: Pick<Seat, "id" | "worktree" | "mode">,
): Place {
  return {
    worktree,
    folder: run.folder,
    temp: home.temp(run.id, id),
    home: homedir(),
    musterHome: home.root,
    workRoot: home.workRoot,
    repo: run.repo,
    factory: run.factory?.folder,
    mode,
  };
}

/** `access` is that of an agent's call, and null for a set-up or a check. */
export type Confined = {
  command: string;
  seat: Pick<Seat, "id" | "worktree" | "mode">;
  /** Where in the worktree it runs, if not where the launcher is started. */
  folder?: string;
  access: CallAccess | null;
  /** Whether it has the network, whatever the project says. */
  network?: boolean;
  seconds: number;
  /** How much of its output an agent is shown. */
  shown?: Runtime["shown"];
};

/**
 * Runs `$0` with both streams in one real pipe, which keeps their order and lets /dev/stderr be opened. The second `cat`
 * goes on reading once the launcher has left, so that a job in the background can still print.
 */
const SHELL = `command -v bash >/dev/null || exec sh -c "$0" 2>&1
exec bash -c 'exec > >(cat 2>/dev/null; exec cat >/dev/null 2>&1) 2>&1; exec bash -c "$0"' "$0"`;

const NO_MORE: CallAccess = { unconfined: false, network: false, write: [], git: "own" };

/** Gives the program and arguments that run it, once. */
export async function confine(engine: Engine, run: Run, confined: Confined): Promise<[string, ...string[]]> {
  const { folder, access, seconds } = confined;
  const command = folder ? `cd ${shellQuote(`./${folder}`)} || exit\n${confined.command}` : confined.command;
  const { memory, processes, output, env } = run.project.policy.sandbox;
  const limits = { seconds, memory, processes, output };
  const sandbox = run.sandbox.kind && !access?.unconfined ? await sandboxFor(engine, run, confined) : null;
  const shell: Ticket["argv"] = ["sh", "-c", SHELL, command];
  const kept = join(engine.home.temp(run.id, confined.seat.id), `output-${newId()}.log`);
  // Node reads these certificates as it starts, which takes longer than the rest of the launcher does.
  const certificates = access && run.rehearsal ? undefined : process.env.NODE_EXTRA_CA_CERTS;
  const ticket: Ticket = {
    overflow: confined.shown && { ...confined.shown, file: kept, notice: outputCut(kept) },
    argv: sandbox ? [...sandbox.argv, ...shell] : shell,
    env: {
      ...(certificates && { NODE_EXTRA_CA_CERTS: certificates }),
      MUSTER_SEAT: null,
      MUSTER_BRIDGE_TOKEN: null,
      MUSTER_FACTORY: run.factory?.folder ?? null,
      ...sandbox?.env,
    },
    keptSecrets: sandbox ? env : "all",
    masked: copiedSecrets(run.repo, run.project.copy),
    limits,
    notices: launcherNotices(limits, { forAgent: access !== null, sandboxed: sandbox !== null }),
  };
  const file = join(engine.home.tickets, randomUUID());
  mkdirSync(dirname(file), { recursive: true });
  writeFileSync(file, JSON.stringify(ticket), { mode: 0o600 });
  const launcher: Ticket["argv"] = [process.execPath, installed("dist/launcher.cjs"), file];
  return certificates ? ["/usr/bin/env", "-u", "NODE_EXTRA_CA_CERTS", ...launcher] : launcher;
}

async function sandboxFor(
  engine: Engine,
  run: Run,
  { command, seat, access, network: needsNetwork }: Confined,
): Promise<Pick<Ticket, "argv" | "env">> {
  const { home } = engine;
  const { policy } = run.project;
  const place = realPlace(placeOf(engine, run, seat));
  const [cache, tmp] = [home.cache(run.repo), `${place.temp}.tmp`];
  for (const folder of [place.temp, tmp]) mkdirSync(folder, { recursive: true });
  const env = { ...cacheEnv(cache, home.npmrc), TMPDIR: place.temp, SSH_AUTH_SOCK: null, HUSKY: "0" };
  const workplace = {
    place,
    gitDir: (await openWorktree(run.repo, seat.worktree)).gitDir,
    branches: access && changesWork(seat.mode) ? `muster-work/${run.id}/${seat.id}` : null,
    own: [cache, ...(access ? [home.rehearsalHome(run.id, seat.id)] : [])],
    readable: [home.npmrc],
    hidden: [dirname(home.agentSocket)].filter((folder) => !folder.startsWith(home.root)),
  };
  const bounds = boundsOf(workplace, policy, access ?? NO_MORE, access !== null);
  const network = policy.sandbox.network || (needsNetwork ?? access?.network ?? false);
  if (run.sandbox.kind === "seatbelt") return { argv: seatbelt(bounds, network), env };
  const named = command.match(/\/tmp\/[^/'"\n]+/g)?.flatMap((text) => [text, text.split(/\s/)[0] ?? text]) ?? [];
  const needed = [
    place.home,
    installed(),
    run.factory?.folder ?? "",
    process.execPath,
    ...(process.env.PATH ?? "").split(delimiter),
    ...named,
  ];
  return { argv: bubblewrap(bounds, network, tmp, needed), env };
}

export async function removeTemp({ home }: Engine, run: Run, seat: string): Promise<void> {
  for (const folder of [home.temp(run.id, seat), `${home.temp(run.id, seat)}.tmp`]) await removeTree(folder);
}

/** The values that are masked in all that is stored or shown of this run. */
export function secretsOf(run: Run): string[] {
  return [...copiedSecrets(run.repo, run.project.copy), ...secretValues(process.env)];
}
