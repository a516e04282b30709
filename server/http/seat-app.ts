// What agents can reach, through the keeper. A token acts only as its own seat, and nothing here approves.

import { Hono } from "hono";
import { z } from "zod";
import { gateCall } from "../engine/calls/gate";
import { callTeamTool } from "../engine/calls/team-tools";
import type { Engine, SeatTarget } from "../engine/engine";
import { runOf } from "../engine/engine";
import { briefAfterCompaction } from "../engine/seats/briefing";
import { awaitInbox, recordSeatReport, rehearse } from "../engine/seats/reports";
import { seatOfToken } from "../engine/seats/tokens";
import { GateRequest, SeatReport, ToolRequest } from "../runtimes/runtime";
import { assertUnobstructed } from "../workspace/obstacles";
import { answerError, bearerOf, bodyOf, refuse } from "./errors";

type SeatEnv = { Variables: { seat: SeatTarget } };

const Report = ToolRequest.pick({ id: true }).extend({ report: SeatReport });
/** A report that makes no sense must not hold up the call that brings it. */
const CallWithReports = GateRequest.extend({ reports: z.array(Report.nullable().catch(null)).default([]) });

export function seatApp(engine: Engine): Hono<SeatEnv> {
  const app = new Hono<SeatEnv>().onError((error, c) => answerError(error, c, engine.home));
  const withId = (target: SeatTarget, id: string): SeatTarget => ({
    ...target,
    command: `${target.runId}/${target.seat}/${id}`,
  });

  app.use(async (c, next) => {
    const seat = c.req.header("origin") === undefined && seatOfToken(engine, bearerOf(c));
    if (!seat)
      return refuse(
        401,
        "This is not the token of a seat in a running run.",
        "Only agents that Muster started may call here.",
      );
    // The agent asks again until that is put right.
    if (!/^\/seat\/(inbox|model)/.test(c.req.path)) assertUnobstructed(engine.home, runOf(engine, seat.runId));
    c.set("seat", seat);
    return next();
  });

  app.post("/seat/gate", async (c) => {
    const { reports, ...request } = await bodyOf(c, CallWithReports);
    for (const each of reports) if (each) await recordSeatReport(engine, withId(c.var.seat, each.id), each.report);
    return c.json(await gateCall(engine, c.var.seat, request, c.req.raw.signal));
  });
  app.post("/seat/inbox", async (c) => c.json(await awaitInbox(engine, c.var.seat, c.req.raw.signal)));
  app.post("/seat/report", async (c) => {
    const { id, report } = await bodyOf(c, Report);
    await recordSeatReport(engine, withId(c.var.seat, id), report);
    return c.json({});
  });
  app.post("/seat/compacted", async (c) => {
    const { id } = await bodyOf(c, ToolRequest.pick({ id: true }));
    return c.json({ text: await briefAfterCompaction(engine, withId(c.var.seat, id)) });
  });
  app.post("/seat/tools/:tool", async (c) => {
    const { id, input } = await bodyOf(c, ToolRequest);
    return c.json(await callTeamTool(engine, withId(c.var.seat, id), c.req.param("tool"), input, c.req.raw.signal));
  });
  app.post("/seat/model/*", async (c) => {
    return (
      (await rehearse(engine, c.var.seat, await bodyOf(c, z.unknown()))) ??
      refuse(404, "This run is not a rehearsal.", "Use the agent's own model.")
    );
  });
  return app;
}
