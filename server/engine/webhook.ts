// Calling the owner back when they are away: what has waited a while goes to their webhook, once.
import type { SettingsInput } from "../core/api";
import { messageOf, Problem } from "../core/errors";
import type { Need } from "../core/need";
import { needTitle } from "../core/need-text";
import { needs } from "../core/needs";
import { type Engine, runOf } from "./engine";
import { readSettings, writeSettings } from "./settings";

const TIMES_MS = { look: 1000, answer: 10_000, retry: 60_000 };

const openNeeds = (engine: Engine): Need[] => [...engine.runs.values()].flatMap(needs);

/** A finished run that is followed up and finishes again is news again. */
const keyOf = ({ id, kind, at }: Need): string => (kind === "finished" ? `${id}/${at}` : id);

/** What is waiting already, the owner has in front of them. */
export function saveWebhook(engine: Engine, input: SettingsInput): void {
  writeSettings(engine, { ...input, failure: null, told: openNeeds(engine).map(keyOf) });
}

export async function testWebhook(engine: Engine): Promise<void> {
  const { webhook } = readSettings(engine);
  const failure = webhook
    ? await post(webhook, { text: "Muster can reach you here.", needs: [] })
    : "No webhook is set.";
  writeSettings(engine, { failure });
  if (failure) throw new Problem(failure, "Check the address.", "conflict");
}

/** Gives the function that stops it. `dashboard` is the address that a message links to. */
export function callBack(engine: Engine, dashboard: string): () => void {
  let restsUntil = 0;
  async function look(): Promise<void> {
    const { webhook, afterSeconds, told } = readSettings(engine);
    if (!webhook || Date.now() < restsUntil) return;
    const open = openNeeds(engine);
    const due = open.filter(
      (need) => !told.includes(keyOf(need)) && Date.now() - Date.parse(need.at) >= afterSeconds * 1000,
    );
    if (due.length === 0) return;
    restsUntil = Date.now() + TIMES_MS.retry;
    const failure = await post(webhook, payloadOf(engine, due, dashboard));
    writeSettings(
      engine,
      failure
        ? { failure }
        : { failure, told: open.filter((need) => told.includes(keyOf(need)) || due.includes(need)).map(keyOf) },
    );
    if (!failure) restsUntil = 0;
  }
  const timer = setInterval(() => look().catch(console.error), TIMES_MS.look);
  return () => clearInterval(timer);
}

const ENTITIES: Record<string, string> = { "&": "&amp;", "<": "&lt;", ">": "&gt;" };

/** `text` is what chat services show, escaped so that an agent's words can mention nobody and link nowhere. */
function payloadOf(engine: Engine, due: Need[], dashboard: string): object {
  const entries = due.map((need) => ({
    run: need.runId,
    kind: need.kind,
    title: runOf(engine, need.runId).private ? `A private run needs you (${need.kind})` : needTitle(need),
    url: `${dashboard}/run/?id=${need.runId}`,
  }));
  const lines = entries.map(
    ({ run, title }) =>
      `• ${run}: ${title.replace(/[&<>]/g, (mark) => ENTITIES[mark] ?? mark).replaceAll("@", "@\u200b")}`,
  );
  return { text: [`Muster needs you: ${dashboard}/`, ...lines].join("\n"), needs: entries };
}

/** Gives why it failed, or null. */
async function post(url: string, payload: object): Promise<string | null> {
  const request = { method: "POST", headers: { "content-type": "application/json" }, body: JSON.stringify(payload) };
  try {
    const response = await fetch(url, { ...request, redirect: "manual", signal: AbortSignal.timeout(TIMES_MS.answer) });
    await response.body?.cancel();
    return response.ok ? null : `The webhook answered with status ${response.status}.`;
  } catch (error) {
    return `The webhook could not be reached: ${messageOf(error instanceof Error ? (error.cause ?? error) : error)}`;
  }
}
