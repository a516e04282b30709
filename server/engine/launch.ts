// Launching a run. Everything that can be refused is refused before anything is made.

import { randomBytes } from "node:crypto";
import { existsSync } from "node:fs";
import { join, resolve } from "node:path";
import type { z } from "zod";
import type { LaunchInput, LaunchPreview, Readiness } from "../core/api";
import { Problem } from "../core/errors";
import { now, queueChecks } from "../core/items";
import { resolveTeam } from "../core/profiles";
import type { Project } from "../core/project";
import { withoutLoosenings } from "../core/rules";
import type { Run, RunFacts, Seat } from "../core/run";
import { RuntimeName } from "../core/team";
import { headline } from "../core/text";
import { changesWork } from "../core/tools";
import { readinessOf } from "../runtimes/readiness";
import { runOfCommand } from "../store/events";
import { type Loaded, loadProject } from "../teams/project-file";
import { readRehearsal } from "../teams/rehearsal-file";
import { findTeam, listTeams } from "../teams/team-file";
import { likelyCopies, preCommitCheck } from "../workspace/habits";
import { deleteBranch, filesAt, openRepository, type Repository, setBranch } from "../workspace/repository";
import { probeSandbox } from "../workspace/sandbox/probe";
import { fetchSubmodules } from "../workspace/submodules";
import { assertToolchains } from "../workspace/toolchains";
import { assertCopyable } from "../workspace/worktrees";
import { assertPathsMatch } from "./checks";
import { type Engine, record } from "./engine";
import { looseningsOf, windowFor } from "./grants";
import { preflight } from "./preflight";
import { parentOf } from "./setup";

export async function previewLaunch(engine: Engine, path: string): Promise<LaunchPreview> {
  const repo = await openRepository(path);
  const { project, sources } = await projectOf(engine, repo);
  const loosenings = await looseningsOf(engine, repo.root, project.policy);
  const hook = project.checks.some(({ name }) => name === "pre-commit") ? null : await preCommitCheck(repo.root);
  const offers = { likelyCopies: await likelyCopies(repo.root), offeredChecks: hook ? [hook] : [] };
  return {
    repo,
    project,
    sources,
    ...offers,
    teams: await listTeams(repo.root),
    loosenings,
    sandbox: await probeSandbox(),
  };
}

export function readRuntimes(): Promise<Readiness[]> {
  return Promise.all(RuntimeName.options.map(readinessOf));
}

/** Gives the run's id. */
export async function launch(engine: Engine, input: z.output<typeof LaunchInput>, command?: string): Promise<string> {
  const repo = await openRepository(input.repo);
  const { team: wanted, budget, meteredOnly } = resolveTeam(await findTeam(repo.root, input.team), input);
  const stranger = Object.keys(input.agents ?? {}).find((name) => !Object.hasOwn(wanted.agents, name));
  if (stranger)
    throw new Problem(`The team has no agent "${stranger}".`, `Use one of: ${Object.keys(wanted.agents).join(", ")}.`);
  const project = edited((await projectOf(engine, repo)).project, input);
  const rehearsal = input.rehearsal ? await readRehearsal(resolve(repo.root, input.rehearsal), wanted) : null;
  await assertCopyable(repo.root, project.copy);
  await assertToolchains(repo.root, repo.commit, project);
  await assertPathsMatch(repo.root, repo.commit, project);
  await fetchSubmodules(parentOf(engine, repo.root, repo.commit), repo.commit);
  const { team, subscribed, warnings } = await preflight(repo.root, wanted, rehearsal !== null);
  const { lines, accepted } = await looseningsOf(engine, repo.root, project.policy);

  const id = nameOf(input.goal);
  const facts: RunFacts = {
    id,
    goal: input.goal,
    repo: repo.root,
    folder: repo.folder,
    base: repo.commit,
    checksFrom: null,
    branch: `muster/${id}`,
    target: repo.branch,
    team,
    project: accepted ? project : { ...project, policy: withoutLoosenings(project.policy) },
    rehearsal,
    unattended: input.unattended,
    sandbox: await probeSandbox(),
    budget,
    meteredOnly,
    alerts: [],
    warnings,
    unaccepted: accepted ? [] : lines,
    authorization: windowFor(engine, { id, repo: repo.root }, input.authorize),
    startedAt: now(),
    endedAt: null,
    stopped: false,
    closed: false,
    accepted: [],
    override: null,
    landed: null,
    archived: false,
  };
  return engine.writing.runExclusive(async () => {
    const earlier = command && (await runOfCommand(engine.store, command));
    if (earlier) return earlier;
    await setBranch(facts.repo, facts.branch, facts.base).catch((error: Error) => {
      throw new Problem(
        `git cannot make the branch ${facts.branch}: ${error.message}`,
        "If a branch is named `muster`, rename it.",
      );
    });
    await open(engine, facts, subscribed, command).catch(async (error: unknown) => {
      await deleteBranch(facts.repo, facts.branch);
      throw error;
    });
    return id;
  });
}

