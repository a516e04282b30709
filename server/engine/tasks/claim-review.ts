// What Muster reads off a claim's commit before any check runs.

import { join } from "node:path";
import { proposedIn } from "../../config/project/project-file";
import { Problem } from "../../core/errors";
import { LIMITS } from "../../core/limits";
import type { Claim } from "../../core/model/evidence";
import type { Finding } from "../../core/model/finding";
import type { Run, Seat } from "../../core/model/run";
import type { Task } from "../../core/model/task";
import { diffBaseOf } from "../../core/proof/claim-state";
import { findingsOn } from "../../core/proof/findings";
import { onlyBuilds } from "../../core/proof/suites";
import { pathMatcher } from "../../policy/patterns";
import type { FileChange } from "../../proof/changed-file";
import { isTestPath, servesTests } from "../../proof/test-paths";
import { sizeOf } from "../../workspace/checks/claim-size";
import { readCommit } from "../../workspace/checks/read-commit";
import { copiedSecrets } from "../../workspace/copied-secrets";
import { fields, git, orNull } from "../../workspace/git";
import { commitWithFiles } from "../../workspace/merging";
import { changedFiles, filesAt, isAncestor, largeFiles } from "../../workspace/repository";
import { placeOf } from "../../workspace/run-place";
import type { Engine } from "../engine";

/** A script can do what the gate would have denied, so the commit itself is held to the project's rules. */
export async function assertPathRulesHold(engine: Engine, run: Run, seat: Seat, head: string): Promise<void> {
  const { paths } = run.project.policy;
  if (Object.values(paths).flat().length === 0) return;
  const place = placeOf(engine.home, run, seat);
  const isFixed = pathMatcher([...paths["no-access"], ...paths["read-only"]], place);
  const isKept = pathMatcher(paths["no-delete"], place);
  const broken = (await changedFiles(run.repo, run.base, head)).flatMap(({ status, path, oldPath }) => {
    const isGone = status === "deleted" || status === "renamed";
    return [...new Set([path, oldPath])].filter(
      (name) => isFixed(join(seat.worktree, name)) || (isGone && name === oldPath && isKept(join(seat.worktree, name))),
    );
  });
  if (broken.length === 0) return;
  throw new Problem(
    `The project's rules protect ${broken.slice(0, 20).join(", ")}, which your work changes or deletes.`,
    "Undo that and claim again. If you cannot, send the owner a blocker.",
  );
}

export async function assertNoSecret({ repo, base, project }: Run, head: string): Promise<void> {
  const secrets = copiedSecrets(repo, project.copy, { onlyNamed: true }).filter(
    (secret) => secret.length >= 8 && !secret.includes("\n"),
  );
  const holding = async (at: string, secret: string): Promise<string[]> =>
    fields((await git(repo, ["grep", "-lzF", "-f", "-", at], { input: secret }).catch(orNull)) ?? "").map((name) =>
      name.slice(at.length + 1),
    );
  const leaked: string[] = [];
  for (const secret of secrets) {
    const files = await holding(head, secret);
    // A value that the base holds already, in an example say, is no secret.
    if (files.length > 0 && (await holding(base, secret)).length === 0) leaked.push(...files);
  }
  if (leaked.length === 0) return;
  throw new Problem(
    `${leaked.join(", ")} would commit a value from a copied .env file.`,
    "Take it out, of your own commits too, and claim again.",
  );
}

/** For a claim of the whole run. */
export async function readWhole(
  run: Run,
  head: string,
): Promise<ReadOff & Pick<Claim, "proposes" | "newTests" | "size">> {
  const proposes = run.project.checks.length === 0 || onlyBuilds(run.project) ? await proposalIn(run, head) : null;
  const base = run.checksFrom ?? run.base;
  const changes = await changedFiles(run.repo, base, head);
  const found = await readOff(run, base, head, changes);
  if (proposes && run.project.checks.length === 0)
    return {
      ...found,
      proposes,
      findings: found.findings.filter(({ kind }) => kind === "product-cheat"),
      testSide: null,
      newTests: null,
    };
  const paths = changes.flatMap(({ status, path }) => (status === "deleted" ? [] : [path]));
  found.findings.push(...(await findingsBetweenParts(run, head, found.findings)));
  const files = run.checksFrom ? [] : paths.filter(isTestPath);
  return {
    proposes,
    ...found,
    ...(run.attempts && { size: await sizeOf(run.repo, base, head) }),
    newTests:
      files.length > 0
        ? {
            files,
            commit: await commitWithFiles(
              run.repo,
              { onto: base, from: head, paths: paths.filter(servesTests) },
              "The base, with new tests",
            ),
          }
        : null,
  };
}

