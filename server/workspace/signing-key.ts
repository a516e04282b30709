// The key that signs reports: the owner's, if git signs with an SSH key that needs no prompt, and otherwise Muster's.

import { existsSync } from "node:fs";
import { mkdtemp, rename, rm } from "node:fs/promises";
import { join, resolve } from "node:path";
import { Problem } from "../core/errors";
import type { Home } from "../system/home";
import { fingerprintsIn, signWith, sshKeygen, withFile } from "../system/ssh-signature";
import { git, orNull } from "./git";

const KEY_FILE = "id_ed25519";

export async function sign(
  home: Home,
  repo: string,
  message: string,
): Promise<{ signature: string; isOwners: boolean }> {
  const owners = await withOwnersKey(repo, async (key) => {
    // A security key waits for a touch.
    const isInHardware = (await sshKeygen(["-l", "-f", key]))?.endsWith("-SK)");
    return isInHardware ? null : signWith(key, message);
  });
  const signature = owners ?? (await signWith(await mustersKey(home), message));
  if (!signature)
    throw new Problem(
      `ssh-keygen cannot sign with the key in ${home.signing}.`,
      "It needs OpenSSH 8.2 or later. If the key is damaged, remove that folder to get a new one.",
    );
  return { signature, isOwners: owners !== null };
}

/** Those of the keys with which this machine signs the repository's reports. It makes no key. */
export async function ownFingerprints(home: Home, repo: string): Promise<string[]> {
  return [
    ...((await withOwnersKey(repo, fingerprintsIn)) ?? []),
    ...(await fingerprintsIn(join(home.signing, KEY_FILE))),
  ];
}

/** Null if there is none. git takes a file's path, or the public key itself. */
async function withOwnersKey<Result>(repo: string, use: (file: string) => Promise<Result>): Promise<Result | null> {
  const setting = (...args: string[]) => git(repo, ["config", ...args]).catch(orNull);
  const key = (await setting("gpg.format")) === "ssh" && (await setting("--type=path", "user.signingkey"));
  if (!key) return null;
  return /^(key::|ssh-)/.test(key) ? withFile(key.replace(/^key::/, ""), use) : use(resolve(repo, key));
}

/** It is made on first use, and appears whole: of two that are made at once, the first stays. */
async function mustersKey({ signing }: Home): Promise<string> {
  if (existsSync(signing)) return join(signing, KEY_FILE);
  const draft = await mkdtemp(`${signing}-`);
  try {
    const made = await sshKeygen(["-q", "-t", "ed25519", "-N", "", "-C", "muster", "-f", join(draft, KEY_FILE)]);
    if (made !== null) await rename(draft, signing);
  } catch (error) {
    if (!existsSync(signing)) throw error;
  } finally {
    await rm(draft, { recursive: true, force: true });
  }
  return join(signing, KEY_FILE);
}
