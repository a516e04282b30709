// The team tools as an agent calls them. A refusal comes back as a signal.

import { z } from "zod";
import { workOver } from "../../context/plan-signals";
import { Refusal, signal } from "../../context/signal";
import { messageOf, Problem } from "../../core/errors";
import { SaveFactoryInput } from "../../core/model/factory";
import { byId, newId, now } from "../../core/model/items";
import type { Run, Seat } from "../../core/model/run";
import { OWNER } from "../../core/model/team";
import { asMeant } from "../../core/model/tool-input";
import {
  BlockedInput,
  ClaimInput,
  DelegateInput,
  DiscoverInput,
  GoalInput,
  HandoverInput,
  InterviewInput,
  PlanInput,
  SearchInput,
  SendInput,
  SplitInput,
  type TeamTool,
  VerdictInput,
} from "../../core/model/tools";
import { withoutExamQuotes } from "../../core/proof/exam-quotes";
import { headline } from "../../core/text";
import { plainName } from "../../core/workflow/addresses";
import { isExaminer, isKeptFromExam } from "../../core/workflow/examining";
import { toolsOf } from "../../core/workflow/seats";
import { maskKnown } from "../../policy/secrets";
import type { ToolAnswer } from "../../runtimes/runtime";
import { GitError } from "../../workspace/git";
import { assertUnobstructed } from "../../workspace/obstacles";
import { secretsOf } from "../../workspace/sandbox/confine";
import { commit, type Engine, isDone, runOf, type SeatTarget } from "../engine";
import { proposeFactory } from "../queue/factories";
import { blockersLeft, sendMessage } from "../seats/messages";
import { claimTask } from "../tasks/claims";
import { delegate } from "../tasks/jobs";
import { askOwner, challengePlan, proposeGoal, proposePlan } from "../tasks/planning";
import { handOver, returnBlocked, splitTask } from "../tasks/task-tools";
import { giveVerdict } from "../tasks/verdicts";
import { overRate } from "./rates";
import { searchCode } from "./search";

const TOOLS: Record<
  TeamTool,
  (engine: Engine, target: SeatTarget, input: unknown, gone: AbortSignal) => Promise<string>
> = {
  send: (engine, target, input) => sendMessage(engine, target, target.seat, SendInput.parse(input)),
  claim: (engine, target, input) => claimTask(engine, target, ClaimInput.parse(input)),
  verdict: (engine, target, input, gone) => {
    const isChallenger = target.seat === runOf(engine, target.runId).team.planning?.challenger;
    return (isChallenger ? challengePlan : giveVerdict)(engine, target, VerdictInput.parse(input), gone);
  },
  discover: (engine, target, input) => discover(engine, target, DiscoverInput.parse(input)),
  find_code: (engine, target, input) => searchCode(engine, target, SearchInput.parse(input)),
  interview: (engine, target, input) => askOwner(engine, target, InterviewInput.parse(input)),
  goal: (engine, target, input) => proposeGoal(engine, target, GoalInput.parse(input).text),
  plan: (engine, target, input) => proposePlan(engine, target, PlanInput.parse(input).markdown),
  handover: (engine, target, input) => handOver(engine, target, HandoverInput.parse(input)),
  split: (engine, target, input) => splitTask(engine, target, SplitInput.parse(input)),
  blocked: (engine, target, input) => returnBlocked(engine, target, BlockedInput.parse(input).reason),
  factory: (engine, target, input) => proposeFactory(engine, target, SaveFactoryInput.parse(input)),
  delegate: (engine, target, input) => delegate(engine, target, DelegateInput.parse(input)),
};

/** `gone` fires if the agent no longer waits for the answer. */
export async function callTeamTool(
  engine: Engine,
  target: SeatTarget,
  name: string,
  input: unknown,
  gone: AbortSignal,
): Promise<ToolAnswer> {
  const run = runOf(engine, target.runId);
  const seat = byId(run.seats, target.seat, "seat");
  const tools = toolsOf(run, seat);
  const tool = tools.find((candidate) => candidate === name);
  const refused = (cause: string, step: string): ToolAnswer => ({
    ok: false,
    text: signal("tool-refused", cause, [step]),
  });
  if (!tool) return refused(`Your mode has no tool "${name}".`, `Use one of: ${tools.join(", ")}.`);
  if (seat.retired && tool !== "send" && tool !== "discover" && !isDone(engine, target))
    return { ok: false, text: workOver() };
  const tooFast = tool === "send" && overRate(engine, target, "messages");
  if (tooFast) return { ok: false, text: tooFast };
  try {
    const meant = withExamKept(run, seat, tool, asMeant(input));
    const text = await TOOLS[tool](engine, target, maskKnown(meant, secretsOf(run)), gone);
    const handsIn = tool === "claim" || tool === "verdict";
    return { ok: true, text: handsIn ? text + blockersLeft(runOf(engine, run.id), seat.id) : text };
  } catch (error) {
    assertUnobstructed(engine.home, run);
    if (error instanceof Refusal) return { ok: false, text: error.message };
    if (error instanceof Problem) return refused(error.message, error.fix);
    if (error instanceof z.ZodError)
      return refused(z.prettifyError(error), `Correct the arguments, and call ${tool} again.`);
    if (error instanceof GitError)
      return refused(`git failed: ${messageOf(error)}`, `Put your worktree right, and call ${tool} again.`);
    throw error;
  }
}

/** The builder may come to read a verdict, a discovery or a message, so none may quote the exam. */
function withExamKept(run: Run, seat: Seat, tool: TeamTool, input: unknown): unknown {
  const isForTeam = tool === "send" && plainName(SendInput.parse(input).to) !== OWNER && !isExaminer(run, seat);
  if (!run.team.examiner || isKeptFromExam(run, seat) || !(isForTeam || tool === "verdict" || tool === "discover"))
    return input;
  return JSON.parse(JSON.stringify(input), (key, value: unknown) =>
    typeof value === "string" && !NOT_PROSE.includes(key) ? withoutExamQuotes(run, value) : value,
  );
}

const NOT_PROSE = ["to", "replyTo", "urgency", "result", "sidesWith", "finding", "ruling", "goalWords"];

async function discover(engine: Engine, target: SeatTarget, { text }: DiscoverInput): Promise<string> {
  await commit(engine, target, ({ discoveries }) =>
    discoveries.some((known) => known.text === text)
      ? null
      : {
          event: { type: "discovery.made", seat: target.seat, text: `${target.seat} found: ${headline(text)}` },
          put: { discoveries: [{ id: newId(), seat: target.seat, text, at: now() }] },
        },
  );
  return "Recorded. Your teammates are told.";
}
