// Intake from end to end: read a set-up, propose, and write the proposals and a report somewhere else.

import { existsSync } from "node:fs";
import { mkdir, realpath, rm, stat, writeFile } from "node:fs/promises";
import { basename, delimiter, dirname, join, resolve } from "node:path";
import type { Intake, Proposal, Unread } from "../../core/api/intake";
import { messageOf, Problem } from "../../core/errors";
import { LIMITS } from "../../core/limits";
import { isAlias } from "../../core/model/profiles";
import { DEFAULT_RUNTIME, RuntimeName } from "../../core/model/team";
import { plain } from "../../core/text";
import { RUNTIMES } from "../../runtimes/runtimes";
import { sha256 } from "../../system/hash";
import { isWithin } from "../../system/paths";
import { fieldText, isMap } from "./front-matter";
import { propose } from "./propose";
import { filesOf, reportOf } from "./report";
import { findWorkflows } from "./sessions";
import { maskProse, secretsIn } from "./settings";
import { readSetup } from "./setup";

/** `state` is Muster's own folder, `home` the user's, and `path` their PATH. */
type Request = { dir: string; allowSessions?: boolean; out?: string; state: string; home: string; path?: string };

export async function runIntake({ dir, allowSessions, out, state, home, path = "" }: Request): Promise<Intake> {
  if (!(await stat(dir).catch(() => null))?.isDirectory())
    throw new Problem(`There is no folder at ${dir}.`, "Give a project's folder, or the one that holds its agents.");
  const root = await realpath(dir);
  const id = `${basename(root).replace(/^\./, "")}-${sha256(root).slice(0, 8)}`;
  const folder = resolve(out ?? join(state, "intake", id));
  await assertOutside(root, folder);

  const setup = await readSetup(root);
  const found = allowSessions ? await findWorkflows(root, home, setup) : null;
  const installed = RuntimeName.options.filter(
    (name) => name !== DEFAULT_RUNTIME && path.split(delimiter).some((each) => each && existsSync(join(each, name))),
  );
  const secrets = setup.items.flatMap(({ fields }) => secretsIn(fields));
  // Masked before anything is cut short or renamed, which could hide a secret's shape.
  const items = setup.items.map((item) =>
    Object.assign(item, masked({ name: item.name, fields: item.fields, body: item.body }, secrets)),
  );
  const proposed: Proposal[] = JSON.parse(JSON.stringify(propose(root, items, found?.workflows ?? [], installed)));
  await dropUnknownModels(proposed);
  const fits = (proposal: Proposal) => filesOf(proposal).every(([, text]) => Buffer.byteLength(text) <= LIMITS.file);
  const tooLarge = proposed
    .filter((proposal) => !fits(proposal))
    .map(({ name }): Unread => ({ path: name, why: "Its agents do not fit in one file. Give a folder with fewer." }));
  const intake: Intake = {
    proposals: proposed.filter(fits).map(noteMasks),
    report: join(folder, "report.md"),
    unread: [...setup.unread, ...(found?.unread ?? []), ...tooLarge],
    sessions: found && {
      logs: found.logs,
      workflows: found.workflows.map(({ steps, count }) => ({ steps: steps.map(({ name }) => name), count })),
    },
  };
  const files: [string, string][] = [...intake.proposals.flatMap(filesOf), ["report.md", reportOf(root, intake)]];
  for (const [file] of files) await assertOutside(root, join(folder, file));
  try {
    if (out === undefined) await rm(folder, { recursive: true, force: true });
    for (const [file, text] of files) {
      await mkdir(dirname(join(folder, file)), { recursive: true });
      await writeFile(join(folder, file), text);
    }
  } catch (error) {
    throw new Problem(`Intake cannot write to ${folder}: ${messageOf(error)}`, "Give another folder with `--out`.");
  }
  return intake;
}

/** A launch would refuse a model that its program does not know, such as a retired one. */
async function dropUnknownModels(proposals: Proposal[]): Promise<void> {
  const known = new Map<string, boolean>();
  for (const { team, notes } of proposals) {
    for (const [name, agent] of Object.entries(isMap(team.agents) ? team.agents : {})) {
      if (!isMap(agent)) continue;
      const [runtime, model] = [RuntimeName.safeParse(agent.runtime).data, fieldText(agent.model)];
      if (!runtime || !model || isAlias(model)) continue;
      const key = `${runtime} ${model}`;
      if (!known.has(key)) known.set(key, await RUNTIMES[runtime].knowsModel(model, null));
      if (known.get(key)) continue;
      delete agent.model;
      notes.push(
        `${RUNTIMES[runtime].title} does not list the model of \`${name}\`, ${model}, so it gets the default.`,
      );
    }
  }
}

function masked<Value>(value: Value, secrets: string[]): Value {
  return JSON.parse(JSON.stringify(value), (_key, inner: unknown) =>
    typeof inner === "string" ? maskProse(plain(inner), secrets) : inner,
  );
}

function noteMasks(proposal: Proposal): Proposal {
  if (!JSON.stringify([proposal.team, proposal.factory]).includes("••••")) return proposal;
  return { ...proposal, notes: [...proposal.notes, "Values that look like secrets are replaced with •."] };
}

async function assertOutside(root: string, path: string): Promise<void> {
  const kept = repositoryOf(root) ?? root;
  if (isWithin(await realOf(path), kept))
    throw new Problem(
      `${path} is inside ${kept}, and intake writes nothing into what it reads.`,
      "Give a folder outside it with `--out`.",
    );
}

function repositoryOf(folder: string): string | null {
  if (existsSync(join(folder, ".git"))) return folder;
  return dirname(folder) === folder ? null : repositoryOf(dirname(folder));
}

/** The real path of something that may not exist yet. */
function realOf(path: string): Promise<string> {
  return realpath(path).catch(async () => join(await realOf(dirname(path)), basename(path)));
}
