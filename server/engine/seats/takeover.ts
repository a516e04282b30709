// Giving a seat to another program: the old one is ended, and the new one gets a hand-over in the same worktree.
import { mkdir, writeFile } from "node:fs/promises";
import { join } from "node:path";
import { handOver, TAIL_ENTRIES } from "../../context/hand-over";
import type { SwitchInput } from "../../core/api/inputs";
import { Problem } from "../../core/errors";
import { LIMITS } from "../../core/limits";
import { applyChange } from "../../core/model/change";
import type { NewEvent } from "../../core/model/event";
import { assertRunning, byId, droppedDelivery, inState, newDelivery, now } from "../../core/model/items";
import type { Delivery, Run, Seat } from "../../core/model/run";
import type { Leaving, Shift } from "../../core/model/takeover";
import { changesWork } from "../../core/model/team";
import { isSameProgram, nextProgram, programOf, unreadBy } from "../../core/workflow/fallback";
import { describeDeparture, describeProgram, ownCost, ownTurns } from "../../core/workflow/shifts";
import { isAlive, queuedFor } from "../../core/workflow/work";
import { readinessOf } from "../../runtimes/readiness";
import { orNull } from "../../workspace/git";
import { changedFiles } from "../../workspace/repository";
import { keepFromGc } from "../../workspace/saved-refs";
import { openWorktree } from "../../workspace/worktrees";
import { withdrawCalls } from "../calls/calls";
import { conversationOf } from "../conversation/view";
import { commit, type Engine, isDone, runOf, type SeatTarget } from "../engine";
import { clearProgram } from "../runs/preflight";
import { briefAgain } from "./briefing";
import { withSeat } from "./ending";
import { lookAt } from "./unclaimed";

export function leavingFor(seat: Seat, leaving: Leaving): { seat: Seat; event: NewEvent } {
  const from = describeProgram({ runtime: seat.runtime, model: seat.model });
  const words = leaving.error && ` The error was: ${leaving.error}`;
  const text = `${seat.id} goes from ${from} to ${describeProgram(leaving.to)}, since ${describeDeparture(leaving)}.${words}`;
  return {
    seat: { ...seat, leaving, trouble: seat.trouble?.kind === "setup" ? seat.trouble : null, providerWait: null },
    event: { type: "seat.leaving", seat: seat.id, text },
  };
}

/** Without a runtime, the next of its fallback takes over. */
export async function switchSeat(engine: Engine, target: SeatTarget, { runtime, model }: SwitchInput): Promise<void> {
  if (isDone(engine, target)) return;
  const before = runOf(engine, target.runId);
  assertRunning(before);
  const held = byId(before.seats, target.seat, "seat");
  const wanted = runtime || model ? { runtime: runtime ?? held.runtime, model } : nextProgram(before, held, Date.now());
  if (!wanted)
    throw new Problem(`${held.id} has no fallback left.`, "Name the program that is to take over.", "conflict");
  const { program: to } = await clearProgram(wanted, held.id, before.rehearsal !== null);
  await commit(engine, target, (run) => {
    assertRunning(run);
    const seat = byId(run.seats, target.seat, "seat");
    if (seat.retired) throw new Problem(`${seat.id} has finished.`, "Choose another agent.", "conflict");
    if (isSameProgram(to, programOf(run, seat)))
      throw new Problem(
        `${seat.id} already runs on ${describeProgram(to)}.`,
        "Choose another program or model.",
        "conflict",
      );
    const backAt = seat.state === "quota" ? seat.resetsAt : null;
    // In a paused run, the team's file may name another program before this one has left.
    const pinned = { ...seat, program: programOf(run, seat) };
    const { event, seat: changed } = leavingFor(pinned, { to, why: "owner", error: "", backAt });
    return { event, put: { seats: [changed], calls: withdrawCalls(run, seat.id) } };
  });
}

