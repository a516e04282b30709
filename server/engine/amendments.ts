// What the owner may change in a run's frozen checks: excusing tests that were failing already, and accepting the first
// checks of a project that had none.
import type { ExcuseInput } from "../core/api";
import { Problem } from "../core/errors";
import { assertHeadIs, queueChecks } from "../core/items";
import type { Run } from "../core/run";
import { headClaim, proposal } from "../core/ship-gate";
import { latestCheck } from "../core/standing";
import { plural, short } from "../core/text";
import { commit, type Engine, type Target } from "./engine";
import { writeReport } from "./report";

/** `tests` replace what was excused for this check before. */
export async function excuseTests(engine: Engine, target: Target, { check, tests }: ExcuseInput): Promise<void> {
  const after = await commit(engine, target, (run) => {
    const fresh = tests.find((test) => !latestCheck(run, null, check)?.failures.includes(test));
    if (fresh)
      throw new Problem(
        `"${fresh}" does not fail in the check "${check}" on the base.`,
        "Only a test that was failing already can be excused.",
      );
    const excused = [
      ...run.project.excused.filter((excuse) => excuse.check !== check),
      ...[...new Set(tests)].map((test) => ({ check, test })),
    ];
    const text = `The owner excused ${plural(tests.length, "test")} of the check "${check}": ${tests.join("; ")}`;
    return { event: { type: "tests.excused", text }, facts: { project: { ...run.project, excused } } };
  });
  if (after.closed) await writeReport(engine, after.id);
}

export function acceptProposal(engine: Engine, target: Target, at: string): Promise<Run> {
  return commit(engine, target, (run) => {
    assertHeadIs(run, at);
    const [claim, proposed] = [headClaim(run), proposal(run)];
    if (!claim || !proposed) throw new Problem("The team has proposed no checks.", "Ask it to add tests.", "conflict");
    if (run.endedAt && !run.closed) throw new Problem("The run is just ending.", "Try again in a moment.", "conflict");
    const project = { ...run.project, ...proposed };
    return {
      event: { type: "checks.adopted", text: `The owner accepted the checks that ${short(at)} proposes` },
      facts: { project, checksFrom: at },
      put: { claims: [{ ...claim, weakenings: [] }], checks: queueChecks(project.checks, at, claim.id) },
    };
  });
}
