// What Muster asks of a forge. Each folder beside this file answers it for one kind of forge.

import type { Issue } from "../core/model/forge";

/** `url` is the forge's address, and `project` the repository's path there. Both are empty for a remote on the disk. */
export type ForgePlace = { repo: string; url: string; project: string };

/** `id` and `role` are whatever else the forge needs to say whether they may write. */
export type Author = { name: string; id?: number; role?: string | undefined };

/** A comment, or the text of a review. Its `id` is unique among a pull request's remarks. */
export type Remark = {
  id: string;
  author: Author;
  text: string;
  at: string;
  /** The forge's own handle for the thread in which an answer belongs, if the remark has one. */
  thread?: string;
  /** The file and line that it is about, as `path:line`. */
  place?: string;
  /** It asks for nothing: it is an approval, or its thread is resolved. */
  isSettled?: boolean;
};

export type IssueText = Issue & { author: Author; text: string; isOpen: boolean };

/** The branch that a pull request comes from, in the repository itself or in a fork. */
export type Head = { project: string; branch: string };

export type Pull = {
  number: number;
  url: string;
  state: "open" | "merged" | "closed";
  body: string;
  isDraft: boolean;
  commit: string;
  /** Forges also say this of drafts, and while they are still working it out. */
  mayConflict: boolean;
};

type NewPull = { head: Head; base: string; title: string; body: string; isDraft: boolean };

/** A CI job or commit status. `log` is empty if the forge has none for it. */
export type Job = {
  name: string;
  state: "passed" | "failed" | "pending";
  summary: string;
  url: string;
  log(): Promise<string>;
};

type CommitStatus = { name: string; passes: boolean; summary: string };

export type Forge = {
  /** The name of the account that Muster acts as. */
  account(): Promise<string>;
  mayWrite(author: Author): Promise<boolean>;
  /** The open issues that have the label; null if there is no such label. */
  issues(label: string): Promise<Issue[] | null>;
  /** Null if there is none, or if the number is a pull request's. */
  issue(number: number): Promise<IssueText | null>;
  issueComments(number: number): Promise<Remark[]>;
  /** The open ones, and at least those that were closed of late. */
  pullsFrom(head: Head): Promise<Pull[]>;
  open(pull: NewPull): Promise<Pick<Pull, "number" | "url">>;
  edit(
    pull: Pick<Pull, "number" | "url" | "isDraft">,
    text: { title: string | undefined; body: string },
  ): Promise<void>;
  pull(number: number): Promise<Pull>;
  remarks(number: number): Promise<Remark[]>;
  comment(number: number, text: string, thread: string | undefined): Promise<void>;
  jobs(head: Head, commit: string): Promise<Job[]>;
  setStatus(head: Head, commit: string, status: CommitStatus): Promise<void>;
};

export type ForgeKind = {
  /** The names of hosts that are this kind of forge. */
  hosts: RegExp;
  /** Asks a host with any other name what it is, with no token. */
  answersAt?(url: string): Promise<boolean>;
  /** Whether a repository's path can have more parts than an owner and a name. */
  hasSubgroups: boolean;
  /** Where a repository keeps the template of its pull requests, the preferred place first. */
  templates: RegExp[];
  /** What git needs to reach the forge's repositories, beside the owner's own settings. */
  gitSettings?(url: string): Record<string, string>;
  connect(place: ForgePlace): Forge;
};
