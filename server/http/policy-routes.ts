// The routes of grants, a project's rules and the audit.
import { Readable } from "node:stream";
import { Hono } from "hono";
import { AcceptRulesInput, AuditQuery } from "../core/api";
import { auditLines, auditPage } from "../engine/audit";
import type { Engine } from "../engine/engine";
import { acceptRules, listGrants, revokeGrant } from "../engine/grants";
import { bodyOf } from "./errors";

export function policyRoutes(engine: Engine): Hono {
  const app = new Hono();
  app.get("/grants", async (c) => c.json(await listGrants(engine)));
  app.post("/grants/:id/revoke", async (c) => {
    await revokeGrant(engine, c.req.param("id"));
    return c.json({});
  });
  app.post("/rules/accept", async (c) => {
    const { repo, lines } = await bodyOf(c, AcceptRulesInput);
    await acceptRules(engine, repo, lines);
    return c.json({});
  });
  app.get("/audit", async (c) => c.json(await auditPage(engine, AuditQuery.parse(c.req.query()))));
  app.get("/audit/export", (c) => {
    const lines = Readable.from(auditLines(engine, AuditQuery.parse(c.req.query())), { objectMode: false });
    return c.body(Readable.toWeb(lines) as ReadableStream, 200, { "content-type": "application/jsonl" });
  });
  return app;
}
