// Gitea and Forgejo, through their API.

import { z } from "zod";
import { type Api, createApi, nullOn, Words } from "../api";
import type { Forge, ForgeKind, ForgePlace, Job, Pull, Remark } from "../forge";
import { mayWrite } from "./access";
import { answersAt, giteaTransport, gitSettings } from "./transport";

/** The start of a title that makes a draft. */
const DRAFT = "WIP: ";

const User = z.object({ login: z.string() });
const Author = User.nullable().transform((user) => ({ name: user?.login ?? "" }));
const Label = z.object({ name: z.string() });
const Comment = z.object({ id: z.int(), user: Author, body: Words, created_at: z.string() });

const Issue = z.object({
  ...{ number: z.int(), html_url: z.string(), title: z.string(), body: Words, state: z.string(), user: Author },
  labels: z.array(Label).nullish(),
  pull_request: z.unknown().optional(),
});

const PullRequest = z.object({
  ...{ number: z.int(), html_url: z.string(), body: Words, state: z.enum(["open", "closed"]) },
  ...{ merged: z.boolean(), mergeable: z.boolean(), draft: z.boolean().default(false) },
  head: z.object({ label: z.string(), sha: z.string(), repo: z.object({ full_name: z.string() }).nullish() }),
});

const Review = z.object({
  ...{ id: z.int(), user: Author, body: Words, state: z.string(), submitted_at: z.string() },
  ...{ dismissed: z.boolean(), comments_count: z.int() },
});

const LineComment = Comment.extend({
  ...{ path: z.string(), position: z.int(), original_position: z.int(), commit_id: z.string() },
  resolver: User.nullish(),
});

/** Gitea has no request for a reply. A comment on the same line joins that line's conversation. */
const Thread = z.object({ path: z.string(), new_position: z.int(), old_position: z.int(), commit: z.string() });

const Status = z.object({ context: z.string(), status: z.string(), description: Words, target_url: Words });

export const gitea: ForgeKind = {
  hosts: /gitea|forgejo|^codeberg\.org$/,
  answersAt,
  hasSubgroups: false,
  templates: ["", "\\.forgejo/", "\\.gitea/", "\\.github/"].map(
    (folder) => new RegExp(`^${folder}pull_request_template\\.md$`, "i"),
  ),
  gitSettings,
  connect,
};

function connect({ url, project }: ForgePlace): Forge {
  const api = createApi(giteaTransport(url), "limit=50");
  const root = `repos/${project}`;
  const comments = async (number: number): Promise<Remark[]> =>
    (await api.all(`${root}/issues/${number}/comments`, Comment)).map(remarkOf);
  return {
    account: async () => (await api.get("user", User)).login,
    mayWrite: ({ name }) => mayWrite(api, root, name),
    async issues(wanted) {
      const isIt = ({ name }: { name: string }): boolean => name.toLowerCase() === wanted.toLowerCase();
      const ofOwner = () => api.all(`orgs/${project.split("/")[0]}/labels`, Label).catch(nullOn(403, 404));
      const own = (await api.all(`${root}/labels`, Label)).find(isIt);
      const label = own ?? (await ofOwner())?.find(isIt);
      if (!label) return null;
      // Gitea drops a filter that it cannot match, and then lists every issue.
      const filter = label.name.includes(",") ? "" : `&labels=${encodeURIComponent(label.name)}`;
      return (await api.all(`${root}/issues?state=open&type=issues${filter}`, Issue))
        .filter(({ labels }) => labels?.some(isIt))
        .map(({ number, title, html_url }) => ({ number, title, url: html_url }));
    },
    async issue(number) {
      const issue = await api.get(`${root}/issues/${number}`, Issue).catch(nullOn(404));
      if (!issue) await api.get(root, z.unknown());
      if (!issue || issue.pull_request) return null;
      const { title, html_url, user, body, state } = issue;
      return { number, title, url: html_url, author: user, text: body, isOpen: state === "open" };
    },
    issueComments: comments,
    async pullsFrom(head) {
      const open = await api.all(`${root}/pulls?state=open`, PullRequest);
      const closed = await api.get(`${root}/pulls?state=closed&sort=recentupdate&limit=20`, z.array(PullRequest));
      return [...open, ...closed]
        .filter(
          ({ head: { label, repo } }) =>
            label === head.branch && repo?.full_name.toLowerCase() === head.project.toLowerCase(),
        )
        .map(pullOf);
    },
    async open({ head, base, title, body, isDraft }) {
      const from = head.project === project ? head.branch : `${head.project.split("/")[0]}:${head.branch}`;
      const fields = { head: from, base, title: isDraft ? DRAFT + title : title, body };
      return pullOf(await api.write("POST", `${root}/pulls`, fields, PullRequest));
    },
    async edit({ number, isDraft }, { title, body }) {
      await api.write(
        "PATCH",
        `${root}/pulls/${number}`,
        { title: title && (isDraft ? DRAFT + title : title), body },
        z.unknown(),
      );
    },
    pull: async (number) => pullOf(await api.get(`${root}/pulls/${number}`, PullRequest)),
    remarks: async (number) => [...(await comments(number)), ...(await reviewRemarks(api, `${root}/pulls/${number}`))],
    async comment(number, body, thread) {
      if (!thread) return void (await api.write("POST", `${root}/issues/${number}/comments`, { body }, z.unknown()));
      const { commit, ...line } = Thread.parse(JSON.parse(thread));
      const review = { event: "COMMENT", commit_id: commit, comments: [{ ...line, body }] };
      await api.write("POST", `${root}/pulls/${number}/reviews`, review, z.unknown());
    },
    async jobs(_head, commit) {
      return (await api.all(`${root}/commits/${commit}/status`, Status, "statuses")).map(
        ({ context, status, description, target_url }): Job => ({
          name: context,
          state: status === "pending" ? "pending" : ["failure", "error"].includes(status) ? "failed" : "passed",
          summary: description,
          url: target_url.startsWith("/") ? new URL(target_url, url).href : target_url,
          log: () => actionsLog(api, root, commit, target_url),
        }),
      );
    },
    async setStatus(head, commit, { name, passes, summary }) {
      const status = { context: name, state: passes ? "success" : "failure", description: summary };
      const post = (to: string) => api.write("POST", `repos/${to}/statuses/${commit}`, status, z.unknown());
      if (!(await post(project).catch(nullOn(403, 404)))) await post(head.project);
    },
  };
}

