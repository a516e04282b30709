import { execFileSync } from "node:child_process";
import { mkdtempSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { scratchRepo } from "../../../e2e/support/commits";
import { ATTESTATION, envelopeOf, messageFor, statementOn } from "../../report/attestation";
import { MANIFEST } from "../../report/schemas";
import { openHome } from "../../system/home";
import { keyOf } from "../../system/ssh-signature";
import { git } from "../../workspace/git";
import { ownFingerprints, sign } from "../../workspace/signing-key";
import { requiredSigner, verifySignature } from "./verify-signature";

const { dir, repo } = await scratchRepo();
const home = openHome(join(dir, "state"));
const manifest = { commit: "a".repeat(40), branch: "muster/é", files: { "goal.md": "1" }, seal: "" };

function written(name: string, text: string): string {
  writeFileSync(join(dir, name), text);
  return join(dir, name);
}

function newKey(name: string, passphrase = ""): { file: string; publicKey: string } {
  execFileSync("ssh-keygen", ["-q", "-t", "ed25519", "-N", passphrase, "-C", "", "-f", join(dir, name)]);
  return { file: join(dir, name), publicKey: readFileSync(join(dir, `${name}.pub`), "utf8").trim() };
}

async function signedReport(signingKey: string) {
  await git(repo, ["config", "gpg.format", "ssh"]);
  await git(repo, ["config", "user.signingkey", signingKey]);
  const statement = statementOn(manifest, "PASSED");
  const { signature, isOwners } = await sign(home, repo, messageFor(statement));
  const folder = mkdtempSync(join(dir, "report-"));
  writeFileSync(join(folder, MANIFEST), JSON.stringify(manifest));
  writeFileSync(join(folder, ATTESTATION), JSON.stringify(envelopeOf(statement, signature)));
  return { folder, signature, isOwners, ...keyOf(signature) };
}

const [owner, other] = [newKey("owner"), newKey("other")];

test("the owner's signing key signs, and each way to name a signer accepts only that key", async () => {
  const { folder, publicKey, fingerprint } = await signedReport(owner.file);
  expect(publicKey).toBe(owner.publicKey);
  expect(await ownFingerprints(home, repo)).toContain(fingerprint);
  const accepts = async (given: string) =>
    (await verifySignature(folder, await requiredSigner(given))).faults.length === 0;
  expect(await accepts(fingerprint)).toBe(true);
  expect(await accepts(`SHA256:${"A".repeat(43)}`)).toBe(false);
  expect(await accepts(`${owner.file}.pub`)).toBe(true);
  expect(await accepts(`${other.file}.pub`)).toBe(false);
  expect(await accepts(written("both", `b@example.org ${other.publicKey}\na@example.org ${publicKey}\n`))).toBe(true);
  expect(await accepts(written("others", `b@example.org ${other.publicKey}\n`))).toBe(false);
  expect(await accepts(written("for-git", `a@example.org namespaces="git" ${publicKey}\n`))).toBe(false);
  await expect(requiredSigner(owner.file)).rejects.toThrow("is no fingerprint");
});

test("where the owner's key would prompt or is gone, Muster's one key signs", async () => {
  const first = await signedReport(newKey("locked", "a passphrase").file);
  expect(first.isOwners).toBe(false);
  expect((await signedReport(join(dir, "gone"))).fingerprint).toBe(first.fingerprint);
  expect((await verifySignature(first.folder)).key?.fingerprint).toBe(first.fingerprint);
});

test("a signature does not carry over to another manifest or statement, and cannot be dropped if required", async () => {
  const { folder, signature, fingerprint } = await signedReport(owner.file);
  const forged = { ...manifest, files: { "goal.md": "2" } };
  writeFileSync(join(folder, MANIFEST), JSON.stringify(forged));
  expect(await verifySignature(folder)).toEqual({ key: null, faults: [expect.stringContaining("another manifest")] });
  writeFileSync(join(folder, ATTESTATION), JSON.stringify(envelopeOf(statementOn(forged, "PASSED"), signature)));
  expect(await verifySignature(folder)).toEqual({ key: null, faults: [expect.stringContaining("is wrong")] });
  rmSync(join(folder, ATTESTATION));
  expect(await verifySignature(folder)).toEqual({ key: null, faults: [] });
  expect((await verifySignature(folder, await requiredSigner(fingerprint))).faults).toEqual([
    expect.stringContaining("not signed"),
  ]);
});
