// What the owner may change in a run's proof: excusing tests that were failing already, accepting a finding or the first
// checks of a project, and overriding the ship gate.

import type { ExcuseInput } from "../../core/api/inputs";
import { Problem } from "../../core/errors";
import type { Change } from "../../core/model/change";
import type { NewEvent } from "../../core/model/event";
import { assertHeadIs, now, queueChecks } from "../../core/model/items";
import type { Run } from "../../core/model/run";
import { checksPass, headClaim, headVerdicts, proposal } from "../../core/proof/head";
import { outcome } from "../../core/proof/outcome";
import { excusedIn, latestCheck } from "../../core/proof/standing";
import { plural, short } from "../../core/text";
import { withLeadKept } from "../../core/workflow/contenders";
import { ownersFindings } from "../../core/workflow/needs";
import { writeReport } from "../delivery/report";
import { commit, type Engine, runOf, type Target, until } from "../engine";
import { keptWorktrees, reopening } from "../runs/follow-up";

/** For each check, its `tests` replace what was excused before. A run that ended for want of this goes on to its review. */
export async function excuseTests(engine: Engine, target: Target, excuses: ExcuseInput[]): Promise<void> {
  await until(engine, target.runId, ({ endedAt, closed }) => !endedAt || closed);
  const worktrees = keptWorktrees(runOf(engine, target.runId));
  await amend(engine, target, (run) => testsExcused(run, excuses, worktrees));
}

export function testsExcused(run: Run, excuses: ExcuseInput[], worktrees: string[]): Change {
  for (const { check, tests } of excuses) {
    const fresh = tests.find(
      (test) => !latestCheck(run, null, check)?.failures.includes(test) && !excusedIn(run, check).includes(test),
    );
    if (fresh)
      throw new Problem(
        `"${fresh}" does not fail in the check "${check}" on the base.`,
        "Only a test that was failing already can be excused.",
      );
    if (tests.length > 0 && latestCheck(run, null, check)?.stoppedEarly)
      throw new Problem(
        `The check "${check}" stops at a failure without running its other tests, so an excuse would leave them untried.`,
        "Have it run them all (for pytest: no -x, and --continue-on-collection-errors), then pause the run and resume it with the changed check, or launch it again.",
      );
  }
  const excused = [
    ...run.project.excused.filter((excuse) => !excuses.some(({ check }) => check === excuse.check)),
    ...excuses.flatMap(({ check, tests }) => [...new Set(tests)].map((test) => ({ check, test }))),
  ];
  const project = { ...run.project, excused };
  const lines = excuses.map(
    ({ check, tests }) => `${plural(tests.length, "test")} of the check "${check}": ${tests.join("; ")}`,
  );
  const opened = awaitsReview(run, { ...run, project }) ? reopening(run, run.unattended, worktrees) : { facts: {} };
  const event: NewEvent = { type: "tests.excused", text: `The owner excused ${lines.join(", and ")}` };
  return { event, ...opened, facts: { ...opened.facts, project } };
}

function awaitsReview(before: Run, after: Run): boolean {
  const isOpen = outcome(before) === "no-ship" && !before.archived && headClaim(before)?.scope === "run";
  return isOpen && !checksPass(before) && checksPass(after) && headVerdicts(after).length === 0;
}

export function acceptProposedChecks(engine: Engine, target: Target, at: string): Promise<Run> {
  return commit(engine, target, (run) => {
    assertHeadIs(run, at);
    const [claim, proposed] = [headClaim(run), proposal(run)];
    if (!claim || !proposed) throw new Problem("The team has proposed no checks.", "Ask it to add tests.", "conflict");
    if (run.endedAt && !run.closed) throw new Problem("The run is just ending.", "Try again in a moment.", "conflict");
    const project = { ...run.project, ...proposed };
    return {
      event: { type: "checks.adopted", text: `The owner accepted the checks that ${short(at)} proposes` },
      facts: { project, checksFrom: at },
      put: {
        checks: queueChecks(project.checks, at, claim.id),
      },
    };
  });
}

export function findingsAccepted(run: Run, at: string): Change {
  assertHeadIs(run, at);
  return {
    event: { type: "checks.accepted", text: `The owner accepted the changes to the checks in ${short(at)}` },
    facts: { acceptedFindings: [...run.acceptedFindings, ...ownersFindings(run)] },
  };
}

export function overridden(run: Run, input: { commit: string; reason: string }): Change {
  assertHeadIs(run, input.commit);
  return {
    event: {
      type: "run.overridden",
      text: `The owner overrode the ship gate on ${short(input.commit)}: ${input.reason}`,
    },
    facts: { override: { ...input, at: now() }, archived: false, ...withLeadKept(run) },
  };
}

/** Commits a decision that the owner may also make after the end, when the report must follow it. */
export async function amend(engine: Engine, target: Target, decide: (run: Run) => Change): Promise<void> {
  const after = await commit(engine, target, decide);
  if (after.closed) await writeReport(engine, after.id);
}