/** Once the old program is gone. */
export function takeOver(engine: Engine, target: SeatTarget): Promise<void> {
  return withSeat(engine, target, async () => {
    const before = runOf(engine, target.runId);
    const held = byId(before.seats, target.seat, "seat");
    const { leaving } = held;
    if (!leaving || isAlive(held)) return;
    const { to, ...departure } = leaving;
    const account = before.rehearsal ? null : await readinessOf(to.runtime);
    const shift: Shift = {
      ...{ ...departure, program: programOf(before, held), model: held.model, until: now() },
      ...{ turns: ownTurns(held), cost: ownCost(held), subscription: held.subscription },
      ...(await workOf(engine, before, held)),
    };
    const isBegun = before.deliveries.some(({ seat, state }) => seat === held.id && state === "delivered");
    const text = isBegun ? await writeHandOver(engine, target, shift) : null;

    await commit(engine, target, (run) => {
      const seat = byId(run.seats, held.id, "seat");
      // The owner may have chosen yet another program meanwhile.
      if (run.endedAt || seat.retired || seat.leaving !== leaving) return null;
      const taken: Seat = {
        ...inState(seat, "new"),
        ...{ runtime: to.runtime, program: to, leaving: null, model: null, fullness: null },
        ...{ subscription: account?.ready === true && account.subscription, resetsAt: null, providerWait: null },
        ...{
          restarts: false,
          awaitsCommand: false,
          reminders: 0,
          crashes: [],
          recent: [],
          circling: null,
          failing: null,
        },
        earlier: seat.launches > 0 ? [...seat.earlier, shift] : seat.earlier,
      };
      const wrote = shift.files.length > 0 ? `, which had changed ${shift.files.slice(0, 10).join(", ")}` : "";
      const told = `${describeProgram(to)} takes ${seat.id} over from ${describeProgram(shift.program)}${wrote}`;
      return {
        event: { type: "seat.taken-over", seat: seat.id, text: told },
        put: {
          seats: [taken],
          deliveries: text ? deliveriesAfter(run, seat, text) : [],
          calls: withdrawCalls(run, seat.id),
        },
      };
    });
  });
}

async function writeHandOver(engine: Engine, target: SeatTarget, shift: Shift): Promise<string> {
  const { entries } = await conversationOf(engine, target, { full: true, last: TAIL_ENTRIES });
  const text = await briefAgain(engine, target, (run, seat, layers) =>
    handOver(applyChange(run, { put: { deliveries: sentAgain(run, seat) } }), seat, { shift, entries, layers }),
  );
  const run = runOf(engine, target.runId);
  const number = byId(run.seats, target.seat, "seat").earlier.length + 1;
  const folder = join(engine.home.report(run.id), "kickoffs");
  await mkdir(folder, { recursive: true });
  await writeFile(
    join(folder, `${target.seat}.hand-over-${number}.md`),
    `${text}
`,
  );
  return text;
}

/** The messages that no model has read. They follow the hand-over, which so leaves them out. */
function sentAgain(run: Run, seat: Seat): Delivery[] {
  return unreadBy(run, seat)
    .filter(({ kind }) => kind === "message" || kind === "signal")
    .map((delivery) => ({ ...delivery, state: "queued" }));
}

/** The hand-over stands for the kickoff and the review, and for any reminder. */
function deliveriesAfter(run: Run, seat: Seat, text: string): Delivery[] {
  const needless = queuedFor(run, seat).filter(({ kind }) => kind === "kickoff" || kind === "reminder");
  return [
    ...needless.map(droppedDelivery),
    ...sentAgain(run, seat),
    newDelivery({ seat: seat.id, kind: "kickoff", title: "Hand-over", text }),
  ];
}

/** What the program that leaves has changed. A worktree that is lost is made again when the next one starts. */
async function workOf(engine: Engine, run: Run, seat: Seat): Promise<Pick<Shift, "commit" | "files">> {
  const writes = seat.commit && (changesWork(seat.mode) || seat.switched);
  const worktree = writes && (await openWorktree(run.repo, seat.worktree).catch(orNull));
  if (!worktree) return { commit: null, files: [] };
  const { commit: left } = await lookAt(engine, run, seat, worktree, `Work of ${seat.id} at a takeover`);
  await keepFromGc(run.repo, run.id, left);
  return { commit: left, files: await filesOfShift(run, seat, left) };
}

/** The files in which `made` differs from what the seat's present program found, less what came with a newer base. */
export async function filesOfShift(run: Run, seat: Seat, made: string): Promise<string[]> {
  const since = async (from: string): Promise<string[] | null> =>
    (await changedFiles(run.repo, from, made).catch(orNull))?.map(({ path }) => path) ?? null;
  const all = (await since(seat.from ?? run.base)) ?? [];
  const found = seat.earlier.findLast((shift) => shift.commit)?.commit;
  const own = new Set((found ? await since(found) : null) ?? all);
  return all.filter((path) => own.has(path)).slice(0, LIMITS.list);
}
