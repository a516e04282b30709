// The launcher, through which every agent's command, set-up and check runs. It holds the command to its limits.
// Usage: launcher TICKET_FILE. A ticket works once.

import { spawn } from "node:child_process";
import { once } from "node:events";
import { existsSync, openSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { constants } from "node:os";
import { delimiter } from "node:path";
import type { Readable, Writable } from "node:stream";
import { setTimeout as delay } from "node:timers/promises";
import { afterAwake } from "../../system/awake";
import { endTree, markOf, measureProcesses, type ProcessTree } from "../../system/process-tree";
import { commandEnv } from "./command-env";
import { masking } from "./masking";
import { keepOverflow } from "./overflow";
import { keepRecord, takeNotices } from "./records";
import type { ExceededLimit, Ticket } from "./ticket";

const WATCH_MS = 400;
/** A process that the command left in the background may hold its output open for ever. */
const DRAIN_MS = 1500;
const MEGABYTE = 1_000_000;
const REFUSED_WRITE = process.platform === "darwin" ? /operation not permitted/i : /read-only file system/i;
const REFUSED_CONNECTION =
  /ENOTFOUND|EAI_AGAIN|ECONNREFUSED|ENETUNREACH|resolve host|name resolution|network is unreachable|connection refused|(failed|unable) to connect|(could not|couldn't|cannot|can't) connect|fetch failed|dial tcp|tunnel/i;
/** bubblewrap gives up, before the command starts, if a path such as an entry of /tmp goes away while it is being mounted. */
const LOST_MOUNT = /^bwrap: .*(No such file or directory|mount table|Can't create file)/;
const TRIES = 4;
const NOT_FOUND = 127;
const MAX_COMPLAINT = 10_000;

/** Outside the sandbox: ends the command's process group if the launcher dies without a word on descriptor 4. */
const LIFELINE = `(read -r _ <&4 || kill -KILL 0) >/dev/null 2>&1 3<&- &
exec "$@" 4<&-`;

/**
 * Runs the code on descriptor 3 with both streams in one real pipe, which keeps their order and lets /dev/stderr be
 * opened. The second `cat` goes on reading once the launcher has left, so that a process in the background can still print.
 * Both outlast a script's `kill 0`, which would lose its last lines.
 */
const SHELL = `exec 5<&- 6<&-
export PATH="$1"; shift
command -v bash >/dev/null || { code=$(cat <&3); exec 3<&- 2>&1; eval "$code"; exit; }
exec bash -c 'exec > >(exec 3<&-; trap "" TERM; cat 2>/dev/null; exec cat >/dev/null 2>&1) 2>&1; exec bash -c "$0" bash' 'eval "$(cat <&3)" 3<&-'`;

const file = process.argv[2] ?? "";
const ticket: Ticket = JSON.parse(readFileSync(file, "utf8"));
const { masked, limits, notices, overflow, path, record } = ticket;
writeFileSync(file, ticket.script);
/** One for each try, since each is read from its start. */
const scripts = Array.from({ length: TRIES }, () => openSync(file, "r"));

const tree: ProcessTree = { id: record?.file ?? file, since: new Date().toISOString() };
const env = commandEnv(process.env, ticket);
/** Set only inside the sandbox: an agent can write to some of these folders, and could put a `bwrap` of its own there. */
const PATH = [...path.before, process.env.PATH ?? "/usr/bin:/bin", ...path.after].join(delimiter);

let breach: { limit: ExceededLimit; ended: Promise<void> } | undefined;
const whole = overflow && keepOverflow(overflow);
let printed = 0;
let wasBlocked = false;
let wasCutOff = false;

function exceed(limit: ExceededLimit): void {
  breach ??= { limit, ended: endTree(tree, { atOnce: limit !== "seconds" }) };
}

function show(from: Readable, to: Writable): void {
  const shown = masked.length > 0 ? from.pipe(masking(masked)) : from;
  shown.pipe(to, { end: false });
  shown.on("data", (chunk: Buffer) => breach || whole?.take(chunk));
  from.on("data", (chunk: Buffer) => {
    printed += chunk.length;
    const text = chunk.toString("latin1");
    wasBlocked ||= REFUSED_WRITE.test(text);
    wasCutOff ||= notices.offline !== "" && REFUSED_CONNECTION.test(text);
    if (printed <= limits.output * MEGABYTE) return;
    shown.unpipe(to);
    exceed("output");
  });
}

/** A file that was to be hidden, such as a socket, may have gone since the ticket was written. */
function withoutVanished(argv: string[]): string[] {
  const isVanished = (at: number): boolean =>
    argv[at] === "--ro-bind" && argv[at + 1] === "/dev/null" && !existsSync(argv[at + 2] ?? "");
  return argv.filter((_, at) => ![at, at - 1, at - 2].some(isVanished));
}

/** Gives the exit code, once the output has drained. */
async function run(): Promise<number> {
  const child = spawn(
    "/bin/sh",
    ["-c", LIFELINE, "sh", ...withoutVanished(ticket.sandbox), "/bin/sh", "-c", SHELL, "sh", PATH],
    {
      env: { ...env, ...markOf(tree) },
      detached: true,
      stdio: ["ignore", "pipe", "pipe", scripts.pop(), "pipe"],
    },
  );
  const [stdout, stderr, lifeline] = [child.stdout as Readable, child.stderr as Readable, child.stdio[4] as Writable];
  tree.group = child.pid;
  const hasPrinted = record && keepRecord(record.file, record.label, tree);
  // Only now, so that the server always finds the ticket or the record.
  rmSync(file, { force: true });
  const [exited, closed] = [once(child, "exit"), Promise.all([once(stdout, "close"), once(stderr, "close")])];
  show(stdout, process.stdout);
  show(stderr, process.stderr);
  if (hasPrinted) stdout.on("data", hasPrinted);
  // A command's own errors come on stdout, so this is the sandbox speaking.
  let complaint = "";
  stderr.on("data", (chunk: Buffer) => (complaint = (complaint + chunk).slice(0, MAX_COMPLAINT)));
  const [code, signal] = (await exited) as [number | null, NodeJS.Signals];
  if (record) lifeline.on("error", () => {}).end("\n");
  await breach?.ended;
  do await Promise.race([closed, delay(DRAIN_MS)]);
  while (!breach && (process.stdout.writableNeedDrain || process.stderr.writableNeedDrain) && (await delay(10, true)));
  await delay(0);
  if (code === 1 && !breach && scripts.length > 0 && LOST_MOUNT.test(complaint)) return run();
  return code ?? 128 + constants.signals[signal];
}

afterAwake(limits.seconds * 1000, () => exceed("seconds"));
process.on("SIGTERM", () => void endTree(tree).then(() => process.exit(128 + constants.signals.SIGTERM)));
void (async () => {
  while (!breach) {
    await delay(WATCH_MS);
    const { processes, bytes } = (await measureProcesses(tree.since))(tree);
    if (processes > limits.processes) exceed("processes");
    else if (bytes > limits.memory * MEGABYTE) exceed("memory");
  }
})();

void run().then((code) => {
  const hasFailed = code !== 0 && code !== NOT_FOUND;
  // A pipe hides a program's failure, and one that is not known may have its own words for it.
  const mayLackNetwork = ticket.isOffline ? wasCutOff || (hasFailed && !wasBlocked) : wasCutOff && hasFailed;
  const refusals = [
    wasBlocked && (code !== 0 || ticket.isOffline) && notices.blocked,
    mayLackNetwork && notices.offline,
  ];
  const notice = [
    whole?.notice(),
    ...(breach ? [notices[breach.limit]] : refusals),
    ...(record ? takeNotices(record.file) : []),
  ]
    .filter(Boolean)
    .join("\n");
  process.stderr.write("", () =>
    process.stdout.write(notice && `\n${notice}\n`, () => process.exit(breach ? 124 : code)),
  );
});
