// A real Gitea on a free loopback port, and what its users do there.
import { mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { setTimeout as delay } from "node:timers/promises";
import { execa } from "execa";
import { forgeProgram } from "../../scripts/test-tools.mjs";
import { freePort } from "../../server/system/ports";

const PASSWORD = "not-a-secret";

const settings = (dir, port) => `
I_AM_BEING_UNSAFE_RUNNING_AS_ROOT = true
WORK_PATH = ${dir}
[server]
HTTP_ADDR = 127.0.0.1
HTTP_PORT = ${port}
ROOT_URL = http://127.0.0.1:${port}/
OFFLINE_MODE = true
DISABLE_SSH = true
[database]
DB_TYPE = sqlite3
SQLITE_JOURNAL_MODE = WAL
SQLITE_TIMEOUT = 20000
[security]
INSTALL_LOCK = true
PASSWORD_HASH_ALGO = pbkdf2_v1
[indexer]
ISSUE_INDEXER_TYPE = db
[queue]
TYPE = channel
[api]
; Small pages, so that a few issues fill several.
MAX_RESPONSE_ITEMS = 4
[cron.update_checker]
ENABLED = false
[log]
LEVEL = Error
`;

/** Gitea does much of its work in the background, and tells nobody when that is done. */
export async function untilItWorks(attempt, deadline = Date.now() + 90_000) {
  for (; ; await delay(100)) {
    try {
      return await attempt();
    } catch (error) {
      if (Date.now() > deadline) throw error;
    }
  }
}

export type Gitea = Awaited<ReturnType<typeof startGitea>>;

/** Start one for a file, and `close` it. Its first user is `owner`, who is no admin of the site. */
export async function startGitea() {
  const [dir, port] = [mkdtempSync(join(tmpdir(), "gitea-")), await freePort()];
  const url = `http://127.0.0.1:${port}`;
  writeFileSync(join(dir, "app.ini"), settings(dir, port));
  const gitea = (args, more = {}) =>
    execa(forgeProgram("gitea"), ["--config", join(dir, "app.ini"), ...args], {
      ...{ cwd: dir, env: { HOME: dir, TMPDIR: dir, PATH: "/usr/bin:/bin" }, extendEnv: false },
      ...more,
    });
  let [child, repositories] = [null, 0];

  async function start() {
    child = gitea(["web"], { reject: false });
    await untilItWorks(() => fetch(`${url}/api/v1/version`));
  }

  /** An outage, until `start`. */
  async function stop() {
    child.kill("SIGKILL");
    await child;
  }

  /** A GET or, with a body, a POST. A refusal is thrown. */
  const apiWith =
    (authorization) =>
    async (path, body?, method = body ? "POST" : "GET") => {
      const headers = { authorization, "content-type": "application/json" };
      const response = await fetch(`${url}/api/v1${path}`, { method, headers, body: body && JSON.stringify(body) });
      const text = await response.text();
      if (!response.ok) throw new Error(`${method} ${path}: ${response.status} ${text}`);
      return text ? JSON.parse(text) : null;
    };

  async function user(name) {
    const account = ["--username", name, "--password", PASSWORD, "--email", `${name}@example.invalid`];
    await gitea(["admin", "user", "create", ...account, "--admin=false", "--must-change-password=false"]);
    const signedIn = apiWith(`Basic ${btoa(`${name}:${PASSWORD}`)}`);
    async function newToken() {
      const scopes = ["write:repository", "write:issue", "write:user", "write:organization"];
      const { id, sha1 } = await signedIn(`/users/${name}/tokens`, { name: crypto.randomUUID(), scopes });
      return { token: sha1, revoke: () => signedIn(`/users/${name}/tokens/${id}`, undefined, "DELETE") };
    }
    const { token } = await newToken();
    const api = apiWith(`token ${token}`);
    /** Every page of a list. */
    async function all(path, page = 1) {
      const items = await api(`${path}${path.includes("?") ? "&" : "?"}page=${page}`);
      return items.length === 0 ? [] : [...items, ...(await all(path, page + 1))];
    }
    return {
      name,
      token,
      newToken,
      api,
      all,
      address: (project) => `http://${name}:${token}@127.0.0.1:${port}/${project}.git`,
    };
  }

  await start();
  const owner = await user("owner");

  /**
   * Puts `repo` on Gitea as its `origin`, and gives the world the owner's token, so call it before the server starts.
   * `path` is the repository's place in the API.
   */
  async function host(world, repo) {
    const { full_name: project } = await owner.api("/user/repos", {
      name: `project-${++repositories}`,
      default_branch: "main",
    });
    const path = `/repos/${project}`;
    world.env.GITEA_TOKEN = owner.token;
    world.git(repo, "remote", "add", "origin", `${url}/${project}.git`);
    world.git(repo, "push", "-q", owner.address(project), "main");
    world.git(repo, "fetch", "-q", "origin");
    // Gitea takes note of a push a moment after it.
    await untilItWorks(async () => (await owner.api(path)).empty && Promise.reject(new Error("It is still empty.")));
    return {
      project,
      path,
      /** Gives its id. */
      label: async (name) => (await owner.api(`${path}/labels`, { name, color: "#336699" })).id,
      /** `labels` are ids. Gives its number. */
      issue: async (title, body = "", labels = [], by = owner) =>
        (await by.api(`${path}/issues`, { title, body, labels })).number,
      comment: (number, body, by = owner) => by.api(`${path}/issues/${number}/comments`, { body }),
      comments: (number) => owner.api(`${path}/issues/${number}/comments`),
      pulls: () => owner.all(`${path}/pulls?state=all`),
      allow: ({ name }, permission = "write") => owner.api(`${path}/collaborators/${name}`, { permission }, "PUT"),
      /** Gitea refuses until it has worked out that the pull request can be merged. */
      merge: (number, how = "merge") => untilItWorks(() => owner.api(`${path}/pulls/${number}/merge`, { Do: how })),
    };
  }

  async function close() {
    await stop();
    rmSync(dir, { recursive: true, force: true, maxRetries: 5 });
  }

  return { url, owner, user, host, start, stop, close };
}
