// Who may talk to the dashboard's port: only its own pages and the owner's command line.
import { randomBytes } from "node:crypto";
import { writeFileSync } from "node:fs";
import { z } from "zod";
import { readStored } from "../system/damage";
import type { Home } from "../system/home";

export function newSecret(): string {
  return randomBytes(32).toString("base64url");
}

const Token = z
  .string()
  .trim()
  .regex(/^[!-~]{16,}$/, "It is not a token.");

/** It is kept, so that open browsers and waiting commands outlast a restart of the server. */
export function ownerToken(home: Home): string {
  const kept = readStored(home.token, (text) => Token.parse(text));
  const token = kept ?? newSecret();
  if (!kept) writeFileSync(home.token, token, { mode: 0o600, flush: true });
  return token;
}

/** The Host check stops DNS rebinding. The Origin check stops other pages, those on other local ports included. */
export function isOwnAddress(port: number, host: string | undefined, origin: string | undefined): boolean {
  const ownHost = host === `127.0.0.1:${port}` || host === `localhost:${port}`;
  return ownHost && (origin === undefined || origin === `http://${host}`);
}
