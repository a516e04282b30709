// Who signed a report, and whether that is the signer that the reader requires.

import { readFile } from "node:fs/promises";
import { join, resolve } from "node:path";
import { Problem } from "../../core/errors";
import { ATTESTATION, isStatementOn, messageFor, openEnvelope } from "../../report/attestation";
import { MANIFEST } from "../../report/schemas";
import { fingerprintsIn, isAllowedBy, isSignatureOf, keyOf, type PublicKey } from "../../system/ssh-signature";

/** `given` is as the reader named it. */
export type RequiredSigner = { given: string } & ({ fingerprints: string[] } | { allowedSigners: string });

const KEY = /(ssh|ecdsa|sk)-\S+ AAAA/;

/** `given` is a fingerprint, a file of public keys, or an allowed_signers file. */
export async function requiredSigner(given: string): Promise<RequiredSigner> {
  if (/^SHA256:[\w+/]{43}$/.test(given)) return { given, fingerprints: [given] };
  const file = resolve(given);
  const text = await readFile(file, "utf8").catch(() => "");
  const first = text
    .split("\n")
    .map((line) => line.trim())
    .find((line) => !line.startsWith("#") && KEY.test(line));
  // An allowed signer's line starts with whose key it is.
  if (first && first.search(KEY) > 0) return { given, allowedSigners: file };
  const fingerprints = first ? await fingerprintsIn(file) : [];
  if (fingerprints.length > 0) return { given, fingerprints };
  throw new Problem(
    `--signer "${given}" is no fingerprint, file of public keys or allowed_signers file.`,
    "Give SHA256:… in full, or a file with what `muster key` prints on the signer's machine.",
  );
}

/** For a folder whose files match its manifest. `key` is null unless the report has a good signature. */
export async function verifySignature(
  folder: string,
  required?: RequiredSigner,
): Promise<{ key: PublicKey | null; faults: string[] }> {
  const text = await readFile(join(folder, ATTESTATION), "utf8").catch(() => null);
  if (text === null)
    return { key: null, faults: required ? [`The report is not signed, and ${required.given} is required.`] : [] };
  const envelope = openEnvelope(text);
  if (!envelope || !(await isSignatureOf(envelope.signature, messageFor(envelope.statement))))
    return { key: null, faults: [`The signature in ${ATTESTATION} is wrong.`] };
  const { statement, signature } = envelope;
  if (!isStatementOn(statement, JSON.parse(await readFile(join(folder, MANIFEST), "utf8"))))
    return {
      key: null,
      faults: [`The signature in ${ATTESTATION} is for another manifest: the report was changed after it was signed.`],
    };
  const key = keyOf(signature);
  if (!required) return { key, faults: [] };
  const isRequired =
    "fingerprints" in required
      ? required.fingerprints.includes(key.fingerprint)
      : await isAllowedBy(required.allowedSigners, signature, messageFor(statement));
  return { key, faults: isRequired ? [] : [`The report's signer is not one that ${required.given} allows.`] };
}
