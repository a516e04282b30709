// The owner's small commands: the audit, grants, and accepting a project's rules.
import { resolve } from "node:path";
import { auditRows, describeSaved } from "../core/api/audit";
import type { AuditPage, GrantView, LaunchPreview, SuggestedGrant } from "../core/api/views";
import { Problem } from "../core/errors";
import { type Grant, isInForce } from "../core/model/grant";
import { now } from "../core/model/items";
import { headline, plain, plural } from "../core/text";
import { withServer } from "./own-server";

export type AuditFlags = { run?: string; search?: string; grants?: boolean };

export function audit({ run = "", search = "", grants }: AuditFlags): Promise<void> {
  return withServer(async (server) => {
    const query = new URLSearchParams({ run, q: search });
    for (;;) {
      const page = await server.call<AuditPage>(`/api/audit?${query}`);
      for (const row of grants ? auditRows(page) : page.entries) console.log(JSON.stringify(row));
      if (page.before === null) return;
      query.set("before", String(page.before));
    }
  });
}

export function grants({ json, revoke }: { json?: boolean; revoke?: string }): Promise<void> {
  return withServer(async (server) => {
    if (revoke) await server.call(`/api/grants/${encodeURIComponent(revoke)}/revoke`, {});
    const inForce = (await server.call<GrantView[]>("/api/grants")).filter((grant) => isInForce(grant, now()));
    const lines = inForce.map(({ id, kind, label, repo, runId, uses, expiresAt }) => {
      const until = expiresAt ? `until ${expiresAt}` : "until revoked";
      return `${id}  ${kind}: ${headline(label)}\n              ${runId ?? repo}, ${until}, ${plural(uses, "use")}`;
    });
    console.log(json ? JSON.stringify(inForce) : plain(lines.join("\n") || "No grant is in force."));
  });
}

export type SuggestFlags = { accept?: string; json?: boolean };

export function suggest(dir: string, { accept, json }: SuggestFlags): Promise<void> {
  return withServer(async (server) => {
    if (accept !== undefined) {
      if (!accept.trim())
        throw new Problem("--accept names no suggestion.", "Give an id from `muster policy suggest`.");
      const grant = await server.call<Grant>(`/api/grants/suggested/${encodeURIComponent(accept)}/accept`, {});
      const made = `Granted for every run of ${grant.repo}: ${grant.label}\nTo revoke it: muster grants --revoke ${grant.id}`;
      return console.log(json ? JSON.stringify(grant) : plain(made));
    }
    const query = new URLSearchParams({ repo: resolve(dir) });
    const found = await server.call<SuggestedGrant[]>(`/api/grants/suggested?${query}`);
    const text =
      found.length > 0
        ? [...found.map(describeSuggested), "To accept one: muster policy suggest --accept ID"].join("\n\n")
        : "No grant is suggested. Muster suggests one for what has asked at least twice in this repository.";
    console.log(json ? JSON.stringify(found) : plain(text));
  });
}

/** An exact call is printed whole, since the owner decides on it. */
function describeSuggested(suggested: SuggestedGrant): string {
  const { id, kind, critical, label, example } = suggested;
  return [
    `${id}  ${kind}${critical ? ", critical" : ""}: ${label}`,
    `Would have saved ${describeSaved(suggested)}.`,
    kind === "exact" ? example.reason : `Such as: ${headline(example.text)}`,
  ].join(`\n${" ".repeat(id.length + 2)}`);
}

export function acceptRulesCommand(dir: string): Promise<void> {
  return withServer(async (server) => {
    const repo = resolve(dir);
    const { lines } = (await server.call<LaunchPreview>(`/api/launch?${new URLSearchParams({ repo })}`)).loosenings;
    await server.call("/api/rules/accept", { repo, lines });
    const accepted = ["Accepted for runs launched from now on:", ...lines].join("\n  ");
    console.log(plain(lines.length > 0 ? accepted : "The project's rules allow nothing beyond the defaults."));
  });
}
