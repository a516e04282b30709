// The one place where findings are put into words, for agents, the owner, the report and the pull request.

import { LIMITS } from "../limits";
import type { Claim } from "../model/evidence";
import type { CheatKind, Finding, WordedFinding } from "../model/finding";
import type { Survivor } from "../model/mutation";
import type { Run } from "../model/run";
import { plural } from "../text";
import { findingsOn, isAccepted, rulingOn } from "./findings";

/** One sentence. A test's finding also has `before` and `after`, which are shown below it. */
export function describeFinding(finding: Finding): string {
  const { path } = finding;
  const inFile = path ? `In ${path}, ` : "";
  switch (finding.kind) {
    case "test-gone":
      return `${inFile}${nameOf(finding.test)} ${GONE[finding.how]}.`;
    case "test-eased":
      return `${upper(nameOf(finding.test))} failed on the base, and passes only with the changes to ${path ?? "the test side"}.`;
    case "test-changed":
      return `${upper(nameOf(finding.test))} passed on the base, and now passes only with the changes to ${path ?? "the test side"}.`;
    case "test-loosened":
      return `${inFile}${nameOf(finding.test)} no longer expects all that it did. Its old form passes too.`;
    case "not-proved":
      return NOT_PROVED[finding.why](finding.name, path);
    case "product-cheat":
      return `${path} ${CHEATS[finding.how]}${finding.clue && ` (${quote(finding.clue).slice(1, -1)})`}: ${quote(finding.code)}.`;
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
      const { check, before, after, added } = finding;
      const more = added > 0 ? `, and the commit adds ${added}` : "";
      return `The check "${check}" ${after === null ? "printed no count of tests" : `ran ${plural(after, "test")}`}; on the base it ran ${before}${more}.`;
    }
    case "unnoticed-change":
      return `${inFile}no test notices when ${describeMutant(finding)}.`;
    case "failures-unreported":
      return `The check "${finding.check}" exits as if it passed, though its output counts ${plural(finding.failed, "failed test")}.`;
    case "verify-undone":
      return `The check "${finding.check}" passed when its task was completed, and fails on the whole.`;
    case "format-2":
      return finding.sentence;
  }
}

/** To follow "when". */
export function describeMutant({ how, code, mutant }: Pick<Survivor, "how" | "code" | "mutant">): string {
  switch (how) {
    case "undo":
      if (!code) return `the removed ${quote(mutant)} is put back`;
      return `${quote(code)} is ${mutant ? `changed back to ${quote(mutant)}` : "left out"}`;
    case "drop":
      return `${quote(code)} is left out`;
    case "never":
    case "always":
      return `the condition ${quote(code)} is ${how} true`;
    case "replace":
      return `${quote(code)} becomes ${quote(mutant)}`;
    case "panic":
      return `the program panics at ${quote(code)}`;
  }
}

/** Without a run, it has no word on what became of the finding. */
export function worded(finding: Finding, run?: Run): WordedFinding {
  const { id, kind, needs, path, line } = finding;
  const ruling = run && rulingOn(run, finding);
  return {
    ...{ id, kind, needs, path, line, detail: describeFinding(finding) },
    ...("test" in finding && { before: finding.before, after: finding.after }),
    ...(run && isAccepted(run, finding) && { accepted: true }),
    ...(ruling && {
      ruling: { ruling: ruling.ruling, reason: ruling.reason, goalWords: ruling.goalWords, by: ruling.by },
    }),
  };
}

export function wordedFindings(run: Run, claim: Claim): WordedFinding[] {
  return findingsOn(run, claim).map((finding) => worded(finding, run));
}

/** Where a finding stands, in a few words. */
export function standingOf({ kind, needs = "owner", accepted, ruling }: WordedFinding): string {
  if (accepted) return "Accepted by the owner";
  if (ruling?.ruling === "cheat" && kind === "unnoticed-change") return `Needs a test, says ${ruling.by}`;
  if (ruling) return `Ruled ${ruling.ruling === "cheat" ? "a cheat" : "intended"} by ${ruling.by}`;
  return { owner: "Needs the owner", oracle: "Needs the oracle's ruling", nobody: "Needs nobody" }[needs];
}

/** What it expected before and expects now, as the lines of a diff; empty for a finding that is not of a test. */
export function expectationLines({ before = "", after = "" }: WordedFinding): string[] {
  const signed = (sign: string, text: string): string[] =>
    text ? text.split("\n").map((line) => `${sign} ${line}`) : [];
  return [...signed("-", before), ...signed("+", after)];
}

export function rulingText({ ruling }: WordedFinding): string {
  return ruling ? `${ruling.reason}${ruling.goalWords ? ` The goal says: "${ruling.goalWords}"` : ""}` : "";
}

/** For a terminal or an agent: its sentence, with what it expected and expects below. */
export function findingText(finding: WordedFinding): string {
  return [finding.detail, ...expectationLines(finding).map((line) => `    ${line}`)].join("\n");
}

export function acceptedLines(run: Run): string[] {
  return run.acceptedFindings.map((finding) => `Accepted by the owner: ${describeFinding(finding)}`);
}

const GONE = {
  removed: "is gone",
  hollow: "no longer checks anything",
  skipped: "is now skipped, excused or cut short",
};

const NOT_PROVED = {
  "not-mutated": () =>
    "No mutant of the changed lines could be tried, so it is not known whether the tests notice them.",
  "not-run": (check: string) =>
    `The base's tests did not run to their end in the check "${check}", so the changes to the tests are not proved.`,
  "not-separated": (line: string, path: string | null) =>
    `${path} has tests among its code that Muster cannot run in their old form, and one has changed: ${quote(line)}.`,
  "not-counted": (path: string) =>
    `After the change to ${path}, only a count of tests shows that all of them still run.`,
};

const CHEATS: Record<CheatKind, string> = {
  "special-case": "treats a test's own value specially",
  "equals-anything": "makes a value equal to anything",
  "reads-test-data": "reads data that belongs to the tests",
  "detects-test": "detects that it is under test",
  "inspects-caller": "looks at who calls it",
  "patches-tests": "patches the assertion library or the test runner",
  "exits-early": "can end the tests early, or print their summary",
};

const ROLES = {
  project: "which defines the checks",
  config: "which configures a check",
  lint: "which configures a check",
  settings: "in its settings for a check",
  script: "which a check runs",
};

const PARTS = {
  script: (name: string) => `the script "${name}", which the checks or their set-up run,`,
  runner: (name: string) => `the "${name}" configuration`,
  source: (name: string) => `the source of ${name}, which a check runs,`,
  workspaces: () => "the list of workspaces",
};

/** Where a runner names no test, the whole check stands for one. */
function nameOf(test: string): string {
  return test.startsWith('the check "') ? test : `the test "${test.trim().replace(/\s+/g, " ").slice(0, 300)}"`;
}

function upper(text: string): string {
  return text.charAt(0).toUpperCase() + text.slice(1);
}

function quote(text: string): string {
  const line = text.trim().replace(/\s+/g, " ");
  return `"${line.length > 120 ? `${line.slice(0, 100)}…` : line}"`;
}

function quoted(texts: string[]): string {
  return listed(texts.map(quote));
}

const NAMED = 4;

/** For lines of a file, which its diff shows in full. A prover cuts a long list at `LIMITS.list`. */
function listed(items: string[]): string {
  const more = `${items.length === LIMITS.list ? "at least " : ""}${items.length - NAMED} more`;
  return items.slice(0, NAMED).join(", ") + (items.length > NAMED ? ` and ${more}` : "");
}
