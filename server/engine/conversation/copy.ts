// Muster's own copy of a seat's transcript, which outlasts the program's. A private run has none.
import { appendFile, stat } from "node:fs/promises";
import { join } from "node:path";
import { z } from "zod";
import { byId } from "../../core/model/items";
import { RUNTIMES } from "../../runtimes/runtimes";
import { Moment, type Transcript } from "../../runtimes/transcript";
import { linesFrom } from "../../system/lines";
import { secretsOf } from "../../workspace/sandbox/confine";
import { seatEnv } from "../../workspace/seat-env";
import { type Engine, exclusively, runOf, type SeatTarget } from "../engine";
import { KeptMoment, keptMoment } from "./moments";

/** More conversations than a few browsers show at once. */
const IN_MEMORY = 8;

/** One line of the copy. It says how far the transcript has been read, so a crash can neither skip nor repeat a moment. */
const Batch = z.object({ file: z.string(), end: z.int(), moments: z.array(KeptMoment) });
export type Copy = z.infer<typeof Batch>;

const copies = new WeakMap<Engine, Map<string, Copy>>();

/** Adds what is new in the transcript. It gives the same object for as long as that stays in memory. */
export function updateCopy(engine: Engine, { runId, seat: id }: SeatTarget): Promise<Copy> {
  byId(runOf(engine, runId).seats, id, "seat");
  const path = join(engine.home.seatState(runId, id), "conversation.jsonl");
  return exclusively(engine, path, async () => {
    const run = runOf(engine, runId);
    const seat = byId(run.seats, id, "seat");
    const state = engine.home.programState(runId, id, seat.earlier.length);
    const copy = await inMemory(engine, path);
    const runtime = RUNTIMES[seat.runtime];
    const file = run.private ? null : await runtime.transcript.file({ state, env: seatEnv(engine.home, run, id) });
    const size = await sizeOf(file);
    if (!file || !size || (file === copy.file && size === copy.end)) return copy;
    const goesOn = file === copy.file && size > copy.end;
    // A transcript that the program has begun anew may repeat the old one.
    const known = goesOn ? "" : (copy.moments.at(-1)?.at ?? "");
    const secrets = secretsOf(run);
    for await (const { lines, end } of linesFrom(file, goesOn ? copy.end : 0)) {
      const deliveries = runOf(engine, runId).deliveries.filter((delivery) => delivery.seat === id);
      const moments = lines
        .flatMap((line) => momentsIn(line, runtime.transcript))
        .flatMap(({ moment, at }) => (at > known ? keptMoment(moment, at, { runtime, secrets, deliveries }) : []));
      // The first line break ends a line that a crash has cut short.
      await appendFile(path, `\n${JSON.stringify({ file, end, moments })}\n`, { mode: 0o600 });
      add(copy, { file, end, moments });
    }
    return copy;
  });
}

/** For when a transcript may not be there later. A failure costs only the copy, so it holds nothing up. */
export async function keepConversations(engine: Engine, runId: string, seat?: string): Promise<void> {
  for (const { id, launches } of runOf(engine, runId).seats)
    if (launches > 0 && id === (seat ?? id)) await updateCopy(engine, { runId, seat: id }).catch(console.error);
}

async function inMemory(engine: Engine, path: string): Promise<Copy> {
  const held = copies.get(engine) ?? new Map<string, Copy>();
  copies.set(engine, held);
  const copy = held.get(path) ?? (await load(path));
  held.delete(path);
  held.set(path, copy);
  for (const old of [...held.keys()].slice(0, -IN_MEMORY)) held.delete(old);
  return copy;
}

async function load(path: string): Promise<Copy> {
  const copy: Copy = { file: "", end: 0, moments: [] };
  if (!(await sizeOf(path))) return copy;
  for await (const { lines } of linesFrom(path, 0))
    for (const line of lines) {
      const batch = unlessMalformed(() => Batch.parse(JSON.parse(line)));
      if (batch) add(copy, batch);
    }
  return copy;
}

function add(copy: Copy, { file, end, moments }: Copy): void {
  Object.assign(copy, { file, end });
  for (const moment of moments) copy.moments.push(moment);
}

/** 0 for what is missing, or is no plain file. */
async function sizeOf(file: string | null): Promise<number> {
  const found = file ? await stat(file).catch(() => null) : null;
  return found?.isFile() ? found.size : 0;
}

function momentsIn(line: string, transcript: Transcript): { moment: Moment; at: string }[] {
  const read = () => {
    const { at, moments } = transcript.read(JSON.parse(line));
    return moments.flatMap((each) => {
      const moment = Moment.safeParse(each).data;
      return moment ? { moment, at: new Date(at).toISOString() } : [];
    });
  };
  return unlessMalformed(read) ?? [];
}

function unlessMalformed<Value>(read: () => Value): Value | null {
  try {
    return read();
  } catch {
    return null;
  }
}
