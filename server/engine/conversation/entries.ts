// A conversation's entries: the transcript's moments, among Muster's own records of deliveries, calls and claims.
import type { ConversationEntry } from "../../core/api/conversation";
import { type Call, describeAction } from "../../core/model/call";
import type { Claim } from "../../core/model/evidence";
import type { Delivery, Run, Seat } from "../../core/model/run";
import { OWNER } from "../../core/model/team";
import { describeCheck } from "../../core/proof/check-text";
import { checksOf, phaseOfClaim, verdictsOn } from "../../core/proof/claim-state";
import { headline, short } from "../../core/text";
import { type JoinedCall, joinCalls } from "./calls";
import type { KeptMoment } from "./moments";

/** How much of a diff or a command is shown unfolded. */
const GLIMPSE = { lines: 12, characters: 1000, command: 300 };

/** `masked` is for what Muster has stored as it was written. */
export type Sources = { run: Run; seat: Seat; moments: KeptMoment[]; calls: Call[]; masked(text: string): string };

/** `place` orders entries of the same time. */
type Draft = Omit<ConversationEntry, "index"> & { place: number };
type Part = ConversationEntry["parts"][number];

export function entriesOf(sources: Sources): ConversationEntry[] {
  const { run, seat, calls } = sources;
  const moments = inOrder(sources.moments);
  const arrivals = new Map<string, number>();
  for (const [place, { deliveries = [] }] of moments.entries())
    for (const id of deliveries) if (!arrivals.has(id)) arrivals.set(id, place);
  const claims = run.claims.filter((claim) => claim.seat === seat.id && claim.scope !== "merge");
  const drafts = [
    ...moments.flatMap(wordsEntry),
    ...run.deliveries
      .filter((delivery) => delivery.seat === seat.id && (delivery.state !== "dropped" || arrivals.has(delivery.id)))
      .map((delivery) => {
        const place = arrivals.get(delivery.id);
        return deliveryEntry(sources, delivery, place, place === undefined ? undefined : moments[place]);
      }),
    ...joinCalls(moments, calls).map((call) => callEntry(sources, call, claims)),
    ...claims.map((claim) => claimEntry(sources, claim, claim === claims.at(-1))),
  ];
  return drafts
    .sort(
      (a, b) =>
        Number(a.queued ?? 0) - Number(b.queued ?? 0) || (a.at === b.at ? a.place - b.place : a.at < b.at ? -1 : 1),
    )
    .map(({ place: _, ...entry }, index) => ({ ...entry, index }));
}

/** The transcript's order holds, also where a program dates a line by when it was queued. */
function inOrder(moments: KeptMoment[]): KeptMoment[] {
  let at = "";
  return moments.map((moment) => {
    if (moment.at < at) return { ...moment, at };
    at = moment.at;
    return moment;
  });
}

function part(label: string, text: string | undefined, isDiff?: boolean): Part[] {
  return text ? [{ label, size: text.length, isDiff, text }] : [];
}

function wordsEntry({ kind, at, title = "", text }: KeptMoment, place: number): Draft[] {
  if (kind === "call" || kind === "script" || kind === "result") return [];
  if (!text && (kind === "told" || kind === "said" || kind === "thought")) return [];
  const isFolded = kind === "told" || kind === "thought" || kind === "compacted";
  const parts = isFolded ? part(kind === "compacted" ? "Summary" : "Text", text) : [];
  return [{ id: `moment-${place}`, place, at, kind, title, text: isFolded ? "" : text, parts }];
}

function deliveryEntry({ run, masked }: Sources, delivery: Delivery, place = 0, arrival?: KeptMoment): Draft {
  const common = {
    ...{ id: `delivery-${delivery.id}`, place, at: arrival?.at ?? delivery.at, title: masked(delivery.title) },
    queued: (delivery.state === "queued" && !arrival) || undefined,
  };
  if (run.private) return { ...common, kind: "told", text: "", parts: [] };
  const message = delivery.kind === "message" ? run.messages.find(({ id }) => id === delivery.about) : undefined;
  const text = message ? masked([message.context, message.ask, message.blocker].filter(Boolean).join("\n")) : "";
  if (message?.from === OWNER) return { ...common, kind: "message", text, parts: [] };
  return { ...common, kind: "told", text: headline(text, 200), parts: part("Text", masked(delivery.text)) };
}