/** A part may weaken a test that an earlier part added, which no comparison with the base shows. That holds until it is undone. */
async function findingsBetweenParts(run: Run, head: string, known: Finding[]): Promise<Finding[]> {
  const found: Finding[] = [];
  for (const claim of run.claims.filter(({ merged, past, scope }) => merged && !past && scope !== "run")) {
    const part = run.claims.findLast(({ task, scope }) => task === claim.task && scope === "task");
    const grave = part?.after
      ? findingsOn(run, part).filter(({ needs, kind }) => needs === "owner" && kind !== "fewer-tests")
      : [];
    if (!part || grave.length === 0) continue;
    const start = diffBaseOf(run, part);
    const { findings, testSide } = await readCommit(run, start, head, await changedFiles(run.repo, start, head));
    const places = [...findings, ...(testSide?.edits ?? []), ...(testSide?.support ?? [])];
    const stands = (finding: Finding): boolean =>
      places.some(
        (each) => each.path === finding.path && (!("test" in each && "test" in finding) || each.test === finding.test),
      );
    found.push(
      ...grave.filter((finding) => stands(finding) && ![...known, ...found].some(({ id }) => id === finding.id)),
    );
  }
  return found;
}

/** For a task's claim, against the merged claim that it builds on. */
export async function readPart(
  run: Run,
  task: Task,
  head: string,
  after: Claim | undefined,
): Promise<ReadOff & Pick<Claim, "after" | "strays">> {
  const next = await baseFor(run, head);
  const base = next === run.base ? (after?.commit ?? next) : next;
  const changes = await changedFiles(run.repo, base, head);
  const patterns = task.files
    .flatMap((file) => [file, join(run.folder, file)])
    .map((file) => file.split(/\s+[(–—-]/)[0]?.replaceAll("`", "") ?? file);
  const isListed = pathMatcher(patterns, { worktree: "/", home: "/" });
  const strays = task.files.length > 0 ? changes.map(({ path }) => path).filter((path) => !isListed(`/${path}`)) : [];
  return {
    after: after?.id ?? null,
    ...(await readOff(run, base, head, changes)),
    strays: strays.slice(0, LIMITS.list),
  };
}

/** The latest merged claim that a commit holds. */
export async function mergedInto(run: Run, head: string): Promise<Claim | undefined> {
  for (const claim of run.claims.filter(({ merged, past }) => merged && !past).reverse())
    if (await isAncestor(run.repo, claim.commit, head)) return claim;
  return undefined;
}

async function proposalIn({ repo, folder: start, project }: Run, head: string): Promise<Claim["proposes"]> {
  const { folder, setup, checks } = await proposedIn(await filesAt(repo, head), start);
  // One that the owner took out at launch is not proposed again.
  const isNew = checks.some(
    ({ name }) => name.startsWith("test") && !project.suites?.some(({ check }) => check === name),
  );
  return (project.checks.length > 0 ? isNew : checks.length > 0) ? { folder, setup, checks } : null;
}

type ReadOff = Pick<Claim, "findings" | "testChanges" | "testSide" | "large">;

async function readOff(run: Run, base: string, head: string, changes: FileChange[]): Promise<ReadOff> {
  return { ...(await readCommit(run, base, head, changes)), large: await largeFiles(run.repo, head, changes) };
}

/** The base against which a commit is judged: the target's newer commit, once the work holds that. */
export async function baseFor({ repo, base, nextBase, bridge }: Run, head: string): Promise<string> {
  return nextBase && (await isAncestor(repo, bridge ?? nextBase, head)) ? nextBase : base;
}
