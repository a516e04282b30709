// Sparing a plan the checks that have already run on the same tree.
import { copyFile } from "node:fs/promises";
import type { Check } from "../../core/model/evidence";
import { now } from "../../core/model/items";
import type { Run } from "../../core/model/run";
import { partsOf } from "../../core/workflow/graph";
import { logOf } from "../../workspace/checks/logs";
import { git, orNull } from "../../workspace/git";
import { type Engine, runOf } from "../engine";
import { saveCheck } from "./saving";

/** Gives each of `batch` that need not run its earlier result. All of them are on one commit. */
export async function reuseResults(engine: Engine, runId: string, batch: Check[]): Promise<void> {
  const run = runOf(engine, runId);
  const [first] = batch;
  const scope = run.claims.find(({ id }) => id === first?.claim)?.scope;
  if (!first || !scope || partsOf(run).length === 0) return;
  // A check may also read the history, so the whole takes a result only from its very commit.
  const commits = scope === "run" ? [first.commit] : await commitsWithSameTree(run, first.commit);
  for (const check of batch) {
    const earlier = earlierRun(run, check, commits);
    // A failure is tried again, unless halving a batch has only led back to it.
    const isHalved = scope === "merge" && run.claims.some(({ id, batch }) => id === earlier?.claim && batch.length > 0);
    if (!earlier || !(earlier.status === "passed" || (earlier.status === "failed" && isHalved))) continue;
    const log = (of: Check): string => logOf(engine.home, run, of);
    if (
      !(await copyFile(log(earlier), log(check)).then(
        () => true,
        () => false,
      ))
    )
      continue;
    const { id, claim, commit, name } = check;
    await saveCheck(engine, runId, {
      ...earlier,
      id,
      claim,
      commit,
      name,
      sameAs: earlier.id,
      startedAt: now(),
      endedAt: now(),
    });
  }
}

/** None for a check that is being repeated on purpose, by a retry or by the owner. */
function earlierRun(run: Run, check: Check, commits: string[]): Check | undefined {
  const isAlike = ({ kind, name, command }: Check): boolean =>
    kind === check.kind && command === check.command && (kind === "verify" || name === check.name);
  const isRepeated = run.checks.some(
    (other) => other.claim === check.claim && other.id !== check.id && other.name === check.name && isAlike(other),
  );
  if (isRepeated || check.status !== "queued" || (check.kind !== "check" && check.kind !== "verify")) return undefined;
  return run.checks.findLast(
    (other) =>
      isAlike(other) &&
      commits.includes(other.commit) &&
      !other.sameAs &&
      other.status !== "cancelled" &&
      other.startedAt !== null &&
      other.startedAt > (run.adoptedAt ?? ""),
  );
}

async function commitsWithSameTree(run: Run, commit: string): Promise<string[]> {
  const commits = [...new Set([commit, run.base, ...run.claims.flatMap((claim) => (claim.past ? [] : claim.commit))])];
  const input = commits.map((each) => `${each}^{tree}\n`).join("");
  const trees = (await git(run.repo, ["cat-file", "--batch-check=%(objectname)"], { input }).catch(orNull))?.split(
    "\n",
  );
  return commits.filter((_, at) => at === 0 || (trees && trees[at] === trees[0]));
}
