// Who may talk to the dashboard's port: only its own pages and the owner's command line.
import { randomBytes } from "node:crypto";
import { existsSync, readFileSync, writeFileSync } from "node:fs";
import type { Home } from "../system/home";

export function newSecret(): string {
  return randomBytes(32).toString("base64url");
}

/** It is kept, so that open browsers and waiting commands outlast a restart of the server. */
export function ownerToken(home: Home): string {
  if (!existsSync(home.token) || readFileSync(home.token).length === 0)
    writeFileSync(home.token, newSecret(), { mode: 0o600 });
  return readFileSync(home.token, "utf8");
}

/** The Host check stops DNS rebinding. The Origin check stops other pages, those on other local ports included. */
export function isOwnAddress(port: number, host: string | undefined, origin: string | undefined): boolean {
  const ownHost = host === `127.0.0.1:${port}` || host === `localhost:${port}`;
  return ownHost && (origin === undefined || origin === `http://${host}`);
}
