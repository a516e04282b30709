// A network of its own, on Linux: a namespace with only a loopback, which an idle process holds.
import { spawn } from "node:child_process";
import { once } from "node:events";
import type { Server, Socket } from "node:net";
import type { Readable } from "node:stream";
import { json } from "node:stream/consumers";
import { execa } from "execa";
import { z } from "zod";
import type { Env } from "../../system/environment";
import { readProc } from "../../system/process-tree";

/** As the first process, bash reaps orphans, and nothing inside can end it. */
const IDLE = ["bash", "-c", "exec 3<> <(:); while :; do read -ru 3; done", "muster"];

/** bubblewrap cannot join a network, so nsenter does, with the user namespace that owns it. */
export function inNetwork(holder: number): [string, ...string[]] {
  return ["nsenter", "--target", String(holder), "--user", "--net", "--preserve-credentials"];
}

export function startNetwork(marks: Env, outlives: boolean): Promise<number> {
  return startHolder(["bwrap", "--unshare-user", "--unshare-net", "--dev-bind", "/", "/"], marks, outlives);
}

/** Gives the id of the idle process, once bubblewrap has made its namespaces. Unless it `outlives` this process, it ends with it. */
export async function startHolder(bubblewrap: string[], marks: Env, outlives = true): Promise<number> {
  // The shell stays as bubblewrap's parent, so that the holder outlives the server, and ends with what `marks` name.
  const shell = `"$@" & exec 3>&-; ${outlives ? "wait" : "read -r _"}`;
  const argv = ["-c", shell, "sh", ...bubblewrap, "--die-with-parent", "--info-fd", "3", ...IDLE];
  const holder = spawn("/bin/sh", argv, {
    cwd: "/",
    env: { PATH: process.env.PATH, ...marks },
    detached: true,
    stdio: [outlives ? "ignore" : "pipe", "ignore", "ignore", "pipe"],
  });
  holder.on("error", () => {}).unref();
  (holder.stdin as Socket | null)?.unref();
  const pid = z.object({ "child-pid": z.int() }).parse(await json(holder.stdio[3] as Readable))["child-pid"];
  // It may still be mapping its user, which is done once it runs bash.
  await execa("/bin/sh", [
    "-c",
    'while [ "$(cat /proc/$0/comm)" = bwrap ]; do sleep 0.01; done; [ -e /proc/$0 ]',
    String(pid),
  ]);
  return pid;
}

/** Either address will do. On a busy machine, Node would by default give up on the first before it has seen the answer. */
export const LOCALHOST = { host: "localhost", autoSelectFamily: true, autoSelectFamilyAttemptTimeout: 30_000 };

/** A socket stays in the network in which it was made, whichever process holds it. */
const MAKES_SOCKET = `const net = require("node:net"), [, how, port] = process.argv;
const made = how === "listen" ? net.createServer().listen(+port, "127.0.0.1") : net.connect({ port: +port, ...${JSON.stringify(LOCALHOST)} });
made.on("error", () => process.exit()).on(how === "listen" ? "listening" : "connect", () => process.send("made", made, () => process.exit()));`;

async function socketIn(holder: number, how: "listen" | "connect", port: number): Promise<unknown> {
  const [file = "", ...args] = [...inNetwork(holder), process.execPath, "-e", MAKES_SOCKET, how, String(port)];
  const child = spawn(file, args, {
    cwd: "/",
    env: { PATH: process.env.PATH },
    stdio: ["ignore", "ignore", "ignore", "ipc"],
  });
  let socket: unknown;
  child.on("message", (_, made) => (socket = made));
  // Until it has exited, it could take a connection that is meant for this process.
  await once(child, "close").catch(() => {});
  return socket;
}

/** Undefined if the port is taken there. */
export async function listenIn(holder: number, port: number): Promise<Server | undefined> {
  return (await socketIn(holder, "listen", port)) as Server | undefined;
}

/** Undefined if nothing listens there. */
export async function connectIn(holder: number, port: number): Promise<Socket | undefined> {
  return (await socketIn(holder, "connect", port)) as Socket | undefined;
}

/** The ports that are listened on in the network of a process, by the numbers of their sockets. */
export function listeningPorts(pid: number | "self"): Map<string, number> {
  const rows = ["tcp", "tcp6"].flatMap((table) => readProc(`${pid}/net/${table}`).split("\n"));
  const listening = rows.map((row) => row.trim().split(/\s+/)).filter((cells) => cells[3] === "0A");
  return new Map(listening.map((cells) => [cells[9] ?? "", Number.parseInt(cells[1]?.split(":")[1] ?? "", 16)]));
}
