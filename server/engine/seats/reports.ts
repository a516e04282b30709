// What agents report of themselves, and what they are handed in return.

import { join, resolve } from "node:path";
import { readRehearsal } from "../../config/team/rehearsal-file";
import { timedOut } from "../../context/signals";
import { LIMITS } from "../../core/limits";
import type { Change } from "../../core/model/change";
import { byId, inState, newDelivery, newId } from "../../core/model/items";
import type { Delivery, Run, Seat } from "../../core/model/run";
import { plain } from "../../core/text";
import { knownCost } from "../../core/workflow/budget";
import { isGoal, makesCommit } from "../../core/workflow/graph";
import { deliverable } from "../../core/workflow/work";
import { maskKnown } from "../../policy/secrets";
import { estimateCost } from "../../runtimes/prices";
import { OUT_OF_STEPS } from "../../runtimes/rehearsal/script";
import type { Inbox, SeatReport } from "../../runtimes/runtime";
import { RUNTIMES } from "../../runtimes/runtimes";
import { secretsOf } from "../../workspace/sandbox/confine";
import { recordResult, withdrawCalls } from "../calls/calls";
import { keepConversations } from "../conversation/copy";
import { commit, type Engine, runOf, type SeatTarget, until } from "../engine";
import { waitForPlace } from "../queue/caps";
import { forgetWords } from "../runs/privacy";
import { answeredInPassing } from "../tasks/answers";
import { withFilesHanded } from "./attachments";
import { afterProviderError } from "./provider-errors";

export async function recordSeatReport(engine: Engine, target: SeatTarget, report: SeatReport): Promise<void> {
  if (report.type === "result") return recordResult(engine, target, report.call, report.ok);
  const before = runOf(engine, target.runId);
  if (report.type === "idle" && !report.awaitsCommand && !makesCommit(before)) {
    const said = report.said === OUT_OF_STEPS ? "" : (report.said ?? "").slice(0, LIMITS.text);
    const masked = maskKnown(said, secretsOf(before));
    await commit(engine, { runId: target.runId }, (run) => answeredInPassing(run, masked));
  }
  await commit(engine, target, (run) => {
    const seat = byId(run.seats, target.seat, "seat");
    if (run.endedAt || seat.state === "exited") return null;
    if (report.type === "delivered") return delivered(run, seat, report.deliveries);
    if (report.type === "usage") return used(run, seat, report);
    // A program that is being ended may say that it was interrupted, which must not withdraw its calls.
    if (seat.rest || seat.leaving) return null;
    if (report.type === "timed-out") {
      const title = `A call was ended after ${report.seconds} s`;
      const delivery = newDelivery({
        seat: seat.id,
        kind: "signal",
        title,
        text: timedOut(report.seconds),
        interrupts: true,
      });
      return {
        event: { type: "call.timed-out", seat: seat.id, text: `${seat.id}: ${title}` },
        put: { deliveries: [delivery] },
      };
    }
    if (report.type === "quota" || report.type === "refused") {
      const { event, seat: changed } = afterProviderError(run, seat, report);
      return { event, put: { seats: [changed], calls: withdrawCalls(run, seat.id) } };
    }
    const awaitsCommand = report.type === "idle" && report.awaitsCommand === true;
    const changed = stateAfter({ ...seat, awaitsCommand }, report);
    const calls = changed.state === "working" ? [] : withdrawCalls(run, seat.id);
    const text = changed.trouble?.cause ?? `${seat.id} is ${report.type}`;
    const last = run.deliveries.findLast((delivery) => delivery.seat === seat.id && delivery.state === "delivered");
    const again =
      report.type === "blocked" && last
        ? [newDelivery({ ...last, id: newId(), state: "queued", interrupts: false })]
        : [];
    const deliveries = last && again.length > 0 ? [{ ...last, state: "dropped" } as const, ...again] : [];
    return {
      event: { type: `seat.${report.type}`, seat: seat.id, text },
      put: { seats: [changed], calls, deliveries },
    };
  });
  if (report.type === "usage") await forgetWords(engine, target.runId);
  // Between turns a person may clear the conversation, and the program then starts another transcript.
  if (report.type === "idle") void keepConversations(engine, target.runId, target.seat);
}

