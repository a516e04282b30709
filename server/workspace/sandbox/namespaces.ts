// The namespaces that the commands of one seat or check share on Linux. An idle process holds each, and carries the marks
// of those whom it serves, so that it ends with them. That of a seat's processes takes its background processes along.
import { mkdir, readFile, writeFile } from "node:fs/promises";
import { dirname } from "node:path";
import { execa } from "execa";
import { z } from "zod";
import type { Home } from "../../system/home";
import { endTree, isProcessOf, markOf, type ProcessTree } from "../../system/process-tree";
import { inNetwork, startHolder, startNetwork } from "../network/holder";
import { processTreeOf, type WorkspaceRun } from "../run-place";
import { readOnlySandbox } from "./bubblewrap";

/** The ids of the processes that hold them. With no `network`, a command that needs one gets a new one. */
const Namespaces = z.object({ processes: z.int(), network: z.int().nullable() });
export type Namespaces = z.infer<typeof Namespaces>;

/** Its one capability keeps commands, which have none, from looking at the disk through /proc/1/root. */
const PROCESS_HOLDER = [
  ...["bwrap", "--unshare-user", "--unshare-pid", "--as-pid-1"],
  ...["--ro-bind", "/", "/", "--proc", "/proc", "--cap-drop", "ALL", "--cap-add", "CAP_KILL"],
];

const starting = new Map<string, Promise<unknown>>();

/** Starts it unless `file` names a live one. Null where it cannot be had, which is not tried again. */
function held<Held>(
  file: string,
  tree: ProcessTree,
  schema: z.ZodType<Held>,
  pidOf: (held: Held) => number,
  start: () => Promise<Held>,
): Promise<Held | null> {
  const look = async (): Promise<Held | null> => {
    const known = schema.nullable().safeParse(
      await readFile(file, "utf8")
        .then(JSON.parse)
        .catch(() => undefined),
    ).data;
    if (known === null || (known && isProcessOf(tree, pidOf(known)))) return known;
    const started = await start().catch(() => null);
    if (!started) await endTree(tree, { atOnce: true });
    await mkdir(dirname(file), { recursive: true });
    await writeFile(file, JSON.stringify(started));
    return started;
  };
  const result = (starting.get(file) ?? Promise.resolve()).then(look, look);
  const forget = (): boolean => starting.get(file) === result && starting.delete(file);
  starting.set(file, result);
  result.then(forget, forget);
  return result;
}

export function networkTreeOf(home: Home, run: WorkspaceRun, seat: string): ProcessTree {
  return processTreeOf(home, run, `/network/${seat}`);
}

/** It outlasts the seat's program, since its services do. That of a check, whose id starts with a dot, ends with Muster. */
export function networkOf(home: Home, run: WorkspaceRun, seat: string): Promise<number | null> {
  const tree = networkTreeOf(home, run, seat);
  const marks = { ...markOf(processTreeOf(home, run)), ...markOf(tree) };
  return held(
    home.shell(run.id, seat, "network.json"),
    tree,
    z.int(),
    (pid) => pid,
    async () => {
      const holder = await startNetwork(marks, !seat.startsWith("."));
      const [file = "", ...args] = [...inNetwork(holder), "true"];
      await execa(file, args);
      return holder;
    },
  );
}

/** With none, each command gets namespaces of its own. */
export function seatNamespaces(home: Home, run: WorkspaceRun, seat: string): Promise<Namespaces | null> {
  const tree = processTreeOf(home, run, `/shell/${seat}`);
  const marks = { ...markOf(processTreeOf(home, run)), ...markOf(processTreeOf(home, run, seat)), ...markOf(tree) };
  return held(
    home.shell(run.id, seat, "namespaces.json"),
    tree,
    Namespaces,
    ({ processes }) => processes,
    async () => {
      const network = await networkOf(home, run, seat);
      // Its user namespace lies inside the network's, so that a command can join both.
      const outer = network === null ? [] : inNetwork(network);
      const processes = await startHolder([...outer, ...PROCESS_HOLDER], marks);
      const [file, ...args] = readOnlySandbox({ processes, network }, network === null);
      await execa(file, [...args, "true"]);
      return { processes, network };
    },
  );
}
