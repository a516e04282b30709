// Whether an agent program is there, new enough, and signed in.

import type { Readiness } from "../core/api/views";
import { Problem } from "../core/errors";
import type { RuntimeName } from "../core/model/team";
import { RUNTIMES } from "./runtimes";

const compare = (a: string, b: string): number => a.localeCompare(b, "en", { numeric: true });

/** Throws a Problem if it is missing or too old. */
async function versionOf(name: RuntimeName): Promise<{ version: string | null; warning: string | null }> {
  const { title, tested, install, version: read } = RUNTIMES[name];
  const version = await read();
  if (version && compare(version, tested.oldest) < 0) {
    throw new Problem(
      `${title} ${version} is too old: Muster's gate needs ${tested.oldest} or later.`,
      `Upgrade it: ${install}`,
    );
  }
  const isUntested = version === null || compare(version, tested.newest) > 0;
  return {
    version,
    warning: isUntested
      ? `${title} ${version ?? "of an unknown version"} is untested; the newest that Muster was tested with is ${tested.newest}.`
      : null,
  };
}

const UNASKED = { ready: false, cause: "Its sign-in was not looked at.", fix: "", command: null } as const;

/** A rehearsal asks nothing about the user's sign-in, and needs the program only to be `installed`. */
export async function readinessOf(runtime: RuntimeName, rehearsal = false): Promise<Readiness> {
  const { title, maker, reportsCost, tested, account } = RUNTIMES[runtime];
  const declared = { runtime, title, maker, reportsCost, tested };
  try {
    return { ...declared, installed: true, ...(await versionOf(runtime)), ...(rehearsal ? UNASKED : await account()) };
  } catch (error) {
    if (!(error instanceof Problem)) throw error;
    const unusable = { installed: false, version: null, warning: null, ready: false, command: null } as const;
    return { ...declared, ...unusable, cause: error.message, fix: error.fix };
  }
}
