// Keeping what an install made, so that a later commit with the same lock files need not install again. It is copied
// aside before any check runs and copied back each time, so nothing that ran since can be in it.

import { existsSync } from "node:fs";
import { mkdir, readFile, rename } from "node:fs/promises";
import { dirname, join } from "node:path";
import { execa } from "execa";
import writeFileAtomic from "write-file-atomic";
import { shellQuote } from "../core/text";
import { cachedReader } from "../proof/changed-file";
import { reachOf } from "../proof/reach";
import { sha256 } from "../system/hash";
import { removeTree } from "../system/remove";
import { fields, git, orNull, type Worktree } from "./git";
import { readFileAt } from "./repository";

const INSTALL =
  /^\(?(cd \S+|(\w+=\S+ )*((npm|pnpm|yarn|bun) (ci|i|install)|yarn$|uv (sync|venv|pip)|(poetry|pipenv|bundle|composer) (install|sync)|\S*python[\d.]* -m (venv|pip)|\S*pip[\d.]* install)\b[^;|&]*)\)?$/;
/** These copy the project's own code among its packages, where it would go stale. */
const COPIES_SOURCE =
  /pip[\d.]* install\b.*(?<!-[erc]|--editable|--python) ['"]?(\.(\[\S*)?|[\w.-]*\/\S*)['"]?( |$)|--no-editable/;
/** A project's own script counts as an install if it is the whole set-up, and is named as one. */
const INSTALL_SCRIPT = /^(\w+ (run )?)?[\w./-]*(install|setup|bootstrap|deps)[\w.-]*$/;
const INPUTS =
  /(^|\/)(package\.json|.*[.-]lock(\.\w+)?|.*\.lockb|npm-shrinkwrap\.json|pnpm-workspace\.yaml|\.(npmrc|yarnrc.*|pnpmfile\.cjs|gitmodules)|.*requirements.*\.(txt|in)|pyproject\.toml|setup\.(py|cfg)|Pipfile|Gemfile|composer\.json|go\.(mod|sum)|.*\.(prisma|patch|tgz|whl|c|cc|cpp|h|rs|pyx|gyp))$/;
const PACKAGES =
  /(^|\/)(node_modules|\.?venv|vendor|\.bundle|\.husky\/_|\.yarn(\/.*)?|\.pnp\..*|.*\.egg-info|__pycache__)\/?$/;

/** A set-up's leading install, and what follows it. What follows may be a build, so it runs on every commit. */
export function splitSetup(setup: string): { install: string; rest: string | null } {
  const parts = setup.split(" && ");
  const end = parts.findIndex((part) => !INSTALL.test(part.trim()));
  const isPlain = end > 0 && !/(^|[( ])cd |[()"'\n]/.test(parts.slice(0, end).join(" "));
  return isPlain
    ? { install: parts.slice(0, end).join(" && "), rest: parts.slice(end).join(" && ") }
    : { install: setup, rest: null };
}

/** Changes whenever something that the install reads does; null if that cannot be told. */
export async function installKey(
  repo: string,
  commit: string,
  folder: string,
  install: string,
): Promise<string | null> {
  const read = cachedReader((_side, path) => readFileAt(repo, commit, path));
  const entries = fields(await git(repo, ["ls-tree", "-r", "-z", commit])).map((entry) => ({
    entry,
    path: entry.split("\t")[1] ?? "",
  }));
  const manifests = entries.flatMap(({ path }) => (/(^|\/)package\.json$/.test(path) ? [dirname(path)] : []));
  const hasLocalCopies =
    !/^npm /.test(install) &&
    (await git(repo, ["grep", "-q", '"file:', commit, "--", ":(glob)**/package.json"]).then(
      () => true,
      () => false,
    ));
  const requirements = [":(glob)**/*requirements*.txt", ":(glob)**/requirements/*.txt"];
  const hasLocalWheels =
    /\bpip/.test(install) &&
    (await git(repo, ["grep", "-qE", "^[.]|file:", commit, "--", ...requirements]).catch(orNull)) !== null;
  const onlyInstalls = INSTALL_SCRIPT.test(install) || install.split(" && ").every((part) => INSTALL.test(part.trim()));
  if (!onlyInstalls || COPIES_SOURCE.test(install) || hasLocalCopies || hasLocalWheels) return null;
  const { files } = await reachOf([`cd ${shellQuote(folder || ".")}; ${install}`], manifests, read);
  const inputs = entries.filter(
    ({ entry, path }) => INPUTS.test(path) || files.has(path) || entry.startsWith("160000") || install.includes(path),
  );
  return sha256(JSON.stringify([install, inputs]));
}

async function copyTree(from: string, to: string, cancelSignal?: AbortSignal): Promise<void> {
  await removeTree(to);
  await mkdir(dirname(to), { recursive: true });
  await execa("cp", [...(process.platform === "linux" ? ["-a", "--reflink=auto"] : ["-RPp"]), from, to], {
    cancelSignal,
  });
}

/** What a set-up has added to a checkout or changed in it. */
export async function madeBy(worktree: Worktree, copied: string[]): Promise<string[]> {
  const listed = fields(await git(worktree, ["ls-files", "-z", "--others", "--modified", "--directory"])).map((path) =>
    path.replace(/\/$/, ""),
  );
  return listed.filter((path) => !copied.some((entry) => `${entry}/`.startsWith(`${path}/`)));
}

/** Keeps nothing unless the install made only folders of packages: anything else may depend on the code. */
export async function keepInstall(worktree: Worktree, shelf: string, key: string, copied: string[]): Promise<void> {
  const made = await madeBy(worktree, copied);
  if (made.length === 0 || !made.every((path) => PACKAGES.test(path))) return;
  await removeTree(shelf);
  for (const path of made) await copyTree(join(worktree.path, path), join(shelf, "files", path));
  await writeFileAtomic(join(shelf, key), JSON.stringify(made));
}

/** False if nothing is kept under this key, or the commit has put something of its own in the way. */
export async function restoreInstall(worktree: Worktree, shelf: string, key: string): Promise<boolean> {
  if (!existsSync(join(shelf, key))) return false;
  const made: string[] = JSON.parse(await readFile(join(shelf, key), "utf8"));
  const tracked = fields(await git(worktree, ["ls-files", "-z"]));
  if (tracked.some((file) => made.some((path) => `${file}/`.startsWith(`${path}/`) || path.startsWith(`${file}/`))))
    return false;
  const spare = join(shelf, SPARE);
  for (const path of made) {
    const [from, to] = [join(spare, path), join(worktree.path, path)];
    await removeTree(to);
    await mkdir(dirname(to), { recursive: true });
    await rename(from, to).catch(() => copyTree(join(shelf, "files", path), to));
  }
  await removeTree(spare);
  return true;
}

const SPARE = "spare";

/** Makes the next copy ahead of time, so that a claim's checks need not wait for it. It counts only once it is whole. */
export async function spareInstall(shelf: string, signal: AbortSignal): Promise<void> {
  const [files, spare, part] = [join(shelf, "files"), join(shelf, SPARE), join(shelf, `${SPARE}.part`)];
  if (!existsSync(files) || existsSync(spare)) return;
  try {
    await copyTree(files, part, signal);
    await rename(part, spare);
  } catch {
    // Without a spare, the install is copied when it is needed. Half of one may be what has filled the disk.
    await removeTree(part).catch(console.error);
  }
}
