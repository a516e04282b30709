// The launcher, through which every agent's command, set-up and check runs. It holds the command to its limits.
// Usage: launcher TICKET_FILE. A ticket works once.

import { spawn } from "node:child_process";
import { once } from "node:events";
import { readFileSync, rmSync } from "node:fs";
import { constants } from "node:os";
import type { Readable, Writable } from "node:stream";
import { setTimeout as delay } from "node:timers/promises";
import { isSecretVariable } from "../../policy/secrets";
import { endTree, markOf, usageOf } from "../../system/process-tree";
import { masking } from "./masking";
import { keepOverflow } from "./overflow";
import type { Breach, Ticket } from "./ticket";

const WATCH_MS = 400;
/** A job that the command left in the background may hold its output open for ever. */
const DRAIN_MS = 1500;
const MEGABYTE = 1_000_000;
const REFUSED_WRITE = process.platform === "darwin" ? /operation not permitted/i : /read-only file system/i;
/** bubblewrap gives up, before the command starts, if a path such as an entry of /tmp goes away while it is being mounted. */
const LOST_MOUNT = /^bwrap: .*(No such file or directory|mount table)/;
const TRIES = 4;
const MAX_COMPLAINT = 10_000;

const file = process.argv[2] ?? "";
const {
  argv,
  env: changes,
  keptSecrets,
  masked,
  limits,
  notices,
  overflow,
}: Ticket = JSON.parse(readFileSync(file, "utf8"));
rmSync(file);

const job = { id: file, since: new Date().toISOString() };
const changed = new Set(Object.keys(changes).map((name) => name.toLowerCase()));
const isKept = (name: string): boolean =>
  !changed.has(name.toLowerCase()) && (keptSecrets === "all" || keptSecrets.includes(name) || !isSecretVariable(name));
const inherited = Object.entries(process.env).filter(([name]) => isKept(name));
const env = Object.fromEntries([
  ...inherited,
  ...Object.entries(changes).flatMap(([name, value]) => (value === null ? [] : [[name, value]])),
]);

let breach: { limit: Breach; ended: Promise<void> } | undefined;
const whole = overflow && keepOverflow(overflow);
let printed = 0;
let wasBlocked = false;

function exceed(limit: Breach): void {
  breach ??= { limit, ended: endTree(job, { atOnce: limit !== "seconds" }) };
}

function show(from: Readable, to: Writable): void {
  const shown = masked.length > 0 ? from.pipe(masking(masked)) : from;
  shown.pipe(to, { end: false });
  shown.on("data", (chunk: Buffer) => breach || whole?.take(chunk));
  from.on("data", (chunk: Buffer) => {
    printed += chunk.length;
    wasBlocked ||= REFUSED_WRITE.test(chunk.toString("latin1"));
    if (printed <= limits.output * MEGABYTE) return;
    shown.unpipe(to);
    exceed("output");
  });
}

/** Gives the exit code, once the output has drained. */
async function run(triesLeft: number): Promise<number> {
  const child = spawn(argv[0], argv.slice(1), { env: { ...env, ...markOf(job) }, stdio: ["ignore", "pipe", "pipe"] });
  const [exited, closed] = [once(child, "exit"), once(child, "close")];
  show(child.stdout, process.stdout);
  show(child.stderr, process.stderr);
  // A command's own errors come on stdout, so this is the sandbox speaking.
  let complaint = "";
  child.stderr.on("data", (chunk: Buffer) => (complaint = (complaint + chunk).slice(0, MAX_COMPLAINT)));
  const [code, signal] = (await exited) as [number | null, NodeJS.Signals];
  await breach?.ended;
  do await Promise.race([closed, delay(DRAIN_MS)]);
  while (!breach && (process.stdout.writableNeedDrain || process.stderr.writableNeedDrain) && (await delay(10, true)));
  await delay(0);
  if (code === 1 && !breach && triesLeft > 1 && LOST_MOUNT.test(complaint)) return run(triesLeft - 1);
  return code ?? 128 + constants.signals[signal];
}

setTimeout(() => exceed("seconds"), limits.seconds * 1000);
void (async () => {
  while (!breach) {
    await delay(WATCH_MS);
    const { processes, bytes } = await usageOf(job);
    if (processes > limits.processes) exceed("processes");
    else if (bytes > limits.memory * MEGABYTE) exceed("memory");
  }
})();

void run(TRIES).then((code) => {
  const ending = breach ? notices[breach.limit] : wasBlocked && code !== 0 ? notices.blocked : "";
  const notice = [whole?.notice(), ending].filter(Boolean).join("\n");
  process.stderr.write("", () =>
    process.stdout.write(notice && `\n${notice}\n`, () => process.exit(breach ? 124 : code)),
  );
});
