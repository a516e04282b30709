// The origin from which an agent's HTML is previewed. It has a port of its own, no API, and pages that can send nothing.
import { Hono } from "hono";
import { getMimeType } from "hono/utils/mime";
import type { Engine } from "../engine/engine";
import { frameKey, readArtifact } from "../engine/runs/files";
import { sameToken } from "../engine/seats/tokens";

export function frameApp(engine: Engine, port: number, dashboardPort: number): Hono {
  const app = new Hono().onError((_, c) => c.text("There is no such file.", 404));
  const origin = `http://127.0.0.1:${port}`;
  app.get("/:run/:at/:key/:path{.+}", async (c) => {
    const { run, at, key, path } = c.req.param();
    if (c.req.header("host") !== `127.0.0.1:${port}` || !sameToken(key, frameKey(engine, run, at)))
      return c.text("Forbidden.", 403);
    const { content } = await readArtifact(engine, run, { at, path });
    const policy = [
      "sandbox allow-scripts",
      `default-src ${origin} data: blob: 'unsafe-inline'`,
      "connect-src 'none'; form-action 'none'; frame-src 'none'; object-src 'none'",
      `frame-ancestors http://127.0.0.1:${dashboardPort} http://localhost:${dashboardPort}`,
    ];
    return c.body(new Uint8Array(content ?? []), content ? 200 : 413, {
      "content-type": getMimeType(path.toLowerCase()) ?? "text/plain",
      "content-security-policy": policy.join("; "),
      "referrer-policy": "no-referrer",
      "x-content-type-options": "nosniff",
      // A sandboxed page has no origin, and its own modules and fonts are asked for as a stranger's.
      "access-control-allow-origin": "null",
    });
  });
  return app;
}
