// What a run knows of its forge: the issue that it came from, and its pull request.

import { z } from "zod";

const text = z.string();

export const Issue = z.object({ number: z.int(), url: text, title: text });
export type Issue = z.infer<typeof Issue>;

const Name = text.trim().min(1).max(200);
const Time = z.iso.datetime();

const BRANCH_PLACEHOLDERS = ["run", "issue", "title"];

export const DEFAULT_ROUNDS = 5;
/** What the owner is offered once they are used up. */
export const MORE_ROUNDS = 3;

export const PullRequestChoices = z.object({
  draft: z.boolean().optional(),
  /** The branch that is pushed, in which `{run}`, `{issue}` and `{title}` are filled in. By default it is the run's own. */
  branch: Name.refine(
    (name) => !/[{}]/.test(BRANCH_PLACEHOLDERS.reduce((rest, each) => rest.replaceAll(`{${each}}`, ""), name)),
    "its placeholders are {run}, {issue} and {title}",
  ).optional(),
  /** The branch that it goes into, if not the run's target. */
  base: Name.optional(),
  /** The git remote that gets the pull request, and the one that gets its branch. */
  remote: Name.optional(),
  fork: Name.optional(),
  /** Whether commits get the owner's `Signed-off-by`. By default git's `format.signOff` decides. */
  signoff: z.boolean().optional(),
  /** Whether Muster answers CI, reviews and conflicts, and how many rounds of that it does before it asks. */
  follow: z.boolean().optional(),
  rounds: z.int().min(0).max(999).optional(),
});
export type PullRequestChoices = z.infer<typeof PullRequestChoices>;

/** The choices of remotes and branches, with the defaults filled in. */
export const PullRequestRoute = z.object({ remote: text, base: text, fork: text, branch: text });
export type PullRequestRoute = z.infer<typeof PullRequestRoute>;

/** `pushed` is the commit on the forge, which has the files of the run's `commit`. Without a `number`, Muster cannot watch it. */
export const PullRequest = z.object({
  url: text,
  number: z.int().optional(),
  state: z.enum(["open", "merged", "closed"]).default("open"),
  title: text.optional(),
  commit: text,
  pushed: text.optional(),
  at: Time,
});
export type PullRequest = z.infer<typeof PullRequest>;

/** `remote` is a commit of the forge's branch. `local` has its files in the run's own history, on `base`. */
const Twins = z.object({ remote: text, local: text, base: text });
export type Twins = z.infer<typeof Twins>;

/** `passes` is whether it will by itself. `variable` is where the server has the token that the forge refuses. */
export const ForgeFault = z.object({
  error: text,
  fix: text,
  passes: z.boolean(),
  variable: text.nullable(),
  at: Time,
});
export type ForgeFault = z.infer<typeof ForgeFault>;

/** Something on the forge that a round took up. `thread` is where its answer goes, if not under the pull request. */
const Topic = z.object({ title: text, thread: text.optional() });
export type Topic = z.infer<typeof Topic>;

const Note = z.object({ text, at: Time }).nullable().default(null);

/** What the owner chose to have pushed and posted, and how far Muster has got with it. */
export const Publishing = z.object({
  choices: PullRequestChoices,
  /** Muster is to push, and to open a pull request if there is none, as soon as the run ships. */
  due: z.boolean().default(false),
  /** The owner's title, until the pull request has it. */
  title: text.nullable().default(null),
  /** Settled by the first push. */
  route: PullRequestRoute.nullable().default(null),
  /** The latest commit of the forge's branch that the run holds. */
  held: Twins.nullable().default(null),
  /** A push that is under way, so that after a crash Muster knows its own commit from a reviewer's. */
  pushing: Twins.nullable().default(null),
  /** Someone else has pushed to the branch, so Muster never replaces its history. */
  isShared: z.boolean().default(false),
  /** The ids of the comments, failures and conflicts that need no more attention. */
  seen: z.array(text).default([]),
  rounds: z.int().default(0),
  /** The round that has yet to be answered. `failed` is set once Muster has posted that it proved nothing. */
  round: z
    .object({ id: text, topics: z.array(Topic), failed: z.boolean(), at: Time })
    .nullable()
    .default(null),
  /** What waits because the rounds are used up. */
  waiting: z
    .object({ titles: z.array(text), at: Time })
    .nullable()
    .default(null),
  saw: Note,
  did: Note,
  fault: ForgeFault.nullable().default(null),
});
export type Publishing = z.infer<typeof Publishing>;
