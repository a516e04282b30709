// Verifying a report: its files against their hashes, and its commit by proving it again. It needs no server, and stores nothing.

import { readFile } from "node:fs/promises";
import { basename, join } from "node:path";
import { factoryFolders } from "../../config/factory/factory-file";
import { messageOf, Problem } from "../../core/errors";
import type { WordedFinding } from "../../core/model/finding";
import { newId, now } from "../../core/model/items";
import { baseTestLines, describeCheck } from "../../core/proof/check-text";
import { checksOf } from "../../core/proof/claim-state";
import { worded } from "../../core/proof/finding-text";
import { findingsOn } from "../../core/proof/findings";
import { isMet } from "../../core/proof/standing";
import { parsedAs } from "../../report/attestation";
import { recordOf } from "../../report/recorded";
import { MANIFEST, Manifest } from "../../report/schemas";
import type { Home } from "../../system/home";
import { openRepository, resolveCommit } from "../../workspace/repository";
import type { WorkspaceRun } from "../../workspace/run-place";
import { probeSandbox } from "../../workspace/sandbox/probe";
import { assertCopyable } from "../../workspace/worktrees";
import { filesIn, hashFiles, sealManifest } from "../delivery/report";
import { proveCommit, withAcceptedRules } from "./proving";

/** `faults` has a line for each file that is not as the manifest says. */
export async function verifyFiles(folder: string): Promise<{ manifest: Manifest | null; faults: string[] }> {
  const text = await readFile(join(folder, MANIFEST), "utf8").catch(() => null);
  if (text === null) return { manifest: null, faults: [`${MANIFEST} is missing.`] };
  const manifest = parsedAs(Manifest, text);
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

/** An `unanswered` finding is one that the report ships without the acceptance or ruling that it needs. */
export type Reproof = {
  checks: { name: string; met: boolean; result: string; output: string }[];
  baseTests: string[];
  findings: (WordedFinding & { unanswered: boolean })[];
};

/** Runs the report's checks, its tasks' Verify commands and the base's tests. */
export async function proveAgain(
  home: Home,
  { folder, manifest }: { folder: string; manifest: Manifest },
  dir: string,
  signal: AbortSignal,
): Promise<Reproof & { sandboxed: boolean }> {
  const { root } = await openRepository(dir).catch((error: unknown) => {
    if (!(error instanceof Problem)) throw error;
    throw new Problem(error.message, "Name a clone that has the commit: muster verify REPORT DIR", "not-found");
  });
  const run = await factsOf(home, manifest, root);
  // What `muster run --prepare` prepares has a manifest, and no status.
  const status = await readFile(join(folder, "status.json"), "utf8").catch(() => '{"claims": [], "checks": []}');
  const record = recordOf(status, manifest.commit);
  if (!record) throw new Problem("status.json cannot be read.", "It may be from a newer Muster.", "not-found");
  const { verifies, shipsDespite } = record;
  const { evidence, claim, outputs } = await proveCommit(home, run, manifest.commit, signal, { verifies });
  const checks = checksOf(evidence, claim).map((check) => {
    const met = isMet(evidence, check) || verifies.some(({ name, mayFail }) => mayFail && name === check.name);
    return {
      name: check.name,
      met,
      result: describeCheck(check, evidence),
      output: (!met && outputs.get(check.id)) || "",
    };
  });
  const findings = findingsOn(evidence, claim).map((found) => worded(found));
  return {
    sandboxed: run.sandbox.kind !== null,
    checks,
    baseTests: baseTestLines(evidence, claim),
    findings: findings.map((finding) => ({ ...finding, unanswered: shipsDespite(finding) })),
  };
}

async function factsOf(home: Home, manifest: Manifest, repo: string): Promise<WorkspaceRun> {
  const { commit, project, factory, checksFrom: base = manifest.base } = manifest;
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
