// The owner's small commands: the audit, grants, and accepting a project's rules.
import { resolve } from "node:path";
import { auditRows } from "../core/api/audit";
import type { AuditPage, GrantView, LaunchPreview } from "../core/api/views";
import { isInForce } from "../core/model/grant";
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

export function acceptRulesCommand(dir: string): Promise<void> {
  return withServer(async (server) => {
    const repo = resolve(dir);
    const { lines } = (await server.call<LaunchPreview>(`/api/launch?${new URLSearchParams({ repo })}`)).loosenings;
    await server.call("/api/rules/accept", { repo, lines });
    const accepted = ["Accepted for runs launched from now on:", ...lines].join("\n  ");
    console.log(plain(lines.length > 0 ? accepted : "The project's rules allow nothing beyond the defaults."));
  });
}
