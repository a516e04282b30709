// What follows a provider's error: the seat waits and goes on, or the owner is told why it cannot.

import { setTimeout as delay } from "node:timers/promises";
import { callGarbled, providerBack, quotaBack } from "../../context/provider-signals";
import type { NewEvent } from "../../core/model/event";
import { byId, inState, newDelivery } from "../../core/model/items";
import { isHopeless, nextWait, type ProviderWait, patienceFor, retryAt } from "../../core/model/provider-wait";
import type { Run, Seat } from "../../core/model/run";
import type { Departure } from "../../core/model/takeover";
import type { Program } from "../../core/model/team";
import { plain } from "../../core/text";
import { firstReturn, isDry, nextProgram } from "../../core/workflow/fallback";
import type { SeatReport } from "../../runtimes/runtime";
import { commit, type Engine, runOf, type SeatTarget } from "../engine";
import { TICK_MS } from "../runs/budget";
import { leavingFor } from "./takeover";

type ProviderError = Extract<SeatReport, { type: "quota" | "refused" }>;
type Outcome = { seat: Seat; event: NewEvent };

const FIXES = {
  billing: "Add credit or raise the spending limit with the provider, then try again.",
  window: "The conversation does not fit the model's context window. Use a model with a larger one, then try again.",
  other: "Check the key, the quota and the model's name (in its terminal: /login, /model), then try again.",
  outage: "Check this machine's connection, and the provider's address and status, then try again.",
  quota: "Wait for the quota and try again, or switch the agent to another program or model.",
  garbled: "Use a stronger model, or check that its chat template is the one that it was trained to call tools with.",
};

const RESUMING = {
  outage: { title: "The provider is tried again", text: providerBack() },
  quota: { title: "The quota has reset", text: quotaBack() },
  garbled: { title: "Its tool call was malformed", text: callGarbled() },
};

const QUOTED = 300;

export function afterProviderError(run: Run, seat: Seat, report: ProviderError): Outcome {
  const output = plain(report.error).slice(0, 2000);
  const error = output.replace(/\s+/g, " ").slice(0, QUOTED);
  const next = nextProgram(run, seat, Date.now());
  const handedTo = (to: Program, why: Departure["why"], backAt: string | null = null): Outcome =>
    leavingFor(inState(seat, "idle"), { to, why, error, backAt });
  const failed = (what: string): Outcome => {
    if (next) return handedTo(next, report.kind === "billing" ? "quota" : "refused");
    const cause = `${what}: ${error}`;
    const fix = FIXES[report.kind];
    const trouble = { kind: "provider", cause, output: output.length > QUOTED ? output : "", fix } as const;
    return {
      seat: { ...inState(seat, "idle"), trouble, providerWait: null },
      event: { type: "seat.refused", seat: seat.id, text: cause },
    };
  };
  if (report.type === "refused") return failed(`The model provider refused ${seat.id}`);

  const { resetsAt } = report;
  const own = nextWait(seat.providerWait, { ...report, error }, Date.now());
  const isOver = own.kind !== "garbled" && isDry(own);
  if (next && isOver)
    return handedTo(next, own.kind === "quota" ? "quota" : "outage", own.kind === "quota" ? resetsAt : null);
  // An earlier program may have quota again before this one has.
  const wait = isOver ? { ...own, pauseMs: Math.min(own.pauseMs, firstReturn(run, seat) - Date.now()) } : own;
  const what = {
    quota: `The quota of ${seat.id} is used up${resetsAt ? ` until ${resetsAt}` : ""}`,
    outage: `The model provider of ${seat.id} is busy or out of reach`,
    garbled: `The model of ${seat.id} made a malformed tool call`,
  }[wait.kind];
  const spent =
    wait.kind === "garbled" ? `${wait.tries + 1} times in a row` : `after ${duration(wait.waitedMs)} of waiting`;
  if (isHopeless(wait, run.unattended)) return failed(wait.tries > 0 ? `${what}, ${spent}` : what);
  const plan = `Muster tries again in ${duration(wait.pauseMs)}, and keeps trying ${patienceFor(wait.kind)}`;
  return {
    seat: { ...inState(seat, "quota"), resetsAt, providerWait: wait },
    event: { type: "seat.quota", seat: seat.id, text: `${what}. ${plan}. The error was: ${error}` },
  };
}

function duration(ms: number): string {
  if (ms < 120_000) return `${Math.ceil(ms / 1000)} s`;
  return ms < 7_200_000 ? `${Math.round(ms / 60_000)} minutes` : `${Math.round(ms / 3_600_000)} hours`;
}

export function waitedOut(wait: ProviderWait): ProviderWait {
  return { ...wait, tries: wait.tries + 1, waitedMs: wait.waitedMs + wait.pauseMs };
}

export async function awaitQuota(engine: Engine, target: SeatTarget, signal: AbortSignal): Promise<void> {
  const isWaiting = (run: Run): boolean => {
    const seat = byId(run.seats, target.seat, "seat");
    return seat.state === "quota" && Date.now() < retryAt(seat);
  };
  while (isWaiting(runOf(engine, target.runId))) await delay(TICK_MS, undefined, { signal });
  await commit(engine, target, (run) => {
    const seat = byId(run.seats, target.seat, "seat");
    if (seat.state !== "quota" || isWaiting(run)) return null;
    const isStillDry = seat.resetsAt !== null && Date.parse(seat.resetsAt) > Date.now();
    const to = isStillDry && nextProgram(run, seat, Date.now());
    if (to) {
      const departure = { why: "quota", error: seat.providerWait?.error ?? "", backAt: seat.resetsAt } as const;
      const { event, seat: changed } = leavingFor(inState(seat, "idle"), { to, ...departure });
      return { event, put: { seats: [changed] } };
    }
    const words = RESUMING[seat.providerWait?.kind ?? "quota"];
    const providerWait = seat.providerWait && waitedOut(seat.providerWait);
    return {
      event: { type: "seat.resumed", seat: seat.id, text: `${seat.id} goes on` },
      put: {
        seats: [{ ...inState(seat, "idle"), providerWait }],
        deliveries: [newDelivery({ seat: seat.id, kind: "reminder", ...words })],
      },
    };
  });
}
