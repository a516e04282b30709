// The audit: every call of every run, with its decision, its decider and its result.
import type { AuditQuery } from "../core/api";
import type { AuditPage } from "../core/views";
import { searchCalls } from "../store/calls";
import type { Engine } from "./engine";

const PAGE = 200;

export async function auditPage(engine: Engine, query: AuditQuery): Promise<AuditPage> {
  const entries = await searchCalls(engine.store, query, PAGE);
  return { entries, before: entries.length === PAGE ? (entries.at(-1)?.seq ?? null) : null };
}

export async function* auditLines(engine: Engine, query: AuditQuery): AsyncGenerator<string> {
  const { entries, before } = await auditPage(engine, query);
  for (const entry of entries) yield `${JSON.stringify(entry)}\n`;
  if (before !== null) yield* auditLines(engine, { ...query, before });
}
