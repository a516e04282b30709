// Verifying a report: its files against their hashes, and its commit against its checks. It needs no server, and stores nothing.

import { readFile } from "node:fs/promises";
import { basename, join } from "node:path";
import { factoryFolders } from "../../config/factory/factory-file";
import { messageOf, Problem } from "../../core/errors";
import type { Check } from "../../core/model/evidence";
import { newId, now, queueChecks, repeatedCheck } from "../../core/model/items";
import { describeCheck } from "../../core/proof/check-text";
import { isMet, isPending, latestCheck } from "../../core/proof/standing";
import { MANIFEST, Manifest } from "../../report/schemas";
import type { Home } from "../../system/home";
import { removeTree } from "../../system/remove";
import { checkCommit } from "../../workspace/checks/check-commit";
import { readCheckOutput } from "../../workspace/checks/logs";
import { neededChecks } from "../../workspace/checks/needed";
import { parentOf } from "../../workspace/checks/setup";
import { createSlots } from "../../workspace/checks/slots";
import { openRepository, resolveCommit } from "../../workspace/repository";
import type { WorkspaceRun } from "../../workspace/run-place";
import { probeSandbox } from "../../workspace/sandbox/probe";
import { fetchSubmodules } from "../../workspace/submodules";
import { assertCopyable } from "../../workspace/worktrees";
import { filesIn, hashFiles, sealManifest } from "../delivery/report";
import { nextBatch } from "./checks";
import { withAcceptedRules } from "./proving";
import { mayBeFlaky } from "./saving";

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
    ? sealManifest(text.replace(manifest.seal, "")) === text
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

/** The checks run as they do in a run, with its retries and excused tests. */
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
  const run = await factsOf(home, manifest, root);
  const { project, base } = run;
  const needed = await neededChecks(run, manifest.commit);
  const specs = project.checks.filter(({ name }) => needed.includes(name));
  const excusing = specs.filter(({ name }) => project.excused.some(({ check }) => check === name));
  // Checks with a claim's id are compared with those on the base, which have none.
  const claim = newId();
  const checks = [...queueChecks(excusing, base, null), ...queueChecks(specs, manifest.commit, claim)];
  const evidence = { project, claims: [], checks };
  async function save(check: Check): Promise<Check> {
    if (check.kind === "setup") return check;
    checks[checks.findIndex(({ id }) => id === check.id)] = check;
    if (check.claim && mayBeFlaky(evidence, check)) checks.push(repeatedCheck(check));
    return check;
  }
  try {
    await fetchSubmodules(parentOf(home, root, base), base);
    const runner = { home, slots: createSlots(), save };
    while (checks.some(isPending)) await checkCommit(runner, run, nextBatch(evidence), signal);
    const results = specs
      .flatMap(({ name }) => latestCheck(evidence, claim, name) ?? [])
      .map(async (check): Promise<Rerun> => {
        const met = isMet(evidence, check);
        const output = met ? "" : await readCheckOutput(home, run, check, 2000);
        return { name: check.name, met, result: describeCheck(check, evidence), output };
      });
    return { sandboxed: run.sandbox.kind !== null, checks: await Promise.all(results) };
  } finally {
    for (const folder of [home.work(run.id), home.report(run.id)]) await removeTree(folder);
  }
}

async function factsOf(home: Home, { base, commit, project, factory }: Manifest, repo: string): Promise<WorkspaceRun> {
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
  const folder = factory && (await factoryFolders(repo)).find((each) => basename(each) === factory.name);
  return {
    ...{ id: `verify-${newId()}`, repo, folder: "", base, sandbox: await probeSandbox(), startedAt: now() },
    factory: folder ? { folder } : null,
    project: withAcceptedRules(home, repo, project),
  };
}
