// The dashboard's port: the pages, signing in, and the owner's API.

import { serveStatic } from "@hono/node-server/serve-static";
import { Hono } from "hono";
import { bodyLimit } from "hono/body-limit";
import { secureHeaders } from "hono/secure-headers";
import { z } from "zod";
import { LaunchInput } from "../core/api";
import { LIMITS } from "../core/limits";
import { launchDemo } from "../engine/demo";
import { diskUse } from "../engine/disk";
import type { Engine } from "../engine/engine";
import { launch, previewLaunch, readRuntimes } from "../engine/launch";
import { sameToken } from "../engine/tokens";
import { faultsOf, homeView } from "../engine/views";
import { installed, VERSION } from "../system/install";
import { isBlank, startRepository } from "../workspace/habits";
import { folderAt } from "../workspace/repository";
import { answerError, bearerOf, bodyOf, refuse } from "./errors";
import { policyRoutes } from "./policy-routes";
import { commandOf, runRoutes } from "./run-routes";
import { isOwnAddress, newSecret } from "./sign-in";

export type Site = {
  port: number;
  /** Lets the command line tell this server from a stranger on the same port before it sends the token. */
  instance: string;
  /** The folder that the launch form offers. */
  dir: string;
  /** Sign-in codes that have not been used. */
  codes: Set<string>;
  /** Called when someone opens the dashboard through a server that is already running. */
  expectBrowser(): void;
  /** Ends a transient server that nobody uses, and says whether it will. */
  release(): boolean;
};

export function newCode(site: Site): string {
  const code = newSecret();
  site.codes.add(code);
  return code;
}

export function ownerApp(engine: Engine, site: Site): Hono {
  const app = new Hono().onError((error, c) => answerError(error, c, engine.home));
  app.use(async (c, next) => {
    if (isOwnAddress(site.port, c.req.header("host"), c.req.header("origin"))) return next();
    return refuse(403, "Muster answers only its own pages.", `Open http://127.0.0.1:${site.port}/.`);
  });
  app.use(pageHeaders(site.port));
  app.get("/api/health", (c) => c.json({ ok: true, version: VERSION, instance: site.instance }));
  app.use("/api/*", async (c, next) => {
    c.header("cache-control", "no-store");
    if (sameToken(bearerOf(c), engine.secret)) return next();
    return refuse(401, "You are not signed in.", "Run `muster` for a fresh link.");
  });
  const tooLarge = (): Response => refuse(413, `The request is larger than ${LIMITS.request} bytes.`, "Send less.");
  app.use(bodyLimit({ maxSize: LIMITS.request, onError: tooLarge }));

  app.post("/auth/session", async (c) => {
    const { code } = await bodyOf(c, z.object({ code: z.string() }));
    if (site.codes.delete(code)) return c.json({ token: engine.secret });
    return refuse(401, "This link has been used, or is from an earlier start.", "Run `muster` for a fresh link.");
  });
  app.post("/api/links", async (c) => {
    const { dir } = await bodyOf(c, z.object({ dir: z.string().optional() }));
    if (dir) site.expectBrowser();
    site.dir = dir ?? site.dir;
    return c.json({ code: newCode(site) });
  });
  app.post("/api/release", (c) => c.json({ exiting: site.release() }));

  app.get("/api/home", (c) => c.json(homeView(engine, site.dir)));
  app.get("/api/faults", (c) => c.json(faultsOf(engine)));
  app.get("/api/disk", async (c) => c.json(await diskUse(engine)));
  app.get("/api/launch", async (c) => c.json(await previewLaunch(engine, c.req.query("repo") || site.dir)));
  app.get("/api/folder", async (c) => c.json({ blank: await isBlank(folderAt(c.req.query("path") || site.dir)) }));
  app.post("/api/repositories", async (c) => {
    await startRepository((await bodyOf(c, z.object({ path: z.string().min(1) }))).path);
    return c.json({});
  });
  app.get("/api/runtimes", async (c) => c.json(await readRuntimes()));
  app.post("/api/runs", async (c) => c.json({ id: await launch(engine, await bodyOf(c, LaunchInput), commandOf(c)) }));
  app.post("/api/demo", async (c) => c.json({ id: await launchDemo(engine, commandOf(c)) }));
  app.route("/api/runs", runRoutes(engine));
  app.route("/api", policyRoutes(engine));
  app.all("/api/*", () => refuse(404, "There is no such route.", "See docs/api.md."));

  const root = installed("dist/ui");
  app.use(async (c, next) => {
    c.header("cache-control", c.req.path.startsWith("/_next/static/") ? "max-age=31536000, immutable" : "no-cache");
    await next();
  });
  app.get("*", serveStatic({ root }));
  app.get("*", (c, next) => {
    c.status(404);
    return serveStatic({ root, path: "404.html" })(c, next);
  });
  return app;
}

/** No other page may frame the dashboard and lure a click, and the dashboard talks to nobody else. */
function pageHeaders(port: number): ReturnType<typeof secureHeaders> {
  return secureHeaders({
    strictTransportSecurity: false,
    xFrameOptions: "DENY",
    contentSecurityPolicy: {
      defaultSrc: ["'self'"],
      scriptSrc: ["'self'", "'unsafe-inline'"],
      styleSrc: ["'self'", "'unsafe-inline'"],
      imgSrc: ["'self'", "data:"],
      fontSrc: ["'self'", "data:"],
      connectSrc: ["'self'", `ws://127.0.0.1:${port}`, `ws://localhost:${port}`],
      frameAncestors: ["'none'"],
      baseUri: ["'none'"],
    },
  });
}
