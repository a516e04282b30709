// The part of GitHub's REST and GraphQL APIs that Muster and `gh pr create` use.
import { Answer, PROJECT, TOKEN } from "./forge-stand-in";

const host = "github.invalid";
const REPO = `/repos/${PROJECT}`;
const AT = "2026-01-01T00:00:00Z";

function routes(state, tipOf) {
  const written = ({ id, by, text }) => ({
    id,
    user: { login: by },
    author_association: "NONE",
    body: text,
    created_at: AT,
  });
  const issue = (each) => ({
    ...written({ ...each, id: each.number }),
    ...{
      number: each.number,
      title: each.title,
      state: each.state ?? "open",
      html_url: `https://${host}/${PROJECT}/issues/${each.number}`,
    },
    ...(each.branch && { pull_request: {} }),
  });
  const pull = (each) => ({
    ...{
      number: each.number,
      html_url: `https://${host}/${PROJECT}/pull/${each.number}`,
      title: each.title,
      body: each.text,
      draft: each.draft,
    },
    ...{
      state: each.state ? "closed" : "open",
      merged_at: each.state === "merged" ? AT : null,
      mergeable: !each.conflicts,
    },
    head: { sha: tipOf(each.branch) },
  });
  const numbered = (list, number) => list.find((each) => each.number === Number(number));
  const on = (number, isLine) =>
    state.comments.filter((each) => each.number === Number(number) && Boolean(each.line) === isLine);
  const add = (comment) =>
    written(state.comments[state.comments.push({ id: state.comments.length + 1, by: "owner", ...comment }) - 1]);

  function graphql({ query, variables }) {
    if (query.includes("createPullRequest")) {
      const { title, body, draft = false, headRefName, baseRefName } = variables.input;
      const made = {
        number: 100 + state.pulls.length,
        title,
        text: body,
        draft,
        branch: headRefName,
        base: baseRefName,
      };
      state.pulls.push(made);
      return { createPullRequest: { pullRequest: { id: "PR_1", url: pull(made).html_url } } };
    }
    if (query.includes("pullRequests("))
      return { repository: { pullRequests: { nodes: [] }, defaultBranchRef: { name: "main" } } };
    const [login, name] = PROJECT.split("/");
    const repository = {
      id: "R_1",
      name,
      owner: { login },
      viewerPermission: "WRITE",
      defaultBranchRef: { name: "main" },
    };
    return query.includes("repository(") ? { repository } : {};
  }

  return {
    "POST /graphql": ({ body }) => new Answer(200, { data: graphql(body) }),
    "GET /meta": () => ({ installed_version: "3.17.0" }),
    "GET /user": () => ({ login: "owner" }),
    [`GET ${REPO}`]: () => ({ full_name: PROJECT }),
    [`GET ${REPO}/collaborators/(.+)/permission`]: ({ parts: [name] }) =>
      state.roles[name] && { permission: state.roles[name] },
    [`GET ${REPO}/labels/(.+)`]: ({ parts: [name] }) => state.labels.includes(name) && { name },
    [`GET ${REPO}/issues`]: ({ query, paged }) =>
      paged(
        [...state.issues, ...state.pulls]
          .filter((each) => !each.state && each.label === query.get("labels"))
          .reverse()
          .map(issue),
      ),
    [`GET ${REPO}/issues/(\\d+)`]: ({ parts: [number] }) =>
      [numbered([...state.issues, ...state.pulls], number)].map((each) => each && issue(each))[0],
    [`GET ${REPO}/issues/(\\d+)/comments`]: ({ parts: [number], paged }) => paged(on(number, false).map(written)),
    [`POST ${REPO}/issues/(\\d+)/comments`]: ({ parts: [number], body }) =>
      add({ number: Number(number), text: body.body }),
    [`GET ${REPO}/pulls`]: ({ query, paged }) =>
      paged(state.pulls.filter(({ branch }) => query.get("head") === `team:${branch}`).map(pull)),
    [`GET ${REPO}/pulls/(\\d+)`]: ({ parts: [number] }) => pull(numbered(state.pulls, number)),
    [`PATCH ${REPO}/pulls/(\\d+)`]: ({ parts: [number], body }) =>
      pull(Object.assign(numbered(state.pulls, number), { text: body.body }, body.title && { title: body.title })),
    [`GET ${REPO}/pulls/\\d+/reviews`]: ({ paged }) =>
      paged([{ ...written({ id: 1, by: "reviewer", text: "Looks good" }), state: "APPROVED", submitted_at: AT }]),
    [`GET ${REPO}/pulls/(\\d+)/comments`]: ({ parts: [number], paged }) =>
      paged(
        on(number, true).map((each) => ({
          ...written(each),
          path: "sum.js",
          line: each.line,
          in_reply_to_id: each.replyTo,
        })),
      ),
    [`POST ${REPO}/pulls/(\\d+)/comments/(\\d+)/replies`]: ({ parts: [number, id], body }) =>
      add({ number: Number(number), text: body.body, line: 1, replyTo: Number(id) }),
    [`GET ${REPO}/commits/(\\w+)/check-runs`]: ({ parts: [commit], paged }) =>
      paged(
        state.jobs
          .filter((job) => job.commit === commit)
          .map(({ id, name, log }) => ({
            ...{
              id,
              name,
              status: "completed",
              conclusion: log ? "failure" : "success",
              html_url: `https://${host}/jobs/${id}`,
            },
            ...{ output: { title: null, summary: null, text: null }, app: { slug: "github-actions" } },
          })),
        (check_runs) => ({ check_runs }),
      ),
    [`GET ${REPO}/commits/(\\w+)/status`]: ({ parts: [commit], paged }) =>
      paged(
        state.statuses
          .filter((each) => each.commit === commit)
          .map(({ name, state }) => ({ context: name, state, description: null, target_url: null })),
        (statuses) => ({ statuses }),
      ),
    [`POST ${REPO}/statuses/(\\w+)`]: ({ parts: [commit], body }) =>
      state.statuses.push({ commit, name: body.context, state: body.state }) && body,
    [`GET ${REPO}/actions/jobs/(\\d+)/logs`]: ({ parts: [id] }) =>
      new Answer(302, "", { location: `https://${host}/logs/${id}` }),
    "GET /logs/(\\d+)": ({ parts: [id] }) => state.jobs.find((job) => job.id === Number(id)).log,
  };
}

export const GITHUB = {
  program: "gh",
  host,
  routes,
  settings: (socket) => ({
    "config.yml": `version: "1"\nhttp_unix_socket: ${JSON.stringify(socket)}\n`,
    "hosts.yml": `${host}:\n  user: owner\n  oauth_token: ${TOKEN}\n  users:\n    owner:\n      oauth_token: ${TOKEN}\n`,
  }),
  limited: (reset) =>
    new Answer(
      403,
      { message: "API rate limit exceeded" },
      { "x-ratelimit-remaining": "0", "x-ratelimit-reset": `${reset}` },
    ),
};
