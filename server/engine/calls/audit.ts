// The audit: every call of every run, with its decision, its decider and its result, and every grant made or revoked.

import { auditRows } from "../../core/api/audit";
import type { AuditQuery } from "../../core/api/inputs";
import type { AuditPage, GrantEntry } from "../../core/api/views";
import type { Call } from "../../core/model/call";
import type { Run } from "../../core/model/run";
import { mask, maskAll } from "../../policy/secrets";
import { searchCalls } from "../../store/calls";
import { readGrants } from "../../store/grants";
import { secretsOf } from "../../workspace/sandbox/confine";
import { type Engine, findRun } from "../engine";

const PAGE = 200;

/** The owner's note is stored as they wrote it, since the agent must get it so. */
export function withNoteMasked<Shown extends Call>(call: Shown, run: Run | undefined): Shown {
  return call.note ? { ...call, note: mask(call.note, run && secretsOf(run)) } : call;
}

export async function auditPage(engine: Engine, query: AuditQuery): Promise<AuditPage> {
  const calls = await searchCalls(engine.store, query, PAGE);
  const last = calls.length === PAGE ? calls.at(-1) : undefined;
  const [previous] = query.before ? await searchCalls(engine.store, { q: "", before: query.before + 1 }, 1) : [];
  const grants = (await grantEntries(engine, query)).filter(
    ({ at }) => (!last || at > last.at) && (!previous || at <= previous.at),
  );
  const entries = calls.map((call) => (call.note ? withNoteMasked(call, findRun(engine, call.runId)) : call));
  return { entries, grants, before: last?.seq ?? null };
}

/** Newest first. Those of a run are its own, and those that hold for every run of its repository. */
async function grantEntries(engine: Engine, { q, run, state }: AuditQuery): Promise<GrantEntry[]> {
  if (state) return [];
  const words = q.toLowerCase().split(/\s+/);
  return (await readGrants(engine.store))
    .filter(({ runId, repo }) => !run || (runId ? runId === run : repo === findRun(engine, run)?.repo))
    .flatMap(({ uses: _, usedAt: __, ...stored }): GrantEntry[] => {
      const grant = maskAll(stored, []);
      const made = { type: "grant.made", at: grant.at, grant } as const;
      return grant.revokedAt ? [{ type: "grant.revoked", at: grant.revokedAt, grant }, made] : [made];
    })
    .filter(({ type, grant: { id, kind, label } }) =>
      words.every((word) => `${type} ${id} ${kind} ${label}`.toLowerCase().includes(word)),
    )
    .sort((a, b) => b.at.localeCompare(a.at));
}

/** Programs take each line for a call, so grants come only when asked for. */
export async function* auditLines(engine: Engine, query: AuditQuery, withGrants: boolean): AsyncGenerator<string> {
  const page = await auditPage(engine, query);
  for (const row of withGrants ? auditRows(page) : page.entries) yield `${JSON.stringify(row)}\n`;
  if (page.before !== null) yield* auditLines(engine, { ...query, before: page.before }, withGrants);
}
