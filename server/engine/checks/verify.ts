// Verifying a report: its files against their hashes, and its commit against its checks. It needs no server, and stores nothing.

import { readFile } from "node:fs/promises";
import { basename, join } from "node:path";
import { factoryFolders } from "../../config/factory/factory-file";
import { messageOf, Problem } from "../../core/errors";
import { newClaim, newId, queueChecks } from "../../core/model/items";
import { loosenings, withoutLoosenings } from "../../core/model/rules";
import type { RunFacts } from "../../core/model/run";
import { MUSTER } from "../../core/model/team";
import { describeCheck, headChecks } from "../../core/proof/ship-gate";
import { isMet, isPending } from "../../core/proof/standing";
import { rulesFingerprint } from "../../policy/remember";
import { MANIFEST, Manifest } from "../../report/schemas";
import { peekAccepted } from "../../store/peek";
import type { Home } from "../../system/home";
import { removeTree } from "../../system/remove";
import { openRepository, resolveCommit } from "../../workspace/repository";
import { probeSandbox } from "../../workspace/sandbox/probe";
import { fetchSubmodules } from "../../workspace/submodules";
import { assertCopyable } from "../../workspace/worktrees";
import { filesIn, hashFiles, sealed } from "../delivery/report";
import { runOf } from "../engine";
import { neededChecks, runChecks } from "./checks";
import { outputOf } from "./execute";
import { scratchFacts, withScratchRun } from "./scratch";
import { parentOf } from "./setup";

/** `faults` has a line for each file that is not as the manifest says. */
export async function verifyFiles(folder: string): Promise<{ manifest: Manifest | null; faults: string[] }> {
  const text = await readFile(join(folder, MANIFEST), "utf8").catch(() => null);
  if (text === null) return { manifest: null, faults: [`${MANIFEST} is missing.`] };
  const manifest = parsed(text);
  if (!manifest) return { manifest, faults: [`${MANIFEST} was changed, or is from a newer Muster.`] };
  const found = await hashFiles(folder);
  // A link reads like a file of the report, and is not followed.
  for (const name of await filesIn(folder, (entry) => entry.isSymbolicLink())) found[name] = "link";
  const faults = [...new Set([...Object.keys(manifest.files), ...Object.keys(found)])].flatMap((name) => {
    const [listed, actual] = [manifest.files[name], found[name]];
    return listed === actual ? [] : `${name} ${listed ? (actual ? "was changed" : "is missing") : "was added"}.`;
  });
  // Reports have had a seal for as long as they have had report.html.
  const isIntact = manifest.seal
    ? sealed(text.replace(manifest.seal, "")) === text
    : !("report.html" in manifest.files);
  return { manifest, faults: [...(isIntact ? [] : [`${MANIFEST} was changed.`]), ...faults] };
}

function parsed(text: string): Manifest | null {
  try {
    return Manifest.parse(JSON.parse(text));
  } catch {
    return null;
  }
}

export type Rerun = { name: string; met: boolean; result: string; output: string };

/** The checks run as they do in a run, through an engine with a database of its own. */
export async function rerunChecks(
  home: Home,
  manifest: Manifest,
  dir: string,
  signal: AbortSignal,
): Promise<{ sandboxed: boolean; checks: Rerun[] }> {
  const { root } = await openRepository(dir).catch((error: unknown) => {
    if (!(error instanceof Problem)) throw error;
    throw new Problem(error.message, "Name a clone that has the commit: muster verify REPORT DIR", "not-found");
  });
  const facts = await factsOf(home, manifest, root);
  const claim = newClaim({ seat: MUSTER, task: "", scope: "run", commit: manifest.commit, summary: "" });
  const needed = await neededChecks(facts, claim.commit);
  const specs = facts.project.checks.filter(({ name }) => needed.includes(name));
  const excusing = specs.filter(({ name }) => facts.project.excused.some(({ check }) => check === name));
  const checks = [...queueChecks(excusing, facts.base, null), ...queueChecks(specs, claim.commit, claim.id)];
  return withScratchRun(home, facts, { claims: [claim], checks }, async (engine) => {
    await fetchSubmodules(parentOf(engine, facts.repo, facts.base), facts.base);
    let run = runOf(engine, facts.id);
    for (; run.checks.some(isPending); run = runOf(engine, run.id)) await runChecks(engine, run.id, signal);
    const results = headChecks(run)
      .flatMap((check) => check ?? [])
      .map(async (check): Promise<Rerun> => {
        const met = isMet(run, check);
        return {
          name: check.name,
          met,
          result: describeCheck(check, run),
          output: met ? "" : await outputOf(engine, run, check, 2000),
        };
      });
    return { sandboxed: facts.sandbox.kind !== null, checks: await Promise.all(results) };
  }).finally(() => removeTree(home.work(facts.id)));
}

/** A report may come from anyone, so it loosens no rule that this machine's owner has not accepted. */
async function factsOf(
  home: Home,
  { base, commit, team, project, factory }: Manifest,
  repo: string,
): Promise<RunFacts> {
  for (const needed of [commit, base]) {
    if (!/^[0-9a-f]+$/.test(needed) || !(await resolveCommit(repo, needed)))
      throw new Problem(
        `${repo} does not have the commit ${needed}.`,
        "Fetch the run's branch, or name a clone that has it.",
        "not-found",
      );
  }
  await assertCopyable(repo, project.copy).catch((error: unknown) => {
    throw new Problem(messageOf(error), "The run's checks were given that ignored file; put one there.", "not-found");
  });
  const isAccepted =
    loosenings(project.policy).length === 0 || peekAccepted(home.root, repo, rulesFingerprint(project.policy));
  const folder = factory && (await factoryFolders(repo)).find((each) => basename(each) === factory.name);
  return scratchFacts({
    ...{ id: `verify-${newId()}`, repo, base, team, sandbox: await probeSandbox() },
    factory: folder ? { ...factory, folder, kickoffs: {}, batch: null } : null,
    project: isAccepted ? project : { ...project, policy: withoutLoosenings(project.policy) },
  });
}
