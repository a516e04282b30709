// Room on the disk, and how much of it a folder takes.
import { existsSync, statfsSync } from "node:fs";
import { execa } from "execa";
import { Problem } from "../core/errors";

/** Work waits below this, so that what is under way can still be written down. */
const RESERVE_BYTES = 32_000_000;

/** The Problem if the disk of one of these folders is full, or nearly. */
export function lackOfRoom(...folders: string[]): Problem | null {
  const full = folders.find((folder) => {
    const stats = existsSync(folder) ? statfsSync(folder) : null;
    return stats !== null && stats.blocks > 0 && stats.bavail * stats.bsize < RESERVE_BYTES;
  });
  const fix = "Free some space, by archiving a run for one. The work waits, and then goes on by itself.";
  return full ? new Problem(`The disk that holds ${full} is full.`, fix, "no-room") : null;
}

export function assertRoom(...folders: string[]): void {
  const problem = lackOfRoom(...folders);
  if (problem) throw problem;
}

export async function bytesIn(folders: string[]): Promise<number> {
  const present = folders.filter(existsSync);
  if (present.length === 0) return 0;
  // It fails for a file that goes while it counts, and still gives the sum.
  const { stdout } = await execa("du", ["-skc", ...present], { reject: false });
  return 1024 * (Number.parseInt(stdout.split("\n").at(-1) ?? "", 10) || 0);
}

/** By folder, counted by one program. A folder that is not there is left out. */
export async function bytesInEach(folders: string[]): Promise<Map<string, number>> {
  const present = folders.filter(existsSync);
  if (present.length === 0) return new Map();
  const { stdout } = await execa("du", ["-sk", ...present], { reject: false });
  return new Map([...stdout.matchAll(/^(\d+)\t(.*)$/gm)].map(([, size, folder = ""]) => [folder, 1024 * Number(size)]));
}
