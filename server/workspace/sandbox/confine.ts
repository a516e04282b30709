// Turning a command into a run of the launcher, with the sandbox, access and limits that it is due.

import { randomUUID } from "node:crypto";
import { existsSync, mkdirSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { launcherNotices, outputCut } from "../../context/signals";
import { newId } from "../../core/model/items";
import { variablesOf } from "../../core/model/project";
import { changesWork } from "../../core/model/team";
import { headline, shellQuote } from "../../core/text";
import { maskAll, secretValues } from "../../policy/secrets";
import type { Env } from "../../system/environment";
import type { Home } from "../../system/home";
import { installed } from "../../system/install";
import { copiedSecrets } from "../copied-secrets";
import { withoutEncryption } from "../encrypted";
import type { Gateway } from "../network/gateway";
import type { WorkspaceRun } from "../run-place";
import { projectExports } from "../services/copies";
import { quickLaunch } from "./quick-ticket";
import { isInForeground } from "./records";
import { type Confined, sandboxFor } from "./sandbox";
import type { Ticket } from "./ticket";

/** Gives the program and arguments that run it, once. */
export async function confine(home: Home, run: WorkspaceRun, confined: Confined): Promise<[string, ...string[]]> {
  return (await confinement(home, run, confined)).argv;
}

/** `gateway` is the way out of the command's network, if it has one of its own. `isOver` is for an agent's command. */
export async function confinement(
  home: Home,
  run: WorkspaceRun,
  confined: Confined,
): Promise<{ argv: [string, ...string[]]; gateway: Gateway | null; isOver(): boolean }> {
  const { folder, seat, access, shell, seconds } = confined;
  const inFolder = folder ? `cd ${shellQuote(`./${folder}`)} || exit\n${confined.command}` : confined.command;
  const command = `${projectExports(home, run, seat.id)}${shell?.prelude ?? ""}${inFolder}`;
  const { memory, processes, output, env, network } = run.project.policy.sandbox;
  const limits = { seconds, memory, processes, output };
  const sandbox = run.sandbox.kind && !access?.unconfined ? await sandboxFor(home, run, confined) : null;
  const path = shell?.path ?? { before: [], after: [] };
  const kept = join(home.temp(run.id, seat.id), `output-${newId()}.log`);
  // Node reads these certificates as it starts, which takes longer than the rest of the launcher does.
  const certificates = shell?.isRehearsal ? undefined : process.env.NODE_EXTRA_CA_CERTS;
  const hasNetwork = network === true || access?.network === true;
  const isOffline = access?.offline === true && !access.network && !access.hosts;
  const ticket: Ticket = {
    overflow: shell && { ...shell.shown, file: kept, notice: outputCut(kept) },
    script: command,
    sandbox: sandbox?.argv ?? [],
    path,
    record: shell && {
      file: home.shell(run.id, seat.id, "commands", newId()),
      label: headline(maskAll(confined.command, secretsOf(run)), 200),
    },
    env: {
      ...(certificates && { NODE_EXTRA_CA_CERTS: certificates }),
      MUSTER_SEAT: null,
      MUSTER_BRIDGE_TOKEN: null,
      ...(path.before.length > 0 && { VIRTUAL_ENV: null }),
      MUSTER_FACTORY: run.factory?.folder ?? null,
      ...(await gitEnvOf(run)),
      ...sandbox?.env,
    },
    keptSecrets: sandbox ? env : "all",
    masked: maskedInOutput(run),
    limits,
    notices: launcherNotices(limits, {
      forAgent: access !== null,
      sandboxed: sandbox !== null,
      network: isOffline ? "unknown" : hasNetwork ? null : network ? "listed" : "none",
      ports: (run.project.services ?? []).map((service) => variablesOf(service).port),
      isReadOnly: access?.offline === true && !changesWork(seat.mode),
    }),
    isOffline,
  };
  const file = join(home.tickets, randomUUID());
  mkdirSync(dirname(file), { recursive: true });
  writeFileSync(file, JSON.stringify(ticket), { mode: 0o600 });
  const node: [string, ...string[]] = [process.execPath, installed("dist/launcher.cjs")];
  const launcher: typeof node = certificates ? ["/usr/bin/env", "-u", "NODE_EXTRA_CA_CERTS", ...node] : node;
  const quick = sandbox && run.sandbox.kind === "bubblewrap" ? quickLaunch(file, ticket, launcher) : null;
  return {
    argv: quick ?? [...launcher, file],
    gateway: sandbox?.gateway ?? null,
    isOver: () => !existsSync(file) && !(ticket.record && isInForeground(ticket.record.file)),
  };
}

/** In a sandbox, an agent may print its environment, where these can still be. */
function maskedInOutput({ repo, project, sandbox }: WorkspaceRun): string[] {
  const variables = sandbox.kind ? Object.entries(process.env) : [];
  const kept = secretValues(
    Object.fromEntries(variables.filter(([name]) => project.policy.sandbox.env.includes(name))),
  );
  const inAddresses = variables.flatMap(([, value = ""]) => /:\/\/[^:/\s]*:([^@\s/]{8,})(?=@)/.exec(value)?.[1] ?? []);
  return [...copiedSecrets(repo, project.copy), ...kept, ...inAddresses.map((password) => `${password}@`)];
}

/** By run, since asking git would slow every command down. */
const gitEnvs = new Map<string, Env>();
const KEPT_ENVS = 200;

export async function gitEnvOf({ id, repo }: WorkspaceRun): Promise<Env> {
  // Land all has one id in every repository.
  const key = `${id}/${repo}`;
  const env = gitEnvs.get(key) ?? (await withoutEncryption(repo));
  gitEnvs.set(key, env);
  if (gitEnvs.size > KEPT_ENVS) gitEnvs.delete(gitEnvs.keys().next().value ?? "");
  return env;
}

/** The values that are masked in all that is stored or shown of this run. */
export function secretsOf(run: WorkspaceRun): string[] {
  return [...copiedSecrets(run.repo, run.project.copy), ...secretValues(process.env)];
}
