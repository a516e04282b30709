// A fetch from the project's own remotes. Muster gets the commits with the owner's credentials and writes no ref. It lists
// the remote's refs in a small repository, and the agent's own git then fetches from that, in the sandbox.
import { existsSync } from "node:fs";
import { cp, mkdir, writeFile } from "node:fs/promises";
import { join, resolve } from "node:path";
import writeFileAtomic from "write-file-atomic";
import type { CallPart } from "../../core/model/call";
import type { Run, Seat } from "../../core/model/run";
import { matchesWord } from "../../policy/patterns";
import { realPlace } from "../../policy/place";
import { readsOwnRemote } from "../../policy/programs/forge";
import { remotesOf } from "../../policy/repository";
import { sha256 } from "../../system/hash";
import type { Home } from "../../system/home";
import { git, orNull } from "../git";
import { placeOf } from "../run-place";
import { withoutCredentials } from "../sandbox/own-git";
import { openWorktree } from "../worktrees";
import { gitCall, repositoryAt } from "./git-call";
import type { PartRequest } from "./wire";

const ONLY_OBJECTS = [
  "--quiet",
  "--no-tags",
  "--no-write-fetch-head",
  "--no-recurse-submodules",
  "--no-prune",
  "--refmap=",
  "--stdin",
];

/** Gives the command to run in the agent's place, which must be able to read `folder`. Null in any other repository. */
export async function fetchFor(
  { home, run, seat }: { home: Home; run: Run; seat: Seat },
  { sharedGit }: CallPart,
  request: PartRequest,
  signal: AbortSignal,
): Promise<{ argv: string[]; folder: string } | null> {
  const place = realPlace(placeOf(home, run, seat));
  const { folder: cwd, before, subcommand, args } = gitCall(request);
  const { gitDir } = await openWorktree(run.repo, seat.worktree);
  const common = resolve(gitDir, "../..");
  if ((await repositoryAt(cwd, gitDir, place)) !== "own" || !readsOwnRemote(subcommand, { args, place })) return null;

  const remotes = [...remotesOf(run.repo)];
  const [first, ...rest] = args.filter((arg) => !arg.startsWith("-"));
  const isAll = args.includes("--all") || (first === undefined && !remotes.some(([name]) => name === "origin"));
  const [named, refspecs] = args.includes("--multiple") ? [[first, ...rest], []] : [[first ?? "origin"], rest];
  const folder = home.shell(run.id, seat.id, "remotes");
  const settings: string[] = [];
  for (const [name, address] of remotes.filter((remote) => isAll || remote.some((word) => named.includes(word)))) {
    const listing = join(folder, sha256(name).slice(0, 12));
    const tags = args.some((arg) => /^(-\w*t\w*|--tags)$/.test(arg)) || !existsSync(join(common, "shallow"));
    await listRefs({ repo: run.repo, common, name, listing }, { refspecs, tags }, signal);
    settings.push("-c", `url.${listing}.insteadOf=${withoutCredentials(address)}`);
  }
  // Pruning would rewrite the owner's packed refs.
  const kept = args.filter((arg) => !/^(-p|--prune)$/.test(arg));
  // A fetch that may write a branch of the owner's could also write the tags that came along.
  const own = ["--no-prune", "--no-recurse-submodules", ...(sharedGit ? ["--no-tags"] : [])];
  const quiet = ["-c", "maintenance.auto=false", "-c", "gc.auto=0", "-c", "protocol.file.allow=always"];
  return {
    argv: ["git", ...before, ...settings, ...quiet, subcommand, ...own, ...kept],
    folder,
  };
}

type Remote = { repo: string; common: string; name: string; listing: string };

/** With no `refspecs`, it gets what the remote is set to. Without all `tags`, whose history a shallow clone lacks, it gets the tips'. */
async function listRefs(
  { repo, common, name, listing }: Remote,
  { refspecs, tags }: { refspecs: string[]; tags: boolean },
  signal: AbortSignal,
): Promise<void> {
  const asOwner = (args: string[], input?: string): Promise<string> =>
    git(repo, [`--git-dir=${common}`, ...args], { input, signal });
  const listed = await asOwner(["ls-remote", "--symref", "--", name]);
  const refs = [...listed.matchAll(/^([\da-f]{40,64})\t(refs\/[^\s^]+)$/gm)].map(([, id = "", ref = ""]) => ({
    id,
    ref,
  }));
  const head = /^ref: (\S+)\tHEAD$/m.exec(listed)?.[1];
  const usual = await asOwner(["config", "--get-all", `remote.${name}.fetch`]).catch(orNull);
  const given = refspecs.length > 0 ? refspecs : (usual?.split("\n") ?? ["HEAD"]);
  const sources = given
    .map((refspec) => refspec.replace(/^\+|:.*/g, ""))
    .map((source) => (source === "HEAD" && head) || source);
  const isNamed = (ref: string): boolean =>
    sources.some((source) => matchesWord(source, ref) || ref.endsWith(`/${source}`));
  const tips = new Set(refs.flatMap(({ id, ref }) => (isNamed(ref) ? id : [])));
  const peeled = new Map([...listed.matchAll(/^(\w+)\t(\S+)\^\{\}$/gm)].map(([, id = "", ref]) => [ref, id]));
  const wanted = refs.filter(
    ({ id, ref }) => isNamed(ref) || (ref.startsWith("refs/tags/") && (tags || tips.has(peeled.get(ref) ?? id))),
  );
  const ids = new Set([...wanted.map(({ id }) => id), ...sources.filter((source) => /^[\da-f]{40,64}$/.test(source))]);
  if (ids.size > 0) await asOwner(["fetch", ...ONLY_OBJECTS, "--", name], [...ids].join("\n"));

  if (!existsSync(join(listing, "HEAD"))) {
    await mkdir(listing, { recursive: true });
    const format = await git(repo, ["rev-parse", "--show-object-format"]);
    await git(listing, ["init", "--quiet", "--bare", "--template=", `--object-format=${format}`], {
      env: { GIT_DEFAULT_REF_FORMAT: "files" },
    });
    await writeFile(join(listing, "objects/info/alternates"), `${join(common, "objects")}\n`);
  }
  if (existsSync(join(common, "shallow"))) await cp(join(common, "shallow"), join(listing, "shallow"));
  await writeFileAtomic(join(listing, "packed-refs"), wanted.map(({ id, ref }) => `${id} ${ref}\n`).join(""));
  if (head) await writeFileAtomic(join(listing, "HEAD"), `ref: ${head}\n`);
}
