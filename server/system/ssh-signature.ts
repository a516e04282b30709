// Making and checking SSH signatures with ssh-keygen, which is given no way to ask anyone anything.

import { createHash } from "node:crypto";
import { mkdtemp, rm, writeFile } from "node:fs/promises";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { execa } from "execa";
import { Problem } from "../core/errors";
import { userEnv } from "./environment";

/** A signature for another purpose, such as a commit's, is then no report's. */
const NAMESPACE = "muster-report";
/** An SSH agent may wait for a confirmation that nobody is there to give. */
const PATIENCE_MS = 5000;
/** A signature starts with "SSHSIG", a version, and the length of the public key that follows. */
const KEY_OFFSET = 14;

export type PublicKey = { publicKey: string; fingerprint: string };

/** What it printed; null if it failed. Detached, it has no terminal on which to ask for a passphrase. */
export async function sshKeygen(args: string[], input = ""): Promise<string | null> {
  const env = { ...userEnv(), SSH_ASKPASS_REQUIRE: "never", DISPLAY: "" };
  const options = { input, env, extendEnv: false, detached: true, timeout: PATIENCE_MS, reject: false };
  const { failed, code, stdout } = await execa("ssh-keygen", args, options);
  if (code === "ENOENT")
    throw new Problem("ssh-keygen is not installed.", "Install OpenSSH's client, version 8.2 or later.");
  return failed ? null : stdout;
}

/** ssh-keygen takes keys and signatures only as files. */
export async function withFile<Result>(text: string, use: (file: string) => Promise<Result>): Promise<Result> {
  const folder = await mkdtemp(join(tmpdir(), "muster-ssh-"));
  try {
    await writeFile(join(folder, "file"), text);
    return await use(join(folder, "file"));
  } finally {
    await rm(folder, { recursive: true, force: true });
  }
}

/** `key` is the file of a private key, or of a public one that the SSH agent holds. */
export async function signWith(key: string, message: string): Promise<string | null> {
  const signature = await sshKeygen(["-Y", "sign", "-n", NAMESPACE, "-f", key], message);
  return signature && `${signature}\n`;
}

/** Whether the key that the signature names has signed this message. */
export async function isSignatureOf(signature: string, message: string): Promise<boolean> {
  const check = (file: string) => sshKeygen(["-Y", "check-novalidate", "-n", NAMESPACE, "-s", file], message);
  return (await withFile(signature, check)) !== null;
}

/** Whether an allowed_signers file lets the signature's key sign reports today. */
export function isAllowedBy(allowedSigners: string, signature: string, message: string): Promise<boolean> {
  return withFile(signature, async (file) => {
    const files = ["-f", allowedSigners, "-s", file];
    for (const principal of (await sshKeygen(["-Y", "find-principals", ...files]))?.split("\n") ?? [])
      if ((await sshKeygen(["-Y", "verify", "-n", NAMESPACE, "-I", principal, ...files], message)) !== null)
        return true;
    return false;
  });
}

/** For a signature that ssh-keygen has made or accepted. */
export function keyOf(signature: string): PublicKey {
  const bytes = Buffer.from(signature.replace(/-----.*-----/g, ""), "base64");
  const key = bytes.subarray(KEY_OFFSET, KEY_OFFSET + bytes.readUInt32BE(KEY_OFFSET - 4));
  const type = key.toString("latin1", 4, 4 + key.readUInt32BE(0));
  const digest = createHash("sha256").update(key).digest("base64").replace(/=+$/, "");
  return { publicKey: `${type} ${key.toString("base64")}`, fingerprint: `SHA256:${digest}` };
}

/** Those of the keys in a file; none if it holds no key. */
export async function fingerprintsIn(file: string): Promise<string[]> {
  return (await sshKeygen(["-l", "-f", file]))?.match(/SHA256:\S+/g) ?? [];
}
