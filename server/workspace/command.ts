// Running a set-up or check command: with a free port, a time limit and its output in a file.

import { spawn } from "node:child_process";
import { once } from "node:events";
import { createWriteStream } from "node:fs";
import { mkdir, open } from "node:fs/promises";
import { dirname } from "node:path";
import { finished } from "node:stream/promises";
import type { Output } from "../core/api/views";
import { LIMITS } from "../core/limits";
import type { Check } from "../core/model/evidence";
import { afterAwake } from "../system/awake";
import { type Env, workEnv } from "../system/environment";
import { freePort } from "../system/ports";
import { endTree, markOf, type ProcessTree } from "../system/process-tree";

export type Command = {
  argv: [string, ...string[]];
  cwd: string;
  env: Env;
  /** Whether `env` is all that it gets. */
  isWhole?: boolean;
  log: string;
  timeoutSeconds: number;
  tree: ProcessTree;
};

export type CommandEnding = Pick<Check, "status" | "note">;

/** Test runners sum up at the end, so past the limit this much of the end is still kept. */
const KEPT_TAIL = 256 * 1024;

export async function runCommand(
  { argv, cwd, env, isWhole, log, timeoutSeconds, tree }: Command,
  signal: AbortSignal,
): Promise<CommandEnding> {
  await mkdir(dirname(log), { recursive: true });
  const port = await freePort();
  const output = boundedLog(log);
  const child = spawn(argv[0], argv.slice(1), {
    cwd,
    env: { ...(!isWhole && workEnv()), CI: "true", PORT: String(port), ...env, ...markOf(tree) },
    detached: true,
    stdio: ["ignore", "pipe", "pipe"],
  });
  for (const stream of [child.stdout, child.stderr]) stream.on("data", output.write);
  const drained = Promise.allSettled([finished(child.stdout), finished(child.stderr)]);
  const timeout = new AbortController();
  const cancelTimeout = afterAwake(timeoutSeconds * 1000, () => timeout.abort());
  const stop = AbortSignal.any([signal, timeout.signal]);
  const [code, killedBy] = await once(child, "exit", { signal: stop })
    .catch((error: unknown) => {
      if (!stop.aborted) throw error;
      return [];
    })
    .finally(cancelTimeout);
  const ending = endingOf(code, killedBy, signal.aborted, timeoutSeconds);

  await endTree(tree);
  // Something that escaped may hold the pipe open for ever.
  const abandon = setTimeout(() => child.stdout.destroy() && child.stderr.destroy(), 2000);
  await drained;
  clearTimeout(abandon);
  await output.close(ending.status === "timed-out" ? `\n[Muster: ${ending.note}]\n` : "");
  return ending;
}

function endingOf(code: unknown, killedBy: unknown, cancelled: boolean, seconds: number): CommandEnding {
  if (cancelled) return { status: "cancelled", note: "was cancelled" };
  if (code === 0) return { status: "passed", note: null };
  if (code === 127) return { status: "failed", note: "exited with 127 (a program was not found)" };
  if (code !== undefined)
    return { status: "failed", note: killedBy ? `was ended by ${killedBy}` : `exited with ${code}` };
  const fix = "make it finish by itself (no watch mode, no open server) or raise its timeout";
  return { status: "timed-out", note: `timed out after ${seconds} s and was ended: ${fix}` };
}

function boundedLog(path: string): { write(chunk: Buffer): void; close(lastWords: string): Promise<void> } {
  const file = createWriteStream(path);
  const written = finished(file);
  written.catch(() => {});
  let size = 0;
  let tail = Buffer.alloc(0);
  return {
    write(chunk) {
      size += chunk.length;
      if (size <= LIMITS.output) file.write(chunk);
      else tail = Buffer.concat([tail, chunk]).subarray(-KEPT_TAIL);
    },
    close(lastWords) {
      if (tail.length > 0) file.write(`\n[Muster: the output passed ${LIMITS.output} bytes; only its end follows]\n`);
      file.end(Buffer.concat([tail, Buffer.from(lastWords)]));
      return written;
    },
  };
}

/** What a log holds from `from` on or, if that is more than `limit` bytes, its end. */
export async function readLog(path: string, from: number, limit: number): Promise<Output> {
  const file = await open(path).catch(() => null);
  if (!file) return { text: "", next: 0, skipped: 0 };
  try {
    const { size } = await file.stat();
    const start = Math.min(size, Math.max(from, size - limit));
    const { buffer } = await file.read(Buffer.alloc(size - start), 0, size - start, start);
    // A character that is only half written stays for the next read.
    const half = /(?:[\xc0-\xdf]|[\xe0-\xef][\x80-\xbf]?|[\xf0-\xf7][\x80-\xbf]{0,2})$/.exec(
      buffer.subarray(-3).toString("latin1"),
    );
    const whole = buffer.length - (half?.[0].length ?? 0);
    const text = new TextDecoder().decode(buffer.subarray(0, whole));
    return { text, next: start + whole, skipped: Math.max(0, start - from) };
  } finally {
    await file.close();
  }
}
