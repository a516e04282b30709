// Finding the forge of one of a repository's remotes.

import { execFile } from "node:child_process";
import { promisify } from "node:util";
import type { ForgeSettings } from "../config/project/forge-entry";
import { Problem } from "../core/errors";
import { shellQuote } from "../core/text";
import { userEnv } from "../system/environment";
import { git, orNull } from "../workspace/git";
import { type Address, isHostOf, parseAddress, splitAddress } from "./address";
import type { ForgeKind, ForgePlace } from "./forge";
import { FORGES, USUAL_FORGE } from "./forges";

export type LocatedForge = ForgePlace & { kind: ForgeKind };

/** By the url that was asked. A host does not change its kind. */
const recognised = new Map<string, ForgeKind>();

export async function locateForge(repo: string, remote: string, settings: ForgeSettings): Promise<LocatedForge> {
  const address = await addressOf(repo, remote);
  if (address) {
    if (settings.url && !isHostOf(settings.url, address)) await assertTrusted(repo, remote, settings.url);
    const kind = settings.kind ? FORGES[settings.kind] : await kindAt(address, settings.url);
    return { repo, kind, ...splitAddress(address, kind.hasSubgroups, settings.url) };
  }
  if (settings.kind ? FORGES[settings.kind] === USUAL_FORGE : !settings.url)
    return { repo, kind: USUAL_FORGE, url: "", project: "" };
  throw notOnForge(remote);
}

export function notOnForge(remote: string): Problem {
  const fix = `Point it at the repository on the forge: git remote set-url ${shellQuote(remote)} URL`;
  return new Problem(`The remote ${remote} is a folder, and not on a forge.`, fix, "conflict");
}

/** As git rewrites it by `insteadOf` or, if that leads to a folder, as it is written. */
async function addressOf(repo: string, remote: string): Promise<Address | null> {
  const address =
    parseAddress(await git(repo, ["remote", "get-url", "--", remote])) ??
    parseAddress((await git(repo, ["config", `remote.${remote}.url`]).catch(orNull)) ?? "");
  return address && !address.origin ? { ...address, host: await realHost(address.host) } : address;
}

/** The host behind an alias in the owner's ssh settings. The large forges also serve ssh under a second name. */
async function realHost(alias: string): Promise<string> {
  const { stdout } = await promisify(execFile)("ssh", ["-G", "--", alias], { env: userEnv() }).catch(() => ({
    stdout: "",
  }));
  const host = /^hostname (.+)$/m.exec(stdout)?.[1] ?? alias;
  // An alias for a bare IP address is usually the forge's own name.
  return /^[\d.]+$|:/.test(host) && alias.includes(".")
    ? alias
    : host.replace(/^(alt)?ssh\.(?=git(hub|lab)\.com$)/, "");
}

async function kindAt(address: Address, given: string | undefined): Promise<ForgeKind> {
  const kinds = [...new Set(Object.values(FORGES))];
  const { url } = splitAddress(address, false, given);
  const known = kinds.find(({ hosts }) => hosts.test(new URL(url).hostname)) ?? recognised.get(url);
  if (known || !(address.origin ?? given)) return known ?? USUAL_FORGE;
  for (const kind of kinds) if (await kind.answersAt?.(url)) recognised.set(url, kind);
  return recognised.get(url) ?? USUAL_FORGE;
}

/** Anyone who can commit can change the project's file. git's own settings are the owner's alone. */
async function assertTrusted(repo: string, remote: string, url: string): Promise<void> {
  const { origin } = new URL(url);
  const trusted = (await git(repo, ["config", "--get-all", "muster.trustedForge"]).catch(orNull)) ?? "";
  if (trusted.split("\n").some((each) => URL.canParse(each) && new URL(each).origin === origin)) return;
  throw new Problem(
    `\`forge.url\` in .muster/muster.yaml is at ${origin}, and the remote ${remote} is not, so Muster does not send your token there.`,
    `If that is your forge, say so: git -C ${shellQuote(repo)} config --add muster.trustedForge ${shellQuote(origin)}`,
    "conflict",
  );
}
