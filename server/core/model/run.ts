// A run and all that it holds. These schemas are the stored format: a new field needs a default.

import { z } from "zod";
import { LIMITS } from "../limits";
import { AttemptCount, Attempts } from "./attempts";
import { Call } from "./call";
import { Fullness } from "./context";
import { Ending } from "./ending";
import { Check, Claim, Verdict } from "./evidence";
import { Exam } from "./exam";
import { FromFactory, SaveFactoryInput } from "./factory";
import { Finding } from "./finding";
import { Issue, Publishing, PullRequest } from "./forge";
import { Grant } from "./grant";
import { LeftBehind } from "./left-behind";
import { Saved } from "./left-out";
import { CheckSpec, InsidePath, Project } from "./project";
import { ProviderWait } from "./provider-wait";
import { Rehearsal } from "./rehearsal";
import { NetworkSetting } from "./rules";
import { Leaving, Shift } from "./takeover";
import { Brief, Discovery, Job, Plan, Question, Task } from "./task";
import { Budget, Fallback, Mode, Profile, Program, RuntimeName, Specialist, Team } from "./team";
import { Urgency } from "./tools";

const Time = z.iso.datetime();

/** Why a seat cannot go on without the owner. */
export const SeatTrouble = z.object({
  kind: z.enum(["setup", "launch", "dialog", "hook", "exited", "provider", "stalled"]),
  cause: z.string(),
  /** The last output of whatever failed. */
  output: z.string(),
  fix: z.string(),
});
export type SeatTrouble = z.infer<typeof SeatTrouble>;

/** What a seat can owe its run. */
export const OwedWork = z.enum(["claim", "verdict", "goal", "plan", "handover"]);
export type OwedWork = z.infer<typeof OwedWork>;

export const Seat = z
  .object({
    id: z.string(),
    /** The agent or specialist of which it is a copy. */
    agent: z.string().optional(),
    /** The task that it works on or reviews, or the job that it does; both are null for an agent's own seat. */
    task: z.string().nullable().default(null),
    job: z.string().nullable().default(null),
    /** The number of its attempt at the goal. */
    attempt: z.int().default(1),
    /** The commit from which that work starts. */
    from: z.string().nullable().default(null),
    /** Its work is over. Its program is ended, and then its worktree is `cleared` away. */
    retired: z.boolean().default(false),
    cleared: z.boolean().default(false),
    /** The owner has changed its mode, for which its program `restarts` when its turn ends. */
    switched: z.boolean().default(false),
    restarts: z.boolean().default(false),
    paused: z.boolean().default(false),
    /** When its program has died of late. */
    crashes: z.array(Time).default([]),
    /** Digests of its latest calls, and the loop that they make, if they do. */
    recent: z.array(z.string()).default([]),
    circling: z.object({ label: z.string(), count: z.int(), at: Time }).nullable().default(null),
    mode: Mode,
    runtime: RuntimeName,
    /** What runs in it, if that is not what its agent's entry in the team says. */
    program: Program.nullable().default(null),
    /** Its program is being ended, for another to take over. */
    leaving: Leaving.nullable().default(null),
    /** The programs that had it before, oldest first. */
    earlier: z.array(Shift).default([]),
    /** Of the agent's program: `new` has none running yet, and `interrupted` follows a person's Esc, and in `quota` its provider has no more to give for now. */
    state: z.enum(["new", "starting", "working", "idle", "interrupted", "quota", "exited"]),
    since: Time,
    trouble: SeatTrouble.nullable(),
    worktree: z.string(),
    /** The commit at which its worktree was set up; null before that. */
    commit: z.string().nullable(),
    /** The claim that an oracle was last asked to judge. */
    review: z.string().nullable(),
    /** Its files as the set-up left them, as a git tree. No claim commits what the set-up did. */
    setupTree: z.string().nullable(),
    /** When that set-up ended, in milliseconds. What changed in its worktree after that is its own doing. */
    setUpAt: z.number().nullable().default(null),
    /** How many times its program has been started. */
    launches: z.int(),
    reminders: z.int(),
    /** Its last call if that failed or was denied, and how many times in a row. */
    failing: z.object({ fingerprint: z.string(), label: z.string(), count: z.int(), at: Time }).nullable(),
    model: z.string().nullable(),
    /** Null is unknown, never zero. */
    tokens: z.number().nullable(),
    cost: z.number().nullable(),
    /** The cost of those answers that had a price. Limits count it when the whole is unknown. */
    pricedCost: z.number().default(0),
    /** On a subscription, `cost` is only an estimate of what the same use would cost by the token. */
    subscription: z.boolean(),
    /** Muster has worked out some of its cost from list prices, since its program reports only tokens. */
    estimated: z.boolean().default(false),
    turns: z.int(),
    /** Null is unknown. */
    fullness: Fullness.nullable().default(null),
    compactions: z.int().default(0),
    /** The golden rules for which its last claim was refused. */
    breaks: z.array(z.string()).default([]),
    /** The time that it has spent working, up to `since`. */
    workedMs: z.number(),
    /** When it was at work: from, to. */
    turnsAt: z.array(z.tuple([Time, Time])).default([]),
    budget: Budget,
    /** When a used-up quota resets, if its provider has said. */
    resetsAt: Time.nullable(),
    providerWait: ProviderWait.nullable().default(null),
    /** It has ended its turn to wait for a command of its own, whose end will wake it. */
    awaitsCommand: z.boolean().default(false),
    /** It has something to do, and as many agents as the machine's cap allows are at work. */
    awaitsPlace: z.boolean().default(false),
    /** Its program is to be ended, or has `ended`, while the run waits for the owner. Its `calls` go on waiting. */
    rest: z
      .object({ ended: z.boolean(), calls: z.array(z.object({ id: z.string(), digest: z.string() })) })
      .nullable()
      .default(null),
    /** Digests of the calls that the owner approved while it rested. It may make each once more. */
    approved: z.array(z.string()).default([]),
  })
  .transform((seat) => ({ ...seat, agent: seat.agent ?? seat.id }));
