// Ending all that a command started. A process group is not enough: agents start their commands detached, and a
// background server outlives its parent. So a command's processes carry a mark in their environment.

import { execFile } from "node:child_process";
import { readdirSync, readFileSync } from "node:fs";
import { readlink } from "node:fs/promises";
import { setTimeout as delay } from "node:timers/promises";
import { promisify } from "node:util";
import type { Env } from "./environment";
import { sha256 } from "./hash";

/**
 * `id` is unique on this machine; nothing that started before `since` is looked at. The members of its process `group`
 * count too, since a program can clear its environment, and macOS does not show that of Apple's own programs.
 */
export type ProcessTree = { id: string; since: string; group?: number | undefined };

/** `bytes` is resident memory. */
export type ProcessUsage = { processes: number; bytes: number };

type Process = { pid: number; parent: number; group: number; environment: string; bytes: number };

export function markOf(tree: ProcessTree): Env {
  return { [markName(tree)]: "1" };
}

/** How long processes get to end by themselves, in polls of 25 ms. */
const GRACE_POLLS = 60;

/** Resolves once the marked processes and their descendants are gone. */
export async function endTree(tree: ProcessTree, { atOnce = false } = {}): Promise<void> {
  const known = new Set<number>();
  for (let poll = 0; poll < GRACE_POLLS * 3; poll++) {
    const pids = members(await processes(tree.since), tree, known);
    if (pids.length === 0) return;
    for (const pid of pids) {
      if (atOnce || poll >= GRACE_POLLS) signal(pid, "SIGKILL");
      else if (!known.has(pid)) signal(pid, "SIGTERM");
      known.add(pid);
    }
    await delay(25);
  }
}

/** Looks at the machine once, and gives the function that says what a tree that began at `since` or later uses. */
export async function measureProcesses(since: string): Promise<(tree: ProcessTree) => ProcessUsage> {
  const all = await processes(since);
  return (tree) => {
    const own = new Set(members(all, tree, new Set()));
    return { processes: own.size, bytes: all.reduce((sum, { pid, bytes }) => sum + (own.has(pid) ? bytes : 0), 0) };
  };
}

/** On Linux: whether this id still names a process of the tree. */
export function isProcessOf(tree: ProcessTree, pid: number): boolean {
  return readProc(`${pid}/environ`).includes(`${markName(tree)}=`);
}

/** The ids of the processes, of this user at least, whose working folder is under `folder`. */
export async function processesIn(folder: string): Promise<number[]> {
  if (process.platform !== "linux") {
    const { stdout } = await promisify(execFile)("lsof", ["-a", "-d", "cwd", "-Fpn"], { maxBuffer: 2 ** 28 }).catch(
      // It also fails when there is one process that it may not look at.
      (error: { stdout?: string }) => (error.stdout ? { stdout: error.stdout } : Promise.reject(error)),
    );
    return [...stdout.matchAll(/^p(\d+)\n(?:f.*\n)?n(.*)$/gm)].flatMap(([, pid, cwd]) =>
      `${cwd}/`.startsWith(`${folder}/`) ? Number(pid) : [],
    );
  }
  const pids = readdirSync("/proc").filter((name) => /^\d+$/.test(name));
  const folders = await Promise.all(pids.map((pid) => readlink(`/proc/${pid}/cwd`).catch(() => "")));
  return pids.filter((_, index) => `${folders[index]}/`.startsWith(`${folder}/`)).map(Number);
}

function markName(tree: ProcessTree): string {
  return `MUSTER_JOB_${sha256(tree.id).slice(0, 16)}`;
}

function members(all: Process[], tree: ProcessTree, known: Set<number>): number[] {
  const mark = `${markName(tree)}=`;
  const isOwn = ({ pid, group, environment }: Process): boolean =>
    known.has(pid) || group === tree.group || environment.includes(mark);
  const found = new Set(all.filter(isOwn).map(({ pid }) => pid));
  // A set's iterator also visits what is added on the way.
  for (const pid of found) for (const child of all) if (child.parent === pid) found.add(child.pid);
  found.delete(process.pid);
  return [...found];
}

function signal(pid: number, name: NodeJS.Signals): void {
  try {
    process.kill(pid, name);
  } catch {
    // It ended in the meantime.
  }
}

function processes(since: string): Promise<Process[]> {
  return process.platform === "linux" ? fromProc(since) : fromPs();
}

const TICKS_PER_SECOND = 100;
const PAGE_BYTES = 4096;
/** Allows for the clock being set while a command runs. */
const CLOCK_SLACK_SECONDS = 60;

/** /proc is in memory, so reading it at once is far cheaper than through the thread pool. */
export function readProc(path: string, encoding: BufferEncoding = "latin1"): string {
  try {
    return readFileSync(`/proc/${path}`, encoding);
  } catch {
    return "";
  }
}

async function fromProc(since: string): Promise<Process[]> {
  const age = (Date.now() - Date.parse(since)) / 1000 + CLOCK_SLACK_SECONDS;
  const earliest = (Number.parseFloat(readProc("uptime")) - age) * TICKS_PER_SECOND;
  const found: Process[] = [];
  for (const pid of readdirSync("/proc").filter((name) => /^\d+$/.test(name))) {
    const stat = readProc(`${pid}/stat`);
    const [state, parent, ...rest] = stat.slice(stat.lastIndexOf(")") + 2).split(" ");
    if (!stat || state === "Z" || Number(rest[17]) < earliest) continue;
    found.push({
      pid: Number(pid),
      parent: Number(parent),
      group: Number(rest[0]),
      environment: readProc(`${pid}/environ`),
      bytes: Number(rest[19]) * PAGE_BYTES,
    });
  }
  return found;
}

async function fromPs(): Promise<Process[]> {
  const { stdout } = await promisify(execFile)("ps", ["-xEww", "-o", "pid=,ppid=,pgid=,rss=,command="], {
    maxBuffer: 2 ** 28,
  });
  return stdout
    .trim()
    .split("\n")
    .map((line) => {
      const [pid, parent, group, kilobytes] = line.trim().split(/\s+/, 4);
      return {
        pid: Number(pid),
        parent: Number(parent),
        group: Number(group),
        environment: line,
        bytes: Number(kilobytes) * 1024,
      };
    });
}
