// Seats: making one, the agent behind it, and the team tools that it has.

import { now } from "../model/items";
import { type Run, Seat } from "../model/run";
import { Agent, changesWork, type Mode } from "../model/team";
import { TEAM_TOOLS, type TeamTool } from "../model/tools";
import { plannerOf } from "../plan/planning";
import { isExaminer } from "./examining";
import { goalTask, isGoal, makesCommit, taskOfSeat } from "./graph";

/** Where a seat's worktree goes. */
export type WorktreeOf = (run: string, seat: string) => string;

type Purpose = Pick<Seat, "agent"> & Partial<Pick<Seat, "task" | "attempt" | "job" | "from" | "mode" | "subscription">>;

/** An agent's first seat has its name, and one for a task or job has that id added. */
export function newSeat(run: Run, purpose: Purpose, worktreeOf: WorktreeOf): Seat {
  const { agent, task = null, job = null } = purpose;
  const { mode, runtime, model, limits } = agentOf(run, { agent, job });
  const name = [agent, task ?? job].filter(Boolean).join("-").replaceAll(".", "_");
  const isTaken = (id: string): boolean => run.seats.some((seat) => seat.id.toLowerCase() === id.toLowerCase());
  let id = name;
  for (let count = 2; isTaken(id); count++) id = `${name}-${count}`;
  return Seat.parse({
    ...{ id, mode, runtime, state: "new", since: now(), trouble: null, budget: limits },
    ...{ worktree: worktreeOf(run.id, id), commit: null, review: null, setupTree: null },
    ...{ launches: 0, reminders: 0, failing: null, turns: 0, workedMs: 0, resetsAt: null },
    ...{ model: null, tokens: null, cost: null },
    // Its delegator may change programs meanwhile.
    program: job ? { runtime, model } : null,
    subscription: run.seats.some((seat) => seat.runtime === runtime && seat.subscription),
    ...purpose,
  });
}

/** With the program that now has the seat. */
export function agentOf(run: Run, seat: Pick<Seat, "agent" | "job"> & Partial<Pick<Seat, "program">>): Agent {
  const agent = declaredAgentOf(run, seat);
  return seat.program ? { ...agent, runtime: seat.program.runtime, model: seat.program.model } : agent;
}

/** A specialist runs on the program and model of the agent that delegated to it. */
export function declaredAgentOf(run: Run, { agent, job }: Pick<Seat, "agent" | "job">): Agent {
  const by = run.seats.find(({ id }) => id === run.jobs.find((each) => each.id === job)?.by);
  const specialist = run.specialists.find(({ name }) => name === agent);
  if (!by || !specialist) return run.team.agents[agent] ?? Agent.parse({ mode: "explore" });
  const { runtime, model, fallback, effort } = agentOf(run, by);
  const { mode, prompt, delegates, limits } = specialist;
  return { mode, prompt, delegates, limits, runtime, model, fallback, effort, mcp: {}, skills: [], fresh: false };
}

export function depthOf(run: Run, seat: Seat): number {
  return run.jobs.find(({ id }) => id === seat.job)?.depth ?? 0;
}

export function toolsOf(run: Run, seat: Seat): TeamTool[] {
  const { chief, planning, limits } = run.team;
  const task = seat.mode === "oracle" ? undefined : taskOfSeat(run, seat);
  const holdsPart = task !== undefined && !isGoal(task);
  const leads = seat.id === chief;
  const interviews = seat.id === planning?.planner && planning.interview;
  const has: Record<TeamTool, boolean> = {
    send: true,
    // The goal may yet pass to any writer, by a change of mode.
    claim: task !== undefined || seat.job !== null || (changesWork(seat.mode) && goalTask(run).seat !== null),
    verdict: seat.mode === "oracle" || seat.id === planning?.challenger,
    discover: makesCommit(run) && !isExaminer(run, seat),
    find_code: true,
    factory: seat.mode === "factory",
    interview: interviews,
    goal: interviews,
    plan: leads || seat.id === plannerOf(run),
    handover: leads || holdsPart,
    split: leads || holdsPart,
    blocked: holdsPart,
    delegate: agentOf(run, seat).delegates.length > 0 && depthOf(run, seat) < limits.depth,
  };
  return (Object.keys(TEAM_TOOLS) as TeamTool[]).filter((tool) => has[tool]);
}

/** Those that are shown: all but the unused first seat of an agent whose work has seats of its own. */
export function shownSeats(run: Run): Seat[] {
  const isStandIn = (seat: Seat): boolean =>
    seat.id === seat.agent &&
    seat.launches === 0 &&
    seat.mode !== "oracle" &&
    !run.deliveries.some((d) => d.seat === seat.id);
  return run.seats.filter(
    (seat) => !(isStandIn(seat) && run.seats.some(({ agent, task }) => agent === seat.id && task)),
  );
}

/** Why the owner cannot put this seat in that mode; null if they can. */
export function modeObstacle(run: Run, seat: Seat, mode: Mode): string | null {
  if (seat.retired) return `${seat.id} has finished.`;
  if (seat.mode === "oracle" || mode === "oracle")
    return "Judges and authors are kept apart, so no agent becomes an oracle or stops being one.";
  if (isExaminer(run, seat))
    return "The examiner has seen the acceptance tests, so it takes no other part in the work.";
  if (run.attempts?.agents.includes(seat.id)) return `${seat.id} makes one of several attempts, so it keeps its mode.`;
  const onlyReads = run.tasks.some((task) => task.seat === seat.id && task.type !== "write");
  return onlyReads && changesWork(mode)
    ? `The task of ${seat.id} changes nothing, so what it wrote could not be claimed.`
    : null;
}
