// The routes of one run. Each parses its input and calls one function.

import { type Context, Hono } from "hono";
import { z } from "zod";
import {
  AnswersInput,
  ApprovePlanInput,
  CommitInput,
  ConfirmGoalInput,
  DecideTaskInput,
  DecisionInput,
  ExcuseInput,
  FollowUpInput,
  LandInput,
  ModeInput,
  OverrideInput,
  RaiseInput,
  ResumeInput,
  RetryTaskInput,
  ReviseInput,
  ReworkInput,
} from "../core/api";
import { OWNER } from "../core/team";
import { SendInput } from "../core/tools";
import { acceptProposal, excuseTests } from "../engine/amendments";
import { setLimit } from "../engine/budget";
import { decideCall } from "../engine/calls";
import { rerunCheck } from "../engine/checks";
import { sendBack } from "../engine/claim-returns";
import { acceptWeakenings, archiveRun, overrideGate, stopRun } from "../engine/ending";
import type { Engine, Target } from "../engine/engine";
import { followUpRun } from "../engine/follow-up";
import { landRun, previewLanding } from "../engine/landing";
import { sendMessage } from "../engine/messages";
import { driftOf, pauseRun, pauseSeat, resumeRun } from "../engine/pausing";
import { answerQuestions, approvePlan, confirmGoal, revise } from "../engine/planning";
import { startPreview, stopPreview } from "../engine/preview";
import { retrySeat, setMode } from "../engine/seats";
import { decideTask, dropTask, retryTask } from "../engine/task-tools";
import { diffView, followRun, outputView, recentCalls, runView } from "../engine/views";
import { bodyOf } from "./errors";

const Offset = z.coerce.number().int().min(0).default(0);

export function commandOf(c: Context): string | undefined {
  const key = c.req.header("idempotency-key");
  return key && `${OWNER}${c.req.path}/${key}`;
}

export function runRoutes(engine: Engine): Hono {
  const app = new Hono();
  const param = (c: Context, name: string): string => c.req.param(name) ?? "";
  const get = (path: string, view: (runId: string, c: Context) => object | Promise<object>): void => {
    app.get(`/:run${path}`, async (c) => c.json(await view(param(c, "run"), c)));
  };
  const post = (path: string, act: (target: Target, c: Context) => Promise<unknown>): void => {
    app.post(`/:run${path}`, async (c) => {
      await act({ runId: param(c, "run"), command: commandOf(c) }, c);
      return c.json({});
    });
  };

  get("", (run) => runView(engine, run));
  get("/events", (run, c) => followRun(engine, run, Offset.parse(c.req.query("after")), c.req.raw.signal));
  get("/calls", (run) => recentCalls(engine, run));
  get("/diff", (run, c) => diffView(engine, run, c.req.query()));
  get("/checks/:check/output", (run, c) =>
    outputView(engine, run, param(c, "check"), Offset.parse(c.req.query("from"))),
  );
  get("/landing", (run) => previewLanding(engine, run));

  post("/calls/:call/decision", async (target, c) =>
    decideCall(engine, target, param(c, "call"), await bodyOf(c, DecisionInput)),
  );
  post("/messages", async (target, c) => sendMessage(engine, target, OWNER, await bodyOf(c, SendInput)));
  post("/checks/:check/rerun", (target, c) => rerunCheck(engine, target, param(c, "check")));
  post("/seats/:seat/retry", (target, c) => retrySeat(engine, { ...target, seat: param(c, "seat") }));
  post("/seats/:seat/mode", async (target, c) =>
    setMode(engine, { ...target, seat: param(c, "seat") }, (await bodyOf(c, ModeInput)).mode),
  );
  post("/answers", async (target, c) => answerQuestions(engine, target, (await bodyOf(c, AnswersInput)).answers));
  post("/goal/confirm", async (target, c) => confirmGoal(engine, target, (await bodyOf(c, ConfirmGoalInput)).text));
  post("/plan/approve", async (target, c) => approvePlan(engine, target, await bodyOf(c, ApprovePlanInput)));
  post("/revise", async (target, c) => revise(engine, target, (await bodyOf(c, ReviseInput)).note));
  post("/tasks/:task/decision", async (target, c) =>
    decideTask(engine, target, param(c, "task"), (await bodyOf(c, DecideTaskInput)).answer),
  );
  post("/tasks/:task/retry", async (target, c) =>
    retryTask(engine, target, param(c, "task"), await bodyOf(c, RetryTaskInput)),
  );
  post("/tasks/:task/drop", (target, c) => dropTask(engine, target, param(c, "task")));
  post("/follow-up", async (target, c) => followUpRun(engine, target, await bodyOf(c, FollowUpInput)));
  post("/limits", async (target, c) => setLimit(engine, target, await bodyOf(c, RaiseInput)));
  post("/excuse", async (target, c) => excuseTests(engine, target, await bodyOf(c, ExcuseInput)));
  post("/proposal/accept", async (target, c) => acceptProposal(engine, target, (await bodyOf(c, CommitInput)).commit));
  post("/preview", ({ runId }) => startPreview(engine, runId));
  post("/preview/stop", ({ runId }) => stopPreview(engine, runId));
  post("/rework", async (target, c) => sendBack(engine, target, await bodyOf(c, ReworkInput)));
  post("/accept", async (target, c) => acceptWeakenings(engine, target, (await bodyOf(c, CommitInput)).commit));
  post("/override", async (target, c) => overrideGate(engine, target, await bodyOf(c, OverrideInput)));
  post("/land", async (target, c) => landRun(engine, target, await bodyOf(c, LandInput)));
  get("/drift", (run) => driftOf(engine, run));
  post("/pause", (target) => pauseRun(engine, target));
  post("/resume", async (target, c) => resumeRun(engine, target, await bodyOf(c, ResumeInput)));
  post("/seats/:seat/pause", (target, c) => pauseSeat(engine, { ...target, seat: param(c, "seat") }, true));
  post("/seats/:seat/resume", (target, c) => pauseSeat(engine, { ...target, seat: param(c, "seat") }, false));
  post("/stop", (target) => stopRun(engine, target));
  post("/archive", (target) => archiveRun(engine, target));
  return app;
}
