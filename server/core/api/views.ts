// What the HTTP API gives. Its OpenAPI description is made from these schemas.

import { z } from "zod";
import { Call } from "../model/call";
import { Outcome, Reason } from "../model/ending";
import { InputSpec } from "../model/factory";
import { Grant } from "../model/grant";
import { Need } from "../model/need";
import { ALIASES } from "../model/profiles";
import { CheckSpec, Project } from "../model/project";
import { NetworkSetting } from "../model/rules";
import { Run, Sandbox } from "../model/run";
import { RuntimeName, Team } from "../model/team";
import { DigestTime, SecondVendorSetting } from "./inputs";
import { WordedRun } from "./worded-run";

const text = z.string();
const texts = z.array(text);

/** The body of every answer that is not 2xx. `fields` are those of the request that are wrong, by their dotted paths. */
export const ApiError = z.object({
  error: text,
  fix: text,
  fields: z.array(z.object({ path: text, error: text })).optional(),
});
export type ApiError = z.infer<typeof ApiError>;

export const GrantView = Grant.extend({ uses: z.int(), usedAt: text.nullable() });
export type GrantView = z.infer<typeof GrantView>;

/** A grant that would have answered past calls: `approved` by the owner, or `refused` by unattended runs. */
export const SuggestedGrant = Grant.pick({ id: true, repo: true, covers: true, label: true }).extend({
  kind: Grant.shape.kind.extract(["exact", "pattern"]),
  critical: z.boolean(),
  approved: z.int(),
  refused: z.int(),
  /** How many runs made those calls. */
  runs: z.int(),
  example: z.object({ text, reason: text, fingerprint: text }),
});
export type SuggestedGrant = z.infer<typeof SuggestedGrant>;

export const AuditEntry = Call.extend({ seq: z.int(), runId: text });
export type AuditEntry = z.infer<typeof AuditEntry>;

export const GrantEntry = z.object({ type: z.enum(["grant.made", "grant.revoked"]), at: text, grant: Grant });
export type GrantEntry = z.infer<typeof GrantEntry>;

/** Newest first. If there are more, ask again with `before`. `grants` are those of the time that its calls span. */
export const AuditPage = z.object({
  entries: z.array(AuditEntry),
  grants: z.array(GrantEntry),
  before: z.int().nullable(),
});
export type AuditPage = z.infer<typeof AuditPage>;

/** How a run's files differ now from what it was launched with. With an `obstacle`, it can go on only as launched. */
export const DefinitionDrift = z.object({
  hash: text,
  changes: z.array(z.object({ field: text, was: text.nullable(), now: text.nullable() })),
  obstacle: text.nullable(),
});
export type DefinitionDrift = z.infer<typeof DefinitionDrift>;

/**
 * What keeps Muster itself from going on, such as a full disk. It clears by itself once the cause is gone.
 * With `damage` it tells of stored data that cannot be read, and stays until it is dismissed by that id.
 */
export const Fault = ApiError.extend({ runId: text.nullable(), damage: text.optional() });
export type Fault = z.infer<typeof Fault>;

/** A command of an agent's, a process that one left in the `background`, a check or a set-up. `bytes` is its memory. */
export const RunningCommand = z.object({
  id: text,
  seat: text.nullable(),
  command: text,
  kind: z.enum(["command", "background", "check", "setup", "mutation"]),
  startedAt: text,
  /** When it last printed, if that is known. */
  outputAt: text.nullable(),
  bytes: z.number().nullable(),
});
export type RunningCommand = z.infer<typeof RunningCommand>;

/** Bytes by run. Landing or archiving frees `work`; `kept` is the report and the agents' conversations. */
export const DiskUse = z.record(text, z.object({ work: z.number(), kept: z.number() }));
export type DiskUse = z.infer<typeof DiskUse>;

