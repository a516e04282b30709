// Where checks are sent. It is read from the environment alone, so no repository and no agent can switch it on.
import { readFileSync } from "node:fs";
import { messageOf, Problem } from "../core/errors";
import { locate, type TemporalAddress } from "./sdk";

export type Temporal = { connection: TemporalAddress; namespace: string; queue: string };

/** `remote` is a git remote's name or address. An unattended run waits `patienceMs` for a fault to clear. */
export type Workers = Temporal & { remote: string; patienceMs: number };

const DEFAULT_PATIENCE_SECONDS = 300;
const MAX_PATIENCE_SECONDS = 86_400;

function setting(name: string): string | undefined {
  return process.env[`MUSTER_TEMPORAL_${name}`]?.trim() || undefined;
}

function pem(name: string): Buffer | undefined {
  const file = setting(name);
  try {
    return file ? readFileSync(file) : undefined;
  } catch (error) {
    throw new Problem(`MUSTER_TEMPORAL_${name} cannot be read: ${messageOf(error)}`, "Give the path of a PEM file.");
  }
}

/** Null without an address. */
export function temporalSettings(): Temporal | null {
  const address = setting("ADDRESS");
  if (!address) return null;
  if (/[\s/]/.test(address))
    throw new Problem(`MUSTER_TEMPORAL_ADDRESS is "${address}".`, "Give it as HOST:PORT, such as 127.0.0.1:7233.");
  const [apiKey, ca, crt, key] = [setting("API_KEY"), pem("TLS_CA"), pem("TLS_CERT"), pem("TLS_KEY")];
  if (!crt !== !key)
    throw new Problem("Only one of MUSTER_TEMPORAL_TLS_CERT and MUSTER_TEMPORAL_TLS_KEY is set.", "Set both.");
  const isSecure = apiKey || ca || crt || /^(1|on|true)$/i.test(setting("TLS") ?? "");
  const tls = isSecure ? { serverRootCACertificate: ca, clientCertPair: crt && key && { crt, key } } : false;
  return {
    connection: { address, apiKey, tls },
    namespace: setting("NAMESPACE") ?? "default",
    queue: setting("QUEUE") ?? "muster-checks",
  };
}

/** The server's side. Null without an address. */
export function workerSettings(): Workers | null {
  const temporal = temporalSettings();
  if (!temporal) return null;
  const remote = setting("REMOTE");
  if (!remote)
    throw new Problem(
      "MUSTER_TEMPORAL_ADDRESS is set, but not the git remote from which workers fetch.",
      "Set MUSTER_TEMPORAL_REMOTE to a remote's name or address, such as origin.",
    );
  const seconds = Number(setting("PATIENCE") ?? DEFAULT_PATIENCE_SECONDS);
  if (!(seconds >= 0 && seconds <= MAX_PATIENCE_SECONDS))
    throw new Problem(
      `MUSTER_TEMPORAL_PATIENCE is "${setting("PATIENCE")}".`,
      `Give a number of seconds, up to ${MAX_PATIENCE_SECONDS}.`,
    );
  locate("client");
  return { ...temporal, remote, patienceMs: seconds * 1000 };
}
