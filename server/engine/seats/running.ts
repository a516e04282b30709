// What is running for a run right now: its agents' commands, the processes that those left in the background, and its checks.

import { rmSync, statSync } from "node:fs";
import { setTimeout as delay } from "node:timers/promises";
import { endedByOwner, overSeatLimit } from "../../context/shell-signals";
import type { RunningCommand } from "../../core/api/views";
import { Problem } from "../../core/errors";
import type { Check } from "../../core/model/evidence";
import { now } from "../../core/model/items";
import type { Run } from "../../core/model/run";
import { formatDuration } from "../../core/text";
import { endTree, measureProcesses, type ProcessUsage } from "../../system/process-tree";
import { logOf } from "../../workspace/checks/logs";
import { releaseTmp } from "../../workspace/run-place";
import { type CommandRecord, leaveNotice, readRecords } from "../../workspace/sandbox/records";
import { commit, type Engine, runOf, type Target } from "../engine";

const WATCH_MS = 1500;
const MEGABYTE = 1_000_000;

type SeatCommand = CommandRecord & ProcessUsage & { seat: string };

/** The record of a command that has nothing left running is removed on the way. */
async function seatCommands({ home }: Engine, run: Run): Promise<SeatCommand[]> {
  const records = run.seats
    .filter(({ cleared }) => !cleared)
    .flatMap(({ id }) => readRecords(home.shell(run.id, id, "commands")).map((record) => ({ ...record, seat: id })));
  if (records.length === 0) return [];
  const usageOf = await measureProcesses(run.startedAt);
  const commands = records.map((record) => ({ ...record, ...usageOf(record.tree) }));
  for (const { file, background, processes } of commands)
    if (background && processes === 0) rmSync(file, { force: true });
  return commands.filter(({ processes }) => processes > 0);
}

/** Oldest first. */
export async function runningView(engine: Engine, runId: string): Promise<RunningCommand[]> {
  const run = runOf(engine, runId);
  const commands = (await seatCommands(engine, run)).map(
    ({ id, seat, label, tree, outputAt, background, bytes }): RunningCommand => ({
      ...{ id, seat, command: label, kind: background ? "background" : "command" },
      ...{ startedAt: tree.since, outputAt: background ? null : outputAt, bytes },
    }),
  );
  const checks = run.checks.flatMap((check): RunningCommand[] => {
    const { id, seat, command, status, startedAt, worker } = check;
    if (status !== "running" || !startedAt) return [];
    const log = worker ? undefined : statSync(logOf(engine.home, run, check), { throwIfNoEntry: false });
    const kind = check.kind === "setup" || check.kind === "mutation" ? check.kind : "check";
    return [{ id, seat, command, kind, startedAt, outputAt: log?.mtime.toISOString() ?? null, bytes: null }];
  });
  return [...commands, ...checks].sort((a, b) => a.startedAt.localeCompare(b.startedAt));
}

/** An ended check counts as failed, and is not run again in case it was flaky. */
export async function endRunning(engine: Engine, target: Target, id: string): Promise<void> {
  const running = (await runningView(engine, target.runId)).find((each) => each.id === id);
  if (!running)
    throw new Problem(`Nothing with the id "${id}" is running.`, "It may have just ended; look again.", "conflict");
  const after = formatDuration(Math.round((Date.now() - Date.parse(running.startedAt)) / 1000) * 1000);
  const command = (await seatCommands(engine, runOf(engine, target.runId))).find((each) => each.id === id);
  if (command) await end(command, endedByOwner(command, after), false);
  await commit(engine, target, (run) => {
    const noteOn = ({ kind }: Check): string =>
      kind === "mutation"
        ? "the owner ended it"
        : `was ended by the owner after ${after}: make it finish by itself (no watch mode, no open server)`;
    const checks = run.checks
      .filter((check) => check.id === id && check.status === "running")
      .map((check): Check => ({ ...check, status: statusOnceEnded(check), note: noteOn(check), endedAt: now() }));
    const text = `The owner ended \`${running.command}\`${running.seat ? ` of ${running.seat}` : ""} after ${after}`;
    return { event: { type: "command.ended", text }, put: { checks } };
  });
}

/** That tests fail on another commit's code is evidence, which a run that was cut short does not give. */
function statusOnceEnded({ kind }: Check): Check["status"] {
  return kind === "exam" || kind === "new-tests" || kind === "base-tests" ? "cancelled" : "failed";
}

function end(command: SeatCommand, notice: string, atOnce: boolean): Promise<void> {
  leaveNotice(command, notice);
  return endTree(command.tree, { atOnce });
}

/** The limits hold for all that a seat runs together. A command's own launcher holds it to them while the server is away. */
export async function watchCommands(engine: Engine, runId: string, signal: AbortSignal): Promise<void> {
  while (!runOf(engine, runId).endedAt) {
    await delay(WATCH_MS, undefined, { signal });
    const run = runOf(engine, runId);
    const { memory, processes } = run.project.policy.sandbox;
    const limits = [
      { measure: "bytes", most: memory * MEGABYTE, words: `${memory} MB of memory` },
      { measure: "processes", most: processes, words: `${processes} processes` },
    ] as const;
    const commands = await seatCommands(engine, run);
    for (const seat of new Set(commands.map((command) => command.seat))) {
      const own = commands.filter((command) => command.seat === seat);
      const broken = limits.find(({ measure, most }) => own.reduce((sum, each) => sum + each[measure], 0) > most);
      const [largest] = broken ? own.toSorted((a, b) => b[broken.measure] - a[broken.measure]) : [];
      if (!broken || !largest || (own.length === 1 && !largest.background)) continue;
      await end(largest, overSeatLimit(largest, broken.words), true);
      const text = `\`${largest.label}\` was ended, because the commands of ${seat} had more than ${broken.words}`;
      await commit(engine, { runId }, () => ({ event: { type: "command.ended", text } }));
    }
  }
}

/** When a seat's program is gone. Its marks find most of its processes, and the commands' process groups find the rest. */
export async function endCommands(engine: Engine, run: Run, seat: string): Promise<void> {
  await Promise.all(readRecords(engine.home.shell(run.id, seat, "commands")).map(({ tree }) => endTree(tree)));
  if (run.endedAt) await releaseTmp(engine.home, run.id, seat);
}
