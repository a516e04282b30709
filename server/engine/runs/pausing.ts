// Pausing and resuming a run or one agent, and what happens if the run's files have changed meanwhile.

import type { ResumeInput } from "../../core/api/inputs";
import type { DefinitionDrift } from "../../core/api/views";
import { Problem } from "../../core/errors";
import type { Call } from "../../core/model/call";
import { applyChange, type Change, mergePuts } from "../../core/model/change";
import type { Check } from "../../core/model/evidence";
import { assertRunning, byId, cancelledCheck, now, queueChecks, repeatedCheck } from "../../core/model/items";
import { withoutLoosenings } from "../../core/model/rules";
import type { Run, RunLists, Seat } from "../../core/model/run";
import { checksOf } from "../../core/proof/claim-state";
import { headClaim } from "../../core/proof/head";
import { isPending } from "../../core/proof/standing";
import { plural } from "../../core/text";
import { attemptsAt } from "../../core/workflow/attempts";
import { workedMs } from "../../core/workflow/budget";
import { isSettled, makesCommit } from "../../core/workflow/graph";
import { agentOf, modeObstacle, newSeat } from "../../core/workflow/seats";
import { isAlive } from "../../core/workflow/work";
import { judge } from "../../policy/gate";
import { placeOf } from "../../workspace/run-place";
import { assertCopyable } from "../../workspace/worktrees";
import { decidedCall } from "../calls/calls";
import { looseningsOf } from "../calls/grants";
import { commit, type Engine, isDone, runOf, type SeatTarget, type Target } from "../engine";
import { seatsRetired } from "../tasks/tasks";
import { hashOf, type LoadedDefinition, loadDefinition } from "./definition";
import { preflight } from "./preflight";

export function pauseRun(engine: Engine, target: Target): Promise<Run> {
  return commit(engine, target, (run) => {
    assertRunning(run);
    return run.pausedAt
      ? null
      : { event: { type: "run.paused", text: "The owner paused the run" }, facts: { pausedAt: now() } };
  });
}

export function pauseSeat(engine: Engine, target: SeatTarget, paused: boolean): Promise<Run> {
  return commit(engine, target, (run) => {
    assertRunning(run);
    const seat = byId(run.seats, target.seat, "seat");
    if (seat.paused === paused) return null;
    if (seat.retired) throw new Problem(`${seat.id} has finished.`, "Choose another agent.", "conflict");
    const word = paused ? "paused" : "resumed";
    return {
      event: { type: `seat.${word}`, seat: seat.id, text: `The owner ${word} ${seat.id}` },
      put: { seats: [{ ...restarted(run, seat), paused }] },
    };
  });
}

/** The seat with its clock read, and started from now, so that a pause is not counted. */
function restarted(run: Run, seat: Seat): Seat {
  if (seat.state !== "working") return seat;
  const until = run.pausedAt ?? now();
  const turnsAt: Seat["turnsAt"] =
    seat.paused || until < seat.since ? seat.turnsAt : [...seat.turnsAt, [seat.since, until]];
  return { ...seat, workedMs: workedMs(seat, Date.parse(until)), turnsAt, since: now() };
}

export async function driftOf(engine: Engine, runId: string): Promise<DefinitionDrift> {
  return (await compare(engine, runOf(engine, runId))).drift;
}

async function compare(
  engine: Engine,
  run: Run,
): Promise<{ drift: DefinitionDrift; current: LoadedDefinition | null }> {
  const { definition } = run;
  if (!definition) return { drift: { hash: "", changes: [], obstacle: null }, current: null };
  try {
    const current = await loadDefinition(engine, run, definition.choices);
    const changes = [...new Set([...Object.keys(definition.fields), ...Object.keys(current.fields)])]
      .map((field) => ({ field, was: definition.fields[field] ?? null, now: current.fields[field] ?? null }))
      .filter(({ was, now }) => was !== now);
    const obstacle = whyDefinitionCannotChange(run, current, changes);
    return { drift: { hash: hashOf({ ...definition, fields: current.fields }), changes, obstacle }, current };
  } catch (error) {
    if (!(error instanceof Problem)) throw error;
    return { drift: { hash: "", changes: [], obstacle: `${error.message} ${error.fix}` }, current: null };
  }
}

