// Proving several runs together: their changes are laid on the target one after another, and the checks run on the result.
import { Problem } from "../../core/errors";
import type { LandingReason, LeftBehind } from "../../core/model/left-behind";
import type { Project } from "../../core/model/project";
import type { Run } from "../../core/model/run";
import { MUSTER } from "../../core/model/team";
import { describeCheck } from "../../core/proof/check-text";
import { checksOf } from "../../core/proof/claim-state";
import { checkOnBase, isMet, newFailures } from "../../core/proof/standing";
import { plain } from "../../core/text";
import { git } from "../../workspace/git";
import { type Landing, MergeConflict, treeOn } from "../../workspace/landing";
import { identityOf } from "../../workspace/snapshot";
import { grantsInForce } from "../calls/grants";
import { proveCommit } from "../checks/proving";
import type { Engine } from "../engine";

export type Candidate = { run: Run; landing: Landing };
export type Failure = Omit<LeftBehind, "commit">;

/** Stands for a run in these checks' folders and processes. It never changes, so they clear away what a crash has left. */
const TOGETHER = { id: "land_all", startedAt: new Date(0).toISOString() };
const NAMED_TESTS = 5;

export function failureOf(error: unknown): Failure {
  if (!(error instanceof Problem)) throw error;
  const isConflict = error instanceof MergeConflict;
  const detail = isConflict ? error.message : `${error.message}\n${error.fix}`;
  return { reasons: [{ code: isConflict ? "conflict" : "not-landed", detail }], output: "" };
}

/** Gives the tree that the target would have after each of them, or why the last such tree cannot land. */
export async function proveTogether(engine: Engine, group: Candidate[], tip: string): Promise<string[] | Failure> {
  const trees: string[] = [];
  let top = tip;
  for (const { landing } of group) {
    const tree = await treeOn(landing, top).catch(failureOf);
    if (typeof tree !== "string") return tree;
    trees.push(tree);
    top = await git(landing.repo, ["commit-tree", "-p", top, "-m", "Runs to land together", tree], {
      env: identityOf(MUSTER),
    });
  }
  const [only] = group;
  if (group.length === 1 && only?.landing.base === tip) return trees;
  // Runs that were launched with different checks are each held to their own.
  for (const run of new Map(
    group.map(({ run }) => [JSON.stringify([run.project, run.factory?.folder]), run]),
  ).values()) {
    const failure = await checkOn(engine, run, tip, top, only?.landing.target ?? "");
    if (failure) return failure;
  }
  return trees;
}

async function checkOn(engine: Engine, run: Run, tip: string, commit: string, target: string): Promise<Failure | null> {
  const merged = { ...run, ...TOGETHER, base: tip, project: withGrantedHosts(engine, run) };
  const never = new AbortController().signal;
  const { evidence, claim, outputs } = await proveCommit(engine.home, merged, commit, never, {
    onlyChecks: true,
    slots: engine.slots,
  });
  const failed = checksOf(evidence, claim).flatMap((check) => (check && !isMet(evidence, check) ? check : []));
  const reasons = failed.map((check): LandingReason => {
    const tests = newFailures(evidence, check);
    const named =
      tests.length > 0 ? `: ${tests.slice(0, NAMED_TESTS).join(", ")}${tests.length > NAMED_TESTS ? ", …" : ""}` : "";
    const detail = `Merged with ${target}, the check "${check.name}" ${describeCheck(check)}${named}.`;
    return checkOnBase(evidence, check)?.status === "passed" || tests.length > 0
      ? { code: "check-failed", detail }
      : { code: "target-failing", detail: `${detail} It fails on ${target} alone too, so put that right first.` };
  });
  return failed[0] ? { reasons, output: plain(outputs.get(failed[0].id) ?? "").trim() } : null;
}

/** No agent is there in whose name these checks could ask for a host. */
function withGrantedHosts(engine: Engine, { id, repo, project }: Run): Project {
  const { sandbox } = project.policy;
  if (typeof sandbox.network === "boolean") return project;
  const covers = grantsInForce(engine, repo, id).flatMap((grant) => grant.covers);
  const network = [...sandbox.network, ...covers.flatMap((cover) => (cover.kind === "connect" ? cover.host : []))];
  return { ...project, policy: { ...project.policy, sandbox: { ...sandbox, network } } };
}
