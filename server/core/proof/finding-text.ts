// The one place where findings are put into words, for agents, the owner, the report and the pull request.

import { LIMITS } from "../limits";
import type { Claim } from "../model/evidence";
import type { Finding, WordedFinding } from "../model/finding";
import type { Run } from "../model/run";
import { plural } from "../text";
import { findingsOn, isAccepted } from "./findings";

export function describeFinding(finding: Finding): string {
  const { path } = finding;
  switch (finding.kind) {
    case "test-file-hidden":
      return `The test file ${finding.oldPath} was renamed to ${path}, where it is no longer a test.`;
    case "test-file-lost": {
      const { how, tests } = finding;
      const named = tests.length > 0 ? `, with ${plural(tests.length, "test")}: ${quoted(tests)}` : "";
      return `The test file ${path} was ${how}${named}.`;
    }
    case "tests-lost":
      return `${path} no longer has ${quoted(finding.tests)}.`;
    case "tests-hollowed":
      return `In ${path}, nothing is checked any more by ${quoted(finding.tests)}.`;
    case "assertions-lost":
      return `In ${path}, assertions were taken out of ${listed(finding.tests.map(({ name, left }) => `${quote(name)} (${left} left)`))}.`;
    case "tests-skipped":
      return `${path} now skips, singles out or excuses tests, with ${listed(finding.marks.map(placed))}.`;
    case "tests-exit":
      return `${path} can now end its tests early, with ${listed(finding.marks.map(placed))}.`;
    case "product-exits":
      return `${path} now ends any test that loads it, with ${quoted(finding.lines)}.`;
    case "check-file-changed": {
      const { role, deleted, gained, lost } = finding;
      const edits = [gained.length > 0 && `gained ${quoted(gained)}`, lost.length > 0 && `lost ${quoted(lost)}`];
      return `${path}, ${ROLES[role]}, ${deleted ? "was deleted" : edits.filter(Boolean).join(" and ") || "was reordered"}.`;
    }
    case "manifest-changed": {
      const { part, name, before, after } = finding;
      const from = before === null ? "was added as" : `changed from ${quote(before)} to`;
      return `In ${path}, ${PARTS[part](name)} ${after === null ? "was removed" : `${from} ${quote(after)}`}.`;
    }
    case "packages-committed":
      return `The commit holds ${plural(finding.count, "file")} under node_modules, which can stand in for a check's tools: ${listed(finding.files)}.`;
    case "fewer-tests": {
      const { check, before, after } = finding;
      return `The check "${check}" ${after === null ? "printed no count of tests" : `ran ${plural(after, "test")}`}; on the base it ran ${before}.`;
    }
    case "verify-undone":
      return `The check "${finding.check}" passed when its task was completed, and fails on the whole.`;
    case "format-2":
      return finding.sentence;
  }
}

export function worded(finding: Finding): WordedFinding {
  return { id: finding.id, kind: finding.kind, path: finding.path, detail: describeFinding(finding) };
}

/** A line for each finding on a claim, which says if the owner has accepted it. */
export function findingLines(run: Run, claim: Claim): string[] {
  return findingsOn(run, claim).map(
    (finding) => describeFinding(finding) + (isAccepted(run, finding) ? " (Accepted by the owner.)" : ""),
  );
}

export function acceptedLines(run: Run): string[] {
  return run.acceptedFindings.map((finding) => `Accepted by the owner: ${describeFinding(finding)}`);
}

const ROLES = {
  project: "which defines the checks",
  config: "which configures a check",
  settings: "in its settings for a check",
  script: "which a check runs",
};

const PARTS = {
  script: (name: string) => `the script "${name}", which the checks or their set-up run,`,
  runner: (name: string) => `the "${name}" configuration`,
  source: (name: string) => `the source of ${name}, which a check runs,`,
  workspaces: () => "the list of workspaces",
};

function placed({ line, test }: { line: string; test: string }): string {
  return quote(line) + (line.includes(test) ? "" : ` at ${quote(test)}`);
}

function quote(text: string): string {
  const line = text.trim().replace(/\s+/g, " ");
  return `"${line.length > 120 ? `${line.slice(0, 100)}…` : line}"`;
}

function quoted(texts: string[]): string {
  return listed(texts.map(quote));
}

const NAMED = 4;

/** A prover cuts a long list at `LIMITS.list`. */
function listed(items: string[]): string {
  const more = `${items.length === LIMITS.list ? "at least " : ""}${items.length - NAMED} more`;
  return items.slice(0, NAMED).join(", ") + (items.length > NAMED ? ` and ${more}` : "");
}