const FIXED = /^(team\.(chief|examiner|planning|input|output|storeBodies)|project\.(folder|storeBodies))\b/;

function whyDefinitionCannotChange(
  run: Run,
  { team }: LoadedDefinition,
  changes: DefinitionDrift["changes"],
): string | null {
  const fixed = changes.find(({ field }) => !makesCommit(run) || FIXED.test(field));
  if (fixed) return `A run cannot change ${fixed.field} on the way.`;
  const needed = run.tasks.find((task) => !isSettled(task) && run.team.agents[task.agent] && !team.agents[task.agent]);
  if (needed) return `The team no longer has ${needed.agent}, which has the task ${needed.id}.`;
  const obstacles = run.seats.map((seat) => {
    const [before, after] = [run.team.agents[seat.agent], team.agents[seat.agent]];
    if (seat.retired || seat.job || !before || !after) return null;
    if (before.runtime !== after.runtime && seat.launches > 0 && !seat.program)
      return `The conversation of ${seat.id} cannot move to another program. Switch that agent first, and Muster writes a hand-over.`;
    return before.mode === after.mode ? null : modeObstacle(run, seat, after.mode);
  });
  return obstacles.find(Boolean) ?? null;
}

export async function resumeRun(engine: Engine, target: Target, { use, hash }: ResumeInput): Promise<void> {
  const before = runOf(engine, target.runId);
  if (isDone(engine, target)) return;
  assertRunning(before);
  const { drift, current } =
    before.pausedAt && use !== "frozen" ? await compare(engine, before) : { drift: null, current: null };
  if (drift && (drift.obstacle || drift.changes.length > 0)) assertChosen(drift, use, hash);
  const adopt = current && drift?.changes.length ? await adoption(engine, before, current, drift) : null;
  await commit(engine, target, (run) => {
    assertRunning(run);
    if (!run.pausedAt) return null;
    const adopted = adopt?.(run);
    const text = `The owner resumed the run${adopted ? `, with ${plural(drift?.changes.length ?? 0, "changed field")}` : ""}`;
    const { facts, put } = resumed(applyChange(run, { put: adopted?.put }));
    return {
      event: { type: "run.resumed", text },
      facts: { ...adopted?.facts, ...facts },
      put: { ...adopted?.put, ...put },
    };
  });
}

/** What ends a run's pause, so that no limit counts it. */
export function resumed(run: Run): Required<Pick<Change, "facts" | "put">> {
  return {
    facts: { pausedAt: null, restedMs: run.restedMs + Date.now() - Date.parse(run.pausedAt ?? now()) },
    put: { seats: run.seats.map((seat) => restarted(run, seat)) },
  };
}

function assertChosen(
  { changes, obstacle, hash }: DefinitionDrift,
  use: ResumeInput["use"],
  seen: string | undefined,
): void {
  const lines = changes.map(({ field, was, now }) => `\n  ${field}: ${was ?? "(none)"} → ${now ?? "(none)"}`).join("");
  const cause = `The run's files have changed since it was launched.${lines}`;
  if (obstacle)
    throw new Problem(
      `${cause}\n${obstacle}`,
      "Resume it as it was launched (use: frozen), or put the files right.",
      "conflict",
    );
  if (!use || (seen ?? hash) !== hash) throw new Problem(cause, "Say which to use: frozen or current.", "conflict");
}

