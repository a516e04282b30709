// The grants that would have answered most of one repository's past asks.

import { dirname } from "node:path";
import type { Call } from "../core/model/call";
import { type Grant, type GrantCoverage, isInForce } from "../core/model/grant";
import { includes } from "./grants";
import { isCoveredBy } from "./remember";

/** A call that the owner decided, or that an unattended run refused. */
export type PastAsk = Call & { runId: string; isPrivate: boolean };

/** `cover` is null for the exact call `latest`. `asks` are all that it would have answered. */
export type Saving = { key: string; cover: GrantCoverage | null; latest: PastAsk; asks: PastAsk[] };

/** `named` are the asks that wanted just this, and not a folder inside it. */
type Candidate = { cover: GrantCoverage | null; asks: PastAsk[]; named: Set<PastAsk> };

/** What was asked for only once is no habit. */
const LEAST_ASKS = 2;

/** Most saved first; no ask is counted twice. `grants` are all of the repository's, in force or not. */
export function savingsOf(past: PastAsk[], grants: Grant[], now: string): Saving[] {
  const wide = grants.filter(({ runId }) => runId === null);
  const inForce = wide.filter((grant) => isInForce(grant, now));
  const inOrder = past.toSorted((a, b) => timeOf(a).localeCompare(timeOf(b)));
  const deniedAt = new Map(inOrder.filter(isDenied).flatMap((ask) => keysDenied(ask).map((key) => [key, timeOf(ask)])));
  const revoked = wide.filter(({ revokedAt }) => revokedAt);

  const savings = [...candidatesOf(inOrder.filter(isCounted), inForce)].flatMap(([key, candidate]) => {
    if (candidate.named.size < LEAST_ASKS) return [];
    const noes = [deniedAt.get(key), ...revoked.map((grant) => overlaps(grant, key, candidate) && grant.revokedAt)];
    return savingSince(key, candidate, noes.filter(Boolean).sort().at(-1) || "") ?? [];
  });

  const counted = new Set<PastAsk>();
  return savings.sort(bySaved).filter(({ asks }) => {
    if (asks.some((ask) => counted.has(ask))) return false;
    for (const ask of asks) counted.add(ask);
    return true;
  });
}

export function isApproved({ state }: PastAsk): boolean {
  return state === "allowed";
}

function candidatesOf(asks: PastAsk[], inForce: Grant[]): Map<string, Candidate> {
  const candidates = new Map<string, Candidate>();
  const add = (key: string, cover: GrantCoverage | null, ask: PastAsk, isNamed: boolean): void => {
    const candidate = candidates.get(key) ?? { cover, asks: [], named: new Set() };
    candidates.set(key, candidate);
    candidate.asks.push(ask);
    if (isNamed) candidate.named.add(ask);
  };
  const isGranted = grantedBy(inForce);
  const exact = inForce.filter(({ kind }) => kind === "exact");
  for (const ask of asks) {
    const { offer, fingerprint } = ask.judgement;
    if (exact.some((grant) => isCoveredBy(grant, ask.judgement))) continue;
    if (!offer) add(fingerprint, null, ask, true);
    // One cover answers a call only if it includes all that the call still lacks.
    const open = offer?.filter((wanted) => !isGranted(wanted)) ?? [];
    for (const cover of open.slice(0, 1).flatMap(withOuterFolders)) {
      const isNamed = open.some((wanted) => keyOf(wanted) === keyOf(cover));
      if (open.slice(1).every((wanted) => includes(cover, wanted))) add(keyOf(cover), cover, ask, isNamed);
    }
  }
  return candidates;
}

/** After the owner's last no, the count starts again, and only an approval of theirs brings the suggestion back. */
function savingSince(key: string, { cover, asks: all, named }: Candidate, lastNo: string): Saving | null {
  const since = all.filter((ask) => timeOf(ask) > lastNo);
  const own = since.filter((ask) => named.has(ask));
  const latest = own.findLast(isApproved) ?? own.at(-1);
  if (!latest) return null;
  if (cover)
    return own.length >= LEAST_ASKS && (!lastNo || isApproved(latest)) ? { key, cover, latest, asks: since } : null;
  // An exact grant holds only for the reasons that the owner saw.
  const reasons = reasonsOf(latest);
  const asks = since.filter((ask) => reasonsOf(ask).every((reason) => reasons.includes(reason)));
  return asks.filter(isApproved).length >= LEAST_ASKS
    ? { key: [key, ...reasons].join("\n"), cover, latest, asks }
    : null;
}

/** Most asks want the same few covers, so each is looked up once. */
function grantedBy(inForce: Grant[]): (wanted: GrantCoverage) => boolean {
  const covers = inForce.flatMap(({ kind, covers }) => (kind === "pattern" ? covers : []));
  const known = new Map<string, boolean>();
  return (wanted) => {
    const isGranted = known.get(keyOf(wanted)) ?? covers.some((cover) => includes(cover, wanted));
    known.set(keyOf(wanted), isGranted);
    return isGranted;
  };
}

function overlaps({ fingerprint, covers }: Grant, key: string, { cover }: Candidate): boolean {
  return cover ? covers.some((other) => includes(other, cover) || includes(cover, other)) : fingerprint === key;
}

/** A denial does not say which part of the call was unwelcome, so it counts against each. */
function keysDenied({ judgement: { fingerprint, offer } }: PastAsk): string[] {
  return [fingerprint, ...(offer ?? []).flatMap(withOuterFolders).map(keyOf)];
}

function withOuterFolders(cover: GrantCoverage): GrantCoverage[] {
  if (!("folder" in cover) || dirname(cover.folder) === cover.folder) return [cover];
  return [cover, ...withOuterFolders({ ...cover, folder: dirname(cover.folder) })];
}

function isCounted(ask: PastAsk): boolean {
  return !ask.isPrivate && !isDenied(ask) && !isHeldForFailing(ask);
}

function isDenied({ state, decider }: PastAsk): boolean {
  return state === "denied" && decider === "owner";
}

/** No grant answers that. */
function isHeldForFailing({ judgement }: PastAsk): boolean {
  return judgement.findings.some(({ rule }) => rule === "repeated-failure");
}

function bySaved(a: Saving, b: Saving): number {
  return b.asks.length - a.asks.length || timeOf(b.latest).localeCompare(timeOf(a.latest));
}

function reasonsOf({ judgement }: PastAsk): string[] {
  return judgement.findings.map(({ reason }) => reason);
}

function timeOf({ at, decidedAt }: PastAsk): string {
  return decidedAt ?? at;
}

function keyOf(cover: GrantCoverage): string {
  return JSON.stringify(Object.entries(cover).sort());
}
