// The namespaces that a seat's commands share on Linux, so that one command can see and end what another has started.
// An idle process holds them. It carries the seat's marks, so it ends with the seat and takes all of its background processes along.
import { spawn } from "node:child_process";
import { readFile, writeFile } from "node:fs/promises";
import type { Readable } from "node:stream";
import { json } from "node:stream/consumers";
import { execa } from "execa";
import { z } from "zod";
import type { Env } from "../../system/environment";
import { endTree, isProcessOf, markOf, type ProcessTree } from "../../system/process-tree";
import { readOnlySandbox } from "./bubblewrap";

/** The ids of the processes that hold them. `network` is null where the seat uses the machine's own. */
const Namespaces = z.object({ processes: z.int(), network: z.int().nullable() });
export type Namespaces = z.infer<typeof Namespaces>;

/** As the first process, bash reaps orphans, and nothing inside can end it. */
const IDLE = "exec 3<> <(:); while :; do read -ru 3; done";

/** Its one capability keeps commands, which have none, from looking at the disk through /proc/1/root. */
const HOLDER = [
  ...["bwrap", "--unshare-user", "--unshare-pid", "--as-pid-1", "--die-with-parent"],
  ...["--ro-bind", "/", "/", "--proc", "/proc", "--cap-drop", "ALL", "--cap-add", "CAP_KILL"],
  ...["--info-fd", "3", "bash", "-c", IDLE, "seat"],
];

/** bubblewrap cannot join a network, so nsenter does, from a user namespace around the one that bubblewrap joins. */
const NETWORK_HOLDER = [
  ...["bwrap", "--unshare-user", "--unshare-net", "--die-with-parent"],
  ...["--dev-bind", "/", "/", "--info-fd", "4"],
];

/** Starts them unless `file` names those of a live holder. Null where they cannot be had: each command then gets its own. */
export async function seatNamespaces(
  file: string,
  tree: ProcessTree,
  marks: Env,
  offline: boolean,
): Promise<Namespaces | null> {
  const known = Namespaces.nullable().safeParse(await readFile(file, "utf8").then(JSON.parse, () => undefined)).data;
  if (known === null || (known && isProcessOf(tree, known.processes))) return known;
  const started = await start({ ...marks, ...markOf(tree) }, offline).catch(() => null);
  if (!started) await endTree(tree, { atOnce: true });
  await writeFile(file, JSON.stringify(started));
  return started;
}

async function start(marks: Env, offline: boolean): Promise<Namespaces> {
  // The shell stays as bubblewrap's parent, so that the holder outlives the server and not the seat.
  const argv = ["-c", '"$@" & exec 3>&- 4>&-; wait', "sh", ...(offline ? NETWORK_HOLDER : []), ...HOLDER];
  const holder = spawn("/bin/sh", argv, {
    cwd: "/",
    env: { PATH: process.env.PATH, ...marks },
    detached: true,
    stdio: ["ignore", "ignore", "ignore", "pipe", offline ? "pipe" : "ignore"],
  });
  holder.on("error", () => {}).unref();
  const pidOn = async (descriptor: 3 | 4): Promise<number> =>
    z.object({ "child-pid": z.int() }).parse(await json(holder.stdio[descriptor] as Readable))["child-pid"];
  const [processes, network] = await Promise.all([pidOn(3), offline ? pidOn(4) : null]);
  // The holder may still be mapping its user, which is done once it runs bash.
  const ready = 'until [ "$(cat /proc/$0/comm)" != bwrap ]; do sleep 0.01; done; exec "$@"';
  await execa("/bin/sh", [
    "-c",
    ready,
    String(processes),
    ...readOnlySandbox({ processes, network }, !offline),
    "true",
  ]);
  return { processes, network };
}
