// Ranking several attempts by their proof, and saying why one is above another. A verdict changes no rank.

import type { Claim } from "../model/evidence";
import type { Finding } from "../model/finding";
import type { Run } from "../model/run";
import { plural } from "../text";
import { type Attempt, attemptServedBy, attemptsAt } from "../workflow/attempts";
import { formatAmount } from "../workflow/budget";
import { openBlockersOf } from "../workflow/contenders";
import { goalTask } from "../workflow/graph";
import { describeCheck } from "./check-text";
import { checksOf, checksState, failuresOf, leavesOldFailures } from "./claim-state";
import { workOf } from "./exam";
import { findingsOn, isAccepted } from "./findings";
import { isOver, mutationOf } from "./mutation";
import { type OtherTests, otherTestsOn } from "./other-tests";
import { isPending } from "./standing";

/** A lower `score` is better, and its first number counts most. `tone` is for the screen. */
export type Mark = { score: number[]; text: string; tone: "good" | "warn" | "bad" | "busy" | "quiet" };

/** The one that counts most comes first. */
export const CRITERIA = [
  { id: "checks", title: "Checks", mark: byChecks },
  { id: "findings", title: "Findings", mark: byFindings },
  { id: "otherTests", title: "The others' tests", mark: byOtherTests },
  { id: "unnoticed", title: "Unnoticed lines", mark: byUnnoticedLines },
  { id: "size", title: "Size", mark: bySize },
  { id: "cost", title: "Cost", mark: byCost },
] as const;

export type Criterion = (typeof CRITERIA)[number];

/** `claim` is its latest, and `marks` are in the order of `CRITERIA`. */
export type Ranked = Attempt & { claim: Claim | undefined; marks: (Mark & { criterion: Criterion })[] };

/** The best first. Of equals, the one with the lower number comes first. */
export function rankAttempts(run: Run): Ranked[] {
  return attemptsAt(run, goalTask(run))
    .map((attempt) => {
      const claim = attempt.claims.at(-1);
      const marks = CRITERIA.map((criterion) => ({ criterion, ...criterion.mark(run, claim, attempt) }));
      return { ...attempt, claim, marks };
    })
    .sort((a, b) => firstDifference(a, b)?.order ?? 0);
}

function firstDifference(a: Ranked, b: Ranked) {
  return a.marks.flatMap((own, index) => {
    const other = b.marks[index] ?? own;
    const at = own.score.findIndex((number, place) => number !== other.score[place]);
    return at < 0 ? [] : { own, other, order: (own.score[at] ?? 0) < (other.score[at] ?? 0) ? -1 : 1 };
  })[0];
}

/** The criterion that puts one above the other, which is null for equals, and a sentence that says so. */
export function whyAbove(above: Ranked, below: Ranked): { by: Criterion["id"] | null; text: string } {
  const { own, other } = firstDifference(above, below) ?? {};
  if (!own || !other)
    return { by: null, text: `Attempt ${above.number} equals attempt ${below.number}, and has the lower number.` };
  const text = `Attempt ${above.number} is above attempt ${below.number} by ${own.criterion.title.toLowerCase()}: "${own.text}" against "${other.text}".`;
  return { by: own.criterion.id, text };
}

const NOTHING: Mark = { score: [0, 0], text: "–", tone: "quiet" };

function byChecks(run: Run, claim: Claim | undefined): Mark {
  if (!claim) return { score: [5], text: "nothing claimed", tone: "quiet" };
  const [state, failed] = [checksState(run, claim), failuresOf(run, claim)];
  const text = (failed.length > 0 ? failed : checksOf(run, claim))
    .map((check) => `${check.name} ${describeCheck(check, run)}`)
    .join(", ");
  if (state === "pending") return { score: [3], text: text || "not run yet", tone: run.endedAt ? "quiet" : "busy" };
  if (state === "failed") return { score: [leavesOldFailures(run, claim) ? 2 : 4], text, tone: "bad" };
  // Doing nothing passes the checks of most projects, and would win by size.
  return workOf(claim) === (claim.base ?? run.base)
    ? { score: [1], text: `${text}, but nothing was changed`, tone: "warn" }
    : { score: [0], text, tone: "good" };
}

