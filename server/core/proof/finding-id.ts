// A finding's id, which is a digest of all that it says but where it stands and who must rule on it.
import { sha256 } from "@noble/hashes/sha2.js";
import { bytesToHex, utf8ToBytes } from "@noble/hashes/utils.js";
import type { Finding, Seen } from "../model/finding";

/** Findings that say the same are one. */
export function identified(all: Seen[]): Finding[] {
  const found = all.map((seen): Finding => {
    const digest = bytesToHex(sha256(utf8ToBytes(JSON.stringify({ ...seen, line: null, needs: null }))));
    return { id: `${seen.kind}/${digest.slice(0, 16)}`, ...seen };
  });
  return found.filter(({ id }, index) => found.findIndex((other) => other.id === id) === index);
}