function open(engine: Engine, facts: RunFacts, subscribed: RuntimeName[], command: string | undefined): Promise<Run> {
  const seats = Object.entries(facts.team.agents).map(
    ([id, { mode, runtime, limits }]): Seat => ({
      ...{ id, mode, runtime, state: "new", since: facts.startedAt, trouble: null },
      ...{ worktree: engine.home.worktree(facts.id, id), commit: null, review: null, setupTree: null },
      ...{ launches: 0, reminders: 0, failing: null, model: null, tokens: null, cost: null },
      ...{ subscription: subscribed.includes(runtime), turns: 0, workedMs: 0, budget: limits, resetsAt: null },
    }),
  );
  const authors = seats.filter((seat) => changesWork(seat.mode)).slice(0, 1);
  const tasks = authors.map((seat) => ({ id: "T001", title: headline(facts.goal), seat: seat.id }));
  const empty = { seats: [], tasks: [], messages: [], deliveries: [], claims: [], checks: [], verdicts: [], calls: [] };
  const event = { type: "run.launched", text: `The team ${facts.team.name} was launched on ${facts.branch}` };
  return record(
    engine,
    { ...facts, ...empty },
    {
      event,
      facts,
      grant: facts.authorization ?? undefined,
      put: {
        seats,
        tasks,
        checks: queueChecks(
          facts.project.checks.filter(({ paths }) => paths.length === 0),
          facts.base,
          null,
        ),
      },
    },
    command,
  );
}

/** Unless the project's file says what to copy, the last run here does. */
async function projectOf(engine: Engine, { root, folder, commit }: Repository): Promise<Loaded> {
  const loaded = await loadProject(root, folder, await filesAt(root, commit));
  if (loaded.namesCopy) return loaded;
  const runs = [...engine.runs.values()].filter((run) => run.repo === root && run.folder === folder);
  const last = runs.sort((a, b) => a.startedAt.localeCompare(b.startedAt)).at(-1);
  return {
    ...loaded,
    project: { ...loaded.project, copy: last?.project.copy.filter((path) => existsSync(join(root, path))) ?? [] },
  };
}

function edited(
  project: Project,
  { setup = project.setup, checks = project.checks, copy = project.copy }: z.output<typeof LaunchInput>,
): Project {
  const twice = checks.find(({ name }, index) => checks.findIndex((other) => other.name === name) < index);
  if (twice) throw new Problem(`Two checks are named "${twice.name}".`, "Give each check a name of its own.");
  return { ...project, setup: setup?.trim() || null, checks, copy };
}

/** The goal's first words and a random ending: it names the branch, and people read it. */
function nameOf(goal: string): string {
  const words = headline(goal)
    .normalize("NFKD")
    .replace(/\p{M}/gu, "")
    .toLowerCase()
    .match(/[a-z0-9]+/g) ?? ["run"];
  return `${words.slice(0, 4).join("-").slice(0, 32).replace(/-$/, "")}-${randomBytes(3).toString("hex")}`;
}
