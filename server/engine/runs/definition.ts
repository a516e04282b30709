// What a run is defined by: its team, specialists, skills and project. A hash covers it, and a change shows field by field.

import { existsSync } from "node:fs";
import { readFile } from "node:fs/promises";
import { join, posix } from "node:path";
import { findFactory } from "../../config/factory/factory-file";
import { type Filled, fillFactory } from "../../config/factory/filling";
import { type LoadedProject, loadProject } from "../../config/project/project-file";
import { readSkills } from "../../config/team/skills";
import { specialistsOf } from "../../config/team/specialists";
import { findTeam } from "../../config/team/team-file";
import { Problem } from "../../core/errors";
import type { LayerSpec } from "../../core/model/context";
import { type ResolvedTeam, resolveTeam } from "../../core/model/profiles";
import type { Project } from "../../core/model/project";
import type { Definition, Run } from "../../core/model/run";
import type { Specialist } from "../../core/model/team";
import { sha256 } from "../../system/hash";
import { filesAt } from "../../workspace/repository";
import type { Engine } from "../engine";
import { findRun } from "../engine";
import { listRuns } from "./lists";

export type Origin = Pick<Run, "repo" | "folder" | "base">;
export type LoadedDefinition = ResolvedTeam & {
  specialists: Specialist[];
  project: Project;
  /** Where in the repository the agents start. */
  folder: string;
  isPrivate: boolean;
  factory: Filled | null;
  fields: Definition["fields"];
};

/** As the files now stand, with the choices that were made at launch. */
export async function loadDefinition(
  engine: Engine,
  origin: Origin,
  choices: Definition["choices"],
): Promise<LoadedDefinition> {
  const factory = choices.factory
    ? fillFactory(await findFactory(origin.repo, choices.factory, choices.standIn), choices.values ?? {})
    : null;
  const resolved = resolveTeam(factory?.team ?? (await findTeam(origin.repo, choices.team, choices.standIn)), choices);
  const { team } = resolved;
  const stranger = Object.keys(choices.agents ?? {}).find((name) => !Object.hasOwn(team.agents, name));
  if (stranger)
    throw new Problem(`The team has no agent "${stranger}".`, `Use one of: ${Object.keys(team.agents).join(", ")}.`);
  const specialists = await specialistsOf(origin.repo, team);
  const folder = await startOf(origin, choices.folder ?? factory?.start);
  const loaded = await loadRunProject(engine, { ...origin, folder });
  const project = edited(factory?.over(loaded.project) ?? loaded.project, choices);
  const skills = await readSkills(
    origin.repo,
    Object.values(team.agents).flatMap((agent) => agent.skills),
  );
  const texts = await Promise.all(
    skills.map(async ({ name, file }) => [name, hashOfJson(await readFile(file, "utf8")).slice(0, 12)]),
  );
  const fields = flatten({
    team: { ...team, description: undefined },
    specialists: byName(specialists),
    skills: Object.fromEntries(texts),
    project: {
      ...project,
      checks: byName(project.checks),
      suites: undefined,
      golden: byName(project.golden),
      context: { ...project.context, layers: byName(project.context.layers.map(withDigest)) },
      copy: loaded.namesCopy ? project.copy : undefined,
      storeBodies: loaded.storeBodies ? null : "false",
    },
  });
  const isPrivate = !(choices.storeBodies !== false && team.storeBodies && loaded.storeBodies);
  return { ...resolved, specialists, project, folder, isPrivate, factory, fields: Object.fromEntries(fields) };
}

async function startOf({ repo, base, folder }: Origin, wanted: string | undefined): Promise<string> {
  if (wanted === undefined) return folder;
  const start = posix.normalize(wanted).replace(/^\.\/?$|(?<=.)\/$/, "");
  if (start === "" || (await filesAt(repo, base)).paths.some((path) => path.startsWith(`${start}/`))) return start;
  throw new Problem(
    `The base commit has no folder "${wanted}".`,
    "Give one from the repository's root, or `.` for the root.",
  );
}

export function hashOfJson(value: unknown): string {
  return sha256(typeof value === "string" ? value : JSON.stringify(value));
}

export function hashOf({ start, fields }: Pick<Definition, "start" | "fields">): string {
  return hashOfJson([start, Object.entries(fields).sort()]);
}

/** A file that is read at each turn is meant to change. */
function withDigest(layer: LayerSpec): LayerSpec {
  return { ...layer, text: layer.file && layer.refresh === "turn" ? "" : hashOfJson(layer.text).slice(0, 12) };
}

function byName(items: { name: string }[]): object {
  return Object.fromEntries(items.map(({ name, ...rest }) => [name, rest]));
}

/** Each value by its dotted path. What is empty is left out, so that a key which a later Muster adds is no change. */
function flatten(value: unknown, path = ""): [string, string][] {
  if (value === undefined || value === null || value === false || (Array.isArray(value) && value.length === 0))
    return [];
  if (typeof value !== "object" || Array.isArray(value))
    return [[path, typeof value === "string" ? value : JSON.stringify(value)]];
  return Object.entries(value).flatMap(([key, inner]) => flatten(inner, path ? `${path}.${key}` : key));
}

/** Unless the project's file says what to copy, the last run here does. */
export async function loadRunProject(engine: Engine, { repo, folder, base }: Origin): Promise<LoadedProject> {
  const loaded = await loadProject(repo, folder, await filesAt(repo, base));
  if (loaded.namesCopy) return loaded;
  const [latest] = listRuns(engine, { repo, folder }, { limit: 1 });
  const last = latest && findRun(engine, latest.summary.id);
  return {
    ...loaded,
    project: { ...loaded.project, copy: last?.project.copy.filter((path) => existsSync(join(repo, path))) ?? [] },
  };
}

function edited(
  project: Project,
  {
    setup = project.setup,
    checks = project.checks,
    copy = project.copy,
    network = project.policy.sandbox.network,
  }: Definition["choices"],
): Project {
  const twice = checks.find(({ name }, index) => checks.findIndex((other) => other.name === name) < index);
  if (twice) throw new Problem(`Two checks are named "${twice.name}".`, "Give each check a name of its own.");
  const policy = { ...project.policy, sandbox: { ...project.policy.sandbox, network } };
  return { ...project, setup: setup?.trim() || null, checks, copy, policy };
}
