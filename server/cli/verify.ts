// `muster verify`: check a report's hashes, and run its checks again on its commit.

import { existsSync, statSync } from "node:fs";
import { dirname, resolve } from "node:path";
import { Problem } from "../core/errors";
import { plain, plural, short } from "../core/text";
import { type Rerun, rerunChecks, verifyFiles } from "../engine/checks/verify";
import type { Manifest } from "../report/schemas";
import { peekRepo } from "../store/peek";
import { homePath, openHome } from "../system/home";

/** Gives the exit code. `report` is the folder, or a file in it. */
export async function verify(report: string, dir: string | undefined, { json }: { json?: boolean }): Promise<number> {
  const found = statSync(report, { throwIfNoEntry: false });
  if (!found)
    throw new Problem(`There is no report at ${resolve(report)}.`, "Give the folder that `muster run` printed.");
  const { manifest, faults } = await verifyFiles(found.isDirectory() ? report : dirname(report));
  // The commands of a report that has been changed are not run.
  const checks =
    manifest && faults.length === 0 ? await checksOf(manifest, dir ?? ownRepository(manifest), faults) : [];
  const ok = faults.length === 0 && checks.every(({ met }) => met);
  const proved = checks.length > 0 ? "no check fails" : "the report has no check to run";
  const lines = [
    ...faults,
    ...checks.flatMap(({ name, result, output }) => [`The check "${name}" ${result}.`, output.trim()]),
    ok ? `Verified: the files match their hashes, and ${proved}.` : "Not verified.",
  ];
  console.log(
    json ? JSON.stringify({ ok, commit: manifest?.commit, faults, checks }) : plain(lines.filter(Boolean).join("\n")),
  );
  return ok ? 0 : 1;
}

/** On the machine that made the report, its run says where the repository is. */
function ownRepository({ run }: Manifest): string {
  const repo = peekRepo(homePath(), run);
  return repo && existsSync(repo) ? repo : ".";
}

async function checksOf(manifest: Manifest, dir: string, faults: string[]): Promise<Rerun[]> {
  const { files, commit, project, rehearsal } = manifest;
  const stop = new AbortController();
  for (const signal of ["SIGINT", "SIGTERM"]) process.once(signal, () => stop.abort());
  if (rehearsal) console.error("This run was a rehearsal: a script stood in for the model.");
  console.error(
    `${plural(Object.keys(files).length, "file")} match. Running ${plural(project.checks.length, "check")} on ${short(commit)}…`,
  );
  try {
    const { sandboxed, checks } = await rerunChecks(openHome(), manifest, resolve(dir), stop.signal);
    if (!sandboxed) console.error("The checks ran with no sandbox.");
    return checks;
  } catch (error) {
    if (!(error instanceof Problem) || error.kind !== "not-found") throw error;
    faults.push(`${error.message} ${error.fix}`);
    return [];
  }
}
