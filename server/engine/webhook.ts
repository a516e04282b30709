// Calling the owner back when they are away: what has waited a while goes to their webhook, once.

import { unescape as decode } from "node:querystring";
import type { SettingsInput } from "../core/api/inputs";
import { messageOf, Problem } from "../core/errors";
import type { Need } from "../core/model/need";
import { HIDDEN } from "../core/passwords";
import { needTitle } from "../core/workflow/need-text";
import { outsideAddress } from "./devices";
import { type Engine, findRun } from "./engine";
import { openNeeds } from "./runs/lists";
import { readSettings, writeSettings } from "./settings";

const TIMES_MS = { look: 1000, answer: 10_000, retry: 60_000 };
/** In characters. Discord refuses a longer `content`. */
const MAX_CONTENT = 2000;

/** This is read every second, and a year leaves thousands of ended runs that have long been told of. */
const NEWS_FOR_MS = 30 * 24 * 3_600_000;

function recentNeeds(engine: Engine): Need[] {
  return openNeeds(engine, { neededSince: new Date(Date.now() - NEWS_FOR_MS).toISOString() });
}

/** A run that finishes again, or reaches a raised limit, is news again, however soon. */
function keyOf(need: Need): string {
  if (need.kind === "limit") return `${need.id}/${need.meter.limit}`;
  return need.kind === "finished" ? `${need.id}/${need.at}` : need.id;
}

/** What waits when the first address is set, the owner has in front of them. What an earlier address missed is still due. */
export async function saveWebhook(engine: Engine, input: SettingsInput): Promise<void> {
  const before = readSettings(engine);
  const webhook = input.webhook && withPassword(input.webhook, before.webhook);
  const told = before.webhook ? before.told : recentNeeds(engine).map(keyOf);
  await writeSettings(engine, { ...input, webhook, failure: null, told });
  // The log still has the address that was replaced, and its password.
  await engine.store.scrub();
}

/** The settings give an address with its password hidden, and so it comes back. The password goes to no other host. */
function withPassword(address: string, saved: string | null): string {
  const url = new URL(address);
  if (url.password !== HIDDEN) return address;
  const old = saved ? new URL(saved) : null;
  if (old?.origin !== url.origin || old.username !== url.username)
    throw new Problem("The saved password is for another user or host.", `Type the password in place of ${HIDDEN}.`);
  return Object.assign(url, { password: old.password }).href;
}

export async function testWebhook(engine: Engine): Promise<void> {
  const { webhook } = readSettings(engine);
  const text = "Muster can reach you here.";
  const failure = webhook ? await postToWebhook(webhook, { text, content: text, needs: [] }) : "No webhook is set.";
  await writeSettings(engine, { failure });
  if (failure) throw new Problem(failure, "Check the address.", "conflict");
}

/** Gives the function that stops it. A message links to the outside address, or else to `local`. */
export function callBack(engine: Engine, local: string): () => void {
  let [retryAt, isCalling] = [0, false];
  async function look(): Promise<void> {
    const { webhook, afterSeconds, told, failure: earlier } = readSettings(engine);
    if (!webhook || isCalling) return;
    const open = recentNeeds(engine);
    const [wasTold, isOpen] = [new Set(told), new Set(open.map(keyOf))];
    // What has been settled is forgotten, so that it is told again if it comes back.
    const standing = told.filter((key) => isOpen.has(key));
    if (standing.length < told.length) await writeSettings(engine, { told: standing });
    const due = open.filter(
      (need) => !wasTold.has(keyOf(need)) && Date.now() - Date.parse(need.at) >= afterSeconds * 1000,
    );
    if (due.length === 0 || (earlier && Date.now() < retryAt)) return;
    const payload = payloadOf(engine, due, outsideAddress(engine) ?? local);
    isCalling = true;
    const failure = await postToWebhook(webhook, payload);
    isCalling = false;
    if (failure && readSettings(engine).webhook !== webhook) return;
    if (failure) retryAt = Date.now() + TIMES_MS.retry;
    await writeSettings(engine, { failure, told: [...standing, ...(failure ? [] : due.map(keyOf))] });
  }
  const timer = setInterval(() => look().catch(console.error), TIMES_MS.look);
  return () => clearInterval(timer);
}

const ENTITIES: Record<string, string> = { "&": "&amp;", "<": "&lt;", ">": "&gt;" };

/** A run's id is the first words of its goal, and then a random part. */
export function maskedId(runId: string): string {
  return `private-${runId.split("-").at(-1)}`;
}

function payloadOf(engine: Engine, due: Need[], dashboard: string): object {
  const entries = due.map((need) => {
    const { runId, kind } = need;
    return findRun(engine, runId)?.private !== false
      ? { run: maskedId(runId), kind, title: `A private run needs you (${kind})`, url: `${dashboard}/` }
      : { run: runId, kind, title: needTitle(need), url: `${dashboard}/run/?id=${runId}` };
  });
  const lines = entries.map(({ run, title }) => `• ${run}: ${title}`);
  return { ...chatMessage(`Muster needs you: ${dashboard}/`, lines), needs: entries };
}

/** Slack and its like show `text`, and Discord `content`. In each, the `lines` are escaped so that an agent's words mention nobody and hide no link. */
export function chatMessage(first: string, lines: string[]): { text: string; content: string } {
  const message = (escaped: (line: string) => string): string =>
    [first, ...lines.map((line) => escaped(line).replaceAll("@", "@\u200b"))].join("\n");
  const content = message((line) => line.replace(/[\\[\]<>*_~|`]/g, "\\$&"));
  return {
    text: message((line) => line.replace(/[&<>]/g, (mark) => ENTITIES[mark] ?? mark)),
    content:
      content.length > MAX_CONTENT ? `${content.slice(0, content.lastIndexOf("\n", MAX_CONTENT - 2))}\n…` : content,
  };
}

/** Gives why it failed, or null. */
export async function postToWebhook(address: string, payload: object): Promise<string | null> {
  try {
    const url = new URL(address);
    const headers = new Headers({ "content-type": "application/json" });
    if (url.username || url.password) {
      const credentials = `${decode(url.username)}:${decode(url.password)}`;
      headers.set("authorization", `Basic ${Buffer.from(credentials).toString("base64")}`);
    }
    const response = await fetch(Object.assign(url, { username: "", password: "" }), {
      ...{ method: "POST", headers, body: JSON.stringify(payload) },
      ...{ redirect: "manual", signal: AbortSignal.timeout(TIMES_MS.answer) },
    });
    await response.body?.cancel();
    return response.ok ? null : `The webhook answered with status ${response.status}.`;
  } catch (error) {
    return `The webhook could not be reached: ${messageOf(error instanceof Error ? (error.cause ?? error) : error)}`;
  }
}
