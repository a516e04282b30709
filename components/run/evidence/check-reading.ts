// What a check's result means. A failure is good news in a trial of new tests, and no news if the task did not cause it.

import type { Tone } from "@/components/ui/tone";
import type { Check } from "@/server/core/model/evidence";
import type { Run } from "@/server/core/model/run";
import { comparisonsOf, oldTestsPass } from "@/server/core/proof/base-tests";
import { describeBaseTests, describeCheck } from "@/server/core/proof/check-text";
import { isRequired } from "@/server/core/proof/claim-state";
import { checksFailedBy, resultOnBase } from "@/server/core/proof/exam";
import { type Trial, trialsOf } from "@/server/core/proof/new-tests";
import { describeOtherTests } from "@/server/core/proof/other-tests";
import { isMet, isPending, latestCheck } from "@/server/core/proof/standing";

const TRIALS: Record<Trial["result"], [Tone, string]> = {
  pending: ["busy", "are being run on the base"],
  failed: ["good", "fail on the base, as they should"],
  passed: ["warn", "do not fail on the base"],
  unknown: ["quiet", "prove nothing on the base"],
};

/** `tone` is set where it is not the one that the check's status would give. */
export function readingOf(run: Run, check: Check): { words: string; tone?: Tone; remark?: string } {
  const claim = run.claims.find(({ id }) => id === check.claim);
  const words = describeCheck(check, run);
  const exam = run.exams.find(({ id }) => id === check.claim);
  if (exam && check.kind === "exam" && !isPending(check))
    return checksFailedBy(run, exam).includes(check.name)
      ? { tone: "good", words, remark: "The acceptance tests fail before the work, as they should." }
      : { tone: resultOnBase(run, exam) === "refused" ? "warn" : "quiet", words, remark: "" };
  if (check.kind === "without-exam") return { words, remark: "This is the only output that the builder may read." };
  if (check.kind === "other-tests") return { words, remark: `This is ${describeOtherTests(run, check)}.` };
  if (!claim || check.kind === "setup") return { words };
  if (check.kind === "mutation") {
    const { survivors = [], noticed = 0 } = check.mutation ?? {};
    const tone = isPending(check) ? "busy" : survivors.length > 0 ? "warn" : noticed > 0 ? "good" : "quiet";
    const remark = check.startedAt ? "Each alters one changed line, and survives if the tests still pass." : "";
    return { tone, words, remark };
  }
  const trial = trialsOf(run, claim).find((each) => each.check.id === check.id);
  if (trial) return { tone: TRIALS[trial.result][0], words: TRIALS[trial.result][1], remark: trial.text };
  const compared = comparisonsOf(run, claim).find(({ old }) => old?.id === check.id);
  if (compared) {
    const tone = isPending(check) ? "busy" : oldTestsPass(compared) ? "good" : "warn";
    return {
      tone,
      words: describeBaseTests(compared),
      remark: run.project.checks.length > 1 ? `In the check "${check.name}".` : "",
    };
  }
  const failed = ["failed", "timed-out"].includes(check.status) && !isMet(run, check);
  if (!failed || isRequired(run, claim, check)) return { words };
  return isMet(run, latestCheck(run, claim.after, check.name))
    ? { tone: "warn", words, remark: "This task builds on that one and may change its work, so it is not held back." }
    : { tone: "quiet", words: "was already failing", remark: "It does not hold this task back." };
}
