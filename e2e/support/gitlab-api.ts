// The part of GitLab's REST API that Muster uses.
import { Answer, PROJECT, TOKEN } from "./forge-stand-in";

const host = "gitlab.invalid";
const REPO = `/projects/${encodeURIComponent(PROJECT)}`;
const LEVELS = { admin: 50, write: 30, read: 20 };

function routes(state, tipOf) {
  const names = Object.keys(state.roles);
  const user = (username) => ({ id: names.indexOf(username) + 1, username });
  const issue = ({ number, title, text, by, state = "opened" }) => ({
    ...{
      iid: number,
      title,
      description: text,
      author: user(by),
      state,
      web_url: `https://${host}/${PROJECT}/-/issues/${number}`,
    },
  });
  const request = (each) => ({
    ...{
      iid: each.number,
      web_url: `https://${host}/${PROJECT}/-/merge_requests/${each.number}`,
      title: each.title,
      description: each.text,
    },
    ...{
      state: each.state ?? "opened",
      draft: each.draft,
      has_conflicts: Boolean(each.conflicts),
      sha: tipOf(each.branch),
      source_project_id: 7,
    },
  });
  const note = ({ id, by, text, line }) => ({
    ...{ id, author: user(by), body: text, system: false, created_at: "2026-01-01T00:00:00Z" },
    ...(line && { position: { new_path: "sum.js", new_line: line, old_line: null }, resolved: false }),
  });
  const numbered = (list, number) => list.find((each) => each.number === Number(number));
  const titled = (title) => title && { title, draft: title.startsWith("Draft: ") };

  return {
    "GET /user": () => user("owner"),
    [`GET ${REPO}`]: () => ({ id: 7 }),
    [`GET ${REPO}/members/all/(\\d+)`]: ({ parts: [id] }) =>
      names[id - 1] && { access_level: LEVELS[state.roles[names[id - 1]]] },
    [`GET ${REPO}/labels`]: ({ query, paged }) =>
      paged(state.labels.filter((name) => name.includes(query.get("search"))).map((name) => ({ name }))),
    [`GET ${REPO}/issues`]: ({ query, paged }) =>
      paged(
        state.issues
          .filter((each) => !each.state && each.label === query.get("labels"))
          .reverse()
          .map(issue),
      ),
    [`GET ${REPO}/issues/(\\d+)`]: ({ parts: [number] }) =>
      numbered(state.issues, number) && issue(numbered(state.issues, number)),
    [`GET ${REPO}/\\w+/(\\d+)/discussions`]: ({ parts: [number], paged }) =>
      paged([
        { id: "d0", notes: [{ ...note({ id: 0, by: "owner", text: "added 1 commit" }), system: true }] },
        ...state.comments
          .filter((each) => each.number === Number(number) && !each.replyTo)
          .map((first) => ({
            id: `d${first.id}`,
            notes: [first, ...state.comments.filter(({ replyTo }) => replyTo === first.id)].map(note),
          })),
      ]),
    [`POST ${REPO}/merge_requests/(\\d+)/(?:discussions/d)?(\\d*)/?notes`]: ({ parts: [number, id], body }) =>
      state.comments.push({
        id: state.comments.length + 1,
        number: Number(number),
        by: "owner",
        text: body.body,
        replyTo: Number(id) || undefined,
      }) && body,
    [`GET ${REPO}/merge_requests`]: ({ query, paged }) =>
      paged(state.pulls.filter(({ branch }) => branch === query.get("source_branch")).map(request)),
    [`POST ${REPO}/merge_requests`]({ body }) {
      const made = {
        number: 100 + state.pulls.length,
        ...titled(body.title),
        text: body.description,
        branch: body.source_branch,
        base: body.target_branch,
      };
      state.pulls.push(made);
      return request(made);
    },
    [`GET ${REPO}/merge_requests/(\\d+)`]: ({ parts: [number] }) => request(numbered(state.pulls, number)),
    [`PUT ${REPO}/merge_requests/(\\d+)`]: ({ parts: [number], body }) =>
      request(Object.assign(numbered(state.pulls, number), { text: body.description }, titled(body.title))),
    [`GET ${REPO}/repository/commits/(\\w+)/statuses`]: ({ parts: [commit], paged }) =>
      paged(
        [...state.jobs, ...state.statuses]
          .filter((each) => each.commit === commit)
          .map(({ id = 0, name, log }) => ({
            id,
            name,
            status: log ? "failed" : "success",
            allow_failure: false,
            description: null,
            target_url: null,
          })),
      ),
    [`POST ${REPO}/statuses/(\\w+)`]: ({ parts: [commit], body }) =>
      state.statuses.push({ commit, name: body.name, state: body.state }) && body,
    [`GET ${REPO}/jobs/(\\d+)/trace`]: ({ parts: [id] }) => state.jobs.find((job) => job.id === Number(id))?.log,
  };
}

export const GITLAB = {
  program: "glab",
  host,
  routes,
  settings: (address) => ({
    "config.yml": `host: ${host}\ncheck_update: false\ntelemetry: false\nhosts:\n  ${host}:\n    token: ${TOKEN}\n    api_host: ${address}\n    api_protocol: http\n`,
  }),
  limited: (reset) => new Answer(429, "Retry later", { "ratelimit-reset": `${reset}` }),
};
