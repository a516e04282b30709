// An approved push. It runs with the owner's credentials, so none of the agent's hooks, settings or variables may bear on it.
import { existsSync, mkdirSync, readFileSync, writeFileSync } from "node:fs";
import { join, resolve } from "node:path";
import type { Run, Seat } from "../../core/model/run";
import { musterFolders, realPath, realPlace } from "../../policy/place";
import { options } from "../../policy/programs/use";
import type { Env } from "../../system/environment";
import type { Home } from "../../system/home";
import { isWithin } from "../../system/paths";
import { fields, git, orNull, settingsEnv } from "../git";
import { commonDirOf } from "../own-repository";
import { placeOf } from "../run-place";
import { openWorktree } from "../worktrees";
import { forgeEnv } from "./credentials";
import { gitCall } from "./git-call";
import type { PartRequest } from "./wire";

/** What `git init`, `clone` and `submodule` write. None of it names a program. */
const PLAIN_SETTING =
  /^(core\.(repositoryformatversion|filemode|bare|logallrefupdates|worktree|ignorecase|precomposeunicode|symlinks|hookspath)|remote\..*\.(url|fetch)|branch\..*|user\..*|submodule\..*\.(url|active)|extensions\.objectformat|lfs\.repositoryformatversion)$/;

/** Null for a push to a repository that the agent can write, which needs no credential and whose hooks are the agent's. */
export async function pushOf(
  { home, run, seat }: { home: Home; run: Run; seat: Seat },
  request: PartRequest,
): Promise<{ argv: string[]; cwd: string; env: Env } | null> {
  const place = realPlace(placeOf(home, run, seat));
  const { folder, subcommand, args } = gitCall(request);
  if (subcommand !== "push" || args.some((arg) => /^--(rece|exe)/.test(arg)))
    throw new Error("Muster pushes with none of your settings, so leave out --receive-pack and --exec.");
  const there = realPath(folder, place);
  const gitDir = await git(there, ["rev-parse", "--absolute-git-dir"]);
  const isOwn = gitDir === realPath((await openWorktree(run.repo, seat.worktree)).gitDir);
  const isAgents = (path: string): boolean =>
    [place.worktree, place.temp].some((own) => isWithin(realPath(path, place), own));
  if (!isOwn && musterFolders(place).some((own) => isWithin(gitDir, own) || isWithin(there, own)))
    await assertPlain(there);

  const { operands, values } = options(args, "-o --push-option --repo");
  const [remote = values("--repo")[0] ?? "origin"] = operands;
  const address = (await git(there, ["remote", "get-url", "--push", "--", remote]).catch(orNull)) ?? remote;
  const path = address.replace(/^file:\/\//, "");
  const isNamed = address !== remote;
  // A relative address in the owner's settings is from the owner's checkout.
  const cwd = isOwn && isNamed ? run.repo : there;
  if (!/^[^/]*:/.test(path) && isAgents(resolve(cwd, path))) return null;
  const settings = {
    "core.hooksPath": await hooksFor(home, run),
    "core.fsmonitor": "false",
    "push.recurseSubmodules": "no",
  };
  const target =
    isNamed || /^[^/]*:/.test(path) ? args : args.map((arg) => (arg === remote ? resolve(cwd, path) : arg));
  return {
    argv: ["git", `--git-dir=${gitDir}`, "push", ...target],
    cwd: run.repo,
    env: { ...(await forgeEnv(run)), ...settingsEnv(settings) },
  };
}

async function assertPlain(repository: string): Promise<void> {
  const keys = fields(await git(repository, ["config", "--local", "-z", "--name-only", "--list"]));
  const other = keys.find((key) => !PLAIN_SETTING.test(key));
  if (other)
    throw new Error(
      `Muster pushes with none of your settings, and this repository sets ${other}. Unset that, or push from your worktree.`,
    );
}

/** No hook runs but that of Git LFS, without which the pushed commits would lack their files. */
async function hooksFor(home: Home, run: Run): Promise<string> {
  const owners = join(await commonDirOf(run.repo), "hooks/pre-push");
  if (!existsSync(owners) || !/git.lfs pre-push/.test(readFileSync(owners, "utf8"))) return "/dev/null";
  const folder = join(home.work(run.id), "push-hooks");
  mkdirSync(folder, { recursive: true });
  writeFileSync(join(folder, "pre-push"), '#!/bin/sh\nexec git lfs pre-push "$@"\n', { mode: 0o755 });
  return folder;
}