export type Seat = z.infer<typeof Seat>;

export const Message = z.object({
  id: z.string(),
  /** A seat, or `owner`. */
  from: z.string(),
  /** A seat, `owner`, or a room as `#name`. */
  to: z.string(),
  context: z.string(),
  ask: z.string().nullable(),
  evidence: z.array(z.string()),
  /** The commit or tree that its author had in front of them, into which its evidence points. */
  seen: z.string().optional(),
  urgency: Urgency,
  blocker: z.string().nullable(),
  replyTo: z.string().nullable(),
  /** The message that answered this one's ASK or BLOCKER. */
  answer: z.string().nullable(),
  /** Set once a private run has forgotten its words: the SHA-256 of `[context, ask, blocker]` as JSON. */
  hash: z.string().nullable().default(null),
  /** How often its readers have been reminded to answer. */
  reminders: z.int().default(0),
  at: Time,
});
export type Message = z.infer<typeof Message>;

/** Text on its way into an agent. It is `delivered` only once the agent's own events say so. */
export const Delivery = z.object({
  id: z.string(),
  seat: z.string(),
  kind: z.enum(["kickoff", "review", "message", "signal", "reminder"]),
  /** The message that it carries, or the claim that it is about. */
  about: z.string().nullable(),
  /** What a reminder or a warning presses for. The gardener drops it unread once that no longer holds. */
  topic: z.union([OwedWork, z.literal("limit")]).optional(),
  /** One line for the feed. */
  title: z.string(),
  text: z.string(),
  /** Whether it reaches a busy agent after its current tool, or waits for the turn to end. */
  interrupts: z.boolean(),
  state: z.enum(["queued", "delivered", "dropped"]),
  /** How many programs had left the seat when it was delivered, if any had. */
  shift: z.int().optional(),
  at: Time,
});
export type Delivery = z.infer<typeof Delivery>;

export const Sandbox = z.union([
  z.object({ kind: z.enum(["bubblewrap", "seatbelt"]) }),
  z.object({ kind: z.null(), cause: z.string(), fix: z.string() }),
]);
export type Sandbox = z.infer<typeof Sandbox>;

