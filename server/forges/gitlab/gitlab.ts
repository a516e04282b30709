// GitLab, through `glab`. Its merge requests are what Muster calls pull requests.

import { z } from "zod";
import { createApi, nullOn, Words } from "../api";
import type { Forge, ForgeKind, ForgePlace, Job, Pull, Remark } from "../forge";
import { type Program, programTransport } from "../program";

const GLAB: Program = {
  name: "glab",
  hostVariable: "GITLAB_HOST",
  env: { GLAB_NO_PROMPT: "1", GLAB_CHECK_UPDATE: "false" },
};

/** The start of a title that makes a draft. */
const DRAFT = "Draft: ";
/** The access level of a Developer, the lowest role that may push. */
const DEVELOPER = 30;

const User = z.object({ id: z.int(), username: z.string() }).transform(({ id, username }) => ({ id, name: username }));
const Project = z.object({ id: z.int() });
const Issue = z.object({
  iid: z.int(),
  web_url: z.string(),
  title: z.string(),
  description: Words,
  state: z.string(),
  author: User,
});

const Note = z.object({
  ...{ id: z.int(), author: User, body: Words, created_at: z.string(), system: z.boolean() },
  ...{ resolved: z.boolean().nullish(), internal: z.boolean().nullish() },
  position: z.object({ new_path: Words, new_line: z.int().nullish(), old_line: z.int().nullish() }).nullish(),
});
const Discussion = z.object({ id: z.string(), notes: z.array(Note) });

const MergeRequest = z.object({
  ...{
    iid: z.int(),
    web_url: z.string(),
    description: Words,
    state: z.string(),
    sha: Words,
    source_project_id: z.int().nullable(),
  },
  ...{ draft: z.boolean().default(false), has_conflicts: z.boolean().default(false) },
});

const Status = z.object({
  ...{ id: z.int(), name: z.string(), status: z.string(), description: Words, target_url: Words },
  allow_failure: z.boolean().default(false),
});

export const gitlab: ForgeKind = {
  hosts: /gitlab/,
  hasSubgroups: true,
  templates: [/^\.gitlab\/merge_request_templates\/default\.md$/i],
  connect,
};

function rootOf(project: string): string {
  return `projects/${encodeURIComponent(project)}`;
}

function connect(place: ForgePlace): Forge {
  const api = createApi(programTransport(GLAB, place), "per_page=100");
  const root = rootOf(place.project);
  const remarksIn = async (path: string): Promise<Remark[]> =>
    (await api.all(`${root}/${path}/discussions`, Discussion)).flatMap(remarksOf);
  return {
    account: async () => (await api.get("user", User)).name,
    async mayWrite({ id }) {
      const member = await api.get(`${root}/members/all/${id}`, z.object({ access_level: z.int() })).catch(nullOn(404));
      return member !== null && member.access_level >= DEVELOPER;
    },
    async issues(wanted) {
      const labels = await api.all(
        `${root}/labels?search=${encodeURIComponent(wanted)}`,
        z.object({ name: z.string() }),
      );
      const label =
        labels.find(({ name }) => name === wanted) ??
        labels.find(({ name }) => name.toLowerCase() === wanted.toLowerCase());
      if (!label) return null;
      const issues = await api.all(`${root}/issues?state=opened&labels=${encodeURIComponent(label.name)}`, Issue);
      return issues.map(({ iid, title, web_url }) => ({ number: iid, title, url: web_url }));
    },
    async issue(number) {
      const issue = await api.get(`${root}/issues/${number}`, Issue).catch(nullOn(404));
      if (!issue) return api.get(root, Project).then(() => null);
      const { title, web_url, author, description, state } = issue;
      return { number, title, url: web_url, author, text: description, isOpen: state === "opened" };
    },
    issueComments: (number) => remarksIn(`issues/${number}`),
    async pullsFrom(head) {
      const { id } = await api.get(rootOf(head.project), Project);
      const all = await api.all(
        `${root}/merge_requests?source_branch=${encodeURIComponent(head.branch)}`,
        MergeRequest,
      );
      return all.filter(({ source_project_id }) => source_project_id === id).map(pullOf);
    },
    async open({ head, base, title, body, isDraft }) {
      const fields = {
        ...{ source_branch: head.branch, target_branch: base, target_project_id: (await api.get(root, Project)).id },
        ...{ title: isDraft ? DRAFT + title : title, description: body },
      };
      return pullOf(await api.write("POST", `${rootOf(head.project)}/merge_requests`, fields, MergeRequest));
    },
    async edit({ number, isDraft }, { title, body }) {
      const fields = { title: title && (isDraft ? DRAFT + title : title), description: body };
      await api.write("PUT", `${root}/merge_requests/${number}`, fields, z.unknown());
    },
    pull: async (number) => pullOf(await api.get(`${root}/merge_requests/${number}`, MergeRequest)),
    remarks: (number) => remarksIn(`merge_requests/${number}`),
    async comment(number, body, thread) {
      await api.write(
        "POST",
        `${root}/merge_requests/${number}/${thread ? `discussions/${thread}/` : ""}notes`,
        { body },
        z.unknown(),
      );
    },
    async jobs({ project }, commit) {
      const statuses = await api.all(`${rootOf(project)}/repository/commits/${commit}/statuses`, Status);
      return statuses.map((status) => ({
        ...{ name: status.name, state: stateOf(status), summary: status.description, url: status.target_url },
        log: () => api.text(`${rootOf(project)}/jobs/${status.id}/trace`),
      }));
    },
    async setStatus({ project, branch }, commit, { name, passes, summary }) {
      const status = { name, ref: branch, state: passes ? "success" : "failed", description: summary };
      await api.write("POST", `${rootOf(project)}/statuses/${commit}`, status, z.unknown());
    },
  };
}

/** Internal notes are left out, since what an agent makes of them would be published. */
function remarksOf({ id: thread, notes }: z.infer<typeof Discussion>): Remark[] {
  return notes
    .filter(({ system, internal }) => !system && !internal)
    .map(({ id, author, body, created_at, resolved, position }) => ({
      ...{ id: `note/${id}`, author, text: body, at: created_at, thread, isSettled: resolved === true },
      ...(position && { place: [position.new_path, position.new_line ?? position.old_line].filter(Boolean).join(":") }),
    }));
}

function pullOf({ iid, web_url, state, description, draft, sha, has_conflicts }: z.infer<typeof MergeRequest>): Pull {
  const known = state === "merged" || state === "closed" ? state : "open";
  return {
    number: iid,
    url: web_url,
    state: known,
    body: description,
    isDraft: draft,
    commit: sha,
    mayConflict: has_conflicts,
  };
}

function stateOf({ status, allow_failure }: z.infer<typeof Status>): Job["state"] {
  if (status === "failed" && !allow_failure) return "failed";
  return ["success", "failed", "canceled", "skipped", "manual"].includes(status) ? "passed" : "pending";
}
