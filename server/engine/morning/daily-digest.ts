// Sending the morning page to the webhook: each day, or when the owner asks.
import type { DigestTime } from "../../core/api/inputs";
import type { Digest, MorningView } from "../../core/api/morning";
import { describeMorning, describeSize, HEADINGS } from "../../core/api/morning-text";
import { Problem } from "../../core/errors";
import { now } from "../../core/model/items";
import { nextTime } from "../../core/queue/cron";
import { headline, plain } from "../../core/text";
import { formatAmount } from "../../core/workflow/budget";
import { needTitle } from "../../core/workflow/need-text";
import { findEntry } from "../../store/entries";
import { outsideAddress } from "../devices";
import type { Engine } from "../engine";
import { readSettings, writeSettings } from "../settings";
import { chatMessage, maskedId, postToWebhook } from "../webhook";
import { morningView, sinceOf } from "./morning";

/** A digest that is due is also tried again this often, if the webhook fails. */
const LOOK_MS = 30_000;

function nextDigest({ time, timeZone }: DigestTime): string {
  const [hour, minute] = time.split(":").map(Number);
  return nextTime({ cron: `${minute} ${hour} * * *`, timeZone }, new Date()) ?? "";
}

export function setDigestTime(engine: Engine, time: DigestTime | null): Promise<void> {
  const sent = readSettings(engine).digest?.sent ?? null;
  return writeSettings(engine, { digest: time && { ...time, sent, next: nextDigest(time) } });
}

export function isDigestAwaited(engine: Engine): boolean {
  const { webhook, digest } = readSettings(engine);
  return webhook !== null && digest !== null;
}

export async function sendDigest(engine: Engine, local: string): Promise<void> {
  await post(engine, await morningView(engine), local);
}

async function post(engine: Engine, view: MorningView, local: string): Promise<void> {
  const { webhook } = readSettings(engine);
  if (!webhook) throw new Problem("No webhook is set.", "Set one in Settings.", "conflict");
  const failure = await postToWebhook(webhook, payloadOf(engine, view, outsideAddress(engine) ?? local));
  await writeSettings(engine, { failure });
  if (failure) throw new Problem(failure, "Check the address.", "conflict");
}

/** Gives the function that stops it. A digest that fell due while the machine slept is sent once it wakes, and an empty one never. */
export function sendDailyDigests(engine: Engine, local: string): () => void {
  async function look(): Promise<void> {
    const { webhook, digest, look: last } = readSettings(engine);
    if (!webhook || !digest || digest.next > now()) return;
    const [sent, seen] = [now(), sinceOf(last, Date.now())];
    const view = await morningView(engine, digest.sent && digest.sent > seen ? digest.sent : seen);
    if (view.runs.length + view.refused.length > 0) await post(engine, view, local);
    const latest = readSettings(engine).digest;
    await writeSettings(engine, { digest: latest && { ...latest, sent, next: nextDigest(latest) } });
  }
  // The settings show why a call has failed.
  const timer = setInterval(() => look().catch((error) => error instanceof Problem || console.error(error)), LOOK_MS);
  return () => clearInterval(timer);
}

function payloadOf(engine: Engine, view: MorningView, dashboard: string): object {
  const url = `${dashboard}/morning/`;
  const runs = view.runs.map((run) => {
    const { id, standing, size, cost, sentence, proof, notable, meanwhile, pullRequest } = run;
    const words = {
      title: headline(plain(run.goal)),
      line: lineOf(run),
      sentence,
      proof,
      notable,
      meanwhile,
      pullRequest,
    };
    return run.private
      ? { run: maskedId(id), standing, size, cost, title: "A private run", line: "" }
      : { run: id, standing, size, cost, ...words };
  });
  const refused = view.refused.map(({ id, goal, detail }) =>
    findEntry(engine.store, id)?.input.storeBodies === false
      ? { title: "A private goal", line: "" }
      : { title: headline(plain(goal)), line: headline(plain(detail), 200) },
  );
  const lines = Object.entries(HEADINGS).flatMap(([standing, heading]) => {
    const own = runs.filter((run) => run.standing === standing);
    const entries = own.map(({ title, line, size, cost }) => {
      const figures = [size && describeSize(size), cost && formatAmount("cost", cost)].filter(Boolean).join("; ");
      return `• ${[title, line].filter(Boolean).join(": ")}${figures && ` (${figures})`}`;
    });
    return own.length > 0 ? [heading, ...entries] : [];
  });
  const unstarted = refused.map(({ title, line }) => `• ${[title, line].filter(Boolean).join(": ")}`);
  return {
    ...chatMessage(`Muster: ${describeMorning(view)}. ${url}`, [
      ...lines,
      ...(refused.length > 0 ? ["Could not start", ...unstarted] : []),
    ]),
    needs: [],
    digest: { since: view.since, url, runs, refused },
  };
}

function lineOf({ standing, needs: [need], reasons: [reason], sentence, line }: Digest): string {
  if (standing === "ready") return sentence ?? line;
  const left = need?.kind === "finished" ? need.leftBehind?.reasons[0] : undefined;
  return headline(plain((reason ?? left)?.detail ?? (need ? needTitle(need) : line)), 200);
}
