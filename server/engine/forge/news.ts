// What on a pull request is new, and for the team.

import { failureTitle, failureWords, oneLine, type Quotable, remarkWords } from "../../context/forge-words";
import type { Topic } from "../../core/model/forge";
import { headline, plural, short } from "../../core/text";
import { ForgeRefusal } from "../../forges/api";
import type { Forge, Head, Job, Pull } from "../../forges/forge";
import { isMusters, writersOf } from "../../forges/voices";
import { STATUS_NAME } from "../../report/forge-answers";

/** `id` is the same at every look. `words` may fetch a log, so it waits until a round needs it. */
export type News = Topic & { id: string; words(): Promise<Quotable> };

/** `ignored` are the ids of new comments by people without write access. */
export type Reading = { news: News[]; ignored: string[]; summary: string };

/** Enough of a comment for the owner, and its author, to know which one is meant. */
const EXCERPT = 80;

export async function readNews(forge: Forge, head: Head, pull: Pull, seen: string[]): Promise<Reading> {
  const jobs = (await forge.jobs(head, pull.commit)).filter(({ name }) => name !== STATUS_NAME);
  const failures = jobs.flatMap((job): News[] => {
    const id = `job/${pull.commit}/${job.name}`;
    if (job.state !== "failed" || seen.includes(id)) return [];
    return [{ id, title: failureTitle(job.name), words: async () => failureWords(job, await logOf(job)) }];
  });
  const remarks = (await forge.remarks(pull.number)).filter((each) => each.text.trim() && !isMusters(each));
  const fresh = remarks.filter(
    ({ id, isSettled }) => !isSettled && !seen.includes(id) && !seen.includes(ignoredId(id)),
  );
  const writers = await writersOf(forge, fresh);
  const asked = fresh
    .filter(({ author }) => writers.has(author.name))
    .sort((a, b) => Date.parse(a.at) - Date.parse(b.at))
    .map(({ id, author, text, place, thread }): News => {
      const words = remarkWords({ by: author.name, text, place });
      return {
        id,
        title: `${words.title}: ${headline(oneLine(words.text), EXCERPT)}`,
        thread,
        words: async () => words,
      };
    });
  const ignored = fresh.flatMap(({ id, author }) => (writers.has(author.name) ? [] : ignoredId(id)));
  const strangers = ignored.length + remarks.filter(({ id }) => seen.includes(ignoredId(id))).length;
  const comments = `${plural(remarks.length, "comment")}${strangers > 0 ? ` (${strangers} left out, from people without write access)` : ""}`;
  return {
    news: [...failures, ...asked],
    ignored,
    summary: `${short(pull.commit)} has ${describeJobs(jobs)}, and ${comments}`,
  };
}

function ignoredId(id: string): string {
  return `ignored/${id}`;
}

/** A log may have expired, or belong to a service outside the forge. */
function logOf(job: Job): Promise<string> {
  return job.log().catch((error: unknown) => (error instanceof ForgeRefusal ? "" : Promise.reject(error)));
}

function describeJobs(jobs: Job[]): string {
  const counts = (["failed", "pending", "passed"] as const).flatMap((state) => {
    const count = jobs.filter((job) => job.state === state).length;
    return count > 0 ? `${count} ${state}` : [];
  });
  return jobs.length === 0 ? "no CI job" : `${plural(jobs.length, "CI job")} (${counts.join(", ")})`;
}
