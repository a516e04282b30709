// Ending all that a job started. A process group is not enough: agents start their commands detached, and a
// background server outlives its parent. So a job's processes carry a mark in their environment.
import { createHash } from "node:crypto";
import { readdir, readFile } from "node:fs/promises";
import { setTimeout as delay } from "node:timers/promises";
import { execa } from "execa";
import type { Env } from "./environment";

/** `id` is unique on this machine; nothing that started before `since` is looked at. */
export type Job = { id: string; since: string };

type Process = { pid: number; parent: number; marked: boolean };

export function markOf(job: Job): Env {
  return { [markName(job)]: "1" };
}

/** How long processes get to end by themselves, in polls of 25 ms. */
const GRACE_POLLS = 60;

/** Resolves once the marked processes and their descendants are gone. */
export async function endTree(job: Job): Promise<void> {
  const known = new Set<number>();
  for (let poll = 0; poll < GRACE_POLLS * 3; poll++) {
    const pids = members(await processes(job), known);
    if (pids.length === 0) return;
    for (const pid of pids) {
      if (poll >= GRACE_POLLS) signal(pid, "SIGKILL");
      else if (!known.has(pid)) signal(pid, "SIGTERM");
      known.add(pid);
    }
    await delay(25);
  }
}

function markName(job: Job): string {
  return `MUSTER_JOB_${createHash("sha256").update(job.id).digest("hex").slice(0, 16)}`;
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
/** Allows for the clock being set while a job runs. */
const CLOCK_SLACK_SECONDS = 60;

async function fromProc(job: Job): Promise<Process[]> {
  const read = (path: string): Promise<string> => readFile(`/proc/${path}`, "latin1").catch(() => "");
  const age = (Date.now() - Date.parse(job.since)) / 1000 + CLOCK_SLACK_SECONDS;
  const earliest = (Number.parseFloat(await read("uptime")) - age) * TICKS_PER_SECOND;
  const found: Process[] = [];
  for (const pid of (await readdir("/proc")).filter((name) => /^\d+$/.test(name))) {
    const stat = await read(`${pid}/stat`);
    const [state, parent, ...rest] = stat.slice(stat.lastIndexOf(")") + 2).split(" ");
    if (!stat || state === "Z" || Number(rest[17]) < earliest) continue;
    const marked = (await read(`${pid}/environ`)).includes(`${markName(job)}=`);
    found.push({ pid: Number(pid), parent: Number(parent), marked });
  }
  return found;
}

async function fromPs(job: Job): Promise<Process[]> {
  const { stdout } = await execa("ps", ["-xEww", "-o", "pid=,ppid=,command="], { lines: true });
  return stdout.map((line) => {
    const [pid, parent] = line.trim().split(/\s+/, 2);
    return { pid: Number(pid), parent: Number(parent), marked: line.includes(`${markName(job)}=`) };
  });
}
