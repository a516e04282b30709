// Grants that the owner gives apart from any one call: the window at launch, and accepting a project's rules.

import { homedir } from "node:os";
import { readRules } from "../../config/project/project-file";
import type { AuthorizeInput } from "../../core/api/inputs";
import type { GrantView, LaunchPreview } from "../../core/api/views";
import { Problem } from "../../core/errors";
import { describeCovers, type Grant, type GrantCoverage, isInForce } from "../../core/model/grant";
import { now } from "../../core/model/items";
import { loosenings, type Rules } from "../../core/model/rules";
import type { Run } from "../../core/model/run";
import { effectOnPath } from "../../policy/place";
import { newGrant, rulesFingerprint } from "../../policy/remember";
import { grantsOfRepo, readGrants, saveGrant } from "../../store/grants";
import { openRepository } from "../../workspace/repository";
import type { Engine } from "../engine";
import { listRuns } from "../runs/lists";

export function grantsInForce(engine: Engine, repo: string, runId: string | null): Grant[] {
  const grants = grantsOfRepo(engine.store, repo);
  return grants.filter((grant) => isInForce(grant, now()) && (grant.runId === null || grant.runId === runId));
}

/** A grant for one run is shown as expiring when that run ended. */
export async function listGrants(engine: Engine): Promise<GrantView[]> {
  const grants = await readGrants(engine.store);
  const runs = listRuns(engine, { ids: grants.flatMap(({ runId }) => runId ?? []) });
  const ends = new Map(runs.map(({ summary }) => [summary.id, summary.endedAt]));
  return grants.map((grant) => {
    const endedAt = grant.runId && ends.get(grant.runId);
    return endedAt && isInForce(grant, endedAt) ? { ...grant, expiresAt: endedAt } : grant;
  });
}

export async function revokeGrant(engine: Engine, id: string): Promise<void> {
  const [grant] = await readGrants(engine.store, { id });
  if (!grant) throw new Problem(`There is no grant "${id}".`, "Choose one from the list of grants.", "not-found");
  await saveGrant(engine.store, { ...grant, revokedAt: grant.revokedAt ?? now() });
  engine.events.emit("grants");
}

export function looseningsOf(engine: Engine, repo: string, rules: Rules): LaunchPreview["loosenings"] {
  const grants = grantsInForce(engine, repo, null);
  const accepted = grants.some(({ kind, fingerprint }) => kind === "rules" && fingerprint === rulesFingerprint(rules));
  return { lines: loosenings(rules), accepted };
}

/** `seen` is what the owner was shown; the file may have changed since. */
export async function acceptRules(engine: Engine, path: string, seen: string[]): Promise<void> {
  const { root } = await openRepository(path);
  const rules = await readRules(root);
  const { lines, accepted } = looseningsOf(engine, root, rules);
  if (JSON.stringify(lines) !== JSON.stringify(seen)) {
    throw new Problem(
      "The project's rules have changed since you saw them.",
      "Read them again, then accept.",
      "conflict",
    );
  }
  if (accepted || lines.length === 0) return;
  const fields = { kind: "rules", fingerprint: rulesFingerprint(rules), label: lines.join("; ") } as const;
  await saveGrant(engine.store, newGrant({ repo: root, runId: null, minutes: null }, fields));
  engine.events.emit("grants");
}

/** Null if it names nothing. */
export function windowFor(
  engine: Engine,
  { id, repo }: Pick<Run, "id" | "repo">,
  input: AuthorizeInput | undefined,
): Grant | null {
  const { root: musterHome, workRoot } = engine.home;
  const place = {
    worktree: engine.home.work(id),
    temp: engine.home.work(id),
    home: homedir(),
    musterHome,
    workRoot,
    repo,
    mode: "implement",
  } as const;
  const folderOf = (path: string): string => {
    const effect = effectOnPath(
      "write",
      path.replace(/^~/, () => place.home),
      place,
      null,
    );
    if ("zone" in effect && effect.zone !== "secret" && effect.zone !== "muster") return effect.path;
    throw new Problem(
      `${path} holds credentials or Muster's own state, which no approval opens.`,
      "Take it off the list.",
    );
  };
  const covers = [
    ...(input?.packages ?? []).map((name): GrantCoverage => ({ kind: "package", name })),
    ...(input?.paths ?? []).map((path): GrantCoverage => ({ kind: "path", access: "write", folder: folderOf(path) })),
    ...(input?.commands ?? []).map((text): GrantCoverage => ({ kind: "command", text })),
  ];
  if (!input || covers.length === 0) return null;
  return newGrant(
    { repo, runId: id, minutes: input.minutes },
    { kind: "window", covers, label: describeCovers(covers) },
  );
}
