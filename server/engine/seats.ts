// A seat's life: its worktree is set up, its program is started and watched, and it is reminded or retried.
import { once } from "node:events";
import { mkdir, readFile, writeFile } from "node:fs/promises";
import { dirname, join } from "node:path";
import { kickoff, reviewBrief } from "../context/briefs";
import { rolePrompt } from "../context/roles";
import { reminder, resumed } from "../context/signals";
import { messageOf, Problem } from "../core/errors";
import { assertRunning, byId, cancelled, inState, newDelivery, now } from "../core/items";
import type { Delivery, Run, Seat, Trouble } from "../core/run";
import { describeCheck, isPending } from "../core/ship-gate";
import { plain, short } from "../core/text";
import { changesWork } from "../core/tools";
import { isAlive, isDawdling, owes, queuedFor, type Work } from "../core/work";
import { runtimeOf } from "../runtimes/runtimes";
import { bareEnv, userEnv } from "../system/environment";
import { endTree, markOf } from "../system/process-tree";
import { lastScreen, startTerminal, terminalGone } from "../terminals/client";
import { addWorktree, copyIgnored, moveWorktree, openWorktree, untracked } from "../workspace/worktrees";
import { withdrawCalls } from "./calls";
import { outputOf, runSetup } from "./checks";
import { commit, type Engine, jobOf, runOf, type SeatTarget } from "./engine";
import { seatToken } from "./tokens";

/** A program that has not loaded Muster's gate by now is showing a dialog, or is stuck. */
const START_MS = 90_000;

export function seatBranch(run: Run, seat: string): string {
  return `muster-work/${run.id}/${seat}/work`;
}

export async function prepareSeat(engine: Engine, target: SeatTarget, work: Work, signal: AbortSignal): Promise<void> {
  const run = await commit(engine, target, ({ checks }) => {
    const cutShort = checks.filter((check) => check.seat === target.seat && isPending(check));
    const event = {
      type: "seat.preparing",
      text: `Setting up the worktree of ${target.seat} at ${short(work.commit)}`,
    };
    return { event, put: { checks: cutShort.map(cancelled) } };
  });
  const seat = byId(run.seats, target.seat, "seat");
  const leftovers = await setUpWorktree(engine, run, seat, work, signal).catch(async (error: unknown) => {
    signal.throwIfAborted();
    const fix = error instanceof Problem ? error.fix : "Put that right, then try again.";
    const cause =
      error instanceof Problem ? error.message : `The worktree of ${seat.id} could not be made: ${messageOf(error)}`;
    await troubled(engine, target, {
      kind: "setup",
      cause,
      output: typeof (error as Error).cause === "string" ? String((error as Error).cause) : "",
      fix,
    });
    return null;
  });
  if (!leftovers) return;

  const file = join(engine.home.report(run.id), "kickoffs", `${seat.id}.md`);
  await mkdir(dirname(file), { recursive: true });
  await writeFile(file, `${kickoff(run, seat)}\n`);
  const first = (await readFile(file, "utf8")).trim();
  await commit(engine, target, (latest) => {
    const claim = latest.claims.find(({ id }) => id === work.review);
    const deliveries: Delivery[] = [];
    if (!seat.commit) deliveries.push(newDelivery({ seat: seat.id, kind: "kickoff", title: "Kickoff", text: first }));
    if (claim) {
      const text = reviewBrief(latest, seat, claim);
      deliveries.push(
        newDelivery({ seat: seat.id, kind: "review", about: claim.id, title: `Review ${short(claim.commit)}`, text }),
      );
    }
    const stale = queuedFor(latest, seat).filter(({ kind }) => kind === "review" || kind === "reminder");
    const prepared = { ...byId(latest.seats, seat.id, "seat"), ...work, leftovers, reminders: 0 };
    return {
      event: {
        type: "seat.prepared",
        text: claim ? `${seat.id} is asked to review ${short(claim.commit)}` : `The worktree of ${seat.id} is ready`,
      },
      put: {
        seats: [prepared],
        deliveries: [...stale.map((d): Delivery => ({ ...d, state: "dropped" })), ...deliveries],
      },
    };
  });
}

/** Gives what set-up left untracked. */
async function setUpWorktree(engine: Engine, run: Run, seat: Seat, work: Work, signal: AbortSignal): Promise<string[]> {
  const branch = changesWork(seat.mode) ? seatBranch(run, seat.id) : undefined;
  const worktree = seat.commit
    ? await openWorktree(run.repo, seat.worktree)
    : await addWorktree(run.repo, seat.worktree, work.commit, branch);
  if (seat.commit) await moveWorktree(worktree, work.commit);
  await copyIgnored(run.repo, seat.worktree, run.project.copy);
  const setup = await runSetup(
    engine,
    run,
    { commit: work.commit, claim: work.review, seat: seat.id },
    seat.worktree,
    signal,
  );
  if (!setup || setup.status === "passed") return untracked(worktree);
  const problem = new Problem(
    `The set-up \`${setup.command}\` ${describeCheck(setup)} in the worktree of ${seat.id}.`,
    "It must work on a fresh checkout of the last commit. Correct `setup` (in the launch form or .muster/muster.yaml) and launch again, or try again if the cause has passed.",
  );
  problem.cause = plain(await outputOf(engine, run, setup, 2000)).trim();
  throw problem;
}

