// The demo: a rehearsal on a fresh copy of the sample project, whose remote is a folder beside it.
import { cp, mkdir, mkdtemp } from "node:fs/promises";
import { join } from "node:path";
import { installed } from "../../system/install";
import { git } from "../../workspace/git";
import { identityOf } from "../../workspace/snapshot";
import type { Engine } from "../engine";
import { launch } from "./launch";

const GOAL =
  "Fix the lost cent when a bill is split\n\nSplitting 100.00 three ways must give shares that add up to 100.00.";

export async function launchDemo(engine: Engine, command?: string): Promise<string> {
  await mkdir(engine.home.demos, { recursive: true });
  const folder = await mkdtemp(join(engine.home.demos, "demo-"));
  const repo = join(folder, "split-bill");
  await cp(installed("demo/split-bill"), repo, { recursive: true });
  await git(folder, ["init", "--quiet", "--bare", "origin.git"]);
  await git(repo, ["init", "--quiet", "--initial-branch=main"]);
  await git(repo, ["remote", "add", "origin", join(folder, "origin.git")]);
  await git(repo, ["add", "--all"]);
  await git(repo, ["commit", "--quiet", "-m", "feat: split a bill between people"], { env: identityOf("demo") });
  return launch(
    engine,
    { repo, goal: GOAL, team: "pair", rehearsal: installed("demo/rehearsal.yaml"), unattended: false },
    command,
  );
}
