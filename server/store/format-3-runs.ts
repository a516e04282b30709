// How a run that was stored in format 1 or 2 takes the shape of format 3.

import { z } from "zod";
import { Ending } from "../core/model/ending";
import { type Finding, WordedFinding } from "../core/model/finding";
import { NO_ITEMS, Run } from "../core/model/run";
import { describeFinding } from "../core/proof/finding-text";
import { findingsOn } from "../core/proof/findings";
import { headClaim, headCommit } from "../core/proof/head";
import { judgeEnding } from "../core/proof/outcome";
import { isPending } from "../core/proof/standing";
import { sha256 } from "../system/hash";

type Fields = Record<string, unknown>;

/** A run's rows as parsed JSON, which no schema has read. `lists` has the lists that hold an item; each item keeps an `id`. */
export type RawRun = { facts: Fields; lists: Record<string, Fields[]> };

const Accepted = z.object({ accepted: z.array(z.string()).default([]) });
const Weakened = z.object({ weakenings: z.array(WordedFinding).default([]) });
const Reported = Ending.extend({ commit: z.string() });

/** `reportStatus` is the parsed `status.json` of the run's report, if it has one. */
export function upgradeRun({ facts, lists }: RawRun, reportStatus: unknown): RawRun {
  const { tasks = [], claims = [] } = lists;
  for (const claim of claims) {
    claim.findings = Weakened.parse(claim).weakenings.map(({ path, detail }) => fromSentence(detail, path));
    delete claim.weakenings;
  }
  for (const task of tasks.filter(({ joined }) => joined)) {
    const last = claims.findLast((claim) => claim.task === task.id);
    if (last) [last.joined, task.joined] = [task.joined, null];
  }
  const run = Run.safeParse({ ...facts, ...NO_ITEMS, ...lists }).data;
  // The store names what is wrong with it.
  if (!run) return { facts, lists };
  const head = headClaim(run);
  const known = [...(head ? findingsOn(run, head) : []), ...run.claims.flatMap(({ findings }) => findings)];
  const acceptedFindings = Accepted.parse(facts).accepted.map(
    (sentence) => known.find((finding) => describeFinding(finding) === sentence) ?? fromSentence(sentence, null),
  );
  const ending = run.endedAt && endingOf({ ...run, acceptedFindings }, Reported.safeParse(reportStatus).data);
  return { facts: { ...facts, accepted: undefined, acceptedFindings, ending }, lists };
}

function fromSentence(sentence: string, path: string | null): Finding {
  return {
    id: `format-2/${sha256(sentence).slice(0, 16)}`,
    kind: "format-2",
    needs: "owner",
    path,
    line: null,
    sentence,
  };
}

/** A run whose report says that it ships still does, whatever rules have been added since. */
function endingOf(run: Run, reported: z.infer<typeof Reported> | undefined): Ending {
  const isCurrent = reported?.commit === headCommit(run) && run.closed && !run.checks.some(isPending);
  const hasShipped = isCurrent && (reported.outcome === "ship" || reported.outcome === "answered");
  return hasShipped ? { outcome: reported.outcome, reasons: reported.reasons } : judgeEnding(run);
}
