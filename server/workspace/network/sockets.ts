// This machine's services also listen on sockets in its file system, which a network namespace does not hide.
import { lstatSync, realpathSync } from "node:fs";
import { readProc } from "../../system/process-tree";

/** Looking up a user's name goes through these, and gives nothing away. */
const NAME_SERVICES = /^\/(var\/)?run\/(nscd|systemd\/userdb)\/|^\/var\/lib\/sss\/pipes\/nss$/;

export function machineSockets(): string[] {
  const bound = new Set(readProc("self/net/unix", "utf8").match(/(?<= )\/.*/g));
  return [...bound].flatMap((path) => {
    try {
      return !NAME_SERVICES.test(path) && lstatSync(path).isSocket() ? realpathSync(path) : [];
    } catch {
      // It is gone, or out of this user's reach.
      return [];
    }
  });
}
