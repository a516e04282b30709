// Making the grant that the owner chose for a call, and the ones that are given at launch.

import type { Judgement } from "../core/model/call";
import { describeCovers, type Grant } from "../core/model/grant";
import { newId, now } from "../core/model/items";
import { loosenings, type Rules } from "../core/model/rules";
import { sha256 } from "../system/hash";
import { includes } from "./grants";
import { mask } from "./secrets";

/** `minutes` is how long it holds; null is until it is revoked. */
export type GrantScope = { repo: string; runId: string | null; minutes: number | null };

export function newGrant(
  { repo, runId, minutes }: GrantScope,
  fields: Pick<Grant, "kind" | "label"> & Partial<Grant>,
): Grant {
  const at = now();
  const expiresAt = minutes === null ? null : new Date(Date.parse(at) + minutes * 60_000).toISOString();
  return {
    id: newId(),
    repo,
    runId,
    fingerprint: "",
    reasons: [],
    covers: [],
    at,
    expiresAt,
    revokedAt: null,
    ...fields,
  };
}

/** By the offered pattern if that is wanted and there is one, and otherwise exact. `label` names the call. */
export function grantFor(
  { offer, fingerprint, findings }: Judgement,
  label: string,
  byPattern: boolean,
  reach: GrantScope,
): Grant {
  if (byPattern && offer) return newGrant(reach, { kind: "pattern", covers: offer, label: describeCovers(offer) });
  return newGrant(reach, { kind: "exact", fingerprint, reasons: findings.map(({ reason }) => mask(reason)), label });
}

/** Whether a new grant also answers another call that is waiting. */
export function isCoveredBy(grant: Grant, { fingerprint, findings, offer }: Judgement): boolean {
  if (grant.kind === "exact")
    return fingerprint === grant.fingerprint && findings.every(({ reason }) => grant.reasons.includes(reason));
  return offer?.every((wanted) => grant.covers.some((cover) => includes(cover, wanted))) ?? false;
}

/** Any change to what the rules loosen has to be accepted anew. */
export function rulesFingerprint(rules: Rules): string {
  return sha256(JSON.stringify(loosenings(rules).sort()));
}
