// Drafting a run: reading and checking all that defines it.

import { randomBytes } from "node:crypto";
import { resolve } from "node:path";
import type { z } from "zod";
import { readPlan } from "../../config/plan/plan-file";
import { readRehearsal } from "../../config/team/rehearsal-file";
import type { LaunchInput } from "../../core/api/inputs";
import { Problem } from "../../core/errors";
import { attemptAgents } from "../../core/model/attempts";
import type { Change } from "../../core/model/change";
import type { FromFactory } from "../../core/model/factory";
import { newTask, now, queueChecks } from "../../core/model/items";
import type { Project } from "../../core/model/project";
import { withoutLoosenings } from "../../core/model/rules";
import type { RunFacts } from "../../core/model/run";
import { LaunchChoices, NO_ITEMS } from "../../core/model/run";
import type { TaskSpec } from "../../core/model/task";
import { changesWork, OWNER, type RuntimeName, type Team, writerOf } from "../../core/model/team";
import { plannerOf, readsAsQuestion } from "../../core/plan/planning";
import { suiteWarning } from "../../core/proof/suites";
import { headline } from "../../core/text";
import { attemptServedBy } from "../../core/workflow/attempts";
import { newSeat, type WorktreeOf } from "../../core/workflow/seats";
import { conform } from "../../proof/json-schema";
import { assertRoom } from "../../system/disk";
import { mutationCap } from "../../system/mutation-cap";
import { assertPathsMatch } from "../../workspace/checks/needed";
import { parentOf } from "../../workspace/checks/setup";
import { isAncestor, openRepository, type Repository } from "../../workspace/repository";
import { probeSandbox } from "../../workspace/sandbox/probe";
import { fetchSubmodules } from "../../workspace/submodules";
import { assertToolchains, toolWarnings } from "../../workspace/toolchains";
import { assertCopyable } from "../../workspace/worktrees";
import { looseningsOf, windowFor } from "../calls/grants";
import { readIssue } from "../delivery/issues";
import type { Engine } from "../engine";
import { startFor, withForge } from "../forge/launching";
import { newPlan, planApproved } from "../tasks/planning";
import { hashOf, hashOfJson, type Origin } from "./definition";
import { lineUp } from "./lineup";
import { askingOnce, preflight } from "./preflight";

/** `queued` and `batch` are for the queue's own launches. `isDry` leaves out what only starting would need: a sign-in, and submodules. */
export type LaunchRequest = z.output<typeof LaunchInput> & {
  queued?: boolean;
  batch?: FromFactory["batch"];
  isDry?: boolean;
};

const NETWORK_OPEN = "The run has no sandbox, so its commands can reach any host, whatever you chose for the network.";

