// The routes that change one run. Each calls one function.

import {
  AnswersInput,
  ApprovePlanInput,
  CommitInput,
  ConfirmGoalInput,
  DecideTaskInput,
  DecisionInput,
  DisputeRulingInput,
  ExamInput,
  ExcuseInput,
  ExcusesInput,
  FollowUpInput,
  LandInput,
  ModeInput,
  OverrideInput,
  PickInput,
  RaiseInput,
  ResumeInput,
  RetryTaskInput,
  ReviewInput,
  ReviseInput,
  ReworkInput,
  SwitchInput,
  UpdateInput,
} from "../core/api/inputs";
import { OWNER } from "../core/model/team";
import { SendInput } from "../core/model/tools";
import { decideCall } from "../engine/calls/calls";
import { acceptProposedChecks, amend, excuseTests, findingsAccepted, overridden } from "../engine/checks/amendments";
import { rerunCheck } from "../engine/checks/checks";
import { landRun } from "../engine/delivery/landing";
import { startPreview, stopPreview } from "../engine/delivery/preview";
import { updateRun } from "../engine/delivery/updating";
import { commit } from "../engine/engine";
import { setLimit } from "../engine/runs/budget";
import { archiveRun, stopRun } from "../engine/runs/ending";
import { decideAndGoOn, followUpRun } from "../engine/runs/follow-up";
import { pauseRun, pauseSeat, resumeRun } from "../engine/runs/pausing";
import { sendMessage } from "../engine/seats/messages";
import { endRunning } from "../engine/seats/running";
import { retrySeat, setMode } from "../engine/seats/seats";
import { switchSeat } from "../engine/seats/takeover";
import { pickAttempt } from "../engine/tasks/attempts";
import { sentBackByOwner } from "../engine/tasks/claim-returns";
import { ruledByOwner } from "../engine/tasks/disputes";
import { examDecided } from "../engine/tasks/exams";
import { answerQuestions, approvePlan, confirmGoal, revise } from "../engine/tasks/planning";
import { sendReview } from "../engine/tasks/review";
import { decideTask, dropTask, retryTask } from "../engine/tasks/task-tools";
import { command, type Route } from "./route";

