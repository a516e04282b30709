// A report's attestation: an in-toto Statement on its commit and manifest, in a DSSE envelope.

import { z } from "zod";
import { sha256 } from "../system/hash";
import { keyOf } from "../system/ssh-signature";
import { MANIFEST } from "./schemas";

export const ATTESTATION = "attestation.dsse.json";
const PAYLOAD_TYPE = "application/vnd.in-toto+json";

const Envelope = z.object({
  payloadType: z.literal(PAYLOAD_TYPE),
  payload: z.base64(),
  signatures: z.tuple([z.object({ sig: z.base64() })]),
});

const Statement = z.object({
  subject: z.tuple([z.object({ digest: z.object({ gitCommit: z.string() }) })]),
  predicate: z.object({ configuration: z.tuple([z.object({ digest: z.object({ sha256: z.string() }) })]) }),
});

/** A manifest with all of its keys, in the order of its file. */
type Written = { commit: string; branch: string; files: Record<string, string> };

/** The manifest lists the attestation as it does any file, so what is signed is the manifest before that and its seal. */
function digestOf(manifest: Written): string {
  const { [ATTESTATION]: _, ...files } = manifest.files;
  return sha256(`${JSON.stringify({ ...manifest, files, seal: "" }, null, 2)}\n`);
}

export function statementOn(manifest: Written, result: "PASSED" | "WARNED" | "FAILED"): string {
  return JSON.stringify({
    _type: "https://in-toto.io/Statement/v1",
    subject: [{ name: manifest.branch, digest: { gitCommit: manifest.commit } }],
    predicateType: "https://in-toto.io/attestation/test-result/v0.1",
    predicate: { result, configuration: [{ name: MANIFEST, digest: { sha256: digestOf(manifest) } }] },
  });
}

export function isStatementOn(statement: string, manifest: Written): boolean {
  const { subject, predicate } = parsedAs(Statement, statement) ?? {};
  return (
    subject?.[0].digest.gitCommit === manifest.commit &&
    predicate?.configuration[0].digest.sha256 === digestOf(manifest)
  );
}

/** What is signed: DSSE's pre-authentication encoding. */
export function messageFor(statement: string): string {
  return `DSSEv1 ${PAYLOAD_TYPE.length} ${PAYLOAD_TYPE} ${Buffer.byteLength(statement)} ${statement}`;
}

export function envelopeOf(statement: string, signature: string): object {
  const base64 = (text: string): string => Buffer.from(text).toString("base64");
  const signatures = [{ keyid: keyOf(signature).fingerprint, sig: base64(signature) }];
  return { payloadType: PAYLOAD_TYPE, payload: base64(statement), signatures };
}

/** Null if it is no envelope. Nothing in it has been checked yet. */
export function openEnvelope(text: string): { statement: string; signature: string } | null {
  const envelope = parsedAs(Envelope, text);
  const decoded = (base64: string): string => Buffer.from(base64, "base64").toString();
  return envelope && { statement: decoded(envelope.payload), signature: decoded(envelope.signatures[0].sig) };
}

/** Null for a text that is not JSON of that shape. */
export function parsedAs<Shape>(schema: z.ZodType<Shape>, text: string): Shape | null {
  try {
    return schema.parse(JSON.parse(text));
  } catch {
    return null;
  }
}
