// A seat's token names its run and seat and is signed with the owner's, so it needs no storing and can act only as that seat.
import { createHash, createHmac, timingSafeEqual } from "node:crypto";
import type { Engine, SeatTarget } from "../engine";

export function seatToken(engine: Engine, { runId, seat }: SeatTarget): string {
  return `${runId}.${seat}.${createHmac("sha256", engine.secret).update(`${runId}.${seat}`).digest("base64url")}`;
}

/** Null for a token that is forged, or whose run has ended. */
export function seatOfToken(engine: Engine, token: string): SeatTarget | null {
  const [runId = "", seat = ""] = token.split(".");
  return sameToken(token, seatToken(engine, { runId, seat })) && engine.active.get(runId)?.endedAt === null
    ? { runId, seat }
    : null;
}

export function sameToken(given: string, expected: string): boolean {
  const digest = (token: string): Buffer => createHash("sha256").update(token).digest();
  return timingSafeEqual(digest(given), digest(expected));
}
