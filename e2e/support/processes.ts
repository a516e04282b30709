import { readdirSync, readlinkSync } from "node:fs";
import { execaSync } from "execa";

/** The ids of the processes whose working folder is under `dir`. */
export function processesIn(dir) {
  if (process.platform !== "linux") {
    return execaSync("lsof", ["-t", "-a", "-d", "cwd", "+D", dir], { reject: false, lines: true }).stdout;
  }
  return readdirSync("/proc").filter((pid) => {
    try {
      return /^\d+$/.test(pid) && readlinkSync(`/proc/${pid}/cwd`).startsWith(dir);
    } catch {
      return false;
    }
  });
}
