// Follows the turns of the agent's session: it reports how each ends, and brings Muster's words into them.
import { randomUUID } from "node:crypto";
import type { BridgedAgent } from "../bridge/member";
import { refusalOf } from "../bridge/refusal";
import type { SeatReport } from "../runtime";
import type { OpenCodeServer } from "./server";
import type { Failure, ModelChoice } from "./wire";

/** A sub-agent loses its work if it is ended, so OpenCode's own retries may hold it up for this long at a time. */
const DELEGATE_WAIT_MS = 60_000;
/** OpenCode's first pause is shorter than this, unless the provider has asked for one. */
const OWN_PAUSE_MS = 3000;

export type Turns = {
  /** Resolves true once the text is in the conversation, and false if the turn ended first. */
  hand(text: string): Promise<boolean>;
  /** Adds a text and starts no turn. */
  add(text: string): Promise<unknown>;
  /** Adds what waits to be handed over. It is for while a tool call holds the turn still. */
  addWaiting(): Promise<void>;
};

export function followTurns(server: OpenCodeServer, session: string, first: ModelChoice, agent: BridgedAgent): Turns {
  const { events } = server;
  let model = first;
  let phase: "idle" | "starting" | "busy" = "idle";
  /** After an error OpenCode says twice that it is idle, and takes no prompt until it has closed the answer. */
  let isAnswering = false;
  /** The model's latest answer. Its ids ascend, and an event about an earlier one may come late. */
  let answer = "";
  let said = "";
  let ending: SeatReport | undefined;
  let handed: { id: string; unsent?: string; settle(isIn: boolean): void } | undefined;

  function prompt(text: string, id: string): object {
    const { providerID, modelID, variant } = model;
    return { model: { providerID, modelID }, variant, parts: [{ type: "text", text, metadata: { muster: id } }] };
  }

  const add = (text: string, id: string = randomUUID()): Promise<unknown> =>
    server.post(`/session/${session}/message`, { ...prompt(text, id), noReply: true });

  function settle(isIn: boolean): void {
    handed?.settle(isIn);
    handed = undefined;
  }

  function end(): void {
    agent.become(ending ?? { type: "idle", said });
    [phase, ending, said] = ["idle", undefined, ""];
    settle(false);
  }

  events.on("session.status", ({ sessionID, status }) => {
    if (status.type === "retry") {
      // Muster does the waiting, where the owner can see it.
      if (phase !== "busy" || (sessionID !== session && status.next - Date.now() < DELEGATE_WAIT_MS)) return;
      ending = waitFor(status.message, status.next);
      void server.post(`/session/${session}/abort`);
    } else if (sessionID !== session) {
      // A person may work in another session, whose calls pass the gate too.
      if (status.type === "idle" && phase === "idle" && agent.isWorking()) agent.become({ type: "idle" });
    } else if (status.type === "busy") {
      phase = "busy";
      agent.become({ type: "working" });
    } else if (phase === "busy" && !isAnswering) end();
  });

  events.on("session.error", ({ sessionID, error }) => {
    // A conversation that is too long is compacted. If that fails too, the answer says so.
    if (sessionID !== session || !error || phase === "idle" || error.name === "ContextOverflowError") return;
    ending ??= endingOf(error);
    if (phase === "starting") end();
  });

  events.on("message.updated", ({ info }) => {
    if (info.sessionID !== session) return;
    if (info.role === "user") {
      // A person may choose another model in the terminal.
      if (phase !== "busy") model = info.model;
      return;
    }
    if (info.id > answer) [answer, said] = [info.id, ""];
    if (info.id === answer) isAnswering = !info.time.completed;
    if (info.error && phase === "busy") ending ??= endingOf(info.error);
  });

  events.on("message.part.updated", ({ part }) => {
    if (part.sessionID !== session || part.type !== "text") return;
    if (handed && part.metadata?.muster === handed.id) settle(true);
    else if (part.messageID === answer && part.time?.end) said = part.text;
  });

  return {
    add,
    // A prompt that arrives between two steps of a turn can be filed before an answer that never saw it, or be missed.
    hand: (text) =>
      new Promise((resolve) => {
        handed = { id: randomUUID(), unsent: phase === "idle" ? undefined : text, settle: resolve };
        if (phase !== "idle") return;
        phase = "starting";
        agent.become({ type: "working" });
        void server.post(`/session/${session}/prompt_async`, prompt(text, handed.id));
      }),
    async addWaiting() {
      if (handed?.unsent === undefined) return;
      const waiting = handed;
      handed = undefined;
      await add(waiting.unsent ?? "", waiting.id);
      waiting.settle(true);
    },
  };
}

function endingOf({ name, data: { message = name, statusCode } = {} }: Failure): SeatReport {
  if (name === "MessageAbortedError") return { type: "interrupted" };
  if (name === "ContextOverflowError") return { type: "refused", kind: "window", error: message };
  return refusalOf(statusCode ? `${statusCode} ${message}` : message);
}

/** OpenCode gives no status with an error that it would try again at `next`, so an unknown one is an outage. */
function waitFor(error: string, next: number): SeatReport {
  const asked = next - Date.now() > OWN_PAUSE_MS ? next : null;
  const report = refusalOf(error, asked && asked / 1000);
  const resetsAt = asked === null ? null : new Date(asked).toISOString();
  if (report.type === "quota") return { ...report, resetsAt: report.resetsAt ?? resetsAt };
  return report.type === "refused" && report.kind === "other"
    ? { type: "quota", kind: "outage", error, resetsAt }
    : report;
}
