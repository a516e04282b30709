// A forge's issues: finding them, and reading one as a goal.

import { readForgeSettings } from "../../config/project/project-file";
import { issueGoal, oneLine } from "../../context/forge-words";
import { Problem } from "../../core/errors";
import { LIMITS } from "../../core/limits";
import type { Issue } from "../../core/model/forge";
import type { Forge, IssueText } from "../../forges/forge";
import { locateForge, notOnForge } from "../../forges/locate";
import { isMusters, writersOf } from "../../forges/voices";
import { remoteOf } from "../../workspace/remotes";
import { currentBranch, rootOf } from "../../workspace/repository";

/** Open issues only, oldest first. A Problem of the kind `unavailable` passes by itself. */
export async function findIssues(
  repo: string,
  which: { label: string } | { number: number },
  remote?: string,
): Promise<Issue[]> {
  const { forge, project } = await forgeWithIssues(await rootOf(repo), remote);
  const found = "number" in which ? [await openIssue(forge, project, which.number)] : await forge.issues(which.label);
  if (!found)
    throw new Problem(
      `${project} has no label "${"label" in which && which.label}".`,
      "Check its spelling, or make the label and give it to the issues.",
      "not-found",
    );
  // One that is opened while the pages are read pushes another onto the next page too.
  const once = new Map(found.map((issue) => [issue.number, issueOf(issue)]));
  return [...once.values()].sort((a, b) => a.number - b.number);
}

/**
 * The owner has chosen the issue, so its own text counts whoever wrote it. Anyone can add a comment afterwards, so only
 * those of people with write access do. `note` is what the owner adds.
 */
export async function readIssue(
  repo: string,
  number: number,
  { note, remote }: { note: string | undefined; remote?: string | undefined },
): Promise<{ issue: Issue; goal: string }> {
  const { forge, project } = await forgeWithIssues(repo, remote);
  const found = await openIssue(forge, project, number);
  const all = (await forge.issueComments(number)).filter((each) => !isMusters(each));
  const writers = await writersOf(forge, [found, ...all]);
  const comments = all.flatMap(({ author: { name }, text }) => (writers.has(name) ? { by: name, text } : []));
  const [issue, by] = [issueOf(found), found.author.name];
  const words = { by, text: found.text, byWriter: writers.has(by), comments, leftOut: all.length - comments.length };
  const goal = issueGoal({ ...issue, ...words, note });
  if (goal.length <= LIMITS.text) return { issue, goal };
  throw new Problem(
    `With issue #${number}, the goal has more than ${LIMITS.text} characters.`,
    "Add less to the issue.",
  );
}

async function forgeWithIssues(repo: string, wanted: string | undefined): Promise<{ forge: Forge; project: string }> {
  const settings = await readForgeSettings(repo);
  const { remote } = await remoteOf(repo, (await currentBranch(repo)) ?? "HEAD", wanted ?? settings.remote);
  const place = await locateForge(repo, remote, settings);
  if (!place.project) throw notOnForge(remote);
  return { forge: place.kind.connect(place), project: place.project };
}

async function openIssue(forge: Forge, project: string, number: number): Promise<IssueText> {
  const issue = await forge.issue(number);
  if (!issue)
    throw new Problem(
      `${project} has no issue #${number}.`,
      "Check the number. A pull request is not an issue.",
      "not-found",
    );
  if (!issue.isOpen)
    throw new Problem(
      `Issue #${number} of ${project} is closed.`,
      `Reopen it at ${issue.url}, or choose another.`,
      "conflict",
    );
  return issue;
}

function issueOf({ number, title, url }: Issue): Issue {
  return { number, title: oneLine(title), url };
}
