// Ending all that a job started. A process group is not enough: agents start their commands detached, and a
// background server outlives its parent. So a job's processes carry a mark in their environment.

import { execFile } from "node:child_process";
import { readdirSync, readFileSync } from "node:fs";
import { readlink } from "node:fs/promises";
import { setTimeout as delay } from "node:timers/promises";
import { promisify } from "node:util";
import type { Env } from "./environment";
import { sha256 } from "./hash";

/** `id` is unique on this machine; nothing that started before `since` is looked at. */
export type Job = { id: string; since: string };

type Process = { pid: number; parent: number; marked: boolean; bytes: number };

export function markOf(job: Job): Env {
  return { [markName(job)]: "1" };
}

/** How long processes get to end by themselves, in polls of 25 ms. */
const GRACE_POLLS = 60;

/** Resolves once the marked processes and their descendants are gone. */
export async function endTree(job: Job, { atOnce = false } = {}): Promise<void> {
  const known = new Set<number>();
  for (let poll = 0; poll < GRACE_POLLS * 3; poll++) {
    const pids = members(await processes(job), known);
    if (pids.length === 0) return;
    for (const pid of pids) {
      if (atOnce || poll >= GRACE_POLLS) signal(pid, "SIGKILL");
      else if (!known.has(pid)) signal(pid, "SIGTERM");
      known.add(pid);
    }
    await delay(25);
  }
}

/** `bytes` is resident memory. */
export async function usageOf(job: Job): Promise<{ processes: number; bytes: number }> {
  const all = await processes(job);
  const own = new Set(members(all, new Set()));
  return { processes: own.size, bytes: all.reduce((sum, { pid, bytes }) => sum + (own.has(pid) ? bytes : 0), 0) };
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

function markName(job: Job): string {
  return `MUSTER_JOB_${sha256(job.id).slice(0, 16)}`;
}

function members(all: Process[], known: Set<number>): number[] {
  const found = new Set(all.filter(({ pid, marked }) => marked || known.has(pid)).map(({ pid }) => pid));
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

function processes(job: Job): Promise<Process[]> {
  return process.platform === "linux" ? fromProc(job) : fromPs(job);
}

const TICKS_PER_SECOND = 100;
const PAGE_BYTES = 4096;
/** Allows for the clock being set while a job runs. */
const CLOCK_SLACK_SECONDS = 60;

/** /proc is in memory, so reading it at once is far cheaper than through the thread pool. */
function read(path: string): string {
  try {
    return readFileSync(`/proc/${path}`, "latin1");
  } catch {
    return "";
  }
}

async function fromProc(job: Job): Promise<Process[]> {
  const age = (Date.now() - Date.parse(job.since)) / 1000 + CLOCK_SLACK_SECONDS;
  const earliest = (Number.parseFloat(read("uptime")) - age) * TICKS_PER_SECOND;
  const found: Process[] = [];
  for (const pid of readdirSync("/proc").filter((name) => /^\d+$/.test(name))) {
    const stat = read(`${pid}/stat`);
    const [state, parent, ...rest] = stat.slice(stat.lastIndexOf(")") + 2).split(" ");
    if (!stat || state === "Z" || Number(rest[17]) < earliest) continue;
    const marked = read(`${pid}/environ`).includes(`${markName(job)}=`);
    found.push({ pid: Number(pid), parent: Number(parent), marked, bytes: Number(rest[19]) * PAGE_BYTES });
  }
  return found;
}

async function fromPs(job: Job): Promise<Process[]> {
  const { stdout } = await promisify(execFile)("ps", ["-xEww", "-o", "pid=,ppid=,rss=,command="], {
    maxBuffer: 2 ** 28,
  });
  return stdout
    .trim()
    .split("\n")
    .map((line) => {
      const [pid, parent, kilobytes] = line.trim().split(/\s+/, 3);
      return {
        pid: Number(pid),
        parent: Number(parent),
        marked: line.includes(`${markName(job)}=`),
        bytes: Number(kilobytes) * 1024,
      };
    });
}
