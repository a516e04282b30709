// Starting and ending the services of one seat or check.
import { spawn } from "node:child_process";
import { once } from "node:events";
import { closeSync, existsSync, mkdirSync, openSync, rmSync } from "node:fs";
import { dirname, join } from "node:path";
import writeFileAtomic from "write-file-atomic";
import { Problem } from "../../core/errors";
import { newId } from "../../core/model/items";
import { commandsOfService } from "../../core/model/project";
import { plain, shellQuote } from "../../core/text";
import { serviceFolder } from "../../policy/shell/variables";
import { type Env, workEnv } from "../../system/environment";
import type { Home } from "../../system/home";
import { freePort } from "../../system/ports";
import { endTree, markOf, measureProcesses, type ProcessTree } from "../../system/process-tree";
import { removeTree } from "../../system/remove";
import { readLog, runCommand } from "../command";
import { closeGateways } from "../network/gateway";
import type { Admit } from "../network/proxy";
import { processTreeOf, type WorkspaceRun } from "../run-place";
import { commandEnv } from "../sandbox/command-env";
import { networkTreeOf } from "../sandbox/namespaces";
import { sandboxFor } from "../sandbox/sandbox";
import { type Copies, type Copy, copyVariables, projectExports, readCopies, recordFile } from "./copies";

/** Whose services they are. Those of a seat outlive this process, as its agent does. */
export type Client = { seat: string; worktree: string; outlives?: boolean; admit?: Admit | undefined };

const TEARDOWN_SECONDS = 120;
const SHOWN_BYTES = 2000;
const PORT_ANSWERS = "bash -c ': < /dev/tcp/localhost/$PORT'";
/** Ends the service's process group once descriptor 3 closes, which it does when Muster's process dies. */
const LIFELINE = `(read -r _ <&3; kill -TERM 0) >/dev/null 2>&1 &
"$@" 3<&-`;

function treeOf(home: Home, run: WorkspaceRun, seat: string, name = ""): ProcessTree {
  return processTreeOf(home, run, `/services/${seat}/${name}`);
}

function logOf(home: Home, run: WorkspaceRun, seat: string, name: string): string {
  return home.shell(run.id, seat, "services", `${name}.log`);
}

/** Ends the copies that it has, and starts new ones. Throws a `Problem` if one does not become ready. */
export async function startServices(home: Home, run: WorkspaceRun, client: Client, signal: AbortSignal): Promise<void> {
  const { services = [], teardown, policy } = run.project;
  if (services.length === 0 && !teardown) return;
  await stopServices(home, run, client.seat);
  const temp = home.temp(run.id, client.seat);
  const copies: Copies = { id: `muster-${newId()}`, worktree: client.worktree, services: [] };
  for (const service of services) {
    if (!service.sandbox && !commandsOfService(service).every((command) => policy.sandbox.outside?.includes(command)))
      throw new Problem(
        `The service "${service.name}" has \`sandbox: false\`, which you have not accepted.`,
        "Define it in .muster/muster.yaml at the repository's root, run `muster policy accept`, and launch again.",
      );
    // A program outside the sandbox must not read its settings from where an agent writes.
    const folder = service.sandbox ? serviceFolder(temp, service.name) : `${temp}.${service.name}`;
    copies.services.push({ ...service, port: await freePort(), folder });
  }
  mkdirSync(dirname(logOf(home, run, client.seat, "")), { recursive: true });
  await writeFileAtomic(recordFile(home, run, client.seat), JSON.stringify(copies));
  for (const copy of copies.services) await start(home, run, client, copy, signal);
}

/** Starts them, and gives what kept one from starting. */
export function failureOfServices(
  home: Home,
  run: WorkspaceRun,
  client: Client,
  signal: AbortSignal,
): Promise<Problem | null> {
  return startServices(home, run, client, signal).then(
    () => null,
    (error: unknown) => (error instanceof Problem ? error : Promise.reject(error)),
  );
}

/** `copy` is the service whose command it is, or null for the project's teardown. */
async function commandOf(
  home: Home,
  run: WorkspaceRun,
  { seat, worktree, outlives, admit }: Client,
  copy: Copy | null,
  command: string,
): Promise<{ argv: [string, ...string[]]; cwd: string; env: Env }> {
  const own = copy ? `export PORT=${copy.port} DIR=${shellQuote(copy.folder)}; ` : "";
  // Those of a preview last beyond their run.
  const marks = { ...(outlives && markOf(processTreeOf(home, run))), ...markOf(treeOf(home, run, seat)) };
  if (copy && !copy.sandbox) {
    const copies = readCopies(home, run, seat);
    const env = { ...workEnv(), ...(copies && copyVariables(copies)), ...marks };
    return { argv: ["bash", "-c", own + command], cwd: join(run.repo, run.project.folder), env };
  }
  const confined = {
    command,
    seat: { id: seat, worktree, mode: "implement" },
    access: null,
    isService: true,
    admit,
  } as const;
  const sandbox = run.sandbox.kind ? await sandboxFor(home, run, confined) : null;
  const env = commandEnv(workEnv(), {
    env: { ...sandbox?.env, ...marks },
    keptSecrets: sandbox ? run.project.policy.sandbox.env : "all",
  });
  const argv = [...(sandbox?.argv ?? []), "bash", "-c", projectExports(home, run, seat) + own + command];
  return { argv: argv as [string, ...string[]], cwd: join(worktree, run.project.folder), env };
}

