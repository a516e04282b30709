import { readdirSync, readFileSync, readlinkSync } from "node:fs";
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

/** One of them may end with another, before its turn has come. */
export function kill(pids) {
  if (pids.length === 0) throw new Error("There is no process to kill.");
  for (const pid of pids) {
    try {
      process.kill(Number(pid), "SIGKILL");
    } catch (error) {
      if (error.code !== "ESRCH") throw error;
    }
  }
}

/** Empty if it has ended. */
export function commandOf(pid) {
  try {
    return readFileSync(`/proc/${pid}/cmdline`, "utf8");
  } catch {
    return "";
  }
}