function stateAfter(
  seat: Seat,
  report: Exclude<SeatReport, { type: "result" | "delivered" | "usage" | "timed-out" | "quota" | "refused" }>,
): Seat {
  switch (report.type) {
    case "ready":
      return {
        ...inState(seat, "idle"),
        model: report.model,
        trouble: null,
        subscription: report.subscription ?? seat.subscription,
      };
    case "working":
      return { ...inState(seat, "working"), trouble: seat.trouble?.kind === "setup" ? seat.trouble : null };
    case "blocked": {
      const cause = `A hook kept Muster's last message from the model of ${seat.id}.`;
      const trouble = {
        kind: "hook",
        cause,
        output: plain(report.text).slice(0, 1000),
        fix: "Change that hook, then try again.",
      } as const;
      return { ...inState(seat, "idle"), trouble };
    }
    case "dialog":
      return {
        ...seat,
        trouble: {
          kind: "dialog",
          cause: `${seat.id} is waiting at a dialog.`,
          output: plain(report.text),
          fix: "Open its terminal and answer it.",
        },
      };
    default:
      return { ...inState(seat, report.type), trouble: seat.trouble?.kind === "dialog" ? null : seat.trouble };
  }
}

function delivered(run: Run, seat: Seat, ids: string[]): Change | null {
  const arrived = run.deliveries.filter((d) => d.seat === seat.id && ids.includes(d.id) && d.state !== "delivered");
  if (arrived.length === 0) return null;
  const shift = seat.earlier.length > 0 && { shift: seat.earlier.length };
  const news = arrived.some(({ kind }) => kind === "signal");
  return {
    event: {
      type: "delivery.confirmed",
      seat: seat.id,
      text: `${seat.id} received: ${arrived.map(({ title }) => title).join("; ")}`,
    },
    put: {
      deliveries: arrived.map((delivery): Delivery => ({ ...delivery, state: "delivered", ...shift })),
      seats: news ? [{ ...seat, reminders: 0 }] : [],
    },
  };
}

function used(
  run: Run,
  seat: Seat,
  { model, turns, tokens, cost: reported, spent: byKind, fullness }: Extract<SeatReport, { type: "usage" }>,
): Change {
  const cost = reported ?? (byKind && !run.rehearsal ? estimateCost(model, byKind) : null);
  // Once a part of the cost is unknown, so is the sum.
  const known = cost !== null && (seat.cost !== null || seat.tokens === null);
  const pricedCost = knownCost(seat) + (cost ?? 0);
  const spent = run.rehearsal
    ? {}
    : {
        model,
        fullness: fullness ?? seat.fullness,
        tokens: (seat.tokens ?? 0) + tokens,
        cost: known ? pricedCost : null,
        pricedCost,
        estimated: seat.estimated || (reported === null && cost !== null),
      };
  const counted = {
    ...seat,
    ...spent,
    turns: seat.turns + turns,
    providerWait: turns > 0 && seat.state !== "quota" ? null : seat.providerWait,
  };
  return {
    event: { type: "seat.usage", seat: seat.id, text: `${seat.id} used ${tokens} tokens` },
    put: { seats: [counted] },
    spent: run.rehearsal || seat.subscription ? 0 : (cost ?? 0),
  };
}

/** Waits until there is something for the seat. */
export async function awaitInbox(engine: Engine, { runId, seat }: SeatTarget, signal: AbortSignal): Promise<Inbox> {
  const look = (run: Run): Inbox | false => {
    const deliveries = deliverable(run, byId(run.seats, seat, "seat")).map(({ id, text }) => ({ id, text }));
    return deliveries.length > 0 && { deliveries };
  };
  for (;;) {
    const inbox = await until(engine, runId, look, signal);
    if ((await waitForPlace(engine, { runId, seat }, signal)) === "waited") continue;
    const handed = inbox.deliveries.map(async ({ id, text }) => ({
      id,
      text: await withFilesHanded(engine, { runId, seat }, text),
    }));
    return { deliveries: await Promise.all(handed) };
  }
}

/** Null if the run is no rehearsal. */
export async function rehearse(engine: Engine, target: SeatTarget, request: unknown): Promise<Response | null> {
  const run = runOf(engine, target.runId);
  const { seats, tasks, folder } = run;
  const file = run.private && run.definition?.choices.rehearsal;
  const rehearsal = file
    ? await readRehearsal(resolve(run.repo, file), run.team, run.specialists, run.attempts?.agents)
    : run.rehearsal;
  const seat = byId(seats, target.seat, "seat");
  if (!rehearsal) return null;
  const work = seat.task ?? seat.job ?? tasks.find(isGoal)?.id;
  const stepsOf = (agent = "") => rehearsal[`${agent}/${work}`] ?? rehearsal[agent];
  const steps = stepsOf(seat.agent) ?? stepsOf(seat.attempt > 1 ? run.attempts?.agents[0] : seat.agent) ?? [];
  // A seat that takes over from another goes on with the same script.
  const earlier = seats
    .slice(0, seats.indexOf(seat))
    .filter((s) => s.agent === seat.agent && s.task === seat.task && s.job === seat.job);
  const played = [...earlier, ...seat.earlier].reduce((sum, { turns }) => sum + turns, 0);
  return RUNTIMES[seat.runtime].rehearse(request, steps.slice(played), join(seat.worktree, folder));
}
