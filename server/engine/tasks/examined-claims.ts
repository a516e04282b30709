// Laying the exam over the builder's claim. The result is the commit that is checked, reviewed and landed.

import type { Change } from "../../core/model/change";
import type { Claim } from "../../core/model/evidence";
import type { Exam } from "../../core/model/exam";
import { byId, newId, now } from "../../core/model/items";
import type { Run } from "../../core/model/run";
import { acceptedExam, checksFailedBy, workOf } from "../../core/proof/exam";
import { short } from "../../core/text";
import { examSteps } from "../../core/workflow/examining";
import { neededChecks } from "../../workspace/checks/needed";
import { commitWithFiles } from "../../workspace/merging";
import { changedFiles } from "../../workspace/repository";
import { moveBranch } from "../delivery/target";
import { commit, type Engine, exclusively, runOf } from "../engine";
import { readWhole } from "./claim-review";
import { taskClaimed } from "./tasks";

type Laid = Pick<Claim, "commit" | "testSide"> & { replaced: string[] };

export function examineClaim(engine: Engine, runId: string, id: string): Promise<void> {
  return exclusively(engine, runId, async () => {
    const run = runOf(engine, runId);
    const [claim, exam] = [byId(run.claims, id, "claim"), acceptedExam(run)];
    // The provers read the builder's commit alone, so they neither blame it for the exam nor tell it of the exam.
    const { testSide } = claim.exam ? await readWhole(run, workOf(claim)) : claim;
    const own = { commit: workOf(claim), testSide, replaced: [] };
    const laid = exam ? await layOver(run, exam, own) : own;
    const needed = [...(await neededChecks(run, laid.commit)), ...(exam ? checksFailedBy(run, exam) : [])];
    const after = await commit(engine, { runId }, (latest) => {
      const isDue = examSteps(latest).some((step) => step.type === "examine-claim" && step.id === id);
      const isSame = !latest.endedAt && acceptedExam(latest)?.id === exam?.id;
      return isDue && isSame ? claimExamined(latest, byId(latest.claims, id, "claim"), laid, needed) : null;
    });
    await moveBranch(after);
  });
}

/** The base's tests run with the exam too, so a helper or a configuration of the builder's cannot be what passes it. */
async function layOver({ repo, base }: Run, exam: Exam, { commit: work, testSide }: Laid): Promise<Laid> {
  const paths = exam.files.map(({ path }) => path);
  const over = (onto: string): Promise<string> =>
    commitWithFiles(repo, { onto, from: exam.commit, paths }, "test: add the acceptance tests");
  const touched = (await changedFiles(repo, base, work)).flatMap(({ path, oldPath }) => [path, oldPath]);
  return {
    commit: await over(work),
    testSide: testSide && { ...testSide, commit: await over(testSide.commit) },
    replaced: paths.filter((path) => touched.includes(path)),
  };
}

/** A claim that was checked with an earlier exam keeps its evidence, and the same work is claimed anew. */
export function claimExamined(run: Run, claim: Claim, { replaced, ...laid }: Laid, needed: string[]): Change {
  const exam = { id: acceptedExam(run)?.id ?? null, work: workOf(claim), replaced };
  const next = { ...claim, ...laid, exam, ...(claim.exam && { id: newId(), dispute: null, at: now() }) };
  const text = exam.id
    ? `The work ${short(exam.work)} is checked with the acceptance tests, as ${short(next.commit)}`
    : `The work ${short(exam.work)} is checked without acceptance tests`;
  return { ...taskClaimed(run, next, needed), event: { type: "claim.examined", claim: next.id, text } };
}
