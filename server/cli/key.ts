// `muster key`: print the public key that signs a repository's reports.

import { existsSync } from "node:fs";
import { resolve } from "node:path";
import { Problem } from "../core/errors";
import { openHome } from "../system/home";
import { keyOf } from "../system/ssh-signature";
import { sign } from "../workspace/signing-key";

export async function key(dir: string, { json }: { json?: boolean }): Promise<void> {
  if (!existsSync(dir))
    throw new Problem(`There is no folder ${resolve(dir)}.`, "Name the repository whose reports are signed.");
  // Only a signature shows whether the owner's key works without a prompt.
  const { signature, isOwners } = await sign(openHome(), resolve(dir), "");
  const { publicKey, fingerprint } = keyOf(signature);
  if (!json)
    console.error(`Reports are signed with ${isOwners ? "your git signing key" : "Muster's own key"}, ${fingerprint}.`);
  console.log(json ? JSON.stringify({ publicKey, fingerprint, source: isOwners ? "git" : "muster" }) : publicKey);
}
