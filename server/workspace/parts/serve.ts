// Starting the parts of one command when its shell comes to them. Only that command's sandbox shows the socket.
import { spawn } from "node:child_process";
import { once } from "node:events";
import { mkdirSync, rmSync } from "node:fs";
import { createServer, type Socket } from "node:net";
import { constants } from "node:os";
import { join } from "node:path";
import { createInterface } from "node:readline";
import { finished } from "node:stream/promises";
import { setTimeout as delay } from "node:timers/promises";
import { z } from "zod";
import { messageOf } from "../../core/errors";
import { newId, now } from "../../core/model/items";
import { isStartOf } from "../../policy/part-matching";
import { realPlace } from "../../policy/place";
import { mask } from "../../policy/secrets";
import { endTree, markOf } from "../../system/process-tree";
import { placeOf, processTreeOf } from "../run-place";
import { masking } from "../sandbox/masking";
import { credentialsOf } from "./credentials";
import { withoutStandIns, writeStandIns } from "./stand-ins";
import { type PartContext, type PartStart, startOf } from "./starts";
import { type PartRequest, SOCKET, type ToRelay } from "./wire";

const DRAIN_MS = 1500;

const Request = z.object({ argv: z.array(z.string()), cwd: z.string(), env: z.record(z.string(), z.string()) });
const Input = z.object({ stdin: z.string().nullable() });

export type ServedParts = { folder: string; prelude: string; close(): void };

export async function serveParts(context: PartContext): Promise<ServedParts> {
  const folder = join(context.home.parts(), newId());
  const bin = join(folder, "bin");
  mkdirSync(folder, { recursive: true });
  const prelude = writeStandIns(folder, bin, context.access.parts ?? []);
  const server = createServer(
    (socket) =>
      void answer(
        context,
        bin,
        socket.on("error", () => {}),
      ),
  );
  await once(server.listen(join(folder, SOCKET)).unref(), "listening");
  const close = (): void => {
    server.close();
    rmSync(folder, { recursive: true, force: true });
  };
  return { folder, prelude, close };
}

async function answer(context: PartContext, bin: string, socket: Socket): Promise<void> {
  const { home, run, seat, access } = context;
  const send = (message: ToRelay): boolean => socket.write(`${JSON.stringify(message)}\n`);
  const lines = createInterface({ input: socket })
    .on("error", () => {})
    [Symbol.asyncIterator]();
  const left = new AbortController();
  socket.on("close", () => left.abort());
  try {
    const asked = Request.parse(JSON.parse((await lines.next()).value));
    const request: PartRequest = { ...asked, env: withoutStandIns(asked.env, bin) };
    const place = realPlace(placeOf(home, run, seat));
    const part = access.parts?.find((each) => isStartOf(each, request, place));
    const start = part && (await startOf(context, part, request, left.signal));
    if (start)
      send({ code: await runPart(context, start, { socket, lines, send }, left.signal).finally(start.release) });
    else send({ inside: true });
  } catch (error) {
    send({ stderr: Buffer.from(`${mask(messageOf(error), credentialsOf(run))}\n`).toString("base64") });
    send({ code: 1 });
  }
  socket.end();
}

type Relay = { socket: Socket; lines: AsyncIterator<string>; send(message: ToRelay): boolean };

/** It is ended if the relay is, as when its command is stopped or meets a limit. */
async function runPart(
  { home, run, seat }: PartContext,
  start: PartStart,
  { socket, lines, send }: Relay,
  left: AbortSignal,
): Promise<number> {
  left.throwIfAborted();
  const tree = { id: `${home.root}/part/${newId()}`, since: now() };
  const marks = [processTreeOf(home, run), processTreeOf(home, run, seat.id), tree].map(markOf);
  const [file = "", ...args] = start.argv;
  const child = spawn(file, args, { cwd: start.cwd, env: Object.assign({ ...start.env }, ...marks), detached: true });
  const end = (): void => void endTree({ ...tree, group: child.pid });
  left.addEventListener("abort", end);
  const secrets = start.hasCredentials ? credentialsOf(run) : [];
  const drained = (["stdout", "stderr"] as const).map((name) => {
    const output = child[name].pipe(masking(secrets));
    output.on("data", (chunk: Buffer) => {
      const text = chunk.toString("base64");
      if (!send(name === "stdout" ? { stdout: text } : { stderr: text }))
        socket.once("drain", () => output.resume()) && output.pause();
    });
    return finished(output).catch(() => {});
  });
  child.stdin.on("error", () => {});
  if (start.takesInput) {
    send({ wantsInput: true });
    void passInput(lines, child.stdin).catch(() => {});
  } else child.stdin.end();
  const [code, signal] = (await once(child, "exit")) as [number | null, NodeJS.Signals];
  // What it has left in the background stays until the seat ends, and may hold the output open.
  await Promise.race([Promise.all(drained), once(left, "abort"), untilQuiet(socket)]);
  left.removeEventListener("abort", end);
  return code ?? 128 + constants.signals[signal];
}

async function untilQuiet(socket: Socket): Promise<void> {
  do await delay(DRAIN_MS, undefined, { ref: false });
  while (socket.writableNeedDrain);
}

async function passInput(lines: AsyncIterator<string>, to: NodeJS.WritableStream): Promise<void> {
  for (let line = await lines.next(); !line.done; line = await lines.next()) {
    const { stdin } = Input.parse(JSON.parse(line.value));
    if (stdin === null) break;
    to.write(Buffer.from(stdin, "base64"));
  }
  to.end();
}
