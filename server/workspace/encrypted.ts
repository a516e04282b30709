// Which paths the owner's git encrypts, as git-crypt and transcrypt do. Muster runs no filter on an agent's work, so a
// file there would be committed in clear.
import type { Env } from "../system/environment";
import { fromRaw, type Raw } from "../system/file-names";
import { fields, git, orNull, ownerGit, settingsEnv, type Worktree } from "./git";

/** For a filter that cannot be tried, as in a locked checkout, or that leaves plain text alone, as one for YAML does. */
const ENCRYPTS_BY_NAME = /crypt|sops|secret|vault|strongbox|gpg|openssl|(^|[^a-z])age($|[^a-z])/i;
const PROBE = "probe-of-a-filter\n";
const PROBE_MS = 10_000;

/** The owner's attributes count as well as the worktree's, which the agent may have changed. */
export async function encryptedAmong(repo: string, worktree: Worktree, paths: Raw[]): Promise<Set<Raw>> {
  const found = new Set<Raw>();
  if (paths.length === 0) return found;
  const options = { input: paths.map((path) => `${path}\0`).join(""), encoding: "latin1" } as const;
  const lists = await Promise.all(
    [repo, worktree].map((at) => git(at, ["check-attr", "-z", "--stdin", "filter"], options)),
  );
  const verdicts = new Map(["unspecified", "unset", "set", "lfs"].map((name) => [name, false]));
  for (const [, path = "", name = ""] of lists.join("").matchAll(/([^\0]*)\0filter\0([^\0]*)\0/g)) {
    if (!verdicts.has(name)) verdicts.set(name, await encrypts(repo, name, fromRaw(path)));
    if (verdicts.get(name)) found.add(path);
  }
  return found;
}

/**
 * For the git of an agent or a check. A worktree has the encrypted files and no key, so with git-crypt even
 * `git status` would fail there.
 */
export async function withoutEncryption(repo: string): Promise<Env> {
  const settings = [...(await filtersOf(repo))].flatMap(([name, own]) =>
    saysItEncrypts(name, own)
      ? [
          ...["clean", "smudge", "process"].map((key) => [`filter.${name}.${key}`, ""]),
          [`filter.${name}.required`, "false"],
          [`diff.${name}.textconv`, "cat"],
        ]
      : [],
  );
  return settings.length > 0 ? settingsEnv(Object.fromEntries(settings)) : {};
}

/** By name, each filter's settings as a key, a new line and a value. */
async function filtersOf(repo: string): Promise<Map<string, string[]>> {
  const listed = await ownerGit(repo, ["config", "-z", "--get-regexp", "^filter\\."]).catch(orNull);
  const filters = new Map<string, string[]>();
  for (const entry of fields(listed ?? "")) {
    const [, name = "", setting = ""] = /^filter\.([^\n]*)\.(\w+(?:\n.*)?)$/s.exec(entry) ?? [];
    filters.set(name, [...(filters.get(name) ?? []), setting]);
  }
  return filters;
}

function saysItEncrypts(name: string, settings: string[]): boolean {
  // The folders in a command say nothing of it: any project may be called crypto-bot.
  const words = [name, ...settings.map((setting) => setting.replace(/\S*\//g, ""))];
  return name !== "lfs" && words.some((text) => ENCRYPTS_BY_NAME.test(text));
}

/** By repository and commands, since trying one may ask for a passphrase. */
const tried = new Map<string, boolean>();

/** A filter hides what it stores if it changes a plain word, and has a way back. It is tried in the owner's checkout. */
async function encrypts(repo: string, name: string, path: string): Promise<boolean> {
  const own = (await filtersOf(repo)).get(name) ?? [];
  if (saysItEncrypts(name, own)) return true;
  if (!own.some((entry) => /^(smudge|process)\n(?!cat$)./.test(entry))) return false;
  const key = JSON.stringify([repo, own]);
  if (!tried.has(key)) {
    const hash = (flag: string): Promise<string | null> =>
      ownerGit(repo, ["hash-object", "--stdin", flag], { input: PROBE, signal: AbortSignal.timeout(PROBE_MS) }).catch(
        orNull,
      );
    tried.set(key, (await hash(`--path=${path}`)) !== (await hash("--no-filters")));
  }
  return tried.get(key) === true;
}