export const RUN_COMMANDS: Route[] = [
  command(
    "/runs/:run/calls/:call/decision",
    "Decide a call that waits",
    DecisionInput,
    ({ engine, target, input, param }) => decideCall(engine, target, param("call"), input),
  ),
  command("/runs/:run/messages", "Write to an agent or a room", SendInput, ({ engine, target, input }) =>
    sendMessage(engine, target, OWNER, input),
  ),
  command(
    "/runs/:run/review",
    "Send line comments to the author, as one message",
    ReviewInput,
    ({ engine, target, input }) => sendReview(engine, target, input),
  ),
  command(
    "/runs/:run/checks/:check/rerun",
    "Run a check again on the same commit",
    undefined,
    ({ engine, target, param }) => rerunCheck(engine, target, param("check")),
  ),
  command(
    "/runs/:run/running/:id/stop",
    "End one command, background process or check",
    undefined,
    ({ engine, target, param }) => endRunning(engine, target, param("id")),
  ),
  command(
    "/runs/:run/seats/:seat/retry",
    "Restart or prompt an agent that is in trouble or stalled",
    undefined,
    ({ engine, target }) => retrySeat(engine, target),
  ),
  command("/runs/:run/seats/:seat/mode", "Change an agent's mode", ModeInput, ({ engine, target, input }) =>
    setMode(engine, target, input.mode),
  ),
  command(
    "/runs/:run/seats/:seat/switch",
    "Give an agent's seat to another program or model",
    SwitchInput,
    ({ engine, target, input }) => switchSeat(engine, target, input),
  ),
  command("/runs/:run/seats/:seat/pause", "Pause an agent", undefined, ({ engine, target }) =>
    pauseSeat(engine, target, true),
  ),
  command("/runs/:run/seats/:seat/resume", "Resume an agent", undefined, ({ engine, target }) =>
    pauseSeat(engine, target, false),
  ),
  command("/runs/:run/answers", "Answer the interview", AnswersInput, ({ engine, target, input }) =>
    answerQuestions(engine, target, input.answers),
  ),
  command("/runs/:run/goal/confirm", "Confirm the goal", ConfirmGoalInput, ({ engine, target, input }) =>
    confirmGoal(engine, target, input.text),
  ),
  command(
    "/runs/:run/plan/approve",
    "Approve the plan; `plan` is the id of the version that you saw",
    ApprovePlanInput,
    ({ engine, target, input }) => approvePlan(engine, target, input),
  ),
  command("/runs/:run/revise", "Send the proposed goal or plan back", ReviseInput, ({ engine, target, input }) =>
    revise(engine, target, input),
  ),
  command(
    "/runs/:run/tasks/:task/decision",
    "Decide a decision task",
    DecideTaskInput,
    ({ engine, target, input, param }) => decideTask(engine, target, param("task"), input.answer),
  ),
  command(
    "/runs/:run/tasks/:task/retry",
    "Unblock a task, give it more rounds, or hand it over",
    RetryTaskInput,
    ({ engine, target, input, param }) => retryTask(engine, target, param("task"), input),
  ),
  command("/runs/:run/tasks/:task/drop", "Take a task out of the plan", undefined, ({ engine, target, param }) =>
    dropTask(engine, target, param("task")),
  ),
  command("/runs/:run/exam", "Go on without an exam, or send it back", ExamInput, ({ engine, target, input }) =>
    decideAndGoOn(engine, target, (run) => examDecided(run, input)),
  ),
  command("/runs/:run/dispute", "Rule on a disputed acceptance test", DisputeRulingInput, ({ engine, target, input }) =>
    decideAndGoOn(engine, target, (run) => ruledByOwner(run, input)),
  ),
  command("/runs/:run/pick", "Go on with another of several attempts", PickInput, ({ engine, target, input }) =>
    pickAttempt(engine, target, input.attempt),
  ),
  command("/runs/:run/follow-up", "Give an ended run more to do", FollowUpInput, ({ engine, target, input }) =>
    followUpRun(engine, target, input),
  ),
  command(
    "/runs/:run/limits",
    "Change a limit; `seat` is null for the run, and `limit` for none",
    RaiseInput,
    ({ engine, target, input }) => setLimit(engine, target, input),
  ),
  command(
    "/runs/:run/excuse",
    "Set which of the base's failing tests may go on failing",
    ExcuseInput,
    ({ engine, target, input }) => excuseTests(engine, target, [input]),
  ),
  command(
    "/runs/:run/excuses",
    "The same as `excuse`, for several checks at once",
    ExcusesInput,
    ({ engine, target, input }) => excuseTests(engine, target, input.checks),
  ),
  command(
    "/runs/:run/proposal/accept",
    "Accept the checks that a claim brings to a project that had none",
    CommitInput,
    ({ engine, target, input }) => acceptProposedChecks(engine, target, input.commit),
  ),
  command(
    "/runs/:run/preview",
    "Start the project's `dev` command on the head commit",
    undefined,
    ({ engine, target }) => startPreview(engine, target.runId),
  ),
  command("/runs/:run/preview/stop", "Stop the preview", undefined, ({ engine, target }) =>
    stopPreview(engine, target.runId),
  ),
  command(
    "/runs/:run/rework",
    "Send the claim back, with a fresh set of rounds",
    ReworkInput,
    ({ engine, target, input }) => commit(engine, target, (run) => sentBackByOwner(run, input)),
  ),
  command("/runs/:run/accept", "Accept the changes to the checks", CommitInput, ({ engine, target, input }) =>
    amend(engine, target, (run) => findingsAccepted(run, input.commit)),
  ),
  command("/runs/:run/override", "Let the run ship despite the ship gate", OverrideInput, ({ engine, target, input }) =>
    amend(engine, target, (run) => overridden(run, input)),
  ),
  command(
    "/runs/:run/update",
    "Fetch and merge the target branch, and prove the result",
    UpdateInput,
    ({ engine, target, input }) => updateRun(engine, target, input.commit, input.ifBehind),
  ),
  command("/runs/:run/land", "Land the work on the target branch", LandInput, ({ engine, target, input }) =>
    landRun(engine, target, input),
  ),
  command("/runs/:run/pause", "Pause the run", undefined, ({ engine, target }) => pauseRun(engine, target)),
  command(
    "/runs/:run/resume",
    "Resume the run; `use` is needed if its files have changed",
    ResumeInput,
    ({ engine, target, input }) => resumeRun(engine, target, input),
  ),
  command("/runs/:run/stop", "Stop the run", undefined, ({ engine, target }) => stopRun(engine, target)),
  command("/runs/:run/archive", "Remove an ended run's worktrees, and put it away", undefined, ({ engine, target }) =>
    archiveRun(engine, target),
  ),
];
