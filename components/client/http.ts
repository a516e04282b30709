// Requests to Muster's server. Every failure becomes a Problem: what went wrong, and what to do.

import { DELTA_HEADERS, type DeltaAnswer, withDelta } from "@/server/core/api/delta";
import type { ApiError } from "@/server/core/api/views";
import { Problem } from "@/server/core/errors";
import { currentToken, setToken } from "./session";

/** Some browsers read a download only after the click has returned. */
const DOWNLOAD_START_MS = 60_000;

export function get<Answer>(path: string, signal?: AbortSignal): Promise<Answer> {
  return request(path, { signal });
}

/** More than one page shows at once. */
const HELD_ANSWERS = 60;

/** The latest answer of each address that is followed, the one that was asked for last at the end. */
const held = new Map<string, { version: string; value: unknown }>();
let tab: string | undefined;

/** For what is asked for again after events. The server sends only what differs from the answer that this page holds. */
export async function follow<Answer>(path: string, signal?: AbortSignal): Promise<Answer> {
  tab ??= Math.random().toString(36).slice(2);
  const had = held.get(path);
  const headers = { [DELTA_HEADERS.tab]: tab, [DELTA_HEADERS.has]: had?.version ?? "" };
  const answer = await request<DeltaAnswer | null>(path, { signal, headers });
  if (!answer) throw new NoAnswer("Muster's answer was cut off.", "Try again.");
  const value = withDelta(had?.value, answer.delta);
  held.delete(path);
  held.set(path, { version: answer.version, value });
  for (const old of [...held.keys()].slice(0, -HELD_ANSWERS)) held.delete(old);
  return value as Answer;
}

/** The POSTs that have had no answer, by path and body. One without a `sending` was cut off, and may have arrived. */
const unanswered = new Map<string, { key: string; sending?: Promise<unknown> }>();

/** The same request is sent once while it is on its way, and under the same key when it is tried again after a lost connection. */
export function post<Answer = unknown>(path: string, given: object = {}): Promise<Answer> {
  const body = JSON.stringify(given);
  const name = `${path} ${body}`;
  const known = unanswered.get(name);
  if (known?.sending) return known.sending as Promise<Answer>;
  const key = known?.key ?? crypto.randomUUID();
  const headers = { "Content-Type": "application/json", "Idempotency-Key": key };
  const sending = request<Answer>(path, { method: "POST", headers, body });
  unanswered.set(name, { key, sending });
  // Once anything is answered, the page shows what did arrive, and a further click means a further action.
  const forget = (): void => {
    for (const [other, each] of unanswered) if (other === name || !each.sending) unanswered.delete(other);
  };
  sending.then(forget, (error) => (error instanceof NoAnswer ? unanswered.set(name, { key }) : forget()));
  return sending;
}

class NoAnswer extends Problem {}

/** The server refused because things are no longer as the page showed them. */
export function isConflict(error: unknown): boolean {
  return error instanceof Problem && error.kind === "conflict";
}

/** The server understood the request, and found fault with what it names. */
export class Refusal extends Problem {}

/** The API path of a run, or of something in it. */
export function runPath(id: string, ...parts: string[]): string {
  return `/api/runs/${[id, ...parts].map(encodeURIComponent).join("/")}`;
}

export async function getBlob(path: string): Promise<Blob> {
  return (await send(path, {})).blob();
}

/** Saves the answer as a file. A plain link would not carry the token. */
export async function download(path: string, name: string): Promise<void> {
  const href = URL.createObjectURL(await getBlob(path));
  Object.assign(document.createElement("a"), { href, download: name }).click();
  setTimeout(() => URL.revokeObjectURL(href), DOWNLOAD_START_MS);
}

async function request<Answer>(path: string, init: RequestInit): Promise<Answer> {
  return (await send(path, init)).json().catch(() => null);
}

async function send(path: string, init: RequestInit): Promise<Response> {
  const token = path.startsWith("/api/") ? currentToken() : null;
  const headers = new Headers(init.headers);
  if (token) headers.set("Authorization", `Bearer ${token}`);
  const response = await fetch(path, { ...init, headers }).catch(() => {
    throw new NoAnswer("Muster's server did not answer.", "Run `muster` in a terminal to start it, then try again.");
  });
  if (response.ok) return response;
  // Only the owner's proxy answers with these.
  if (response.status === 502 || response.status === 504)
    throw new NoAnswer("Muster's server did not answer your proxy.", "Run `muster` on its computer, then try again.");

  // A late refusal of an old token must not discard a new one.
  if (response.status === 401 && token && token === currentToken()) setToken(null);
  const { error, fix }: Partial<ApiError> = (await response.json().catch(() => null)) ?? {};
  if (response.status === 400 && error && fix) throw new Refusal(error, fix);
  throw new Problem(
    error ?? `Muster's server answered with status ${response.status}.`,
    fix ?? "Try again. If it persists, look at the terminal in which Muster runs.",
    response.status === 409 ? "conflict" : undefined,
  );
}