/** The change that would launch the run. Everything that can be refused is refused here, before anything is made. */
export async function draftRun(engine: Engine, input: LaunchRequest): Promise<Change & { facts: RunFacts }> {
  const repo = await openRepository(input.repo, input.base ?? (await startFor(input.repo, input.pr)));
  assertRoom(engine.home.root, repo.root);
  const isScripted = input.rehearsal !== undefined || input.isDry === true;
  const ask = askingOnce();
  const { choices, loaded, notices } = await lineUp(
    engine,
    originOf(repo),
    LaunchChoices.parse(input),
    isScripted ? null : ask,
  );
  const { team: wanted, budget, meteredOnly, specialists, project: found, folder, isPrivate, fields, factory } = loaded;
  const read =
    input.issue && !factory
      ? await readIssue(repo.root, input.issue, { note: input.goal, remote: input.pr?.remote })
      : undefined;
  const goal = factory?.goal ?? read?.goal ?? input.goal;
  if (!goal) throw new Problem("There is no goal: say what the team should do.", "Give a goal, or a factory.");
  if (factory ? (input.goal ?? input.issue ?? input.plan) : input.values)
    throw new Problem(
      factory ? "A factory has its own goal and plan." : "Only a factory takes inputs.",
      "Leave them out.",
    );
  const question =
    factory?.question ??
    input.question ??
    (!input.plan &&
      !read &&
      !input.pr &&
      (!writerOf(wanted) || (!plannerOf({ team: wanted }) && readsAsQuestion(goal))));
  if (question && (input.plan ?? factory?.plan))
    throw new Problem("A question takes no plan.", "Leave one of them out.");
  if (!question && !writerOf(wanted))
    throw new Problem(
      `No agent of the team "${wanted.name}" can change the work.`,
      "Give one agent `mode: implement`.",
    );
  const plan = input.plan ? await readPlan(resolve(repo.root, input.plan), wanted) : (factory?.plan ?? null);
  const project = question ? { ...found, setup: null, checks: [] } : found;
  if (wanted.examiner && !question) assertExaminable(wanted, project, plan);
  const rivals = attemptAgents(wanted, input.attempts);
  if ((input.attempts ?? 1) > 1) assertComparable(wanted, rivals, project, question, plan);
  const rehearsal = input.rehearsal
    ? await readRehearsal(resolve(repo.root, input.rehearsal), wanted, specialists, rivals)
    : null;
  const given = await inputFor(wanted, input.input);
  await assertCopyable(repo.root, project.copy);
  await assertToolchains(repo.root, repo.commit, project);
  await assertPathsMatch(repo.root, repo.commit, project);
  if (!input.isDry) await fetchSubmodules(parentOf(engine.home, repo.root, repo.commit), repo.commit);
  const { team, subscribed, warnings } = await preflight(
    repo.root,
    question ? readerOf(wanted) : wanted,
    isScripted,
    ask,
  );
  const { lines, accepted } = looseningsOf(engine, repo.root, project.policy);

  const start = hashOfJson([goal, repo.commit, given ?? null, plan, rehearsal]);
  const id = nameOf(goal);
  const isApart = repo.branch !== null && !(await isAncestor(repo.root, repo.commit, `refs/heads/${repo.branch}`));
  const sandbox = await probeSandbox();
  const drafted: RunFacts = {
    id,
    goal,
    ...(read && { issue: read.issue }),
    question,
    brief: null,
    input: given,
    followUps: [],
    remarks: [],
    saved: [],
    ...(rivals.length > 0 && { attempts: { agents: rivals, lead: 1, review: null, picked: false, late: [] } }),
    exams: [],
    examWaived: false,
    restedMs: 0,
    specialists,
    repo: repo.root,
    folder,
    base: repo.commit,
    ...(isApart && { apartBase: repo.commit }),
    checksFrom: null,
    branch: `muster/${id}`,
    target: repo.branch,
    team,
    project: accepted ? project : { ...project, policy: withoutLoosenings(project.policy) },
    factory: factory && {
      name: factory.name,
      folder: factory.folder,
      values: factory.values,
      kickoffs: factory.kickoffs,
      batch: input.batch ?? null,
    },
    proposedFactory: null,
    definition: { choices, start, fields, hash: hashOf({ start, fields }) },
    private: isPrivate,
    rehearsal: isPrivate ? rehearsal && {} : rehearsal,
    unattended: input.unattended,
    sandbox,
    mutationCap: mutationCap(),
    budget,
    meteredOnly,
    alerts: [],
    warnings: [
      ...notices,
      ...(isApart && !input.pr ? [apartWarning(repo)] : []),
      ...[suiteWarning(project) ?? []].flat(),
      ...toolWarnings(project),
      ...(!sandbox.kind && (choices.network ?? true) !== true ? [NETWORK_OPEN] : []),
      ...warnings,
    ],
    waitedForWorkers: false,
    unaccepted: accepted ? [] : lines,
    authorization: windowFor(engine, { id, repo: repo.root }, input.authorize),
    startedAt: now(),
    endedAt: null,
    ending: null,
    stopped: false,
    pausedAt: null,
    queued: input.queued ?? false,
    cappedAt: null,
    stillAt: null,
    failure: null,
    landing: null,
    closed: false,
    acceptedFindings: [],
    override: null,
    landed: null,
    nextBase: null,
    pullRequest: null,
    archived: false,
  };
  const facts = await withForge(drafted, input.pr);
  return { ...runOpened(facts, plan, subscribed, engine.home.worktree, factory?.tasks), facts };
}

