// Claims, and the evidence on them. These schemas are the stored format: a new field needs a default.

import { z } from "zod";
import { ClaimSize } from "./attempts";
import { GoldenBreach } from "./context";
import { Dispute, ExamOnClaim } from "./exam";
import { Finding, Ruling } from "./finding";
import { LargeFile, LeftOut } from "./left-out";
import { MutationProgress } from "./mutation";
import { Project } from "./project";
import { Joined } from "./task";
import { TestSide } from "./test-side";
import { VerdictResult } from "./tools";

const Time = z.iso.datetime();

export const Claim = z.object({
  id: z.string(),
  seat: z.string(),
  /** Empty for the whole of a plan. */
  task: z.string(),
  /** The number of the attempt at that task. */
  attempt: z.int().default(1),
  /** It is of the whole run, of one task of a plan, or of that task merged with those before it. */
  scope: z.enum(["run", "task", "merge"]).default("run"),
  /** The merged claim that its commit builds on; null for the base. */
  after: z.string().nullable().default(null),
  /** The claims of other tasks that a merge holds too, and proves with its own. */
  batch: z.array(z.object({ task: z.string(), claim: z.string() })).default([]),
  /** It completed its task, and the run's branch moved to it. */
  merged: z.boolean().default(false),
  /** It was landed before a follow-up, which starts from a new base. */
  past: z.boolean().default(false),
  commit: z.string(),
  /** The base on which it was made; set once the run has moved to another. */
  base: z.string().optional(),
  output: z.unknown().optional(),
  /** The files that it changes and its task does not list. */
  strays: z.array(z.string()).default([]),
  /** What its author's worktree held that its commit does not. */
  leftOut: z.array(LeftOut).default([]),
  large: z.array(LargeFile).default([]),
  /** The files for whose earlier contents its history was squashed. */
  withdrawn: z.array(z.string()).default([]),
  /** Its new and changed tests, and a commit of the base with only those. */
  newTests: z
    .object({ files: z.array(z.string()), commit: z.string() })
    .nullable()
    .default(null),
  /** Only in a run with several attempts, as is `otherTests`: the commits of its code with the new tests of the claims `of`. */
  size: ClaimSize.optional(),
  otherTests: z.array(z.object({ of: z.string(), commit: z.string() })).optional(),
  /** Null if it leaves the test side alone. */
  testSide: TestSide.nullable().default(null),
  /** Null until the exam is laid over it, and in a team that has no examiner. */
  exam: ExamOnClaim.nullable().default(null),
  dispute: Dispute.nullable().default(null),
  /** Of golden rules that only warn. */
  breaches: z.array(GoldenBreach).default([]),
  /** The names of the tests that it adds and removes. */
  testChanges: z
    .object({ added: z.array(z.string()), removed: z.array(z.string()) })
    .default({ added: [], removed: [] }),
  summary: z.string(),
  evidence: z.array(z.string()),
  /** What the provers saw in its diff. */
  findings: z.array(Finding).default([]),
  /** The set-up and checks that it brings to a project that has none. */
  proposes: Project.pick({ folder: true, setup: true, checks: true }).nullable(),
  /** If its seat has changed programs: the files that the one which made the claim had changed. */
  ownFiles: z.array(z.string()).optional(),
  /** What sent it back to its author, if anything did. */
  returnedBy: z.enum(["checks", "oracle", "owner", "conflict"]).nullable(),
  /** What was merged into its author's worktree since. */
  joined: Joined.optional(),
  /** The checks sent it back only for tests that fail on the base too, which costs no round. */
  free: z.boolean().default(false),
  at: Time,
});
export type Claim = z.infer<typeof Claim>;

export const TestCounts = z.object({ passed: z.int(), failed: z.int(), skipped: z.int() });
export type TestCounts = z.infer<typeof TestCounts>;

/** One run of one command on one commit. */
export const Check = z.object({
  id: z.string(),
  /**
   * `verify` runs a task's Verify commands. `new-tests` runs a check on the base with a claim's tests, and `base-tests` on
   * the claim's code with the base's tests. `mutation` runs the tests on each mutant of the claim. `exam` runs a check on
   * the base with the acceptance tests, and `without-exam` on the builder's own commit. `other-tests` runs a check on
   * the claim's code with another attempt's new tests.
   */
  kind: z.enum([
    "setup",
    "check",
    "verify",
    "new-tests",
    "base-tests",
    "mutation",
    "exam",
    "without-exam",
    "other-tests",
  ]),
  name: z.string(),
  command: z.string(),
  commit: z.string(),
  /** The claim that it proves; null on the base. */
  claim: z.string().nullable(),
  /** Set for the set-up of a seat's worktree; null on a clean checkout. */
  seat: z.string().nullable(),
  status: z.enum(["queued", "running", "passed", "failed", "timed-out", "cancelled", "not-needed"]),
  /** How it ended, when not well: "exited with 1". */
  note: z.string().nullable(),
  /** Null when the output does not count tests. */
  tests: TestCounts.nullable(),
  /** The tests that its output names as failed. */
  failures: z.array(z.string()),
  /** The tests that its output names as skipped. */
  skips: z.array(z.string()).optional(),
  /** Its runner says that it gave up at a failure, so the tests after that did not run. */
  stoppedEarly: z.boolean().optional(),
  /** How far a `mutation` has got, and its survivors. */
  mutation: MutationProgress.optional(),
  /** It could not run, for a cause that is not in the commit. */
  blocked: z.boolean(),
  /** It did not run, and has the result and output of this check on the same tree. */
  sameAs: z.string().optional(),
  /** The worker on which it ran; null for the server's own machine. */
  worker: z.string().nullable().default(null),
  startedAt: Time.nullable(),
  endedAt: Time.nullable(),
});
export type Check = z.infer<typeof Check>;

export const Verdict = z.object({
  id: z.string(),
  seat: z.string(),
  task: z.string(),
  claim: z.string(),
  commit: z.string(),
  result: VerdictResult,
  summary: z.string(),
  blocking: z.array(z.string()),
  notes: z.array(z.string()),
  rulings: z.array(Ruling).default([]),
  /** The ids of the findings that needed a ruling and got none. Until they have one, the review is not over. */
  unruled: z.array(z.string()).default([]),
  /** Its oracle was answered with the claim's surviving mutants, and may change it until its turn ends. */
  provisional: z.boolean().optional(),
  at: Time,
});
export type Verdict = z.infer<typeof Verdict>;