/** What a launch chooses, beside the files. */
export const LaunchChoices = z.object({
  /** A team's name, or the path of a team file. */
  team: z.string().min(1).default("pair"),
  /** A factory's name or folder. It gives the goal, team and plan, with `values` for its inputs. */
  factory: z.string().min(1).optional(),
  values: z.record(z.string(), z.unknown()).optional(),
  /** Where in the repository the agents start, if not where the factory or `repo` says. */
  folder: InsidePath.optional(),
  /** These three replace what the project's file says, or what was detected. */
  setup: z.string().nullable().optional(),
  checks: z.array(CheckSpec).max(LIMITS.list).optional(),
  copy: z.array(z.string().min(1)).max(LIMITS.list).optional(),
  /** The path of a rehearsal script: absolute, or relative to the repository. */
  rehearsal: z.string().min(1).optional(),
  /** These three outrank the team's file. */
  profile: Profile.optional(),
  agents: z
    .record(
      z.string(),
      z.object({ runtime: RuntimeName.optional(), model: z.string().min(1).optional(), fallback: Fallback.optional() }),
    )
    .optional(),
  /** Whether an oracle for which nobody has named a program is from another vendor. Without this, the owner's setting says. */
  secondVendor: z.boolean().optional(),
  budget: Budget.optional(),
  /** How many seats try the goal apart. In `agents`, the further ones are `builder-2`, `builder-3` and so on. */
  attempts: AttemptCount.optional(),
  /** Replaces the project's `policy.sandbox.network`, whether it allows less or more. */
  network: NetworkSetting.optional(),
  /** With false, the run is private whatever its files say. */
  storeBodies: z.boolean().optional(),
});

export const Definition = z.object({
  /** `standIn` runs the agents that name no runtime, since Pi was not ready at launch. */
  choices: LaunchChoices.extend({ standIn: RuntimeName.optional() }),
  /** A digest of what cannot change: the goal, base, input, plan and rehearsal. */
  start: z.string(),
  /** All else that affects the run, each value by its dotted path. */
  fields: z.record(z.string(), z.string()),
  hash: z.string(),
});
export type Definition = z.infer<typeof Definition>;

