// Launching a run, and what the launch form shows before that.

import { detectRegistries } from "../../config/project/detect/registries";
import { listTeams } from "../../config/team/team-file";
import type { LaunchPreview, Readiness } from "../../core/api/views";
import { Problem } from "../../core/errors";
import { NO_ITEMS } from "../../core/model/run";
import { otherThan, RuntimeName } from "../../core/model/team";
import { openOracles } from "../../core/workflow/second-vendor";
import { readinessOf } from "../../runtimes/readiness";
import { runOfCommand } from "../../store/events";
import { lastNetworkChoice } from "../../store/run-lists";
import { git } from "../../workspace/git";
import { likelyCopies, preCommitCheck } from "../../workspace/habits";
import { assertCanBranch, filesAt, openRepository, setBranch } from "../../workspace/repository";
import { probeSandbox } from "../../workspace/sandbox/probe";
import { looseningsOf } from "../calls/grants";
import { type Engine, exclusively, record } from "../engine";
import { loadRunProject } from "./definition";
import { draftRun, type LaunchRequest, originOf } from "./drafting";

export async function previewLaunch(engine: Engine, path: string, base?: string): Promise<LaunchPreview> {
  const repo = await openRepository(path, base);
  const { project, sources, storeBodies } = await loadRunProject(engine, originOf(repo));
  const loosenings = looseningsOf(engine, repo.root, project.policy);
  const hook = project.checks.some(({ name }) => name === "pre-commit") ? null : await preCommitCheck(repo.root);
  const offers = { likelyCopies: await likelyCopies(repo.root), offeredChecks: hook ? [hook] : [] };
  const { entries, broken } = await listTeams(repo.root);
  const others = (await listTeams(repo.root, otherThan())).entries;
  // A remembered choice never opens what the project's file has closed.
  const last = project.policy.sandbox.network === true ? lastNetworkChoice(engine.store, repo.root) : null;
  return {
    repo: { ...repo, dirty: (await git(repo.root, ["status", "--porcelain"])) !== "" },
    project,
    sources,
    storeBodies,
    ...offers,
    teams: entries,
    openOracles: Object.fromEntries(entries.map((team, index) => [team.name, openOracles(team, others[index])])),
    brokenTeams: broken.map(({ name, problem }) => ({ name, error: problem.message, fix: problem.fix })),
    loosenings,
    sandbox: await probeSandbox(),
    registries: await detectRegistries(await filesAt(repo.root, repo.commit)),
    lastNetwork: last === true ? null : last,
  };
}

export function readRuntimes(): Promise<Readiness[]> {
  return Promise.all(RuntimeName.options.map((runtime) => readinessOf(runtime)));
}

/** Gives the run's id. */
export async function launch(engine: Engine, input: LaunchRequest, command?: string): Promise<string> {
  const change = await draftRun(engine, input);
  const { facts } = change;
  return exclusively(engine, `launch/${command ?? facts.id}`, async () => {
    const earlier = command && runOfCommand(engine.store, command);
    if (earlier) return earlier;
    await assertCanBranch(facts.repo, facts.branch, facts.base).catch((error: Error) => {
      throw new Problem(
        `git cannot make the branch ${facts.branch}: ${error.message}`,
        "If a branch is named `muster`, rename it.",
      );
    });
    // The record comes first, so that a crash leaves no branch without a run.
    await exclusively(engine, facts.id, async () => {
      await engine.writing.runExclusive(() => record(engine, { ...facts, ...NO_ITEMS }, change, command));
      await setBranch(facts.repo, facts.branch, facts.base).catch(console.error);
    });
    return facts.id;
  });
}