async function start(home: Home, run: WorkspaceRun, client: Client, copy: Copy, signal: AbortSignal): Promise<void> {
  const { name, timeoutSeconds } = copy;
  const [log, readyLog] = [logOf(home, run, client.seat, name), logOf(home, run, client.seat, `${name}.ready`)];
  await removeTree(copy.folder);
  mkdirSync(copy.folder, { recursive: true, mode: 0o700 });
  const { argv, cwd, env } = await commandOf(home, run, client, copy, copy.run);
  const output = openSync(log, "w");
  const child = spawn("/bin/sh", ["-c", client.outlives ? '"$@"; exit' : LIFELINE, "sh", ...argv], {
    cwd,
    env: { ...env, ...markOf(treeOf(home, run, client.seat, name)) },
    detached: true,
    stdio: ["ignore", output, output, client.outlives ? "ignore" : "pipe"],
  });
  closeSync(output);
  const ended = new AbortController();
  once(child, "exit")
    .finally(() => ended.abort())
    .catch(() => {});
  child.unref();

  const waiting = await commandOf(
    home,
    run,
    client,
    copy,
    `until (\n${copy.ready ?? PORT_ANSWERS}\n); do sleep 0.1; done`,
  );
  const tree = treeOf(home, run, client.seat, `${name}.ready`);
  const { status } = await runCommand(
    { ...waiting, isWhole: true, log: readyLog, timeoutSeconds, tree },
    AbortSignal.any([signal, ended.signal]),
  );
  signal.throwIfAborted();
  if (status === "passed") return;
  const printed = plain((await readLog(log, 0, SHOWN_BYTES)).text).trim();
  const answer = ended.signal.aborted
    ? ""
    : plain((await readLog(readyLog, 0, SHOWN_BYTES)).text)
        .trim()
        .split("\n")
        .findLast((line) => line !== "" && !line.startsWith("[Muster:"));
  const how = ended.signal.aborted
    ? `exited with ${child.exitCode ?? child.signalCode} before it was ready`
    : `was not ready after ${timeoutSeconds} s`;
  throw new Problem(
    [`The service "${name}" ${how}.`, printed, answer && `Its readiness check last said: ${answer}`]
      .filter(Boolean)
      .join("\n"),
    `Correct services.${name} in .muster/muster.yaml and launch again, or try again if the cause has passed. Its \`run\` must stay in the foreground, and listen on $PORT.`,
  );
}

/** The names of those that it should have, and that are not running. */
export async function endedServices(home: Home, run: WorkspaceRun, seat: string): Promise<string[]> {
  const names = (run.project.services ?? []).map(({ name }) => name);
  if (names.length === 0) return [];
  const usageOf = await measureProcesses(run.startedAt);
  return names.filter((name) => usageOf(treeOf(home, run, seat, name)).processes === 0);
}

/** Runs the teardowns, whose failure stops nothing, and ends the services. It also clears away what a crash has left. */
async function stopServices(home: Home, run: WorkspaceRun, seat: string): Promise<void> {
  const copies = readCopies(home, run, seat);
  if (!copies) return;
  const client = { seat, worktree: copies.worktree };
  async function tearDown(copy: Copy | null, command: string | null | undefined): Promise<void> {
    if (!command || (copy?.sandbox !== false && !existsSync(client.worktree))) return;
    const name = `${copy?.name ?? ""}.teardown`;
    const [log, tree] = [logOf(home, run, seat, name), treeOf(home, run, seat, name)];
    const given = await commandOf(home, run, client, copy, command);
    const { note } = await runCommand(
      { ...given, isWhole: true, log, timeoutSeconds: TEARDOWN_SECONDS, tree },
      new AbortController().signal,
    );
    if (note) console.error(`The teardown \`${command}\` ${note}:\n${(await readLog(log, 0, SHOWN_BYTES)).text}`);
  }
  await tearDown(null, run.project.teardown).catch(console.error);
  for (const copy of copies.services.toReversed()) await tearDown(copy, copy.teardown).catch(console.error);
  await endTree(treeOf(home, run, seat));
  for (const { folder } of copies.services) await removeTree(folder);
  rmSync(recordFile(home, run, seat), { force: true });
}

/** When a seat or a check is done, and before its checkout goes: its services end, and so does its network. */
export async function endServices(home: Home, run: WorkspaceRun, seat: string): Promise<void> {
  await stopServices(home, run, seat);
  const network = networkTreeOf(home, run, seat);
  closeGateways(network.id);
  if (!existsSync(home.shell(run.id, seat, "network.json"))) return;
  await endTree(network, { atOnce: true });
  rmSync(home.shell(run.id, seat, "network.json"), { force: true });
}
