// A local stand-in for GitHub or GitLab, for the real `gh` or `glab`. Its routes are written from the forge's API documents.
import { createHash } from "node:crypto";
import { once } from "node:events";
import { createServer } from "node:http";
import { delimiter, join } from "node:path";
import { text } from "node:stream/consumers";
import { onTestFinished } from "vitest";
import { forgeProgram } from "../../scripts/test-tools.mjs";
import { shellQuote } from "../../server/core/text";

export const PROJECT = "team/sum";
export const TOKEN = "stand-in-token";
/** Small, so that a few items fill several pages. */
const PAGE = 2;

/** What both forges hold, in neither's words. `failure` is the answer to every request, while it is set. */
function emptyState() {
  return {
    roles: { owner: "admin", reviewer: "write", stranger: "read" },
    ...{ labels: [], issues: [], pulls: [], comments: [], jobs: [], statuses: [] },
    failure: null,
    /** Each request's method, path and answer's status. */
    asked: [],
  };
}

/** A route's answer that has a status or headers of its own. */
export class Answer {
  constructor(
    readonly status: number,
    readonly body: unknown,
    readonly headers = {},
  ) {}
}

/** `dialect` has the `program`, its `host`, its `settings` files and its `routes`. Puts the program on the world's PATH. */
export async function useStandIn(world, repo, dialect) {
  const state = emptyState();
  const remote = join(world.dir, "forge.git");
  const tipOf = (branch) => world.git(remote, "rev-parse", branch);
  const routes = Object.entries<(request) => unknown>(dialect.routes(state, tipOf));

  async function answer(request): Promise<Answer> {
    const url = new URL(request.url, `https://${dialect.host}`);
    const body = JSON.parse((await text(request)) || "null");
    if (state.failure) return state.failure;
    if (!`${request.headers.authorization} ${request.headers["private-token"]}`.includes(TOKEN))
      return new Answer(401, { message: "Bad credentials" });
    function paged(items, wrap = (page) => page) {
      const page = Number(url.searchParams.get("page") ?? 1);
      url.searchParams.set("page", `${page + 1}`);
      const link = page * PAGE < items.length && { link: `<${url}>; rel="next"` };
      return new Answer(200, wrap(items.slice((page - 1) * PAGE, page * PAGE)), link || {});
    }
    for (const [pattern, route] of routes) {
      const [matched, ...parts] =
        new RegExp(`^${pattern}$`).exec(`${request.method} ${url.pathname.replace(/^\/api(\/v\d)?/, "")}`) ?? [];
      const value = matched && route({ parts: parts.map(decodeURIComponent), query: url.searchParams, body, paged });
      if (value) return value instanceof Answer ? value : new Answer(request.method === "POST" ? 201 : 200, value);
    }
    return new Answer(404, { message: "Not Found" });
  }

  const server = createServer(async (request, response) => {
    const { status, body, headers } = await answer(request);
    const content = typeof body === "string" ? body : JSON.stringify(body);
    const etag = `"${createHash("sha256").update(content).digest("hex")}"`;
    const sent = status === 200 && request.headers["if-none-match"] === etag ? 304 : status;
    state.asked.push(`${request.method} ${request.url} ${sent}`);
    response
      .writeHead(sent, {
        "content-type": typeof body === "string" ? "text/plain" : "application/json",
        etag,
        ...headers,
      })
      .end(content);
  });
  // gh speaks plain HTTP only through a socket, which then takes all of its requests.
  const socket = join(world.dir, "forge.sock");
  await once(dialect.program === "gh" ? server.listen(socket) : server.listen(0, "127.0.0.1"), "listening");
  const stop = () => void server.close().closeAllConnections();
  onTestFinished(stop);

  const settings = join(world.dir, "forge-settings");
  world.write(settings, dialect.settings(dialect.program === "gh" ? socket : `127.0.0.1:${server.address().port}`));
  const env = [
    ...[
      `HOME=${world.home}`,
      `GH_CONFIG_DIR=${settings}`,
      `GLAB_CONFIG_DIR=${settings}`,
      "PATH=/usr/bin:/bin",
      "NO_COLOR=1",
    ],
    ...[
      "GH_NO_UPDATE_NOTIFIER=1",
      "GH_TELEMETRY=false",
      "DO_NOT_TRACK=1",
      "GLAB_CHECK_UPDATE=false",
      "GLAB_SEND_TELEMETRY=false",
    ],
  ];
  const command = ["env", "-i", ...env, forgeProgram(dialect.program)].map(shellQuote).join(" ");
  world.write(world.dir, {
    [`bin/${dialect.program}`]: `#!/bin/sh\nchmod 600 ${shellQuote(settings)}/*\nexec ${command} "$@"\n`,
  });
  world.env.PATH = `${join(world.dir, "bin")}${delimiter}${world.env.PATH}`;

  const address = `https://${dialect.host}/${PROJECT}.git`;
  world.git(world.dir, "clone", "-q", "--bare", repo, remote);
  world.git(repo, "remote", "add", "origin", address);
  world.git(repo, "config", `url.${remote}.insteadOf`, address);
  return { state, remote, stop };
}
