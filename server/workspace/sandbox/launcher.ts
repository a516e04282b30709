// The launcher, through which every agent's command, set-up and check runs. It holds the command to its limits.
// Usage: launcher TICKET_FILE. A ticket works once.
// Or: launcher --take-over GROUP SINCE, for a command that the quick launcher, launcher.sh, has started.

import { spawn } from "node:child_process";
import { once } from "node:events";
import { existsSync, openSync, readFileSync, readSync, rmSync, writeFileSync } from "node:fs";
import { Socket } from "node:net";
import { constants } from "node:os";
import { delimiter } from "node:path";
import type { Readable, Writable } from "node:stream";
import { setTimeout as delay } from "node:timers/promises";
import { afterAwake } from "../../system/awake";
import { endTree, markOf, measureProcesses, type ProcessTree } from "../../system/process-tree";
import { commandEnv } from "./command-env";
import { LIFELINE, LOST_MOUNT, REFUSED_CONNECTION, REFUSED_WRITE } from "./launching";
import { masking } from "./masking";
import { keepOverflow } from "./overflow";
import { keepRecord, takeNotices, touching } from "./records";
import type { ExceededLimit, Ticket } from "./ticket";

const WATCH_MS = 400;
/** A process that the command left in the background may hold its output open for ever. */
const DRAIN_MS = 1500;
const MEGABYTE = 1_000_000;
const TRIES = 4;
const NOT_FOUND = 127;
const MAX_COMPLAINT = 10_000;

/**
 * Runs the code on descriptor 3 with both streams in one real pipe, which keeps their order and lets /dev/stderr be
 * opened. The second `cat` goes on reading once the launcher has left, so that a process in the background can still print.
 * Both outlast a script's `kill 0`, which would lose its last lines.
 */
const SHELL = `exec 5<&- 6<&-
export PATH="$1"; shift
command -v bash >/dev/null || { code=$(cat <&3); exec 3<&- 2>&1; eval "$code"; exit; }
exec bash -c 'exec > >(exec 3<&-; trap "" TERM; cat 2>/dev/null; exec cat >/dev/null 2>&1) 2>&1; exec bash -c "$0" bash' 'eval "$(cat <&3)" 3<&-'`;

/** The descriptors that the quick launcher hands over. */
const HANDED = { script: 3, lifeline: 4, ticket: 5, output: 6 };

const [file = "", group, since = new Date().toISOString()] = process.argv.slice(2);
const takesOver = file === "--take-over";
const ticket: Ticket = JSON.parse(readFileSync(takesOver ? HANDED.ticket : file, "utf8"));
const { masked, limits, notices, overflow, path, record } = ticket;
if (!takesOver) writeFileSync(file, ticket.script);
/** One for each try, since each is read from its start. */
const scripts = takesOver
  ? Array.from({ length: TRIES - 1 }, () => openSync(`/proc/self/fd/${HANDED.script}`, "r"))
  : Array.from({ length: TRIES }, () => openSync(file, "r"));

const tree: ProcessTree = { id: record?.file ?? file, since, group: takesOver ? Number(group) : undefined };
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

/** `code` is its exit code, and `lostMount` says afterwards whether it never started. */
type Started = { output: Readable[]; code: Promise<number>; lostMount(): boolean };

function start(): Started {
  const child = spawn(
    "/bin/sh",
    ["-c", LIFELINE, "sh", ...withoutVanished(ticket.sandbox), "/bin/sh", "-c", SHELL, "sh", PATH],
    {
      env: { ...commandEnv(process.env, ticket), ...markOf(tree) },
      detached: true,
      stdio: ["ignore", "pipe", "pipe", scripts.pop(), "pipe"],
    },
  );
  const [stdout, stderr, lifeline] = [child.stdout as Readable, child.stderr as Readable, child.stdio[4] as Writable];
  tree.group = child.pid;
  if (record) keepRecord(record.file, record.label, tree);
  // Only now, so that the server always finds the ticket or the record.
  if (!takesOver) rmSync(file, { force: true });
  // A command's own errors come on stdout, so this is the sandbox speaking.
  let complaint = "";
  stderr.on("data", (chunk: Buffer) => (complaint = (complaint + chunk).slice(0, MAX_COMPLAINT)));
  const code = once(child, "exit").then(([status, signal]) => {
    if (record) lifeline.on("error", () => {}).end("\n");
    return (status as number | null) ?? 128 + constants.signals[signal as NodeJS.Signals];
  });
  return { output: [stdout, stderr], code, lostMount: () => LOST_MOUNT.test(complaint) };
}

/** The quick launcher sends the exit code on stdin, which ends without one only if it has been killed. */
function takeOver(): Started {
  const output = new Socket({ fd: HANDED.output, writable: false });
  let start = "";
  output.on("data", (chunk: Buffer) => (start ||= chunk.toString("latin1", 0, MAX_COMPLAINT)));
  const code = new Promise<number>((resolve) => {
    process.stdin.on("end", endAndLeave).once("data", (line) => {
      process.stdin.off("end", endAndLeave);
      new Socket({ fd: HANDED.lifeline, readable: false }).on("error", () => {}).end("\n");
      resolve(Number(line.toString()));
    });
  });
  // A command may print such words itself, but then its shell has read its code.
  const lostMount = (): boolean => LOST_MOUNT.test(start) && readSync(HANDED.script, Buffer.alloc(1)) > 0;
  return { output: [output], code, lostMount };
}

/** Gives the exit code, once the output has drained. */
async function follow({ output, code: exited, lostMount }: Started): Promise<number> {
  const closed = Promise.all(output.map((stream) => once(stream, "close")));
  for (const [index, stream] of output.entries()) show(stream, index === 0 ? process.stdout : process.stderr);
  if (record) output[0]?.on("data", touching(record.file));
  const code = await exited;
  await breach?.ended;
  do await Promise.race([closed, delay(DRAIN_MS)]);
  while (!breach && (process.stdout.writableNeedDrain || process.stderr.writableNeedDrain) && (await delay(10, true)));
  await delay(0);
  return code === 1 && !breach && scripts.length > 0 && lostMount() ? follow(start()) : code;
}

function endAndLeave(): void {
  void endTree(tree).then(() => process.exit(128 + constants.signals.SIGTERM));
}

afterAwake(limits.seconds * 1000, () => exceed("seconds"));
process.on("SIGTERM", endAndLeave);
void (async () => {
  // A command that is taken over has had its first while.
  for (let wait = takesOver ? WATCH_MS / 4 : WATCH_MS; !breach; wait = WATCH_MS) {
    await delay(wait);
    const { processes, bytes } = (await measureProcesses(tree.since))(tree);
    if (processes > limits.processes) exceed("processes");
    else if (bytes > limits.memory * MEGABYTE) exceed("memory");
  }
})();

void follow(takesOver ? takeOver() : start()).then((code) => {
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
