// Starting a seat's program in a terminal, and watching it until it exits.

import { once } from "node:events";
import { mkdir } from "node:fs/promises";
import { join } from "node:path";
import { readSkills } from "../../config/team/skills";
import { rolePrompt } from "../../context/roles";
import { messageOf, Problem } from "../../core/errors";
import { byId, inState } from "../../core/model/items";
import { isSeatSetAside } from "../../core/workflow/contenders";
import { agentOf, toolsOf } from "../../core/workflow/seats";
import { RUNTIMES } from "../../runtimes/runtimes";
import { afterAwake } from "../../system/awake";
import { assertRoom } from "../../system/disk";
import { freePort } from "../../system/ports";
import { endTree, markOf } from "../../system/process-tree";
import { lastScreen, startTerminal, terminalGone } from "../../terminals/client";
import { assertUnobstructed } from "../../workspace/obstacles";
import { processTreeOf } from "../../workspace/run-place";
import { seatEnv } from "../../workspace/seat-env";
import { commit, type Engine, runOf, type SeatTarget } from "../engine";
import { waitForPlace } from "../queue/caps";
import { systemPromptOf } from "./briefing";
import { seatStopped, withSeat } from "./ending";
import { seatCrashed } from "./recovery";
import { endCommands } from "./running";
import { recordSeatTrouble } from "./seats";
import { seatToken } from "./tokens";
import { prepareRestart } from "./worktree";

/** A program that has not loaded Muster's gate by the first of these is likely showing a dialog; by the second, it is stuck. */
const START_MS = { dialog: 15_000, launch: 90_000 };

export async function runSeat(engine: Engine, target: SeatTarget, signal: AbortSignal): Promise<void> {
  const run = runOf(engine, target.runId);
  const seat = byId(run.seats, target.seat, "seat");
  if (seat.state === "new" && (await waitForPlace(engine, target, signal)) === "waited") return;
  if (seat.state === "new" && !(await withSeat(engine, target, () => start(engine, target)))) return;

  signal.throwIfAborted();
  const timers = (["dialog", "launch"] as const).map((kind) =>
    afterAwake(START_MS[kind], () => void notStarting(engine, target, kind).catch(console.error)),
  );
  await Promise.race([terminalGone(engine.home, target), once(signal, "abort")]).finally(() => {
    for (const cancel of timers) cancel();
  });
  signal.throwIfAborted();

  await Promise.all([endTree(processTreeOf(engine.home, run, seat.id)), endCommands(engine, run, seat.id)]);
  const last = await lastScreen(engine.home, target);
  const how = last ? `exited with ${last.exit}` : "is gone, along with its terminal";
  const cause = `The agent program ${seat.runtime} of ${seat.id} ${how}.`;
  const fix =
    "Put right what its last screen reports, then try again: it resumes its conversation, and its worktree is as it left it.";
  const output = run.private ? "" : (last?.text ?? "");
  assertRoom(engine.home.root);
  await commit(engine, target, (latest) => {
    const gone = byId(latest.seats, seat.id, "seat");
    if (latest.endedAt) return null;
    return gone.retired || gone.restarts || gone.rest || gone.leaving || isSeatSetAside(latest, gone.id)
      ? seatStopped(latest, gone)
      : seatCrashed(latest, gone, { kind: "exited", cause, output, fix });
  });
}

async function start(engine: Engine, target: SeatTarget): Promise<boolean> {
  const { home } = engine;
  const run = runOf(engine, target.runId);
  const seat = byId(run.seats, target.seat, "seat");
  if (seat.retired || seat.leaving || !seat.commit) return false;
  const [state, temp, throwAway] = [
    home.programState(run.id, seat.id, seat.earlier.length),
    home.temp(run.id, seat.id),
    home.rehearsalHome(run.id, seat.id),
  ];
  try {
    for (const folder of [state, temp, ...(run.rehearsal ? [throwAway] : [])]) await mkdir(folder, { recursive: true });
    if (seat.launches > 0) await prepareRestart(engine, run, seat);
    const marks = { ...markOf(processTreeOf(engine.home, run)), ...markOf(processTreeOf(engine.home, run, seat.id)) };
    const env = {
      ...seatEnv(home, run, seat.id),
      ...marks,
      PORT: String(await freePort()),
      COLORTERM: "truecolor",
    };
    const agent = agentOf(run, seat);
    const launch = {
      agent,
      tools: toolsOf(run, seat),
      role: await systemPromptOf(engine, target, rolePrompt(run, seat, await readSkills(run.repo, agent.skills))),
      compactAt: run.rehearsal ? undefined : run.project.context.compactAt,
      repo: run.repo,
      worktree: join(seat.worktree, run.folder),
      state,
      env,
      rehearsal: run.rehearsal !== null,
    };
    await startTerminal(home, target, (url) =>
      RUNTIMES[seat.runtime].program({ ...launch, url, token: seatToken(engine, target) }),
    );
  } catch (error) {
    assertUnobstructed(engine.home, run);
    const cause = `The agent program ${seat.runtime} of ${seat.id} could not be started: ${messageOf(error)}`;
    await recordSeatTrouble(engine, target, {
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
    return {
      event: { type: "seat.started", seat: seat.id, text: `${seat.id} was started` },
      put: { seats: [started] },
    };
  });
  return true;
}

async function notStarting(engine: Engine, target: SeatTarget, kind: "dialog" | "launch"): Promise<void> {
  const seat = byId(runOf(engine, target.runId).seats, target.seat, "seat");
  if (seat.state !== "starting") return;
  const cause = `${RUNTIMES[seat.runtime].title} has not connected to Muster's gate, so ${seat.id} has been given no work. It may be showing a sign-in, trust or upgrade screen.`;
  await recordSeatTrouble(engine, target, {
    kind,
    cause,
    output: "",
    fix: "Open its terminal and answer what it asks.",
  });
}
