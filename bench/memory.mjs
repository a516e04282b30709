// What the server and the keeper hold in memory for 30 agents whose terminals are full, and are all being watched.
import { constants } from "node:fs";
import { writeFile } from "node:fs/promises";
import { freemem } from "node:os";
import { join } from "node:path";
import { setTimeout as delay } from "node:timers/promises";
import { execa } from "execa";
import { io } from "socket.io-client";
import { SUM, wait } from "../e2e/support/projects";
import { figure, inWorld, median, ratio, useStandIn } from "./figures.mjs";

const AGENTS = 30;
const ROOM_FOR_PI = 6e9;
/** For each terminal; more than its scrollback holds. */
const OUTPUT_BYTES = 1_000_000;
const STEPS = [{ read: "sum.js" }, { shell: "git log --stat" }, { send: { to: "owner", ask: "What next?" } }, wait];

/** Coloured lines over a status line that is drawn again after each few, as agent programs do it. */
function output(mark) {
  const frames = [];
  for (let size = 0; size < OUTPUT_BYTES; size += frames.at(-1).length) {
    const lines = Array.from({ length: 8 }, (_, index) => {
      const line = frames.length * 8 + index;
      const code = `total${line} = sum(left, right);`.padEnd(20 + (line % 60), " /");
      return `\x1b[38;2;128;128;128m${line}\x1b[39m \x1b[38;2;86;156;214mconst\x1b[39m ${code}\x1b[0m\r\n`;
    });
    frames.push(`\x1b[?2026h\x1b[1A\r\x1b[2K${lines.join("")}\x1b[2mWorking… ${size}\x1b[0m\r\n\x1b[?2026l`);
  }
  return `${frames.join("")}${mark}\r\n`;
}

async function processes() {
  const { stdout } = await execa("ps", ["-axww", "-o", "pid=,ppid=,rss=,tty=,command="], { lines: true });
  return stdout.map((line) => {
    const [pid, parent, kilobytes, tty, ...command] = line.trim().split(/\s+/);
    return { pid: Number(pid), parent: Number(parent), megabytes: (kilobytes * 1024) / 1e6, tty, command };
  });
}

/** Follows every terminal as the dashboard does, and gives the latest text of each. */
function watch(socket, runs) {
  const latest = new Map();
  socket.on("terminal", (view, { screen, bytes, text, offset }) => {
    latest.set(view, (screen ?? latest.get(view) + (text ?? bytes ?? "")).slice(-10_000));
    if (offset !== undefined) socket.emit("terminal:ack", view, offset);
  });
  for (const runId of runs) socket.emit("terminal:attach", { view: runId, runId, seat: "builder" });
  return () => runs.map((runId) => latest.get(runId) ?? "");
}

async function startAgents(world, server) {
  const repo = world.repo(SUM);
  const runs = [];
  // A few at a time, since a program that takes too long to start is given up on.
  const startSome = async (count) => {
    for (let started = 0; started < count; started++) {
      const id = await server.launch(repo, { builder: STEPS }, { team: "solo" });
      await server.need(id, "message");
      runs.push(id);
    }
  };
  await Promise.all([1, 2, 3].map(() => startSome(AGENTS / 3)));
  return runs;
}

async function measure(server, runs, socket) {
  const texts = watch(socket, runs);
  const started = await processes();
  const keeper = started.find(
    ({ parent, command }) => parent === server.child.pid && command.some((word) => word.endsWith("keeper.js")),
  );
  const ttys = started.filter(({ parent }) => parent === keeper.pid).map(({ tty }) => join("/dev", tty));
  if (ttys.length !== AGENTS) throw new Error(`${ttys.length} agents are running, not ${AGENTS}.`);

  /** It goes to each agent's own terminal device: a script would take Pi many minutes to draw as much. */
  async function print(round) {
    const mark = `end of round ${round}.`;
    const text = output(mark);
    await Promise.all(ttys.map((tty) => writeFile(tty, text, { flag: constants.O_WRONLY | constants.O_NOCTTY })));
    for (const deadline = Date.now() + 60_000; !texts().every((shown) => shown.includes(mark)); await delay(50))
      if (Date.now() > deadline) throw new Error(`Not every terminal showed "${mark}"`);
  }
  async function resident() {
    const samples = [];
    while (samples.length < 5) {
      await delay(400);
      const now = await processes();
      samples.push([server.child.pid, keeper.pid].map((id) => now.find(({ pid }) => pid === id).megabytes));
    }
    const [own, kept] = [0, 1].map((index) => median(samples.map((sample) => sample[index])));
    return { total: own + kept, parts: `server ${own.toFixed(0)} MB, keeper ${kept.toFixed(0)} MB` };
  }

  await print(1);
  const first = await resident();
  for (let round = 2; round <= 10; round++) await print(round);
  return [first, await resident()];
}

export function memory() {
  return inWorld(async (world) => {
    const hasRoom = freemem() >= ROOM_FOR_PI;
    if (!hasRoom) useStandIn(world, "stand-in.mjs");
    const agents = hasRoom ? "real Pi agents" : "stand-ins that speak Pi's protocol, for lack of 6 GB";
    const server = await world.serve();
    const runs = await startAgents(world, server);
    const socket = io(server.origin, { transports: ["websocket"], auth: { token: server.token }, forceNew: true });
    const [first, later] = await measure(server, runs, socket).finally(() => socket.close());
    const growth = ratio("That memory after ten times the output", later.total, first.total, 1.2, "MB");
    return [
      figure("Server and keeper memory with 30 agents, MB", first.total, 300, `${agents}: ${first.parts}`),
      { ...growth, detail: `${growth.detail}: ${later.parts}` },
    ];
  });
}