/** Those that count against a claim. Unnoticed lines are a criterion of their own. */
export function findingsAgainst(run: Run, claim: Claim): Finding[] {
  return findingsOn(run, claim).filter(
    (finding) => finding.needs !== "nobody" && finding.kind !== "unnoticed-change" && !isAccepted(run, finding),
  );
}

function byFindings(run: Run, claim: Claim | undefined, attempt: Attempt): Mark {
  if (!claim) return NOTHING;
  const findings = findingsAgainst(run, claim);
  const owner = findings.filter(({ needs }) => needs === "owner").length;
  const [oracle, blockers] = [findings.length - owner, openBlockersOf(run, attempt)];
  const parts = [
    owner > 0 && `${owner} for the owner`,
    oracle > 0 && `${oracle} for the oracle`,
    blockers > 0 && plural(blockers, "open blocker"),
  ].filter(Boolean);
  const tone = owner + blockers > 0 ? "bad" : oracle > 0 ? "warn" : "good";
  return { score: [owner + blockers, oracle], text: parts.join(", ") || "none", tone };
}

const OTHER_TESTS: Record<OtherTests["result"], string> = {
  failed: "fails those of",
  passed: "passes those of",
  running: "is running those of",
  due: "has not run those of",
};

/** Each other attempt has one vote, however many tests it wrote. */
function byOtherTests(run: Run, claim: Claim | undefined): Mark {
  if (!claim || checksState(run, claim) !== "met") return NOTHING;
  const all = otherTestsOn(run, claim);
  const numbers = (wanted: string): number[] => all.flatMap(({ of, result }) => (result === wanted ? of.attempt : []));
  const parts = Object.entries(OTHER_TESTS).flatMap(([result, words]) => {
    const found = numbers(result);
    return found.length > 0 ? `${words} attempt${found.length > 1 ? "s" : ""} ${found.join(", ")}` : [];
  });
  const [failed, isGood] = [numbers("failed").length, all.length > 0 && numbers("passed").length === all.length];
  const tone = failed > 0 ? "bad" : isGood ? "good" : numbers("running").length > 0 ? "busy" : "quiet";
  return {
    score: [failed, numbers("due").length + numbers("running").length],
    text: parts.join("; ") || "no other has new tests",
    tone,
  };
}

function byUnnoticedLines(run: Run, claim: Claim | undefined): Mark {
  if (!claim || checksState(run, claim) !== "met") return NOTHING;
  const check = mutationOf(run, claim);
  if (check && isPending(check)) return { ...NOTHING, text: "mutants are being tried", tone: "busy" };
  const { survivors = [], noticed = 0 } = (isOver(check) && check?.mutation) || {};
  if (survivors.length + noticed === 0) return { ...NOTHING, text: "not known: no mutant was tried" };
  const lines = new Set(survivors.map(({ path, line }) => `${path}:${line}`)).size;
  return { score: [lines, 0], text: lines > 0 ? plural(lines, "line") : "none", tone: lines > 0 ? "warn" : "good" };
}

/** Tests are left out, so that writing them costs no rank. */
function bySize(_: Run, claim: Claim | undefined): Mark {
  if (!claim?.size) return { ...NOTHING, score: [Infinity] };
  const { files, lines, testLines } = claim.size;
  const text = `${plural(lines, "line")} of code and ${testLines} of tests, in ${plural(files, "file")}`;
  return { score: [lines], text, tone: "quiet" };
}

/** With that of its specialists; null if any of it is unknown. */
export function costOfAttempt(run: Run, { number }: Attempt): number | null {
  const used = run.seats.filter(({ id, tokens }) => tokens !== null && attemptServedBy(run, id) === number);
  if (used.length === 0 || used.some(({ cost }) => cost === null)) return null;
  return used.reduce((sum, { cost }) => sum + (cost ?? 0), 0);
}

function byCost(run: Run, _: Claim | undefined, attempt: Attempt): Mark {
  const cost = costOfAttempt(run, attempt);
  const text = run.rehearsal ? "none" : cost === null ? "unknown" : formatAmount("cost", cost);
  return { score: [cost === null ? Infinity : Math.round(cost * 100)], text, tone: "quiet" };
}