export const LaunchPreview = z.object({
  /** `folder` is where in the repository the run would start; empty for the root. */
  repo: z.object({
    root: text,
    folder: text,
    name: text,
    branch: text.nullable(),
    commit: text,
    subject: text,
    dirty: z.boolean(),
  }),
  project: Project,
  /** Where the set-up and checks came from: `.muster/muster.yaml`, `package.json`, `Cargo.toml` and so on. */
  sources: texts,
  teams: z.array(Team),
  /** By the team's name, its oracles that name no program or model. */
  openOracles: z.record(text, texts),
  /** The project's team files that cannot be used, each with the name that it seems meant to have. */
  brokenTeams: z.array(ApiError.extend({ name: text })),
  /** Ignored files that look like settings. `project.copy` starts as what the last run here chose, unless the file says. */
  likelyCopies: texts,
  /** Checks that could be added: the pre-commit hook. */
  offeredChecks: z.array(CheckSpec),
  /** What the project's rules allow beyond the defaults. Until it is accepted, a run goes without it. */
  loosenings: z.object({ lines: texts, accepted: z.boolean() }),
  sandbox: Sandbox,
  /** The hosts from which the project's packages come. */
  registries: texts,
  /** What the owner last chose here in place of the open network. Null if the project's file limits the network itself. */
  lastNetwork: NetworkSetting.nullable(),
  /** False if the project's file makes every run private. */
  storeBodies: z.boolean(),
});
export type LaunchPreview = z.infer<typeof LaunchPreview>;

/** `models` is empty where any name may be right. A null alias leaves the program's own default. */
const SignedIn = z.object({
  ready: z.literal(true),
  models: texts,
  aliases: z.record(z.enum(ALIASES), text.nullable()),
  subscription: z.boolean(),
});
/** `command` is one that the user can run in a terminal to sign in. */
const SignedOut = z.object({ ready: z.literal(false), cause: text, fix: text, command: text.nullable() });
export type Account = z.infer<typeof SignedIn | typeof SignedOut>;

/** `installed` is false for a program that is missing or too old; one that is installed can rehearse. */
const installation = {
  runtime: RuntimeName,
  title: text,
  /** The one vendor whose models it uses, or null if it serves many. */
  maker: text.nullable(),
  reportsCost: z.boolean(),
  installed: z.boolean(),
  version: text.nullable(),
  tested: z.object({ oldest: text, newest: text }),
  warning: text.nullable(),
};
export const Readiness = z.union([SignedIn.extend(installation), SignedOut.extend(installation)]);
export type Readiness = z.infer<typeof Readiness>;

export const RunSummary = Run.pick({
  id: true,
  goal: true,
  repo: true,
  startedAt: true,
  endedAt: true,
  archived: true,
  private: true,
}).extend({
  team: text,
  rehearsal: z.boolean(),
  status: z.enum(["running", "paused", "landed", ...Outcome.options]),
  /** Its latest claim changes nothing, so there is nothing to land. */
  unchanged: z.boolean(),
  /** One line on what is going on, or on how it ended. */
  line: text,
  cost: z.number().nullable(),
  /** Whether some of that cost is worked out from list prices, as on a subscription. */
  estimated: z.boolean(),
});
export type RunSummary = z.infer<typeof RunSummary>;

/** `dir` is the folder on which Muster was opened. Needs are oldest first, and runs newest first. */
export const HomeView = z.object({
  dir: text,
  needs: z.array(Need),
  runs: z.array(RunSummary),
  /** With a `limit`: how many runs all pages have, and the runs that `needs` name, whichever page those are on. */
  total: z.int().optional(),
  needing: z.array(RunSummary).optional(),
  /** With a `limit`: how many more ended runs need the owner, after those whose needs this page holds. */
  more: z.int().optional(),
  /** With a `limit`: every repository that has a run. */
  repos: texts.optional(),
});
export type HomeView = z.infer<typeof HomeView>;

/** `output` is the last of it, once it has failed. */
export const Preview = z.object({
  commit: text,
  url: text,
  state: z.enum(["starting", "ready", "failed"]),
  output: text,
});
export type Preview = z.infer<typeof Preview>;

/** `report` is the report folder. */
export const RunView = z.object({ run: WordedRun, report: text, preview: Preview.nullable() });
export type RunView = z.infer<typeof RunView>;

