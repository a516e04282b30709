// The audit as people read it: calls, and between them the making and revoking of grants.
import type { AuditEntry, AuditPage, GrantEntry } from "./views";

/** A page's calls and grants as one list, newest first. The calls keep their order. */
export function auditRows({ entries, grants }: AuditPage): (AuditEntry | GrantEntry)[] {
  const left = [...grants];
  const since = (at: string): GrantEntry[] => left.splice(0, left.filter((entry) => entry.at > at).length);
  return [...entries.flatMap((call) => [...since(call.at), call]), ...left];
}
