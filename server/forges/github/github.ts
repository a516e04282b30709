// GitHub, through `gh`.

import { z } from "zod";
import { type Api, createApi, nullOn, Words } from "../api";
import type { Forge, ForgeKind, ForgePlace, Job, Pull, Remark } from "../forge";
import { type Program, programFailure, programTransport, runProgram } from "../program";

const GH: Program = {
  name: "gh",
  hostVariable: "GH_HOST",
  env: { GH_PROMPT_DISABLED: "1", GH_NO_UPDATE_NOTIFIER: "1" },
};

const User = z.object({ login: z.string() });
const Written = z.object({
  id: z.int(),
  user: User.nullable(),
  author_association: z.string().optional(),
  body: Words,
});
const Comment = Written.extend({ created_at: z.string() });
const Review = Written.extend({ state: z.string(), submitted_at: Words });
const LineComment = Comment.extend({
  ...{ path: z.string(), line: z.int().nullish(), original_line: z.int().nullish() },
  ...{ in_reply_to_id: z.int().nullish(), pull_request_review_id: z.int().nullish() },
});

const Issue = Written.extend({
  ...{ number: z.int(), html_url: z.string(), title: z.string(), state: z.string() },
  pull_request: z.unknown().optional(),
});

const PullRequest = z.object({
  ...{ number: z.int(), html_url: z.string(), body: Words, state: z.enum(["open", "closed"]) },
  ...{ merged_at: z.string().nullish(), mergeable: z.boolean().nullish(), draft: z.boolean().default(false) },
  head: z.object({ sha: z.string() }),
});

const CheckRun = z.object({
  ...{ id: z.int(), name: z.string(), conclusion: z.string().nullable(), html_url: Words },
  output: z.object({ title: Words, summary: Words, text: Words }),
  app: z.object({ slug: Words }).nullish(),
});
const Status = z.object({ context: z.string(), state: z.string(), description: Words, target_url: Words });

export const github: ForgeKind = {
  hosts: /github|\.ghe\.com$/,
  hasSubgroups: false,
  templates: ["\\.github/", "", "docs/"].map(
    (folder) => new RegExp(`^${folder}pull_request_template(\\.md|\\.txt)?$`, "i"),
  ),
  connect,
};

function connect(place: ForgePlace): Forge {
  const { repo, url, project } = place;
  const api = createApi(programTransport(GH, place), "per_page=100");
  const root = `repos/${project}`;
  const comments = async (number: number): Promise<Remark[]> =>
    (await api.all(`${root}/issues/${number}/comments`, Comment)).map((each) =>
      remarkOf("comment", each, each.created_at),
    );
  return {
    account: async () => (await api.get("user", User)).login,
    async mayWrite({ name, role }) {
      const path = `${root}/collaborators/${encodeURIComponent(name)}/permission`;
      const ask = () => api.get(path, z.object({ permission: z.string() })).catch(nullOn(404));
      const told = await ask().then((answer) => answer?.permission ?? "none", nullOn(403));
      // GitHub tells that only to those who may push. A contributor from a fork sees no more than the author's badge.
      return told ? ["admin", "write"].includes(told) : ["OWNER", "MEMBER", "COLLABORATOR"].includes(role ?? "");
    },
    async issues(label) {
      const name = encodeURIComponent(label);
      if (!(await found(api, root, `labels/${name}`, z.unknown()))) return null;
      return (await api.all(`${root}/issues?state=open&labels=${name}`, Issue))
        .filter(({ pull_request }) => !pull_request)
        .map(({ number, title, html_url }) => ({ number, title, url: html_url }));
    },
    async issue(number) {
      const issue = await found(api, root, `issues/${number}`, Issue);
      if (!issue || issue.pull_request) return null;
      const { author, text } = remarkOf("issue", issue, "");
      return { number, title: issue.title, url: issue.html_url, author, text, isOpen: issue.state === "open" };
    },
    issueComments: comments,
    async pullsFrom(head) {
      const from = encodeURIComponent(`${head.project.split("/")[0]}:${head.branch}`);
      return (await api.all(`${root}/pulls?state=all&head=${from}`, PullRequest)).map(pullOf);
    },
    // With `gh pr`, since that also works where only gh knows which repository the remote is.
    async open({ head, base, title, body, isDraft }) {
      const from = head.project === project ? head.branch : `${head.project.split("/")[0]}:${head.branch}`;
      const args = ["pr", "create", `--head=${from}`, `--base=${base}`, `--title=${title}`, "--body-file=-"];
      const more = [...(isDraft ? ["--draft"] : []), ...(project ? [`--repo=${new URL(url).host}/${project}`] : [])];
      const printed = await runProgram(GH, repo, [...args, ...more], body);
      const [, made] =
        (printed.failed
          ? /already exists:?\s+(https?:\/\/\S+)/.exec(printed.stderr)
          : /^(https?:\/\/\S+)$/m.exec(printed.stdout)) ?? [];
      if (!made) throw programFailure(GH, url, printed);
      return { url: made, number: Number(/\d+$/.exec(made)?.[0] ?? 0) };
    },
    async edit(pull, { title, body }) {
      if (project) return void (await api.write("PATCH", `${root}/pulls/${pull.number}`, { title, body }, z.unknown()));
      const printed = await runProgram(
        GH,
        repo,
        ["pr", "edit", pull.url, ...(title ? [`--title=${title}`] : []), "--body-file=-"],
        body,
      );
      if (printed.failed) throw programFailure(GH, url, printed);
    },
    pull: async (number) => pullOf(await api.get(`${root}/pulls/${number}`, PullRequest)),
    remarks: async (number) => [...(await comments(number)), ...(await reviewRemarks(api, `${root}/pulls/${number}`))],
    async comment(number, body, thread) {
      const path = thread ? `pulls/${number}/comments/${thread}/replies` : `issues/${number}/comments`;
      await api.write("POST", `${root}/${path}`, { body }, z.unknown());
    },
    jobs: (_head, commit) => jobsOn(api, root, commit),
    async setStatus(head, commit, { name, passes, summary }) {
      const status = { context: name, state: passes ? "success" : "failure", description: summary };
      const post = (to: string) => api.write("POST", `repos/${to}/statuses/${commit}`, status, z.unknown());
      if (!(await post(project).catch(nullOn(403, 404)))) await post(head.project);
    },
  };
}