function remarkOf({ id, user, body, created_at }: z.infer<typeof Comment>): Remark {
  return { id: `comment/${id}`, author: user, text: body, at: created_at };
}

function pullOf({ number, html_url, state, merged, body, draft, head, mergeable }: z.infer<typeof PullRequest>): Pull {
  return {
    number,
    url: html_url,
    state: merged ? "merged" : state,
    body,
    isDraft: draft,
    commit: head.sha,
    mayConflict: !mergeable,
  };
}

async function reviewRemarks(api: Api, pull: string): Promise<Remark[]> {
  const remarks: Remark[] = [];
  for (const { id, user, body, state, submitted_at, dismissed, comments_count } of await api.all(
    `${pull}/reviews`,
    Review,
  )) {
    if (state === "PENDING") continue;
    const isSettled = dismissed || state === "APPROVED";
    remarks.push({ id: `review/${id}`, author: user, text: body, at: submitted_at, isSettled });
    for (const comment of comments_count > 0
      ? await api.get(`${pull}/reviews/${id}/comments`, z.array(LineComment))
      : []) {
      const { path, position, original_position, commit_id, resolver } = comment;
      const thread = { path, new_position: position, old_position: original_position, commit: commit_id };
      const place = `${path}:${position || original_position}`;
      remarks.push({ ...remarkOf(comment), place, thread: JSON.stringify(thread), isSettled: Boolean(resolver) });
    }
  }
  return remarks;
}

/** The status of an Actions job links to its page, which names the run by its number and the job by its place in the run. */
async function actionsLog(api: Api, root: string, commit: string, page: string): Promise<string> {
  const [, number, place] = /\/actions\/runs\/(\d+)\/jobs\/(\d+)$/.exec(page) ?? [];
  if (!number) return "";
  const runs = await api.all(
    `${root}/actions/runs?head_sha=${commit}`,
    z.object({ id: z.int(), html_url: Words }),
    "workflow_runs",
  );
  const run = runs.find(({ html_url }) => html_url.endsWith(`/actions/runs/${number}`));
  const jobs = run
    ? await api.all(`${root}/actions/runs/${run.id}/jobs`, z.object({ id: z.int(), html_url: Words }), "jobs")
    : [];
  const job = jobs.find(({ html_url }) => html_url.endsWith(`/jobs/${place}`));
  return job ? api.text(`${root}/actions/jobs/${job.id}/logs`) : "";
}
