// Launching a run. Everything that can be refused is refused before anything is made.

import { randomBytes } from "node:crypto";
import { existsSync } from "node:fs";
import { join, resolve } from "node:path";
import type { z } from "zod";
import type { LaunchInput, LaunchPreview, Readiness } from "../core/api";
import type { Change } from "../core/change";
import { Problem } from "../core/errors";
import { newTask, now, queueChecks } from "../core/items";
import { isPlanned, isQuestion, plannerOf } from "../core/planning";
import { resolveTeam } from "../core/profiles";
import type { Project } from "../core/project";
import { withoutLoosenings } from "../core/rules";
import type { RunFacts } from "../core/run";
import { NO_ITEMS } from "../core/run";
import { newSeat, type WorktreeOf } from "../core/seats";
import { OWNER, RuntimeName, type Team, writerOf } from "../core/team";
import { headline } from "../core/text";
import { conform } from "../proof/json-schema";
import { readinessOf } from "../runtimes/readiness";
import { runOfCommand } from "../store/events";
import { readPlan } from "../teams/plan-file";
import { type Loaded, loadProject } from "../teams/project-file";
import { readRehearsal } from "../teams/rehearsal-file";
import { specialistsOf } from "../teams/specialists";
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
import { approved, newPlan } from "./planning";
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
  const question =
    input.question ?? (!input.plan && (!writerOf(wanted) || (!plannerOf({ team: wanted }) && isQuestion(input.goal))));
  if (question && input.plan) throw new Problem("A question takes no plan.", "Leave one of them out.");
  if (!question && !writerOf(wanted))
    throw new Problem(
      `No agent of the team "${wanted.name}" can change the work.`,
      "Give one agent `mode: implement`.",
    );
  const plan = input.plan ? await readPlan(resolve(repo.root, input.plan), wanted) : null;
  const specialists = await specialistsOf(repo.root, wanted);
  const found = edited((await projectOf(engine, repo)).project, input);
  const project = question ? { ...found, setup: null, checks: [] } : found;
  const rehearsal = input.rehearsal
    ? await readRehearsal(resolve(repo.root, input.rehearsal), wanted, specialists)
    : null;
  const given = await inputFor(wanted, input.input);
  await assertCopyable(repo.root, project.copy);
  await assertToolchains(repo.root, repo.commit, project);
  await assertPathsMatch(repo.root, repo.commit, project);
  await fetchSubmodules(parentOf(engine, repo.root, repo.commit), repo.commit);
  const { team, subscribed, warnings } = await preflight(
    repo.root,
    question ? readerOf(wanted) : wanted,
    rehearsal !== null,
  );
  const { lines, accepted } = await looseningsOf(engine, repo.root, project.policy);

  const id = nameOf(input.goal);
  const facts: RunFacts = {
    id,
    goal: input.goal,
    question,
    brief: null,
    input: given,
    followUps: [],
    restedMs: 0,
    specialists,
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
    await record(
      engine,
      { ...facts, ...NO_ITEMS },
      opened(facts, plan, subscribed, engine.home.worktree),
      command,
    ).catch(async (error: unknown) => {
      await deleteBranch(facts.repo, facts.branch);
      throw error;
    });
    return id;
  });
}

/** `plan` is one that the owner gave, which an unattended run takes as approved. */
export function opened(
  facts: RunFacts,
  plan: string | null,
  subscribed: RuntimeName[],
  worktreeOf: WorktreeOf,
): Change {
  const run = { ...facts, ...NO_ITEMS, plans: plan ? [newPlan(OWNER, plan)] : [] };
  const seats = Object.entries(facts.team.agents).map(([agent, { runtime }]) =>
    newSeat(run, { agent, subscription: subscribed.includes(runtime) }, worktreeOf),
  );
  const agent = writerOf(facts.team) ?? seats[0]?.id;
  const type = facts.question ? "readonly" : "write";
  const only = newTask({
    id: "T001",
    origin: "goal",
    type,
    title: headline(facts.goal),
    agent,
    seat: agent,
    schema: facts.team.output,
  });
  const [given] = run.plans;
  const work =
    given && facts.unattended ? approved(run, given).put : { plans: run.plans, tasks: isPlanned(run) ? [] : [only] };
  const always = facts.project.checks.filter(({ paths }) => paths.length === 0);
  return {
    event: { type: "run.launched", text: `The team ${facts.team.name} was launched on ${facts.branch}` },
    facts,
    grant: facts.authorization ?? undefined,
    put: { seats, ...work, checks: queueChecks(always, facts.base, null) },
  };
}

/** A question goes to one agent, which only reads: the team's own explorer, if it has one. */
function readerOf({ name, description, profile, agents, limits, input, output }: Team): Team {
  const all = Object.entries(agents);
  const chosen = [
    ...all.filter(([, { mode }]) => mode === "explore"),
    ...all.filter(([, { mode }]) => mode !== "oracle"),
    ...all,
  ].slice(0, 1);
  const reader = chosen.map(([id, agent]) => [
    id,
    {
      ...agent,
      mode: "explore",
      prompt: agent.mode === "explore" ? agent.prompt : undefined,
      delegates: [],
      talks: [],
    },
  ]);
  return { name, description, profile, agents: Object.fromEntries(reader), rooms: {}, limits, input, output };
}

async function inputFor(team: Team, given: unknown): Promise<unknown> {
  if (!team.input) return given;
  const { value, faults } = await conform(team.input, given, "input");
  if (!faults) return value;
  throw new Problem(
    `The input does not meet the schema of the team "${team.name}": ${faults}.`,
    "Give one that does, with --input or in the launch form.",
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