/** A unified diff. `at` is the commit or tree on its new side. */
export const Diff = z.object({ patch: text, truncated: z.boolean(), at: text });
export type Diff = z.infer<typeof Diff>;

/** A piece of a check's output. Ask again from `next`; `skipped` bytes before `text` were left out. */
export const Output = z.object({ text, next: z.int(), skipped: z.int() });
export type Output = z.infer<typeof Output>;

export const RunResult = z.object({
  run: text,
  outcome: Outcome,
  reasons: z.array(Reason),
  branch: text,
  commit: text,
  report: text,
  /** Of several attempts, the number of the one whose commit that is. */
  attempt: z.int().optional(),
  /** Of a question. */
  answer: text.optional(),
  /** If the team has an output schema. */
  output: z.unknown().optional(),
  /** What the team says, if it has changed nothing. */
  explanation: text.optional(),
  /** The address of its pull request, and what keeps Muster from opening or updating that. */
  pullRequest: text.optional(),
  pullRequestFault: ApiError.optional(),
});
export type RunResult = z.infer<typeof RunResult>;

/** A file of a run. `at` is a commit, a tree or `report`. */
export const Artifact = z.object({ at: text, path: text });
export type Artifact = z.infer<typeof Artifact>;

/** Text has `text`, an image a data URL in `url`, and HTML also the `url` at which it may be framed. */
export const FileView = z.object({
  kind: z.enum(["text", "markdown", "json", "html", "image", "binary", "too-large"]),
  bytes: z.int(),
  text: text.optional(),
  url: text.optional(),
});
export type FileView = z.infer<typeof FileView>;

/** What an entry of evidence points to. `words` is one that is no reference at all. */
export const Reference = z.discriminatedUnion("kind", [
  Artifact.extend({ kind: z.literal("file"), line: z.int().nullable() }),
  z.object({ kind: z.literal("check"), id: text }),
  z.object({ kind: z.literal("task"), id: text }),
  z.object({ kind: z.literal("missing"), why: text }),
  z.object({ kind: z.literal("words") }),
]);
export type Reference = z.infer<typeof Reference>;

/** `line` is where the fault is, if it is on one. */
export const TeamCheck = z.object({
  team: Team.nullable(),
  fault: ApiError.extend({ line: z.int().nullable() }).nullable(),
});
export type TeamCheck = z.infer<typeof TeamCheck>;

/** `file` is its name in .muster/teams; a built-in team has none. */
export const TeamFile = TeamCheck.extend({ name: text, file: text.nullable(), source: text });
export type TeamFile = z.infer<typeof TeamFile>;

/** `failure` is why the last call of the webhook failed, if it did. */
export const SettingsView = z.object({
  webhook: text.nullable(),
  afterSeconds: z.number(),
  failure: text.nullable(),
  suggestByModel: z.boolean(),
  secondVendor: SecondVendorSetting,
  digest: DigestTime.nullable(),
});
export type SettingsView = z.infer<typeof SettingsView>;

/** With a `fault`, its files cannot be used, and the rest is empty. Its history leaves rehearsals' cost out. */
export const FactoryView = z.object({
  name: text,
  description: text,
  folder: text,
  builtIn: z.boolean(),
  fault: ApiError.nullable(),
  goal: text,
  inputs: z.record(text, InputSpec),
  /** The folder of the repository in which its runs start, if it names one. */
  start: text.optional(),
  team: Team.nullable(),
  history: z.object({
    /** One page of them, if a page was asked for. All else is of every run. */
    runs: z.array(RunSummary),
    total: z.int(),
    batches: z.int(),
    /** Whether every run was a rehearsal, and whether a subscription covered some of the cost. */
    rehearsal: z.boolean(),
    estimated: z.boolean(),
    ended: z.int(),
    shipped: z.int(),
    medianMs: z.number().nullable(),
    meanCost: z.number().nullable(),
  }),
});
export type FactoryView = z.infer<typeof FactoryView>;

/** Texts, by their paths in `folder`. */
export const Files = z.object({ folder: text, files: z.record(text, text) });
export type Files = z.infer<typeof Files>;