/** Null if the repository has no such thing. GitHub answers alike for a repository that the token cannot see, which throws. */
async function found<Value>(api: Api, root: string, path: string, schema: z.ZodType<Value>): Promise<Value | null> {
  const value = await api.get(`${root}/${path}`, schema).catch(nullOn(404, 410));
  if (!value) await api.get(root, z.unknown());
  return value;
}

function remarkOf(kind: string, { id, user, author_association, body }: z.infer<typeof Written>, at: string): Remark {
  return { id: `${kind}/${id}`, author: { name: user?.login ?? "ghost", role: author_association }, text: body, at };
}

function pullOf({
  number,
  html_url,
  state,
  merged_at,
  body,
  draft,
  head,
  mergeable,
}: z.infer<typeof PullRequest>): Pull {
  return {
    number,
    url: html_url,
    state: merged_at ? "merged" : state,
    body,
    isDraft: draft,
    commit: head.sha,
    mayConflict: mergeable === false,
  };
}

async function reviewRemarks(api: Api, pull: string): Promise<Remark[]> {
  const reviews = await api.all(`${pull}/reviews`, Review);
  const unsent = reviews.filter(({ state }) => state === "PENDING");
  const lines = await api.all(`${pull}/comments`, LineComment);
  return [
    ...reviews
      .filter((review) => !unsent.includes(review))
      .map((each) => ({
        ...remarkOf("review", each, each.submitted_at),
        isSettled: ["APPROVED", "DISMISSED"].includes(each.state),
      })),
    ...lines
      .filter(({ pull_request_review_id }) => !unsent.some(({ id }) => id === pull_request_review_id))
      .map((each) => ({
        ...remarkOf("line", each, each.created_at),
        thread: `${each.in_reply_to_id ?? each.id}`,
        place: [each.path, each.line ?? each.original_line].filter(Boolean).join(":"),
      })),
  ];
}

async function jobsOn(api: Api, root: string, commit: string): Promise<Job[]> {
  const runs = await api.all(`${root}/commits/${commit}/check-runs`, CheckRun, "check_runs");
  const statuses = await api.all(`${root}/commits/${commit}/status`, Status, "statuses");
  const stateOf = (word: string | null): Job["state"] =>
    word === null || word === "pending"
      ? "pending"
      : ["failure", "error", "timed_out"].includes(word)
        ? "failed"
        : "passed";
  return [
    ...runs.map(({ id, name, conclusion, html_url, output, app }) => ({
      ...{ name, state: stateOf(conclusion), summary: output.title, url: html_url },
      log: async () =>
        app?.slug === "github-actions"
          ? api.text(`${root}/actions/jobs/${id}/logs`)
          : `${output.summary}\n${output.text}`,
    })),
    ...statuses.map(({ context, state, description, target_url }) => ({
      ...{ name: context, state: stateOf(state), summary: description, url: target_url },
      log: async () => "",
    })),
  ];
}