function callEntry(
  { seat, masked }: Sources,
  { at, place, made, result, gate, script }: JoinedCall,
  claims: Claim[],
): Draft {
  const action = gate?.action.kind ?? made?.action ?? "other";
  const asGated = gate && (!made || action === "write") ? describeAction(gate.action) : undefined;
  const written = made?.kind === "script" ? "script" : (asGated ?? made?.title ?? "");
  const title = action === "shell" ? written : written.replaceAll(`${seat.worktree}/`, "");
  const isLong = title.length > GLIMPSE.command;
  const diff = made?.diff?.replaceAll(`@@ ${seat.worktree}/`, "@@ ");
  const glimpse = diff ? glimpseOf(diff) : undefined;
  // A claim's own entry has its summary.
  const isClaimed = title === "claim" && claims.some(({ summary }) => masked(summary) === made?.text);
  const ok = result?.ok ?? (gate?.result ? gate.result === "ok" : undefined);
  return {
    ...{ id: place === undefined ? `call-${gate?.id}` : `moment-${place}`, place: place ?? Number.MAX_SAFE_INTEGER },
    // A call that is recorded only once it is over began when it came to the gate.
    at: gate && made?.at === result?.at ? gate.at : at,
    kind: made?.delegate ? "delegate" : "call",
    title: made?.delegate ?? (isLong ? `${title.slice(0, GLIMPSE.command)}…` : title),
    text: made?.kind === "call" && !isClaimed ? made.text : "",
    action,
    decision: gate && {
      ...{ id: gate.id, state: gate.state, decider: gate.decider, device: gate.device, delegate: gate.delegate },
      note: gate.note && masked(gate.note),
      reason: gate.state === "allowed" && gate.decider === "policy" ? "" : gate.judgement.reason,
    },
    result: ok === undefined || (gate && gate.state !== "allowed") ? undefined : ok ? "ok" : "error",
    diff: glimpse,
    parts: [
      ...part("Call", isLong ? title : ""),
      ...part("Input", made?.kind === "script" ? made.text : made?.input),
      ...part("Diff", glimpse?.more ? diff : "", true),
      ...part("Content", !made && gate?.action.kind === "write" ? gate.action.content : ""),
      ...part("Result", result && (result.text || "(no output)")),
      ...part("Script that made it", script?.made?.text),
      ...part("Output of the script", script?.result?.text),
    ],
  };
}

function glimpseOf(diff: string): ConversationEntry["diff"] {
  const text = diff.slice(0, GLIMPSE.characters).split("\n", GLIMPSE.lines).join("\n");
  return { text, more: text.length === diff.length ? 0 : diff.slice(text.length + 1).split("\n").length };
}

function claimEntry({ run, masked }: Sources, claim: Claim, isLatest: boolean): Draft {
  const phase = phaseOfClaim(run, claim);
  const isOver = phase !== "refused" && phase !== "proved" && (run.endedAt !== null || !isLatest);
  const proof = [
    ...checksOf(run, claim).map((check) => `${check.name} ${describeCheck(check, run)}`),
    ...verdictsOn(run, claim).map(({ seat, result, summary }) => `${seat} gave ${result}: ${headline(summary, 200)}`),
  ];
  return {
    ...{ id: `claim-${claim.id}`, place: Number.MAX_SAFE_INTEGER, at: claim.at, kind: "claim", parts: [] },
    title: short(claim.commit),
    text: masked(claim.summary),
    claim: {
      phase: isOver ? "unproved" : phase,
      returnedBy: claim.returnedBy,
      merged: claim.merged,
      proof: proof.map(masked),
    },
  };
}