/** Gives the function that takes the current files into the run. */
async function adoption(
  engine: Engine,
  before: Run,
  current: LoadedDefinition,
  drift: DefinitionDrift,
): Promise<(run: Run) => Pick<Change, "facts" | "put">> {
  const touches = (part: RegExp): boolean => drift.changes.some(({ field }) => part.test(field));
  const { team, subscribed, warnings } = await preflight(before.repo, current.team, before.rehearsal !== null);
  const { lines, accepted } = looseningsOf(engine, before.repo, current.project.policy);
  await assertCopyable(before.repo, current.project.copy);
  return (run) => {
    const project = {
      ...current.project,
      ...(!touches(/^project\.setup\b/) && { setup: run.project.setup }),
      ...(!touches(/^project\.checks\b/) && { checks: run.project.checks, suites: run.project.suites }),
      ...(!touches(/^project\.copy\b/) && { copy: run.project.copy }),
      ...(!touches(/^project\.excused\b/) && { excused: run.project.excused }),
      policy: accepted ? current.project.policy : withoutLoosenings(current.project.policy),
    };
    const facts = {
      ...{ team, project, warnings, adoptedAt: now(), unaccepted: accepted ? [] : lines },
      specialists: [...new Map([...run.specialists, ...current.specialists].map((each) => [each.name, each])).values()],
      definition: run.definition && { ...run.definition, fields: current.fields, hash: drift.hash },
      ...(touches(/^team\.(profile|limits\.(cost|tokens|turns|minutes))/) && {
        budget: current.budget,
        meteredOnly: current.meteredOnly,
      }),
    };
    const after = { ...run, ...facts };
    const added = Object.entries(team.agents)
      .filter(([agent]) => !run.team.agents[agent])
      .map(([agent, { runtime }]) =>
        newSeat(after, { agent, subscription: subscribed.includes(runtime) }, engine.home.worktree),
      );
    const own = run.seats.filter(({ retired, job }) => !retired && !job);
    const seats = own
      .filter(({ agent }) => team.agents[agent])
      .map((seat) => refitted(run, after, seat, touches(/^(skills|specialists|team\.rooms|project\.context)\b/)));
    const gone = seatsRetired(
      run,
      own.filter(({ agent }) => !team.agents[agent]),
    );
    const calls = nowDenied(engine, applyChange(after, { put: { seats } }));
    return { facts, put: mergePuts({ seats: [...seats, ...added], calls }, gone, rechecked(run, after)) };
  };
}

function nowDenied(engine: Engine, run: Run): Call[] {
  return run.calls.flatMap((call) => {
    const place = placeOf(engine.home, run, byId(run.seats, call.seat, "seat"));
    const judgement = judge(call.action, place, { tool: call.tool, rules: run.project.policy, grants: [] });
    return judgement.decision === "deny" ? decidedCall({ ...call, judgement }, "denied", "policy") : [];
  });
}

/** A program whose agent has changed starts again when its turn ends, and resumes its conversation. */
function refitted(before: Run, after: Run, seat: Seat, isAffected: boolean): Seat {
  const [old, agent] = [agentOf(before, seat), agentOf(after, seat)];
  const differs = (a: unknown, b: unknown): boolean => JSON.stringify(a) !== JSON.stringify(b);
  return {
    ...seat,
    runtime: agent.runtime,
    ...(old.mode !== agent.mode && { mode: agent.mode, switched: true }),
    ...(differs(old.limits, agent.limits) && { budget: agent.limits }),
    restarts: seat.restarts || (isAlive(seat) && (isAffected || differs(old, agent))),
  };
}

/** What an older command proved does not count for a new one, and if it is still running it is ended. */
function rechecked(before: Run, after: Run): Partial<RunLists> {
  const groundOf = ({ project }: Run): string => JSON.stringify([project.setup, project.copy]);
  const isSameGround = groundOf(before) === groundOf(after);
  const known = isSameGround ? before.project.checks.map((spec) => JSON.stringify(spec)) : [];
  const changed = after.project.checks.filter((spec) => !known.includes(JSON.stringify(spec)));
  const open = after.tasks
    .filter((task) => task.type === "write" && !isSettled(task))
    .flatMap((task) => attemptsAt(after, task).map(({ standing }) => standing));
  const claims = [...new Set([headClaim(after), ...open])].filter((claim) => claim !== undefined);
  const isOutdated = ({ kind, name }: Check): boolean =>
    kind === "setup" || kind === "verify"
      ? !isSameGround
      : !after.project.checks.some((spec) => spec.name === name && !changed.includes(spec));
  return {
    checks: [
      ...after.checks
        .filter((check) => check.seat === null && isPending(check) && isOutdated(check))
        .map(cancelledCheck),
      ...queueChecks(changed, after.base, null),
      ...claims.flatMap(({ commit, id }) => queueChecks(changed, commit, id)),
      ...claims
        .flatMap((claim) => checksOf(after, claim).filter(({ kind }) => !isSameGround && kind === "verify"))
        .map(repeatedCheck),
    ],
  };
}