export async function runSeat(engine: Engine, target: SeatTarget, signal: AbortSignal): Promise<void> {
  const run = runOf(engine, target.runId);
  const seat = byId(run.seats, target.seat, "seat");
  if (seat.state === "new" && !(await start(engine, run, seat))) return;

  const slow = setTimeout(() => void notStarting(engine, target).catch(console.error), START_MS);
  signal.throwIfAborted();
  await Promise.race([terminalGone(engine.home, target), once(signal, "abort")]).finally(() => clearTimeout(slow));
  signal.throwIfAborted();

  await endTree(jobOf(engine, run, seat.id));
  const last = await lastScreen(engine.home, target);
  const how = last ? `exited with ${last.exit}` : "is gone, along with its terminal";
  const cause = `The agent program ${seat.runtime} of ${seat.id} ${how}.`;
  const fix =
    "Put right what its last screen reports, then try again: it resumes its conversation, and its worktree is as it left it.";
  await troubled(engine, target, { kind: "exited", cause, output: last?.text ?? "", fix }, "exited");
}

async function start(engine: Engine, run: Run, seat: Seat): Promise<boolean> {
  const { home } = engine;
  const target = { runId: run.id, seat: seat.id };
  const [state, temp, throwAway] = [
    home.seatState(run.id, seat.id),
    home.temp(run.id, seat.id),
    home.rehearsalHome(run.id, seat.id),
  ];
  try {
    for (const folder of [state, temp, ...(run.rehearsal ? [throwAway] : [])]) await mkdir(folder, { recursive: true });
    const marks = { ...markOf(jobOf(engine, run)), ...markOf(jobOf(engine, run, seat.id)) };
    const env = { ...(run.rehearsal ? bareEnv(throwAway) : userEnv()), ...marks, TMPDIR: temp, COLORTERM: "truecolor" };
    const agent = run.team.agents[seat.id] ?? { mode: seat.mode, runtime: seat.runtime };
    const launch = {
      agent,
      role: rolePrompt(run, seat),
      worktree: seat.worktree,
      state,
      env,
      rehearsal: run.rehearsal !== null,
    };
    await startTerminal(home, target, (url) =>
      runtimeOf(seat.runtime).program({ ...launch, url, token: seatToken(engine, target) }),
    );
  } catch (error) {
    const cause = `The agent program ${seat.runtime} of ${seat.id} could not be started: ${messageOf(error)}`;
    await troubled(engine, target, {
      kind: "launch",
      cause,
      output: "",
      fix: error instanceof Problem ? error.fix : "Put that right, then try again.",
    });
    return false;
  }
  await commit(engine, target, ({ seats }) => {
    const latest = byId(seats, seat.id, "seat");
    // A quick program may have reported already.
    const started = {
      ...(latest.state === "new" ? inState(latest, "starting") : latest),
      launches: latest.launches + 1,
    };
    return { event: { type: "seat.started", text: `${seat.id} was started` }, put: { seats: [started] } };
  });
  return true;
}

async function notStarting(engine: Engine, target: SeatTarget): Promise<void> {
  const seat = byId(runOf(engine, target.runId).seats, target.seat, "seat");
  if (seat.state !== "starting") return;
  const cause = `The agent program ${seat.runtime} of ${seat.id} has not connected to Muster's gate, so it was given no work.`;
  await troubled(engine, target, {
    kind: "launch",
    cause,
    output: "",
    fix: "Open its terminal and answer what it asks.",
  });
}

function troubled(engine: Engine, target: SeatTarget, trouble: Trouble, state?: Seat["state"]): Promise<Run> {
  return commit(engine, target, (run) => {
    if (run.endedAt) return null;
    const seat = byId(run.seats, target.seat, "seat");
    const seats = [{ ...inState(seat, state ?? seat.state), trouble }];
    return { event: { type: "seat.failed", text: trouble.cause }, put: { seats, calls: withdrawCalls(run, seat.id) } };
  });
}

export function remind(engine: Engine, target: SeatTarget): Promise<Run> {
  return commit(engine, target, (run) => {
    const seat = byId(run.seats, target.seat, "seat");
    const debt = owes(run, seat);
    if (!debt || !isDawdling(run, seat)) return null;
    const delivery = newDelivery({
      seat: seat.id,
      kind: "reminder",
      title: `Reminder: no ${debt} yet`,
      text: reminder(run, debt),
    });
    return {
      event: { type: "seat.reminded", text: `${seat.id} was reminded to give its ${debt}` },
      put: { seats: [{ ...seat, reminders: seat.reminders + 1 }], deliveries: [delivery] },
    };
  });
}

export function retrySeat(engine: Engine, target: SeatTarget): Promise<Run> {
  return commit(engine, target, (run) => {
    assertRunning(run);
    const seat = byId(run.seats, target.seat, "seat");
    if (seat.state === "starting") {
      throw new Problem(
        `${seat.id} is still starting.`,
        "Open its terminal and answer what it asks, or quit it there and try again.",
        "conflict",
      );
    }
    const begun = run.deliveries.some((delivery) => delivery.seat === seat.id && delivery.state === "delivered");
    const prompt = newDelivery({
      seat: seat.id,
      kind: "reminder",
      title: "Asked to go on",
      text: resumed(),
      interrupts: isAlive(seat),
    });
    const retried = {
      ...seat,
      state: isAlive(seat) ? seat.state : "new",
      since: now(),
      trouble: null,
      reminders: 0,
    } as const;
    return {
      event: { type: "seat.retried", text: `The owner asked ${seat.id} to go on` },
      put: { seats: [retried], deliveries: begun && owes(run, seat) ? [prompt] : [] },
    };
  });
}
