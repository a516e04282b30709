// Who is asking, on HTTP and on the socket: the owner on this machine, or a paired device from anywhere.
import type { Device } from "../core/model/device";
import { deviceOfToken, outsideAddress } from "../engine/devices";
import type { Engine } from "../engine/engine";
import { sameToken } from "../engine/seats/tokens";
import { type RequestHeaders, type Side, sideOf } from "./sides";

/** `device` is null for the owner's own token. */
export type Caller = { device: Device | null };

declare module "hono" {
  interface ContextVariableMap {
    side: Side;
    device: Device | undefined;
  }
}

export function findSide(engine: Engine, port: number, headers: RequestHeaders): Side | null {
  return sideOf(port, outsideAddress(engine), headers);
}

/** Null for anyone who is not let in. */
export function findCaller(engine: Engine, side: Side | null, token: string): Caller | null {
  if (side === null) return null;
  if (sameToken(token, engine.secret)) return side === "local" ? { device: null } : null;
  const device = deviceOfToken(engine, token);
  return device && { device };
}
