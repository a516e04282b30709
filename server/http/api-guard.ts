// Lets a request into the API if its token is good and has the right to the route.
import type { HttpBindings } from "@hono/node-server";
import type { Context, MiddlewareHandler } from "hono";
import { matchedRoutes } from "hono/route";
import { noteUse } from "../engine/devices";
import type { Engine } from "../engine/engine";
import { findCaller, findSide } from "./callers";
import { mayUse } from "./device-rights";
import { bearerOf, refuse } from "./errors";
import type { Site } from "./site";

type Env = { Bindings: HttpBindings };

export const PAIR_FIX = "On the computer that runs Muster, pair it under Settings, or run `muster devices pair`.";

export function apiGuard(engine: Engine, site: Site): MiddlewareHandler<Env> {
  return async (c, next) => {
    c.header("cache-control", "no-store");
    if (c.req.path === "/api/health") return next();
    const caller = findCaller(engine, c.get("side"), bearerOf(c));
    if (!caller)
      return c.get("side") === "local"
        ? refuse(401, "You are not signed in.", "Run `muster` for a fresh link.")
        : refuse(401, "This device is not paired.", PAIR_FIX);
    const { device } = caller;
    if (!device) return next();
    noteUse(engine, device);
    const route = matchedRoutes(c).find(({ method }) => method !== "ALL");
    const line = `${route?.method} ${route?.path}`;
    if (!mayUse(device.rights, line)) {
      const more = mayUse("full", line) ? ", or give this device full rights in Settings there" : "";
      return refuse(
        403,
        `The device "${device.name}" may not do this.`,
        `Do it on the computer that runs Muster${more}.`,
      );
    }
    c.set("device", device);
    cutOffIfRevoked(engine, site, c);
    return next();
  };
}

/** A long poll or an export may outlast the device. */
function cutOffIfRevoked(engine: Engine, { port }: Site, c: Context<Env>): void {
  const check = (): void => {
    if (!findCaller(engine, findSide(engine, port, c.req.header()), bearerOf(c))) c.env.outgoing.destroy();
  };
  engine.events.on("devices", check);
  c.env.outgoing.once("close", () => engine.events.off("devices", check));
}
