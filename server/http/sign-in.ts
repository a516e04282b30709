// The owner's token, and other secrets.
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
