// The one pairing code that is open. It is kept only in memory, works once, and can be typed.
import { randomBytes, randomInt } from "node:crypto";
import type { z } from "zod";
import type { Pairing, PairingInput } from "../core/api/devices";
import { Problem } from "../core/errors";
import { addDevice, outsideAddress } from "../engine/devices";
import type { Engine } from "../engine/engine";
import { sameToken } from "../engine/seats/tokens";
import type { Site } from "./site";

/** None of them is easily misread as another. Twelve give 59 bits, far more than can be tried while a code lasts. */
const LETTERS = "23456789ABCDEFGHJKMNPQRSTUVWXYZ";

/** It replaces the code before it. */
export function openPairing(
  engine: Engine,
  site: Site,
  { name, rights, seconds }: z.output<typeof PairingInput>,
): Pairing {
  const address = outsideAddress(engine);
  if (!address)
    throw new Problem(
      "No outside address is named, so a device could not reach Muster.",
      "Name it in Settings, or run `muster devices address URL`.",
      "conflict",
    );
  const group = (): string => Array.from({ length: 4 }, () => LETTERS[randomInt(LETTERS.length)]).join("");
  const [id, code] = [randomBytes(4).toString("hex"), [group(), group(), group()].join("-")];
  const until = Date.now() + seconds * 1000;
  site.pairing = { code, until, device: { id, name, rights } };
  return { id, code, link: `${address}/#pair=${code}`, expiresAt: new Date(until).toISOString() };
}

/** Gives the new device's token, or null for a code that is wrong, used or expired. */
export async function redeemPairing(engine: Engine, site: Site, typed: string): Promise<string | null> {
  const bare = (code: string): string => code.toUpperCase().replace(/[\s\p{Pd}]/gu, "");
  const { pairing } = site;
  if (!pairing || Date.now() >= pairing.until || !sameToken(bare(typed), bare(pairing.code))) return null;
  site.pairing = null;
  return addDevice(engine, pairing.device);
}
