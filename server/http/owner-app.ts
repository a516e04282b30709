// The dashboard's port: the pages, signing in, and the owner's API.

import { serveStatic } from "@hono/node-server/serve-static";
import { Hono } from "hono";
import { bodyLimit } from "hono/body-limit";
import { secureHeaders } from "hono/secure-headers";
import { z } from "zod";
import { LIMITS } from "../core/limits";
import { outsideAddress } from "../engine/devices";
import type { Engine } from "../engine/engine";
import { installed, VERSION } from "../system/install";
import { LINE_PATH } from "../terminals/wire";
import { apiGuard, PAIR_FIX } from "./api-guard";
import { ATTACHMENT_ROUTES } from "./attachment-routes";
import { findSide } from "./callers";
import { CONVERSATION_ROUTES } from "./conversation-routes";
import { deltas } from "./deltas";
import { DEVICE_ROUTES } from "./device-routes";
import { answerError, refuse } from "./errors";
import { FACTORY_ROUTES } from "./factory-routes";
import { FORGE_ROUTES } from "./forge-routes";
import { HOME_ROUTES } from "./home-routes";
import { INTAKE_ROUTES } from "./intake-routes";
import { MORNING_ROUTES } from "./morning-routes";
import { describeApi } from "./openapi";
import { redeemPairing } from "./pairing";
import { QUEUE_ROUTES } from "./queue-routes";
import { type Route, route } from "./route";
import { RUN_COMMANDS } from "./run-commands";
import { RUN_VIEWS } from "./run-views";
import type { Site } from "./site";

/** The routes that need no token. Their paths are whole. */
const PUBLIC_ROUTES = [
  route(
    "GET /api/health",
    "Whether a Muster answers here",
    { gives: z.object({ ok: z.boolean(), version: z.string(), instance: z.string() }) },
    ({ site }) => ({ ok: true, version: VERSION, instance: site.instance }),
  ),
  route(
    "POST /auth/session",
    "Trade a one-use sign-in code for the token",
    { takes: z.object({ code: z.string() }), gives: z.object({ token: z.string() }) },
    ({ engine, site, input, c }) => {
      if (c.get("side") === "outside") return refuse(401, "A sign-in link does not work on another device.", PAIR_FIX);
      return site.codes.delete(input.code)
        ? { token: engine.secret }
        : refuse(401, "This link has been used, or is from an earlier start.", "Run `muster` for a fresh link.");
    },
  ),
  route(
    "POST /auth/device",
    "Trade a one-use pairing code for a device's own token",
    { takes: z.object({ code: z.string().max(100) }), gives: z.object({ token: z.string() }) },
    async ({ engine, site, input }) => {
      const token = await redeemPairing(engine, site, input.code);
      const fix = "Check it, or make a new one on the computer that runs Muster.";
      return token ? { token } : refuse(401, "This code is wrong, has been used, or has expired.", fix);
    },
  ),
];

const OWNER_ROUTES: Route[] = [
  ...HOME_ROUTES,
  ...FACTORY_ROUTES,
  ...QUEUE_ROUTES,
  ...MORNING_ROUTES,
  ...ATTACHMENT_ROUTES,
  ...INTAKE_ROUTES,
  ...RUN_VIEWS,
  ...CONVERSATION_ROUTES,
  ...RUN_COMMANDS,
  ...FORGE_ROUTES,
  ...DEVICE_ROUTES,
  route("GET /openapi.json", "This description", { gives: z.unknown() }, () => openApi()),
].map((each) => ({ ...each, path: `/api${each.path}` }));

export function openApi(): object {
  return describeApi([...PUBLIC_ROUTES, ...OWNER_ROUTES]);
}

export function ownerApp(engine: Engine, site: Site): Hono {
  const app = new Hono().onError((error, c) => answerError(error, c, engine.home));
  app.use(async (c, next) => {
    const side = findSide(engine, site.port, c.req.header());
    if (!side) {
      const fix = `Open http://127.0.0.1:${site.port}/, or the outside address exactly as it is named in Settings.`;
      return refuse(403, "Muster answers only its own pages.", fix);
    }
    c.set("side", side);
    return next();
  });
  app.use((c, next) => pageHeaders(site, outsideAddress(engine))(c, next));
  app.use("/api/*", apiGuard(engine, site), deltas());
  const limitedTo = (maxSize: number) =>
    bodyLimit({ maxSize, onError: () => refuse(413, `The request is larger than ${maxSize} bytes.`, "Send less.") });
  // Base64 takes a third more room.
  const [usual, roomy] = [limitedTo(LIMITS.request), limitedTo(1.4 * LIMITS.attachment)];
  app.use((c, next) => (c.req.path === "/api/attachments" ? roomy : usual)(c, next));
  for (const { method, path, answer } of [...PUBLIC_ROUTES, ...OWNER_ROUTES])
    app[method](path, (c) => answer(engine, site, c));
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
function pageHeaders({ port, framePort }: Site, outside: string | null): ReturnType<typeof secureHeaders> {
  return secureHeaders({
    strictTransportSecurity: false,
    xFrameOptions: "DENY",
    contentSecurityPolicy: {
      defaultSrc: ["'self'"],
      scriptSrc: ["'self'", "'unsafe-inline'"],
      styleSrc: ["'self'", "'unsafe-inline'"],
      imgSrc: ["'self'", "data:"],
      fontSrc: ["'self'", "data:"],
      connectSrc: [
        "'self'",
        `ws://127.0.0.1:${port}`,
        `ws://localhost:${port}`,
        // A keeper may start after the page has loaded, so only the path of its direct lines is known.
        `ws://127.0.0.1:*${LINE_PATH}`,
        ...(outside ? [outside.replace("http", "ws")] : []),
      ],
      frameSrc: [`http://127.0.0.1:${framePort}`],
      frameAncestors: ["'none'"],
      baseUri: ["'none'"],
    },
  });
}