function assertExaminable({ name }: Team, { checks }: Project, plan: string | null): void {
  if (plan)
    throw new Problem(
      `The team "${name}" has an examiner, whose tests are for one builder's work, so it takes no plan.`,
      "Leave the plan out, or use a team without an examiner, such as `pair`.",
    );
  if (checks.length === 0)
    throw new Problem(
      `The team "${name}" has an examiner, but the project has no check that could run its tests.`,
      "Add `checks: {test: COMMAND}` to .muster/muster.yaml and commit it, or use a team without an examiner, such as `pair`.",
    );
}

/** Attempts are ranked by their proof, so each must be one agent's commit, with checks to run on it. */
function assertComparable(
  team: Team,
  agents: string[],
  project: Project,
  question: boolean,
  plan: string | null,
): void {
  if (question)
    throw new Problem(
      "A question has no proof by which several attempts could be ranked.",
      "Make one attempt or, if the goal is work to do, add --no-question.",
    );
  if (plan || plannerOf({ team }))
    throw new Problem(
      `Several attempts each meet the whole goal, so they cannot ${plan ? "follow a plan" : `come from the team "${team.name}", which divides it into tasks`}.`,
      `Make one attempt, or ${plan ? "leave the plan out" : "use a team such as `pair`"}.`,
    );
  if (project.checks.length === 0)
    throw new Problem(
      "The project has no check by which several attempts could be ranked.",
      "Add `checks: {test: COMMAND}` to .muster/muster.yaml and commit it, or make one attempt.",
    );
  const taken = agents.find((name) => name === team.examiner || !changesWork(team.agents[name]?.mode ?? "implement"));
  if (taken)
    throw new Problem(
      `An attempt needs the name "${taken}", which the team "${team.name}" gives to an agent that cannot make one.`,
      "Rename that agent.",
    );
}

function apartWarning({ branch }: Repository): string {
  return `The run lands on ${branch}, which does not hold its base. Landing adds only the run's own changes; an update or a pull request takes the base's commits along.`;
}

/** `plan` is one that the owner gave, which an unattended run takes as approved. A factory's has its `tasks`, and is approved too. */
export function runOpened(
  facts: RunFacts,
  plan: string | null,
  subscribed: RuntimeName[],
  worktreeOf: WorktreeOf,
  tasks?: TaskSpec[],
): Change {
  const run = { ...facts, ...NO_ITEMS, plans: plan ? [newPlan(OWNER, plan)] : [] };
  const seats = Object.entries(facts.team.agents).map(([agent, { runtime }]) => {
    const attempt = attemptServedBy(run, agent) ?? 1;
    return newSeat(run, { agent, attempt, subscription: subscribed.includes(runtime) }, worktreeOf);
  });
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
    given && (facts.unattended || tasks)
      ? planApproved(run, given, tasks).put
      : { plans: run.plans, tasks: given || plannerOf(run) ? [] : [only] };
  const always = facts.project.checks.filter(({ paths }) => paths.length === 0);
  return {
    event: { type: "run.launched", text: `The team ${facts.team.name} was launched on ${facts.branch}` },
    facts,
    grant: facts.authorization ?? undefined,
    put: { seats, ...work, checks: queueChecks(always, facts.base, null) },
  };
}

/** A question goes to one agent, which only reads: the team's own explorer, if it has one. */
function readerOf(team: Team): Team {
  const all = Object.entries(team.agents);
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
  return {
    ...team,
    agents: Object.fromEntries(reader),
    rooms: {},
    chief: undefined,
    examiner: undefined,
    planning: undefined,
  };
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

export function originOf({ root, folder, commit }: Repository): Origin {
  return { repo: root, folder, base: commit };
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
