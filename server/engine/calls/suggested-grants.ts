// Suggesting grants from the audit, and making the one that the owner accepts.

import { existsSync } from "node:fs";
import type { SuggestedGrant } from "../../core/api/views";
import { Problem } from "../../core/errors";
import { describeAction, type Judgement } from "../../core/model/call";
import { describeCovers, type Grant } from "../../core/model/grant";
import { now } from "../../core/model/items";
import { includes } from "../../policy/grants";
import { grantFor, isCoveredBy } from "../../policy/remember";
import { mask } from "../../policy/secrets";
import { isApproved, type Saving, savingsOf } from "../../policy/suggested-grants";
import { grantsOfRepo, saveGrant } from "../../store/grants";
import { readPastAsks } from "../../store/past-asks";
import { sha256 } from "../../system/hash";
import { secretsOf } from "../../workspace/sandbox/confine";
import { commit, type Engine, exclusively, findRun } from "../engine";
import { callRecorded, decidedCall } from "./calls";
import { grantsInForce } from "./grants";

/** For one repository. Accepting one makes room for the next. */
const MOST_SHOWN = 10;

type Found = Saving & { id: string; repo: string };

/** Of one repository or of all, most saved first. */
export async function suggestGrants(engine: Engine, repo?: string): Promise<SuggestedGrant[]> {
  return (await findSavings(engine, repo))
    .flatMap((found) => found.slice(0, MOST_SHOWN))
    .sort((a, b) => b.asks.length - a.asks.length)
    .map(viewOf);
}

/** The suggestion is worked out again, so one that a denial has overtaken is refused. */
export function acceptSuggestedGrant(engine: Engine, id: string): Promise<Grant> {
  return exclusively(engine, "suggested-grants", async () => {
    const found = (await findSavings(engine)).flat().find((saving) => saving.id === id);
    if (!found) {
      throw new Problem(
        `Muster does not suggest a grant "${id}" now.`,
        "It may have been accepted, or one of its calls denied. Choose from the current suggestions.",
        "conflict",
      );
    }
    const { repo, cover, latest } = found;
    const judgement = { ...latest.judgement, offer: cover && [cover] };
    const grant = grantFor(judgement, describeAction(latest.action), true, { repo, runId: null, minutes: null });
    await saveGrant(engine.store, grant);
    engine.events.emit("grants");
    await allowWaiting(engine, grant);
    return grant;
  });
}

/** One list for each repository that is still there. */
async function findSavings(engine: Engine, only?: string): Promise<Found[][]> {
  return [...(await readPastAsks(engine.store))]
    .filter(([repo]) => (!only || repo === only) && existsSync(repo))
    .map(([repo, asks]) =>
      savingsOf(asks, grantsOfRepo(engine.store, repo), now())
        .filter((saving) => !namesSecret(engine, saving))
        .map((saving) => ({ ...saving, repo, id: sha256(`${repo}\n${saving.key}`).slice(0, 12) })),
    );
}

/** A stored call is masked, but its offer is not. Its run is loaded only if something in the call was masked. */
function namesSecret(engine: Engine, { cover, latest }: Saving): boolean {
  if (!cover) return false;
  const label = describeCovers([cover]);
  const run = JSON.stringify(latest).includes("•") ? findRun(engine, latest.runId) : undefined;
  return mask(label, run && secretsOf(run)) !== label;
}

function viewOf({ id, repo, cover, latest, asks }: Found): SuggestedGrant {
  const example = describeAction(latest.action);
  const approved = asks.filter(isApproved).length;
  return {
    id,
    repo,
    kind: cover ? "pattern" : "exact",
    covers: cover ? [cover] : [],
    label: cover ? describeCovers([cover]) : example,
    critical: latest.judgement.risk === "critical",
    approved,
    refused: asks.length - approved,
    runs: new Set(asks.map(({ runId }) => runId)).size,
    example: { text: example, reason: latest.judgement.reason, fingerprint: latest.judgement.fingerprint },
  };
}

async function allowWaiting(engine: Engine, grant: Grant): Promise<void> {
  const runs = [...engine.active.values()].filter(({ repo }) => repo === grant.repo);
  for (const { id: runId, calls } of runs) {
    for (const { id } of calls) {
      await commit(engine, { runId }, (run) => {
        const call = run.calls.find((waiting) => waiting.id === id);
        const grants = call ? answering(call.judgement, grant, grantsInForce(engine, run.repo, runId)) : [];
        if (!call || !grants.includes(grant.id)) return null;
        return callRecorded(
          run,
          decidedCall({ ...call, judgement: { ...call.judgement, grants } }, "allowed", "grant"),
        );
      });
    }
  }
}

/** The ids of the grants that together answer the call; none if a part of it stays open. */
function answering(judgement: Judgement, grant: Grant, inForce: Grant[]): string[] {
  if (isCoveredBy(grant, judgement)) return [grant.id];
  const patterns = inForce.filter(({ kind }) => kind === "pattern");
  const ids = (judgement.offer ?? []).map(
    (wanted) => patterns.find(({ covers }) => covers.some((cover) => includes(cover, wanted)))?.id,
  );
  return ids.every((id) => id !== undefined) ? [...new Set(ids)] : [];
}
