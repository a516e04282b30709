// Proving several runs together: their changes are laid on the target one after another, and the checks run on the result.
import { existsSync } from "node:fs";
import { rm } from "node:fs/promises";
import { Problem } from "../../core/errors";
import type { NewEvent } from "../../core/model/event";
import type { Check } from "../../core/model/evidence";
import type { LandingReason, LeftBehind } from "../../core/model/left-behind";
import type { Project } from "../../core/model/project";
import type { Run } from "../../core/model/run";
import { MUSTER } from "../../core/model/team";
import { describeEvidence } from "../../core/proof/check-text";
import { checksOf } from "../../core/proof/claim-state";
import { checkOnBase, isMet, newFailures } from "../../core/proof/standing";
import { plain } from "../../core/text";
import { endTree } from "../../system/process-tree";
import { removeTree } from "../../system/remove";
import { logOf } from "../../workspace/checks/logs";
import { git } from "../../workspace/git";
import { type Landing, MergeConflict, treeOn } from "../../workspace/landing";
import { processTreeOf } from "../../workspace/run-place";
import { identityOf } from "../../workspace/snapshot";
import { grantsInForce } from "../calls/grants";
import { type Elsewhere, proveCommit } from "../checks/proving";
import { commit, type Engine } from "../engine";
import { type Errand, unstarted, withdrawOrder } from "../remote/orders";
import { localText, sendToWorkers } from "../remote/sending";

export type Candidate = { run: Run; landing: Landing };
export type Failure = Omit<LeftBehind, "commit">;
/** Shared by all the groups of one Land all, which waits for workers only once. */
export type Patience = { isSpent: boolean };

/** Stands for a run in these checks' folders and processes. It never changes, so they clear away what a crash has left. */
const TOGETHER = { id: "land_all", startedAt: new Date(0).toISOString() };
const NAMED_TESTS = 5;
const NEVER = new AbortController().signal;

/** Ends the checks that a server left behind as it died, here or on a worker. Call it only while no Land all is under way. */
export async function clearTogether(engine: Engine): Promise<void> {
  const { home } = engine;
  await withdrawOrder(engine, TOGETHER.id);
  if (!existsSync(home.work(TOGETHER.id))) return;
  await endTree(processTreeOf(home, TOGETHER));
  for (const folder of [home.work(TOGETHER.id), home.report(TOGETHER.id)]) await removeTree(folder);
}

export function failureOf(error: unknown): Failure {
  if (!(error instanceof Problem)) throw error;
  const isConflict = error instanceof MergeConflict;
  const detail = isConflict ? error.message : `${error.message}\n${error.fix}`;
  return { reasons: [{ code: isConflict ? "conflict" : "not-landed", detail }], output: "" };
}

/** Gives the tree that the target would have after each of them, or why the last such tree cannot land. */
export async function proveTogether(
  engine: Engine,
  group: Candidate[],
  tip: string,
  patience: Patience,
): Promise<string[] | Failure> {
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
    const failure = await checkOn(engine, { run, group, tip, top, patience });
    if (failure) return failure;
  }
  return trees;
}

/** The checks of `run` on `top`, which is `tip` with the whole group laid on it. */
type Trial = { run: Run; group: Candidate[]; tip: string; top: string; patience: Patience };

async function checkOn(engine: Engine, trial: Trial): Promise<Failure | null> {
  const { run, group, tip, top } = trial;
  const target = group[0]?.landing.target;
  const merged = { ...run, ...TOGETHER, base: tip, project: withGrantedHosts(engine, run) };
  const { evidence, claim, outputs } = await proveCommit(engine.home, merged, top, NEVER, {
    onlyChecks: true,
    slots: engine.slots,
    ...(engine.workers && { elsewhere: onWorkers(engine, trial) }),
  });
  const resultOf = (check: Check): string =>
    `Merged with ${target}, the check "${check.name}" ${describeEvidence(check)}`;
  const sent = checksOf(evidence, claim).filter(({ worker }) => worker);
  if (sent.length > 0) await tell(engine, group, { type: "run.landing", text: sent.map(resultOf).join(". ") });
  const failed = checksOf(evidence, claim).flatMap((check) => (check && !isMet(evidence, check) ? check : []));
  const reasons = failed.map((check): LandingReason => {
    const tests = newFailures(evidence, check);
    const named =
      tests.length > 0 ? `: ${tests.slice(0, NAMED_TESTS).join(", ")}${tests.length > NAMED_TESTS ? ", …" : ""}` : "";
    const detail = `${resultOf(check)}${named}.`;
    return checkOnBase(evidence, check)?.status === "passed" || tests.length > 0
      ? { code: "check-failed", detail }
      : { code: "target-failing", detail: `${detail} It fails on ${target} alone too, so put that right first.` };
  });
  return failed[0] ? { reasons, output: plain(outputs.get(failed[0].id) ?? "").trim() } : null;
}

async function tell(engine: Engine, group: Candidate[], event: NewEvent): Promise<void> {
  for (const { run } of group) await commit(engine, { runId: run.id }, () => ({ event }));
}

/** Land all cannot be stopped, so it waits for workers only as long as an unattended run does. */
function onWorkers(engine: Engine, { run, group, tip, patience }: Trial): Elsewhere {
  const merged = { ...run, ...TOGETHER, base: tip };
  return async (wanted, { checks, save }) => {
    const errand: Errand = {
      key: TOGETHER.id,
      runId: null,
      wanted,
      run: () => ({ ...merged, checks: checks() }),
      patience: () => (patience.isSpent ? "spent" : "limited"),
      save,
      async requeue() {
        for (const check of checks().filter(({ status }) => status === "running")) {
          await rm(logOf(engine.home, merged, check), { force: true });
          await save(unstarted(check));
        }
      },
    };
    const local = await sendToWorkers(engine, errand, NEVER);
    if (!local) return true;
    patience.isSpent ||= local.waited === true;
    await tell(engine, group, { type: "checks.local", text: localText("Land all ran its checks", local, "it") });
    return false;
  };
}

/** No agent is there in whose name these checks could ask for a host. */
function withGrantedHosts(engine: Engine, { id, repo, project }: Run): Project {
  const { sandbox } = project.policy;
  if (typeof sandbox.network === "boolean") return project;
  const covers = grantsInForce(engine, repo, id).flatMap((grant) => grant.covers);
  const network = [...sandbox.network, ...covers.flatMap((cover) => (cover.kind === "connect" ? cover.host : []))];
  return { ...project, policy: { ...project.policy, sandbox: { ...sandbox, network } } };
}
