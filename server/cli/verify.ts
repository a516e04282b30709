// `muster verify`: check a report's hashes and signature, and prove its commit again.

import { existsSync, statSync } from "node:fs";
import { dirname, resolve } from "node:path";
import { Problem } from "../core/errors";
import { findingText } from "../core/proof/finding-text";
import { plain, plural, short } from "../core/text";
import { proveAgain, type Reproof, verifyFiles } from "../engine/checks/verify";
import { requiredSigner, verifySignature } from "../engine/checks/verify-signature";
import type { Manifest } from "../report/schemas";
import { peekRepo } from "../store/peek";
import { homePath, openHome } from "../system/home";
import { ownFingerprints } from "../workspace/signing-key";

export type VerifyFlags = { json?: boolean; signer?: string };

const NOT_RUN: Reproof = { checks: [], baseTests: [], findings: [] };

/** Gives the exit code. `report` is the folder, or a file in it. */
export async function verify(report: string, dir: string | undefined, flags: VerifyFlags): Promise<number> {
  const found = statSync(report, { throwIfNoEntry: false });
  if (!found)
    throw new Problem(`There is no report at ${resolve(report)}.`, "Give the folder that `muster run` printed.");
  const required = flags.signer === undefined ? undefined : await requiredSigner(flags.signer);
  const folder = found.isDirectory() ? report : dirname(report);
  const { manifest, faults } = await verifyFiles(folder);
  const repo = resolve(dir ?? ownRepository(manifest));
  const signed = faults.length === 0 ? await verifySignature(folder, required) : null;
  faults.push(...(signed?.faults ?? []));
  const signer = signed?.key
    ? { ...signed.key, thisMachine: (await ownFingerprints(openHome(), repo)).includes(signed.key.fingerprint) }
    : null;
  const signing = signer
    ? `Signed by ${signer.fingerprint}, which is ${signer.thisMachine ? "" : "not "}this machine's key.`
    : faults.length === 0 && "The report is not signed.";
  // The commands of a report that has been changed, or is from another signer, are not run.
  const { checks, baseTests, findings } =
    manifest && faults.length === 0 ? await reproofOf(folder, manifest, repo, faults) : NOT_RUN;
  for (const finding of findings.filter(({ unanswered }) => unanswered))
    faults.push(
      `The report says "ship", but holds no ${finding.needs === "owner" ? "acceptance of" : "ruling on"} this: ${findingText(finding)}`,
    );

  const ok = faults.length === 0 && checks.every(({ met }) => met);
  const proved = checks.length > 0 ? "no check fails" : "the report has no check to run";
  const lines = [
    signing,
    ...checks.flatMap(({ name, result, output }) => [`The check "${name}" ${result}.`, output.trim()]),
    ...baseTests,
    ...findings.map((finding) => !finding.unanswered && finding.needs !== "nobody" && `Found: ${findingText(finding)}`),
    ...faults,
    ok ? `Verified: the files match their hashes, and ${proved}.` : "Not verified.",
  ];
  const value = { ok, commit: manifest?.commit, faults, checks, signer, baseTests, findings };
  console.log(flags.json ? JSON.stringify(value) : plain(lines.filter(Boolean).join("\n")));
  return ok ? 0 : 1;
}

/** On the machine that made the report, its run says where the repository is. */
function ownRepository(manifest: Manifest | null): string {
  const repo = manifest && peekRepo(homePath(), manifest.run);
  return repo && existsSync(repo) ? repo : ".";
}

async function reproofOf(folder: string, manifest: Manifest, repo: string, faults: string[]): Promise<Reproof> {
  const { files, commit, project, rehearsal } = manifest;
  const stop = new AbortController();
  for (const signal of ["SIGINT", "SIGTERM"]) process.once(signal, () => stop.abort());
  if (rehearsal) console.error("This run was a rehearsal: a script stood in for the model.");
  console.error(
    `${plural(Object.keys(files).length, "file")} match. Running ${plural(project.checks.length, "check")} on ${short(commit)}…`,
  );
  try {
    const { sandboxed, ...reproof } = await proveAgain(openHome(), { folder, manifest }, repo, stop.signal);
    if (!sandboxed) console.error("The checks ran with no sandbox.");
    return reproof;
  } catch (error) {
    if (!(error instanceof Problem) || error.kind !== "not-found") throw error;
    faults.push(`${error.message} ${error.fix}`);
    return NOT_RUN;
  }
}
