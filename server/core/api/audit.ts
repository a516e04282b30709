// The audit as people read it: calls, and between them the making and revoking of grants.
import { plural } from "../text";
import type { AuditEntry, AuditPage, GrantEntry, SuggestedGrant } from "./views";

/** A page's calls and grants as one list, newest first. The calls keep their order. */
export function auditRows({ entries, grants }: AuditPage): (AuditEntry | GrantEntry)[] {
  const left = [...grants];
  const since = (at: string): GrantEntry[] => left.splice(0, left.filter((entry) => entry.at > at).length);
  return [...entries.flatMap((call) => [...since(call.at), call]), ...left];
}

/** What a suggested grant would have saved. */
export function describeSaved({ approved, refused, runs }: SuggestedGrant): string {
  const counts = [approved && plural(approved, "approval"), refused && plural(refused, "unattended refusal")];
  return `${counts.filter(Boolean).join(" and ")} in ${plural(runs, "run")}`;
}