export const RunFacts = z.object({
  id: z.string(),
  goal: z.string(),
  /** The issue from which the goal was read. */
  issue: Issue.optional(),
  /** It was launched with a question, and so with one read-only task. Rules ask the task, and not this. */
  question: z.boolean().default(false),
  brief: Brief.nullable().default(null),
  /** What the team's input schema describes. */
  input: z.unknown().optional(),
  /** What the owner asked for after the run had ended, and what it had landed as by then. One `from` the forge quotes others. */
  followUps: z
    .array(
      z.object({
        text: z.string(),
        from: z.literal("forge").optional(),
        /** The part of one from the forge that people with write access wrote. */
        asked: z.string().optional(),
        landed: z.string().nullable(),
        at: Time,
      }),
    )
    .default([]),
  /** The notes that the owner gave with decisions, such as sending a claim back. `on` is the occasion. */
  remarks: z.array(z.object({ text: z.string(), on: z.string(), at: Time })).default([]),
  /** The work that no claim holds, which Muster saved from its worktrees. */
  saved: z.array(Saved).default([]),
  /** Only in a run that has several. */
  attempts: Attempts.optional(),
  /** The examiner's claims, oldest first. */
  exams: z.array(Exam).default([]),
  /** The owner lets the work go on without an exam. */
  examWaived: z.boolean().default(false),
  /** Time in which it did not run, which no limit counts. */
  restedMs: z.number().default(0),
  /** The root of the owner's checkout. */
  repo: z.string(),
  /** Where in it the agents start; empty for the root. */
  folder: z.string(),
  base: z.string(),
  /** A commit of the target that is being merged in. It becomes the base with the first claim that holds it. */
  nextBase: z.string().nullable().default(null),
  /** What the work must hold in place of `nextBase`, if the target was rewritten: see `bridgeTo`. */
  bridge: z.string().optional(),
  /** The base at launch, if the target did not hold it even then. */
  apartBase: z.string().optional(),
  /** The commit whose checks the owner accepted, if the base had none. Later ones are compared with it. */
  checksFrom: z.string().nullable(),
  branch: z.string(),
  /** The owner's branch at launch, into which the run lands; null on a detached head. */
  target: z.string().nullable(),
  team: Team,
  /** Those that its agents can reach. */
  specialists: z.array(Specialist).default([]),
  project: Project,
  factory: FromFactory.nullable().default(null),
  /** What an agent suggests saving the run as. */
  proposedFactory: SaveFactoryInput.extend({ by: z.string() }).nullable().default(null),
  definition: Definition.nullable().default(null),
  /** When it last took changed files in. What a check showed before that is not used again. */
  adoptedAt: Time.optional(),
  /** It keeps only hashes of delivered messages. */
  private: z.boolean().default(false),
  /** Empty in a private run, whose script is read from its file. */
  rehearsal: Rehearsal.nullable(),
  unattended: z.boolean(),
  /** It is unattended, and has once waited for a worker as long as it may. */
  waitedForWorkers: z.boolean().default(false),
  /** The most seconds that the machine gives to one claim's mutants, as of the launch; null for no limit of its own. */
  mutationCap: z.number().nullable().default(0),
  sandbox: Sandbox,
  budget: Budget,
  /** Whether the limit on cost leaves out what a subscription covers. */
  meteredOnly: z.boolean(),
  /** The limits that have been announced as near or reached. */
  alerts: z.array(z.string()),
  /** What the owner should know, such as an untested version of a program or a stale layer. */
  warnings: z.array(z.string()),
  /** The project's loosenings that this run goes without, because the owner had not accepted them. */
  unaccepted: z.array(z.string()),
  /** The window of pre-approval, as it was given. */
  authorization: Grant.nullable(),
  startedAt: Time,
  endedAt: Time.nullable(),
  /** How it ended, and what the ship gate said then. Null while it goes on. */
  ending: Ending.nullable().default(null),
  stopped: z.boolean(),
  pausedAt: Time.nullable().default(null),
  /** It came from the queue, so the day's cap on cost pauses it, and its agents rest while it waits. */
  queued: z.boolean().default(false),
  /** When that cap last paused it, unless Muster has resumed it since. */
  cappedAt: Time.nullable().default(null),
  /** Since when a queued run's clocks stand still: see `withClock`. */
  stillAt: Time.nullable().default(null),
  /** What kept Muster itself from going on, and so ended an unattended run. */
  failure: z.string().nullable().default(null),
  /** A landing that is under way, so that a crash in the middle of it can be told from one before it. */
  landing: z.object({ branch: z.string(), commit: z.string() }).nullable().default(null),
  /** Set once an ended run's processes are gone. */
  closed: z.boolean(),
  acceptedFindings: z.array(Finding).default([]),
  override: z.object({ commit: z.string(), reason: z.string(), at: Time }).nullable(),
  landed: z.object({ branch: z.string(), commit: z.string(), at: Time }).nullable(),
  leftBehind: LeftBehind.optional(),
  pullRequest: PullRequest.nullable().default(null),
  publishing: Publishing.optional(),
  archived: z.boolean(),
});
export type RunFacts = z.infer<typeof RunFacts>;

/** The lists of a run, each in the order in which its items were made. */
export const RunLists = z.object({
  seats: z.array(Seat),
  tasks: z.array(Task),
  messages: z.array(Message),
  deliveries: z.array(Delivery),
  claims: z.array(Claim),
  checks: z.array(Check),
  verdicts: z.array(Verdict),
  questions: z.array(Question),
  plans: z.array(Plan),
  discoveries: z.array(Discovery),
  jobs: z.array(Job),
  /** Only those that wait for the owner; the rest are read from the store. */
  calls: z.array(Call),
});
export type RunLists = z.infer<typeof RunLists>;

export const Run = RunFacts.extend(RunLists.shape);
export type Run = RunFacts & RunLists;

export const NO_ITEMS: RunLists = {
  ...{ seats: [], tasks: [], messages: [], deliveries: [], claims: [], checks: [], verdicts: [], calls: [] },
  ...{ questions: [], plans: [], discoveries: [], jobs: [] },
};
